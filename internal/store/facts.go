package store

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/relata/relata/graph"
)

const (
	entityPage  = 5000
	subjectPage = 500
	citedPage   = 2000 // sources, so that a page of much-stated facts is no larger than any other
)

// Facts yields every fact with all of its evidence, sorted by subject, predicate, object and then ids. Only the
// entities' names are held in memory throughout.
func Facts(ctx context.Context, r Reader) iter.Seq2[graph.Fact, error] {
	return func(yield func(graph.Fact, error) bool) {
		subjects, err := subjectsByName(ctx, r)
		for err == nil && len(subjects) > 0 {
			// Namesakes stay in one page, because their facts interleave.
			n := min(subjectPage, len(subjects))
			for n < len(subjects) && subjects[n].name == subjects[n-1].name {
				n++
			}
			ids := make([]graph.EntityID, n)
			for i := range ids {
				ids[i] = subjects[i].id
			}
			subjects = subjects[n:]

			var facts []graph.Fact
			if facts, err = factsOf(ctx, r, ids); err != nil {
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

type subject struct {
	name string
	id   graph.EntityID
}

func subjectsByName(ctx context.Context, r Reader) ([]subject, error) {
	var subjects []subject
	for after := graph.EntityID(""); ; {
		page, err := r.List(ctx, "", after, entityPage)
		if err != nil {
			return nil, err
		}
		for _, e := range page {
			subjects, after = append(subjects, subject{e.Name, e.ID}), e.ID
		}
		if len(page) < entityPage {
			slices.SortFunc(subjects, func(a, b subject) int { return cmp.Compare(a.name, b.name) })
			return subjects, nil
		}
	}
}

// factsOf returns the subjects' facts in the order of Facts, without evidence.
func factsOf(ctx context.Context, r Reader, subjects []graph.EntityID) ([]graph.Fact, error) {
	around, err := r.Around(ctx, Hop{From: subjects, Direction: Out})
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
