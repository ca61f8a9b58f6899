package neo4j

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store"
)

// format is the version of the graph's shape. The second only added to the first, so claiming a graph upgrades it.
const format = 2

// Unfilled is the sequence of a graph that has yet to be filled from its ledger.
const Unfilled = -1

// Owner is a workspace, and where it was when it last claimed the graph.
type Owner struct{ Workspace, Host, Folder string }

// State says whose graph this is and how far it has come.
type State struct {
	// Owner is empty if no workspace has claimed the graph.
	Owner
	// Applied is the last change that was written whole, and Begun the last that may have been written in part.
	Applied, Begun int64
	Schema         graph.Schema
}

// State reads the graph's state, and refuses a format from the future.
func (s *Store) State(ctx context.Context) (State, error) {
	rows, err := s.read(ctx, `MATCH (g:RelataGraph) RETURN g.format, g.workspace, g.applied, g.begun, g.schema,
		g.host, g.folder`, nil)
	if err != nil || len(rows) == 0 {
		return State{Applied: Unfilled, Begun: Unfilled}, err
	}
	row := rows[0]
	if version := asInt(row[0]); version > format {
		return State{}, fmt.Errorf("the graph in Neo4j at %s has format %d; upgrade Relata, which reads up to %d",
			s.address, version, format)
	}
	owner := Owner{Workspace: as[string](row[1]), Host: as[string](row[5]), Folder: as[string](row[6])}
	state := State{Owner: owner, Applied: as[int64](row[2]), Begun: as[int64](row[3])}
	if row[4] != nil {
		if err := json.Unmarshal([]byte(as[string](row[4])), &state.Schema); err != nil {
			return State{}, fmt.Errorf("the schema on the RelataGraph node is damaged; delete that node: %w", err)
		}
	}
	return state, nil
}

// Schema implements store.Reader.
func (s *Store) Schema(ctx context.Context) (graph.Schema, error) {
	state, err := s.State(ctx)
	return state.Schema, err
}

// Counts implements store.Reader.
func (s *Store) Counts(ctx context.Context) (store.Counts, error) {
	rows, err := s.read(ctx, `RETURN COUNT { (:RelataDocument) }, COUNT { (:RelataChunk) }, COUNT { (:RelataEntity) },
		COUNT { (:RelataEntity)-[r]->() WHERE r.relata_id IS NOT NULL }`, nil)
	if err != nil {
		return store.Counts{}, err
	}
	n := rows[0]
	return store.Counts{Documents: asInt(n[0]), Chunks: asInt(n[1]), Entities: asInt(n[2]), Facts: asInt(n[3])}, nil
}
