// Package walk ranks passages for a question by its words, and by the names that lead from one passage to the next.
//
// It needs no index of its own and no model. A name is a rare phrase in the full-text index, so the graph of names and
// passages is explored only around the first few results. Entities, aliases and facts add to it where there are any.
package walk

import (
	"context"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store"
)

// Search is one question's search.
type Search struct {
	Index store.Index
	// Graph supplies entities and facts.
	Graph store.Reader
	// ByWords is the store's own, slower ranking. It is used when every word is too common for the index to narrow.
	ByWords func(ctx context.Context, text string, limit int) ([]graph.Passage, error)
	// ByMeaning holds the passages whose vectors are most like the question's, best first.
	ByMeaning []graph.Passage
}

// Passages returns the passages that bear on a text, best first, each with its Why.
func (s Search) Passages(ctx context.Context, text string, limit int) ([]graph.Passage, error) {
	w := newWalk(s.Graph, s.Index)
	w.rarest = w.rarity(1)
	if err := w.ask(ctx, text); err != nil || limit <= 0 {
		return nil, err
	}
	if err := w.recognise(ctx); err != nil {
		return nil, err
	}
	wanted := firstRead + min(limit, s.Index.Size())
	if err := w.gather(ctx, wanted); err != nil {
		return nil, err
	}
	if w.question.onlyCommon() && !w.narrowed {
		found, err := s.ByWords(ctx, text, wanted)
		if err != nil {
			return nil, err
		}
		for _, p := range found {
			w.admit(p)
		}
	}
	for rank, p := range s.ByMeaning {
		const halfAt = 5
		w.admit(p).meaning = halfAt / float64(halfAt+rank)
	}
	return w.rank(ctx, limit)
}
