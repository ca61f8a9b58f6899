// Package extracttest has the scripted model, the fixtures and the checks that the tests of readers and of teaching
// share.
package extracttest

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract"
	"github.com/relata/relata/internal/llm"
)

// Model records its requests, and charges 100 input and 10 output tokens for each.
type Model struct {
	Answer   func(call int, request llm.Request) (llm.Reply, error)
	Requests []llm.Request
}

// Complete implements llm.Model.
func (m *Model) Complete(_ context.Context, request llm.Request) (llm.Reply, error) {
	m.Requests = append(m.Requests, request)
	reply, err := m.Answer(len(m.Requests)-1, request)
	reply.Usage = graph.Usage{Calls: 1, InputTokens: 100, OutputTokens: 10}
	return reply, err
}

// Saying gives the replies in turn, and then repeats the last.
func Saying(replies ...string) *Model {
	return &Model{Answer: func(call int, _ llm.Request) (llm.Reply, error) {
		return llm.Reply{Content: replies[min(call, len(replies)-1)]}, nil
	}}
}

// Facts is a reply with the items.
func Facts(items ...string) string { return `{"facts":[` + strings.Join(items, ",") + `]}` }

// Fact is an item of a reply.
func Fact(subject, predicate, object string, more ...string) string {
	fields := []string{fmt.Sprintf(`"subject":%q,"predicate":%q,"object":%q`, subject, predicate, object)}
	return "{" + strings.Join(append(fields, more...), ",") + "}"
}

// New returns an extractor that is closed with the test.
func New(t testing.TB, options extract.Options) *extract.Extractor {
	t.Helper()
	e, err := extract.New(options)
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

// Read extracts one chunk.
func Read(t testing.TB, options extract.Options, text string, headings ...string) graph.Reading {
	t.Helper()
	reading, err := New(t, options).Extract(t.Context(), graph.Chunk{Text: text, Context: headings})
	if err != nil {
		t.Fatal(err)
	}
	return reading
}

// Describe puts each claim on a line.
func Describe(claims []graph.Claim) []string {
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

// WantClaims checks a reading's claims, as Describe writes them.
func WantClaims(t *testing.T, reading graph.Reading, want ...string) {
	t.Helper()
	if got := Describe(reading.Claims); !slices.Equal(got, want) {
		t.Errorf("claims = %q, want %q (rejected: %v)", got, want, reading.Rejected)
	}
}

// LastTurn is a request's last message.
func LastTurn(request llm.Request) string { return request.Messages[len(request.Messages)-1].Content }

// WantContains checks that the text has every part.
func WantContains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// Whole is all of a request's messages.
func Whole(request llm.Request) string {
	var b strings.Builder
	for _, m := range request.Messages {
		b.WriteString(m.Content + "\n")
	}
	return b.String()
}

// WantLacks checks that the text has none of the parts.
func WantLacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}

// Call is a reply that calls a tool.
func Call(tool, query string) string {
	return fmt.Sprintf(`{"thought":"","tool":%q,"query":%q,"facts":[]}`, tool, query)
}

// Connect returns a real client of a server that ends with the test.
func Connect(t testing.TB, server http.Handler) llm.Model {
	t.Helper()
	listening := httptest.NewServer(server)
	t.Cleanup(listening.Close)
	client, err := llm.New(config.Model{BaseURL: listening.URL + "/v1", Name: "standin"}, 8)
	if err != nil {
		t.Fatal(err)
	}
	return client
}
