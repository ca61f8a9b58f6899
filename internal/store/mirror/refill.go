package mirror

import (
	"context"
	"log/slog"

	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/store/neo4j"
	"github.com/relata/relata/internal/store/sqlite"
)

// fillKeys is how many keys one step of a fill takes.
const fillKeys = 4000

// refill clears the graph and copies all of the ledger's. What changes meanwhile is in the log after the sequence
// that it returns.
func (m *Mirror) refill(ctx context.Context, state neo4j.State) (neo4j.State, error) {
	slog.DebugContext(ctx, "filling Neo4j afresh")
	_, head, err := m.ledger.Log(ctx)
	if err != nil {
		return state, err
	}
	err = m.store.Write(ctx, state, neo4j.Unfilled, func(w *neo4j.Writer) error { return w.Clear(ctx) })
	if err != nil {
		return state, err
	}
	state.Applied = neo4j.Unfilled

	source := m.ledger.Graph()
	for _, step := range []struct {
		table sqlite.Table
		copy  func(copier, []digest.Key) error
	}{{sqlite.Entities, copier.entities}, {sqlite.Facts, copier.facts}, {sqlite.Documents, copier.documents}} {
		for after := digest.Key(0); ; {
			keys, err := source.Keys(ctx, step.table, after, fillKeys)
			if err != nil {
				return state, err
			}
			if len(keys) == 0 {
				break
			}
			err = m.store.Write(ctx, state, head, func(w *neo4j.Writer) error {
				return copyAhead(ctx, source, w, func(c copier) error { return step.copy(c, keys) })
			})
			if err != nil {
				return state, err
			}
			after = keys[len(keys)-1]
		}
	}

	if state.Schema, err = source.Schema(ctx); err == nil {
		err = m.store.Write(ctx, state, head, func(w *neo4j.Writer) error { return w.Finish(ctx, state.Schema) })
	}
	state.Applied = head
	return state, err
}
