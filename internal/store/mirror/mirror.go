// Package mirror keeps the graph in Neo4j equal to the ledger's.
//
// The ledger logs which keys each transaction touched. The mirror writes the current state of those keys, and Neo4j
// records the last change applied. Writing is idempotent, so whatever stops it, the next Sync heals.
package mirror

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"time"

	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/store/neo4j"
	"github.com/relata/relata/internal/store/sqlite"
)

// changedKeys is about how many keys one step takes from the log.
const changedKeys = 30_000

// Mirror copies one ledger into one store. It is for one goroutine at a time.
type Mirror struct {
	ledger *ledger.Ledger
	store  *neo4j.Store
}

// New returns a mirror. Only Behind, Differs and Await work with a ledger that is open for reading.
func New(l *ledger.Ledger, s *neo4j.Store) *Mirror { return &Mirror{ledger: l, store: s} }

// Prime fills the graph at once if the ledger is still empty. A fill beside the first commits would write them twice.
func (m *Mirror) Prime(ctx context.Context) error {
	if documents, err := m.ledger.Graph().Keys(ctx, sqlite.Documents, 0, 1); err != nil || len(documents) > 0 {
		return err
	}
	state, logged, err := m.state(ctx)
	if err == nil && !logged {
		_, err = m.refill(ctx, state)
	}
	return err
}

// state reads the store's state, and whether the log leads on from it. It does not if the graph was wiped, fell behind
// the pruned log, or saw changes that a ledger restored from a backup never had.
func (m *Mirror) state(ctx context.Context) (state neo4j.State, logged bool, err error) {
	state, err = m.store.State(ctx)
	if err == nil && state.Applied != neo4j.Unfilled {
		if logged, err = m.ledger.Logged(ctx, state.Applied); logged && state.Begun != state.Applied {
			logged, err = m.ledger.Logged(ctx, state.Begun)
		}
	}
	if err != nil {
		return state, false, err
	}
	return state, logged, m.own(state, logged)
}

// Behind reports whether Sync has anything to do. It writes nothing.
func (m *Mirror) Behind(ctx context.Context) (bool, error) {
	state, logged, err := m.state(ctx)
	if err != nil || !logged {
		return true, err
	}
	_, head, err := m.ledger.Log(ctx)
	if err != nil {
		return true, err
	}
	schema, err := m.ledger.Graph().Schema(ctx)
	return state.Applied < head || !reflect.DeepEqual(schema, state.Schema), err
}

// Differs is Behind, and also counts what Neo4j holds, which shows nodes and edges that somebody has deleted.
func (m *Mirror) Differs(ctx context.Context) (bool, error) {
	if behind, err := m.Behind(ctx); behind || err != nil {
		return true, err
	}
	counts, err := m.store.Counts(ctx)
	if err != nil {
		return true, err
	}
	entities, facts, err := m.ledger.Size(ctx)
	return counts.Entities != entities || counts.Facts != facts, err
}

// Sync brings Neo4j up to what the ledger held when it was called, at least, and prunes the log.
func (m *Mirror) Sync(ctx context.Context) error {
	err := m.sync(ctx)
	if errors.Is(err, neo4j.ErrDisplaced) {
		err = m.sync(ctx) // finds out how, and refills or refuses
	}
	return err
}

func (m *Mirror) sync(ctx context.Context) error {
	state, logged, err := m.state(ctx)
	if err != nil {
		return err
	}
	if !logged {
		return m.Rebuild(ctx)
	}
	return m.catchUp(ctx, state)
}

// Rebuild deletes what Relata wrote and writes the ledger's graph afresh. If it is stopped, the next Sync redoes it.
func (m *Mirror) Rebuild(ctx context.Context) error {
	state, err := m.claim(ctx, false)
	if err == nil {
		state, err = m.refill(ctx, state)
	}
	if err != nil {
		return err
	}
	if err := m.catchUp(ctx, state); err != nil {
		return err
	}
	return m.SyncVectors(ctx)
}

func (m *Mirror) catchUp(ctx context.Context, state neo4j.State) error {
	oldest, head, err := m.ledger.Log(ctx)
	if err != nil {
		return err
	}
	schema, err := m.ledger.Graph().Schema(ctx)
	if err != nil {
		return err
	}
	for state.Applied < head || !reflect.DeepEqual(schema, state.Schema) {
		changes, err := m.ledger.Changes(ctx, state.Applied, changedKeys)
		if err != nil {
			return err
		}
		// A ledger that was resolved anew since the last look has restarted its log.
		if logged, err := m.ledger.Logged(ctx, state.Applied); err != nil {
			return err
		} else if !logged {
			return m.Rebuild(ctx)
		}
		if changes.Through == state.Applied && state.Applied < head {
			return fmt.Errorf("the ledger's log ends before change %d; run `relata rebuild`", head)
		}
		began := time.Now()
		err = m.store.Write(ctx, state, changes.Through, func(w *neo4j.Writer) error {
			if err := copyAhead(ctx, m.ledger.Graph(), w, func(c copier) error { return c.apply(changes) }); err != nil {
				return err
			}
			return w.Finish(ctx, schema)
		})
		if err != nil {
			return err
		}
		slog.DebugContext(ctx, "copied to Neo4j", "documents", len(changes.Documents), "entities", len(changes.Entities),
			"facts", len(changes.Facts), "dropped", len(changes.Dropped), "took", time.Since(began))
		state.Applied, state.Schema = changes.Through, schema
	}
	if oldest >= state.Applied {
		return nil
	}
	return m.ledger.Forget(ctx, state.Applied)
}
