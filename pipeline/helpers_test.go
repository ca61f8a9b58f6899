package pipeline_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/pipeline"
)

var schema = graph.Schema{
	Types: []graph.Type{{Name: "Person"}, {Name: "Company"}, {Name: "Place"}},
	Relations: []graph.Relation{
		{Name: "works for", Definition: "is employed by", Qualifiers: map[string]graph.Kind{"job title": graph.Text},
			Arguments: []graph.Arguments{{Subject: "Person", Object: "Company"}}},
		{Name: "based in",
			Arguments: []graph.Arguments{{Subject: "Company", Object: "Place"}, {Subject: "Person", Object: "Place"}}},
		{Name: "founded", Arguments: []graph.Arguments{{Subject: "Company", Object: "date"}}},
		{Name: "partner of", Symmetric: true, Arguments: []graph.Arguments{{Subject: "Company", Object: "Person"}}},
		{Name: "knows", Arguments: []graph.Arguments{{Subject: "Person", Object: "Person"}}},
	},
}

const (
	ilse      = "Ilse Roth works for Orlo Mills."
	ilseFact  = `{"subject":"Ilse Roth","predicate":"works for","object":"Orlo Mills","sentences":[1]}`
	ilseReply = `{"facts":[` + ilseFact + `]}`
	ilseClaim = "Ilse Roth:Person works for Orlo Mills:Company"
)

// model records its requests, and charges 100 input and 10 output tokens for each.
type model struct {
	answer   func(call int, request llm.Request) (llm.Reply, error)
	requests []llm.Request
}

func (m *model) Complete(_ context.Context, request llm.Request) (llm.Reply, error) {
	m.requests = append(m.requests, request)
	reply, err := m.answer(len(m.requests)-1, request)
	reply.Usage = graph.Usage{Calls: 1, InputTokens: 100, OutputTokens: 10}
	return reply, err
}

// saying gives the replies in turn, and then repeats the last.
func saying(replies ...string) *model {
	return &model{answer: func(call int, _ llm.Request) (llm.Reply, error) {
		return llm.Reply{Content: replies[min(call, len(replies)-1)]}, nil
	}}
}

func facts(items ...string) string { return `{"facts":[` + strings.Join(items, ",") + `]}` }

func fact(subject, predicate, object string, more ...string) string {
	fields := []string{fmt.Sprintf(`"subject":%q,"predicate":%q,"object":%q`, subject, predicate, object)}
	return "{" + strings.Join(append(fields, more...), ",") + "}"
}

func newExtractor(t testing.TB, options pipeline.Options) *pipeline.Extractor {
	t.Helper()
	e, err := pipeline.NewExtractor(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := e.Close(); err != nil {
			t.Error(err)
		}
	})
	return e
}

func extract(t testing.TB, options pipeline.Options, text string, headings ...string) graph.Reading {
	t.Helper()
	reading, err := newExtractor(t, options).Extract(t.Context(), graph.Chunk{Text: text, Context: headings})
	if err != nil {
		t.Fatal(err)
	}
	return reading
}

func describe(claims []graph.Claim) []string {
	var lines []string
	for _, c := range claims {
		line := fmt.Sprintf("%s:%s %s %s:%s", c.Subject, c.SubjectType, c.Predicate, c.Object, c.ObjectType)
		if c.Value != nil {
			line += "=" + c.Value.Date
		}
		for _, q := range c.Qualifiers {
			line += fmt.Sprintf(" [%s %s=%s]", q.Name, q.Value.Text, q.Value.Date)
		}
		lines = append(lines, line)
	}
	return lines
}

func wantClaims(t *testing.T, reading graph.Reading, want ...string) {
	t.Helper()
	if got := describe(reading.Claims); !slices.Equal(got, want) {
		t.Errorf("claims = %q, want %q (rejected: %v)", got, want, reading.Rejected)
	}
}

func lastTurn(request llm.Request) string { return request.Messages[len(request.Messages)-1].Content }

func wantContains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}
