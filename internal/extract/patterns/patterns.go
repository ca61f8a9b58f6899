// Package patterns is the reader that needs no language model. It learns from labelled samples: a conditional random
// field finds and types names, and a logistic classifier scores each pair of them in a sentence.
package patterns

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/extract/ground"
	"github.com/relata/relata/internal/extract/reader"
	"github.com/relata/relata/internal/hint"
)

// Name is the reader's, in settings and trajectories.
const Name = "patterns"

// The fewest labelled sentences with a fact that the reader works with, and that make it fit to restrict a model.
const (
	minToRead      = 10
	minToShortlist = 100
)

// Reader is a reader.Reader. It is trained on first use, and is safe for concurrent use.
type Reader struct {
	corpus      func() *corpus
	trained     func() *model
	fingerprint func() string
}

// New prepares to learn from the samples, other than those with a hidden text.
func New(v *ground.Vocabulary, samples []graph.Sample, hidden func(text string) bool) *Reader {
	r := &Reader{}
	r.corpus = sync.OnceValue(func() *corpus {
		return newCorpus(v, slices.DeleteFunc(slices.Clone(samples), func(s graph.Sample) bool { return hidden(s.Text) }))
	})
	r.trained = sync.OnceValue(func() *model { return r.corpus().train() })
	r.fingerprint = sync.OnceValue(func() string {
		identity := []string{Name}
		for _, sample := range samples {
			identity = append(identity, sample.Text)
			for _, t := range sample.Triples {
				identity = append(identity, t.Subject, t.SubjectType, t.Predicate, t.Object, t.ObjectType)
			}
		}
		return reader.Fingerprint(v.Schema, Name, digest.Of(identity...).String())
	})
	return r
}

// Ready reports whether there are samples enough.
func (r *Reader) Ready() error {
	if n := r.corpus().stating; n < minToRead {
		return fmt.Errorf("the patterns reader learns from samples: it needs %d sentences that hold both names of a "+
			"labelled fact, and has %d%s", minToRead, n,
			hint.Of("give more with --samples, or read with a model by --reader agent"))
	}
	return nil
}

// Propose implements reader.Reader. Each triple lies within one sentence, and has a confidence.
func (r *Reader) Propose(ctx context.Context, passage *ground.Passage) (reader.Result, error) {
	if err := cmp.Or(ctx.Err(), r.Ready()); err != nil {
		return reader.Result{}, err
	}
	proposals, doubt := r.trained().propose(passage.Texts())
	return reader.Result{Proposals: proposals, Doubt: doubt, Trajectory: graph.Trajectory{Strategy: Name}}, nil
}

// Shortlist returns the triples for a model to choose from. There are none if the samples are few, or if a list
// would shut out a relation that no sample has.
func (r *Reader) Shortlist(sentences []string) []ground.Proposal {
	if c := r.corpus(); c.stating < minToShortlist || !c.complete {
		return nil
	}
	listed, _ := r.trained().propose(sentences)
	for i := range listed {
		listed[i].Cited = nil // the sentences may be only a part of their passage
	}
	return listed
}

// Estimate is always nothing.
func (r *Reader) Estimate(context.Context, *ground.Passage) (graph.Usage, error) {
	return graph.Usage{}, nil
}

// Fingerprint identifies the schema and the samples, which are all that the reader knows.
func (r *Reader) Fingerprint() string { return r.fingerprint() }

// Guidance is always empty: guidelines and corrections are words for a model.
func (r *Reader) Guidance(graph.Chunk) (string, error) { return "", nil }

// Close has nothing to free.
func (r *Reader) Close() error { return nil }
