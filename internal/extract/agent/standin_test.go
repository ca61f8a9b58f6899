package agent_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"reflect"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/dev/standin"
	"github.com/relata/relata/internal/extract"
	"github.com/relata/relata/internal/llm"
)

// corpus has documents whose first fact spans their first and last sentences.
func corpus(n int) []graph.Sample {
	var gold []graph.Sample
	for i := range n {
		person, firm := fmt.Sprint("Clerk ", i), fmt.Sprint("Mill ", i)
		gold = append(gold, graph.Sample{
			Text: fmt.Sprintf("Day %d was wet. %s came to town. It was 1999 when %s opened. She joined %[3]s.",
				i, person, firm),
			Triples: []graph.Triple{
				{Subject: person, SubjectType: "Person", Predicate: "works for", Object: firm, ObjectType: "Company",
					Qualifiers: map[string]string{"from": "1999"}},
				{Subject: firm, SubjectType: "Company", Predicate: "founded", Object: "1999", ObjectType: "date"},
			},
		})
	}
	return gold
}

func TestEveryStrategyReadsThroughARealClient(t *testing.T) {
	gold := corpus(8)
	server := standin.New(gold)
	client := connect(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil || !bytes.Contains(body, []byte(`"strict":true`)) {
			t.Errorf("the reply's schema is not fit for strict mode (%v): %s", err, body)
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		server.ServeHTTP(w, r)
	}))
	for _, options := range []extract.Options{{Schema: schema}, {}, {Schema: schema, Strategy: "react"}} {
		options.Model, options.Samples, options.Guidelines = client, gold, guidelines
		e := newExtractor(t, options)
		var workers errgroup.Group
		for i, sample := range gold {
			workers.Go(func() error {
				reading, err := e.Extract(t.Context(), graph.Chunk{Text: sample.Text})
				wantClaims(t, reading, fmt.Sprintf("Clerk %d:Person works for Mill %[1]d:Company [from 1999=1999]", i),
					fmt.Sprintf("Mill %d:Company founded 1999:date=1999", i))
				return err
			})
		}
		if err := workers.Wait(); err != nil {
			t.Error(err)
		}
	}
}

// flaky spoils a fifth of the replies.
type flaky struct {
	llm.Model
	random *rand.Rand
}

func (f flaky) Complete(ctx context.Context, request llm.Request) (llm.Reply, error) {
	reply, err := f.Model.Complete(ctx, request)
	switch f.random.IntN(20) {
	case 0, 1:
		reply.Content, reply.Truncated = reply.Content[:len(reply.Content)/2], true
	case 2:
		reply.Content = reply.Content[:len(reply.Content)/2]
	case 3:
		reply.Content = "```json\n" + reply.Content + "\n```"
	}
	return reply, err
}

func TestRandomFaultsChangeNoClaim(t *testing.T) {
	gold := corpus(500)
	client := connect(t, standin.New(gold))
	clean := newExtractor(t, extract.Options{Model: client, Schema: schema})
	faulty := newExtractor(t, extract.Options{Model: flaky{client, rand.New(rand.NewPCG(1, 2))}, Schema: schema})
	var usage graph.Usage
	for _, sample := range gold {
		want, _ := clean.Extract(t.Context(), graph.Chunk{Text: sample.Text})
		got, err := faulty.Extract(t.Context(), graph.Chunk{Text: sample.Text})
		if err != nil || len(got.Claims) != 2 || !reflect.DeepEqual(got.Claims, want.Claims) {
			t.Fatalf("claims %+v, want %+v; error %v", got.Claims, want.Claims, err)
		}
		usage.Add(got.Usage)
	}
	if usage.Calls < 550 || usage.Calls > 650 || usage.WastedTokens == 0 {
		t.Errorf("usage %+v", usage)
	}
}

func BenchmarkExtract(b *testing.B) {
	var text string
	var items []string
	for _, sample := range corpus(16) {
		text += sample.Text + " "
		for _, triple := range sample.Triples {
			items = append(items, fact(triple.Subject, triple.Predicate, triple.Object))
		}
	}
	m := saying(facts(items...))
	e := newExtractor(b, extract.Options{Model: m, Schema: schema})
	for b.Loop() {
		m.Requests = nil
		if reading, err := e.Extract(b.Context(), graph.Chunk{Text: text}); err != nil || len(reading.Claims) != 32 {
			b.Fatal(len(reading.Claims), err)
		}
	}
}
