package relata

import (
	"context"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/lookup"
	"github.com/relata/relata/internal/ask/search"
	"github.com/relata/relata/internal/store"
)

// Complete returns up to limit entities for a name that is still being typed. Their facts are counted but not listed.
func (w *Workspace) Complete(ctx context.Context, text string, limit int) ([]Profile, error) {
	page, _, err := w.CompletePage(ctx, text, 0, max(limit, 0))
	return page, err
}

// CompletePage is Complete from an offset on, as far as the first 1,000. It also counts all such entities.
func (w *Workspace) CompletePage(ctx context.Context, text string, offset, limit int) (page []Profile, total int, err error) {
	if min(offset, limit) < 0 {
		return nil, 0, errNegativePage
	}
	l, err := w.openLedger()
	if err != nil {
		return nil, 0, err
	}
	if total, err = l.CountCompletions(ctx, text); err != nil {
		return nil, 0, err
	}
	page, err = lookup.Paged(offset, limit, func(p Profile) graph.EntityID { return p.ID },
		func(depth int) ([]Profile, error) { return lookup.Complete(ctx, l, text, depth) })
	return page, total, err
}

// SearchPage is Search from an offset on in both its lists, as far as the first 1,000. It also counts the passages that
// have every word, which come first; a count above 10,000 is an estimate.
func (s Scope) SearchPage(ctx context.Context, text string, offset int, options QueryOptions) (_ Hits, total int, _ error) {
	const counted = 10_000
	if offset < 0 {
		return Hits{}, 0, errNegativePage
	}
	hits, within, err := s.search(ctx, text, offset, options)
	if err != nil {
		return Hits{}, 0, err
	}
	index, err := within.Index(ctx, nil)
	if err != nil {
		return Hits{}, 0, err
	}
	holding, err := index.Holding(ctx, []store.Phrase{{Words: text}}, counted)
	if err != nil {
		return Hits{}, 0, err
	}
	return hits, holding[0].Count, nil
}

// search also returns the part of the graph that it searched.
func (s Scope) search(ctx context.Context, text string, offset int, options QueryOptions) (Hits, store.Reader, error) {
	const factsEach = 3
	r, options, err := s.workspace.query(ctx, options, 10)
	if err != nil {
		return Hits{}, nil, err
	}
	patterns, err := s.resolve(ctx)
	if err != nil {
		return Hits{}, nil, err
	}
	within := search.Within(r, patterns)
	entities, err := lookup.Paged(offset, options.Limit, func(e graph.Entity) graph.EntityID { return e.ID },
		func(depth int) ([]graph.Entity, error) { return within.Search(ctx, text, depth) })
	if err != nil {
		return Hits{}, nil, err
	}
	var hits Hits
	if hits.Entities, err = lookup.Profiles(ctx, within, entities, factsEach, options.Sources); err != nil {
		return Hits{}, nil, err
	}
	place := func(p graph.Passage) graph.Passage { return graph.Passage{Document: p.Document, Start: p.Start} }
	hits.Passages, err = lookup.Paged(offset, options.Limit, place, func(depth int) ([]graph.Passage, error) {
		found, err := s.workspace.evidence(r).Find(ctx, search.Query{Text: text, In: patterns, Passages: depth})
		return found.Passages, err
	})
	hits.Passages = orEmpty(hits.Passages)
	return hits, within, err
}
