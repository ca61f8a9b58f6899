package mirror

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/store/neo4j"
)

// ErrForeign marks a graph that another workspace wrote.
var ErrForeign = errors.New("the graph in Neo4j belongs to another workspace")

// Claim makes the graph this workspace's, and starts the ledger's log. Another workspace's graph is refused, or with
// takeOver is replaced at the next Sync.
func (m *Mirror) Claim(ctx context.Context, takeOver bool) error {
	_, err := m.claim(ctx, takeOver)
	return err
}

func (m *Mirror) claim(ctx context.Context, takeOver bool) (neo4j.State, error) {
	state, _, err := m.state(ctx)
	replace := takeOver && errors.Is(err, ErrForeign)
	if err != nil && !replace {
		return state, err
	}
	if err := m.store.Claim(ctx, m.owner(), replace); err != nil {
		return state, err
	}
	// A rival may have come first.
	if state, _, err = m.state(ctx); err != nil {
		return state, err
	}
	return state, m.ledger.KeepLog(ctx, true)
}

func (m *Mirror) owner() neo4j.Owner {
	host, _ := os.Hostname() // without one, the folder alone tells copies apart
	return neo4j.Owner{Workspace: m.ledger.ID(), Host: host, Folder: m.ledger.Place()}
}

// own refuses a graph that is not this workspace's. A copy has its original's id, so the graph also records where its
// workspace was. One that has left that place has moved, or been replaced by its backup. Of another machine nothing can
// be seen, so its graph is taken on only if the ledger's log leads on from it, and nothing would be lost.
func (m *Mirror) own(state neo4j.State, logged bool) error {
	self, other := m.owner(), state.Workspace
	switch {
	case state.Workspace == "":
		return nil
	case state.Workspace != self.Workspace:
	case state.Folder == "": // an earlier release wrote it
		return nil
	case m.ledger.HasTwin(state.Folder), state.Host != self.Host && !logged && state.Applied != neo4j.Unfilled:
		other = fmt.Sprintf("a copy of this one, in %s on %s", state.Folder, state.Host)
	default:
		return nil
	}
	return hint.Add(fmt.Errorf("%w (%s)", ErrForeign, other),
		"to keep both, set neo4j.label_prefix in relata.yaml or another NEO4J_DATABASE; "+
			"to replace it with this workspace's graph, run `relata rebuild --take-over`")
}
