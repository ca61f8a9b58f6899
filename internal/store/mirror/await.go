package mirror

import (
	"context"
	"time"
)

// Await returns once another process's Sync has brought Neo4j up to what the ledger holds now. It writes nothing.
func (m *Mirror) Await(ctx context.Context) error {
	_, head, err := m.ledger.Log(ctx)
	if err != nil {
		return err
	}
	for {
		if state, err := m.store.State(ctx); err != nil || state.Applied >= head {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(25 * time.Millisecond):
		}
	}
}
