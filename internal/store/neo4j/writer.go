package neo4j

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"github.com/relata/relata/graph"
)

// A row weighs 1, and 1 more for each KiB of its text. A transaction takes rows up to the store's batch.
const (
	fullBatch     = 8000
	smallestBatch = 30
	bytesPerRow   = 1024
)

// Writer changes the graph. Every method is idempotent. A small change is one transaction, and a large one is as many
// as it takes to bound the server's memory.
type Writer struct {
	transaction
	workspace string
	// applied and begun are the State that the graph must have, and will have.
	applied, begun int64
	weight         int
	guarded        map[string]bool
	// created holds the entities that this writer made. They have no old edges to look for.
	created map[graph.EntityID]bool
}

// Write runs change as a step from the given state to the sequence through. It may run it more than once, and fails
// with ErrDisplaced if the graph is no longer in that state.
func (s *Store) Write(ctx context.Context, from State, through int64, change func(*Writer) error) error {
	guarded, err := s.guardedLabels(ctx)
	if err != nil {
		return err
	}
	for {
		err = retry(ctx, func() error {
			w := &Writer{
				transaction: transaction{store: s},
				workspace:   from.Workspace, applied: from.Applied, begun: through, guarded: guarded,
				created: map[graph.EntityID]bool{},
			}
			defer w.close(ctx)
			if err := change(w); err != nil {
				return err
			}
			return w.commit(ctx)
		})
		batch := s.batch.Load()
		if !outOfMemory(err) || batch <= smallestBatch {
			return s.explain(err)
		}
		s.batch.Store(batch / 4)
	}
}

// setState is one statement for every change of state, since planning one takes longer than running it a hundred times.
// Its last cell counts the other nodes.
const setState = `MATCH (g:RelataGraph) SET g += $state RETURN g.workspace, g.applied, COUNT { () } - 1`

// Finish records that the step is whole, and the schema that the graph now has.
func (w *Writer) Finish(ctx context.Context, schema graph.Schema) error {
	encoded, err := json.Marshal(schema)
	if err == nil {
		_, err = w.write(ctx, 0, setState, params{"state": params{"applied": w.begun, "schema": string(encoded)}})
	}
	return err
}

// write runs a statement of the given weight, in a new transaction if this one is full.
func (w *Writer) write(ctx context.Context, weight int, statement string, p params) ([][]any, error) {
	if w.weight > 0 && w.weight+weight > w.batch() {
		if err := w.commit(ctx); err != nil {
			return nil, err
		}
	}
	if w.tx == nil {
		// Setting a property locks the node, so nobody takes the graph over between this check and the commit.
		rows, err := w.run(ctx, setState, params{"state": params{"begun": w.begun}})
		if err != nil {
			return nil, err
		}
		if len(rows) != 1 || rows[0][0] != w.workspace || rows[0][1] != w.applied {
			return nil, ErrDisplaced
		}
		w.weight = 0
	}
	w.weight += weight
	return w.run(ctx, statement, p)
}

func (w *Writer) batch() int { return int(w.store.batch.Load()) }

// row is one item of a statement's $in.rows.
type row struct {
	cells any
	bytes int
}

// unwind runs a statement on each row, in batches, and returns what it returned.
func (w *Writer) unwind(ctx context.Context, statement string, rows []row) (results [][]any, err error) {
	for len(rows) > 0 && err == nil {
		var cells []any
		weight := 0
		for len(rows) > 0 && (weight == 0 || weight+1+rows[0].bytes/bytesPerRow <= w.batch()) {
			cells, weight = append(cells, rows[0].cells), weight+1+rows[0].bytes/bytesPerRow
			rows = rows[1:]
		}
		var more [][]any
		more, err = w.write(ctx, weight, `UNWIND $in.rows AS row `+statement, inMap("rows", cells))
		results = append(results, more...)
	}
	return results, err
}

// inMap passes a list as a field of $in. A list that is itself a parameter is planned for anew at each tenfold size.
func inMap(name string, list any) params { return params{"in": params{name: list}} }

// dynamicToken stands in a statement for the label or relationship type that each row has as its first cell.
const dynamicToken = "$(row[0])"

// unwindTokens is unwind for a statement with a dynamicToken. Where the server cannot be trusted with that, each token
// gets a statement of its own, which costs the time to plan it.
func (w *Writer) unwindTokens(ctx context.Context, statement string, rows []row) ([][]any, error) {
	if w.store.dynamic {
		return w.unwind(ctx, statement, rows)
	}
	groups := map[string][]row{}
	for _, r := range rows {
		token := at[string](r.cells, 0)
		groups[token] = append(groups[token], r)
	}
	var results [][]any
	for _, token := range slices.Sorted(maps.Keys(groups)) {
		more, err := w.unwind(ctx, strings.Replace(statement, dynamicToken, quote(token), 1), groups[token])
		if err != nil {
			return nil, err
		}
		results = append(results, more...)
	}
	return results, nil
}

// transaction begins with its first statement, and again after each commit.
type transaction struct {
	store   *Store
	session neo4j.SessionWithContext
	tx      neo4j.ExplicitTransaction
}

func (t *transaction) run(ctx context.Context, statement string, p params) ([][]any, error) {
	if t.session == nil {
		t.session = t.store.session(ctx, neo4j.AccessModeWrite, neo4j.FetchAll)
	}
	if t.tx == nil {
		tx, err := t.session.BeginTransaction(ctx)
		if err != nil {
			return nil, err
		}
		t.tx = tx
	}
	result, err := t.tx.Run(ctx, t.store.expand(statement), p)
	return collect(ctx, result, err)
}

func (t *transaction) commit(ctx context.Context) error {
	tx := t.tx
	if t.tx = nil; tx == nil {
		return nil
	}
	return tx.Commit(ctx)
}

// close rolls back what was not committed.
func (t *transaction) close(ctx context.Context) {
	if t.session != nil {
		_ = t.session.Close(ctx)
	}
}
