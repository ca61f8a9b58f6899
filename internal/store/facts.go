package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"iter"
	"math"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
)

const (
	entityPage  = 5000
	subjectPage = 500
	citedPage   = 2000 // sources, so that a page of much-stated facts is no larger than any other
)

// Facts yields every asserted fact, or every statement with one of the stances,
// with all of its evidence, sorted by subject, predicate, object and then ids. Only the
// entities' names are held in memory throughout.
func Facts(ctx context.Context, r Reader, stances ...graph.Stance) iter.Seq2[graph.Fact, error] {
	return func(yield func(graph.Fact, error) bool) {
		subjects, text, err := subjectsByName(ctx, r)
		for err == nil && len(subjects) > 0 {
			// Namesakes stay in one page, because their facts interleave.
			n := min(subjectPage, len(subjects))
			for n < len(subjects) && bytes.Equal(subjects[n].name(text), subjects[n-1].name(text)) {
				n++
			}
			ids := make([]graph.EntityID, n)
			for i := range ids {
				ids[i] = graph.EntityID(subjects[i].key.String())
			}
			subjects = subjects[n:]

			var facts []graph.Fact
			if facts, err = factsOf(ctx, r, ids, stances); err != nil {
				break
			}
			for len(facts) > 0 {
				page := slices.Clone(facts[:citable(facts)])
				if err = r.Cite(ctx, page, 0); err != nil {
					break
				}
				for _, f := range page {
					if !yield(f, nil) {
						return
					}
				}
				facts = facts[len(page):]
			}
		}
		if err != nil {
			yield(graph.Fact{}, err)
		}
	}
}

// subject is an entity whose name lies in a text of all names. That takes a third of the memory of as many strings.
type subject struct {
	key        digest.Key
	start, end uint32
}

func (s subject) name(text []byte) []byte { return text[s.start:s.end] }

func subjectsByName(ctx context.Context, r Reader) (subjects []subject, text []byte, _ error) {
	for after := graph.EntityID(""); ; {
		page, err := r.List(ctx, "", after, entityPage)
		if err != nil {
			return nil, nil, err
		}
		for _, e := range page {
			start := len(text)
			if text, after = append(text, e.Name...), e.ID; uint64(len(text)) > math.MaxUint32 {
				return nil, nil, errors.New("the entities' names take more than 4 GB, which is too much to sort")
			}
			subjects = append(subjects, subject{digest.Parse(e.ID), uint32(start), uint32(len(text))})
		}
		if len(page) < entityPage {
			slices.SortFunc(subjects, func(a, b subject) int { return bytes.Compare(a.name(text), b.name(text)) })
			return subjects, text, nil
		}
	}
}

// factsOf returns the subjects' facts in the order of Facts, without evidence.
func factsOf(ctx context.Context, r Reader, subjects []graph.EntityID, stances []graph.Stance) ([]graph.Fact, error) {
	around, err := r.Around(ctx, Hop{From: subjects, Direction: Out, Stances: stances})
	var facts []graph.Fact
	for _, n := range around {
		facts = append(facts, n.Facts...)
	}
	slices.SortFunc(facts, func(a, b graph.Fact) int {
		return cmp.Or(cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Predicate, b.Predicate),
			cmp.Compare(a.Object, b.Object), cmp.Compare(a.SubjectID, b.SubjectID), cmp.Compare(a.ObjectID, b.ObjectID),
			cmp.Compare(a.ID, b.ID))
	})
	return facts, err
}

// citable says how many of the first facts to cite at once.
func citable(facts []graph.Fact) (n int) {
	for sources := 0; n < len(facts) && sources < citedPage; n++ {
		sources += max(1, facts[n].Sources)
	}
	return n
}
