package relata

import (
	"context"
	"fmt"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/lookup"
	"github.com/relata/relata/internal/digest"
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
