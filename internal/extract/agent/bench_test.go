package agent_test

import (
	"os"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract"
	"github.com/relata/relata/internal/load"
)

// BenchmarkLabelled reads the labelled texts in $RELATA_BENCH_SAMPLES, with a model that gives the labels at once.
func BenchmarkLabelled(b *testing.B) {
	path := os.Getenv("RELATA_BENCH_SAMPLES")
	if path == "" {
		b.Skip("set RELATA_BENCH_SAMPLES to a file of labelled texts")
	}
	gold, err := load.Samples(path)
	if err != nil {
		b.Fatal(err)
	}
	replies := make([]string, len(gold))
	for i, sample := range gold {
		var items []string
		for _, t := range sample.Triples {
			items = append(items, fact(t.Subject, t.Predicate, t.Object,
				`"subject_type":"`+t.SubjectType+`"`, `"object_type":"`+t.ObjectType+`"`, `"sentences":[1]`))
		}
		replies[i] = facts(items...)
	}
	m := saying()
	e := newExtractor(b, extract.Options{Model: m, Schema: load.Implied(gold), Graph: newHub()})
	for b.Loop() {
		for i, sample := range gold {
			*m = *saying(replies[i])
			if _, err := e.Extract(b.Context(), graph.Chunk{Text: sample.Text}); err != nil {
				b.Fatal(err)
			}
		}
	}
}
