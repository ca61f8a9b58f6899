package relata

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest"
	"github.com/relata/relata/internal/ask/lookup"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/ledger"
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
	if o.Hubs, err = lookup.Counted(ctx, l, census.Hubs); err == nil {
		o.Schema, err = l.Graph().Schema(ctx)
	}
	return o, err
}

// Revision names the present state of the documents, the graph and the decisions, so that a caller can tell cheaply
// that any process has changed them. Revisions have no order.
func (w *Workspace) Revision(ctx context.Context) (string, error) {
	l, err := w.openLedger()
	if err != nil {
		return "", err
	}
	return l.Edition(ctx)
}

// Complete returns up to limit entities for a name that is still being typed. Their facts are counted but not listed.
func (w *Workspace) Complete(ctx context.Context, text string, limit int) ([]Profile, error) {
	l, err := w.openLedger()
	if err != nil {
		return nil, err
	}
	return lookup.Complete(ctx, l, text, limit)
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

// Boxes returns the rectangles in which a span of a document is shown on its pages: one for each line or cell, in the
// order of the text. Only PDFs and pictures have any.
func (w *Workspace) Boxes(ctx context.Context, id graph.DocumentID, span graph.Span) ([]graph.Box, error) {
	if span.Start < 0 || span.End < span.Start {
		return nil, usagef("a span starts at 0 or later, and does not end before it starts")
	}
	l, err := w.openLedger()
	if err != nil {
		return nil, err
	}
	return l.Boxes(ctx, id, span)
}

// Documents returns the ids of the current documents, sorted.
func (w *Workspace) Documents(ctx context.Context) ([]graph.DocumentID, error) {
	l, err := w.openLedger()
	if err != nil {
		return nil, err
	}
	ids := []graph.DocumentID{}
	err = l.Entries(ctx, "", func(e ledger.Entry) { ids = append(ids, e.ID) })
	slices.Sort(ids)
	return ids, err
}

// Document returns the stored text that evidence offsets refer to. The name is a document's id or its file.
func (w *Workspace) Document(ctx context.Context, name string) (graph.Document, error) {
	l, err := w.openLedger()
	if err != nil {
		return graph.Document{}, err
	}
	id, err := oneDocument(ctx, &ingest.Runner{Ledger: l, Config: w.config}, name)
	if err != nil {
		return graph.Document{}, err
	}
	return l.Document(ctx, id)
}

func oneDocument(ctx context.Context, r *ingest.Runner, name string) (graph.DocumentID, error) {
	ids, err := r.Documents(ctx, name)
	switch {
	case err != nil:
		return "", err
	case slices.Contains(ids, graph.DocumentID(name)):
		return graph.DocumentID(name), nil
	case len(ids) > 1:
		return "", fmt.Errorf("%q is %w: it holds %d documents, such as %s; name one", name, ErrAmbiguous, len(ids), ids[0])
	}
	return ids[0], nil
}
