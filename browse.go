package relata

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/text/names"
)

// Overview is what a graph is made of. Its lists have the largest first.
type Overview struct {
	Types     []graph.Tally `json:"types"`
	Relations []graph.Tally `json:"relations"`
	// Hubs are a few entities with very many facts, which are counted but not listed.
	Hubs   []Profile    `json:"hubs"`
	Schema graph.Schema `json:"schema"`
}

// Overview counts the graph's entities by type and its facts by relation. Like the other methods for browsing, it
// reads the workspace, whichever store is in use.
func (w *Workspace) Overview(ctx context.Context) (Overview, error) {
	const hubs = 10
	l, err := w.openLedger()
	if err != nil {
		return Overview{}, err
	}
	census, err := l.Census(ctx, hubs)
	if err != nil {
		return Overview{}, err
	}
	o := Overview{Types: census.Types, Relations: census.Relations}
	if o.Hubs, err = counted(ctx, l, census.Hubs); err == nil {
		o.Schema, err = l.Graph().Schema(ctx)
	}
	return o, err
}

// counted returns the entities with their number of facts, the highest first.
func counted(ctx context.Context, l *ledger.Ledger, degrees []ledger.Degree) ([]Profile, error) {
	facts := map[graph.EntityID]int{}
	var ids []graph.EntityID
	for _, d := range degrees {
		ids, facts[d.Entity] = append(ids, d.Entity), d.Facts
	}
	entities, err := l.Graph().Entities(ctx, ids)
	all := make([]Profile, len(entities))
	for i, e := range entities {
		all[i] = Profile{Entity: e, Facts: []graph.Fact{}, TotalFacts: facts[e.ID]}
	}
	slices.SortStableFunc(
		all,
		func(a, b Profile) int { return cmp.Or(b.TotalFacts-a.TotalFacts, cmp.Compare(a.Name, b.Name)) },
	)
	return all, err
}

// Complete returns up to limit entities for a name that is still being typed. Their facts are counted but not listed.
func (w *Workspace) Complete(ctx context.Context, text string, limit int) ([]Profile, error) {
	const candidates = 200
	l, err := w.openLedger()
	if err != nil {
		return nil, err
	}
	degrees, err := l.Completions(ctx, text, max(limit, candidates))
	if err != nil {
		return nil, err
	}
	found, err := counted(ctx, l, degrees)
	typed := names.Fold(text)
	distance := func(p Profile) int {
		if hasName(p.Entity, text) {
			return 0
		} else if strings.HasPrefix(names.Fold(p.Name), typed) {
			return 1
		}
		return 2
	}
	slices.SortStableFunc(found, func(a, b Profile) int { return distance(a) - distance(b) })
	return ledger.Page(found, 0, max(limit, 0)), err
}

// NeighbourOptions pick a page of the facts at an entity.
type NeighbourOptions struct {
	// Relations and Types, if any, are the only ones listed. A type is that of a fact's other end.
	Relations, Types []string
	// Limit is the most facts from Offset on; 0 means 50.
	Offset, Limit int
}

// Neighbourhood is an entity and a page of its facts, each with the evidence of one source.
type Neighbourhood struct {
	Profile
	// Selected counts the facts of the chosen relations and types, on all pages.
	Selected int `json:"selected"`
	// Relations and Types count all the entity's facts, whatever was chosen.
	Relations []graph.Tally `json:"relations"`
	Types     []graph.Tally `json:"types"`
}

// Neighbours pages through the facts at an entity, those with most sources first.
func (w *Workspace) Neighbours(
	ctx context.Context,
	id graph.EntityID,
	options NeighbourOptions,
) (Neighbourhood, error) {
	if min(options.Offset, options.Limit) < 0 {
		return Neighbourhood{}, usagef("offset and limit cannot be negative")
	}
	l, err := w.openLedger()
	if err != nil {
		return Neighbourhood{}, err
	}
	entities, err := l.Graph().Entities(ctx, []graph.EntityID{id})
	if err != nil {
		return Neighbourhood{}, err
	} else if len(entities) == 0 {
		return Neighbourhood{}, fmt.Errorf("entity %q: %w; it may have been merged or removed", id, graph.ErrNotFound)
	}
	v, err := l.Vicinity(ctx, digest.Parse(id), ledger.Selection{
		Relations: options.Relations, Types: options.Types, Offset: options.Offset, Limit: cmp.Or(options.Limit, 50),
	})
	if err != nil {
		return Neighbourhood{}, err
	}
	facts, err := l.Graph().Facts(ctx, v.Facts, 1)
	return Neighbourhood{
		Profile:  Profile{Entity: entities[0], Facts: facts, TotalFacts: v.Total},
		Selected: v.Selected, Relations: v.Relations, Types: v.Types,
	}, err
}

// Fact returns a fact with the evidence of at most the given number of sources; 0 means all.
func (w *Workspace) Fact(ctx context.Context, id graph.FactID, sources int) (graph.Fact, error) {
	l, err := w.openLedger()
	if err != nil {
		return graph.Fact{}, err
	}
	facts, err := l.Graph().Facts(ctx, []digest.Key{digest.Parse(id)}, sources)
	if err != nil {
		return graph.Fact{}, err
	} else if len(facts) == 0 {
		return graph.Fact{}, fmt.Errorf("fact %q: %w; it may have been rejected or removed", id, graph.ErrNotFound)
	}
	return facts[0], nil
}

// Excerpt is a part of a document's stored text.
type Excerpt struct {
	graph.Passage
	// Size is the length of the whole text, in bytes.
	Size int `json:"size"`
}

// Excerpt returns the whole characters within a span of a document, at a cost that does not depend on the document's
// size. Unlike Document, it takes an id and never a file's path.
func (w *Workspace) Excerpt(ctx context.Context, id graph.DocumentID, span graph.Span) (Excerpt, error) {
	if span.Start < 0 || span.End < span.Start {
		return Excerpt{}, usagef("a span starts at 0 or later, and does not end before it starts")
	}
	l, err := w.openLedger()
	if err != nil {
		return Excerpt{}, err
	}
	text, start, size, err := l.Excerpt(ctx, id, span)
	return Excerpt{graph.Passage{Document: id, Start: start, End: start + len(text), Text: text}, size}, err
}
