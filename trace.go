package relata

import (
	"context"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/curate"
)

// Trace returns a fact, which a Correction names, and the readings that made it in up to the given number of
// documents. An imported or added fact has none.
func (w *Workspace) Trace(ctx context.Context, fact Correction, sources int) (graph.Fact, []graph.Trace, error) {
	if sources < 1 {
		return graph.Fact{}, nil, usagef("--sources takes a number above 0")
	}
	l, err := w.openLedger()
	if err != nil {
		return graph.Fact{}, nil, err
	}
	found, err := curate.Curator{Ledger: l}.FindFact(ctx, fact, "")
	if err != nil {
		return graph.Fact{}, nil, err
	}
	facts := []graph.Fact{found}
	if err := l.Graph().Cite(ctx, facts, sources); err != nil {
		return graph.Fact{}, nil, err
	}
	traces, err := l.Traces(ctx, found.ID, sources)
	return facts[0], orEmpty(traces), err
}
