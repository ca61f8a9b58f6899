package relata

import (
	"context"
	"strings"

	"github.com/relata/relata/config"
)

// Table is the result of a Cypher query. Its cells encode as JSON.
type Table struct {
	Columns []string `json:"columns"`
	Rows    [][]any  `json:"rows"`
	// Cut is set when there were more rows.
	Cut bool `json:"cut"`
}

// Cypher runs a read-only query on Neo4j, and returns at most limit rows; 0 means all.
func (w *Workspace) Cypher(ctx context.Context, query string, limit int) (Table, error) {
	_, last, err := w.recall(ctx)
	switch {
	case err != nil:
		return Table{}, err
	case w.storeName(last) != config.Neo4j:
		return Table{}, usagef("cypher needs Neo4j, and this workspace uses the embedded store; " +
			"set NEO4J_URI and move the graph with `relata rebuild --store neo4j`")
	case strings.TrimSpace(query) == "" || limit < 0:
		return Table{}, usagef("cypher needs a query, and a limit that is not negative")
	}
	s, err := w.openNeo4j(ctx, last)
	if err != nil {
		return Table{}, err
	}
	table, err := s.Cypher(ctx, query, limit)
	return Table{Columns: orEmpty(table.Columns), Rows: orEmpty(table.Rows), Cut: table.Cut}, err
}
