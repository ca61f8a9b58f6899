package neo4j

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"github.com/relata/relata/internal/store"
)

const cypherTimeout = 30 * time.Second

// Cypher runs a user's query and returns its first maxRows rows; 0 means all. The query may only read the database, and
// has 30 seconds, or until the context's deadline if there is one.
func (s *Store) Cypher(ctx context.Context, query string, maxRows int) (store.Table, error) {
	timeout := cypherTimeout
	if deadline, ok := ctx.Deadline(); ok {
		timeout = max(time.Until(deadline), time.Millisecond)
	}
	// The server looks at its own time-out only every few seconds.
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	table, err := s.cypher(limited, text(query), orAll(maxRows), timeout)
	failure, _ := errors.AsType[*neo4j.Neo4jError](err)
	switch {
	case err == nil:
		return table, nil
	case errors.Is(ctx.Err(), context.Canceled):
		err = ctx.Err()
	case limited.Err() != nil || strings.Contains(code(err), "TransactionTimedOut"):
		err = fmt.Errorf("the query was stopped after %s; narrow it or add a LIMIT: %w",
			timeout.Round(100*time.Millisecond), context.DeadlineExceeded)
	case strings.HasSuffix(code(err), ".SyntaxError"):
		err = errors.New(position.ReplaceAllStringFunc(failure.Msg, lineBefore))
	}
	return store.Table{}, s.explain(err)
}

var position = regexp.MustCompile(`\(line \d+, column \d+ \(offset: \d+\)\)`)

// lineBefore takes the line that EXPLAIN stands on out of a position.
func lineBefore(position string) string {
	var line, column int
	_, _ = fmt.Sscanf(position, "(line %d, column %d", &line, &column)
	return fmt.Sprintf("(line %d, column %d)", max(1, line-1), column)
}

func (s *Store) cypher(ctx context.Context, query string, maxRows int, timeout time.Duration) (store.Table, error) {
	table := store.Table{Rows: [][]any{}}
	// Three guards: the plan is checked, the server enforces read mode, and the transaction is never committed.
	session := s.session(ctx, neo4j.AccessModeRead, min(maxRows+1, streamedRows))
	defer func() { _ = session.Close(ctx) }()
	tx, err := session.BeginTransaction(ctx, neo4j.WithTxTimeout(timeout))
	if err != nil {
		return table, err
	}
	result, err := tx.Run(ctx, "EXPLAIN\n"+query, nil)
	if err != nil {
		return table, err
	}
	summary, err := result.Consume(ctx)
	if err != nil {
		return table, err
	}
	if summary.StatementType() != neo4j.StatementTypeReadOnly || reachesOut(query, summary.Plan()) {
		return table, errors.New("this query could do more than read the graph; run it in cypher-shell instead")
	}

	if result, err = tx.Run(ctx, query, nil); err != nil {
		return table, err
	}
	if table.Columns, err = result.Keys(); err != nil {
		return table, err
	}
	for result.Next(ctx) {
		if table.Cut = len(table.Rows) == maxRows; table.Cut {
			break
		}
		table.Rows = append(table.Rows, plainList(result.Record().Values))
	}
	return table, result.Err()
}

var (
	// outward matches a row of a printed plan, and captures the name of a procedure.
	outward = regexp.MustCompile(`(?m)^[| ]*\+(?:LoadCSV|TerminateTransactions|ProcedureCall[^|]*\|[ \d]*\| *(\S*))`)
	// loadCSV finds the clause inside an expression too, where it has no row.
	loadCSV = regexp.MustCompile(`(?i)\bLOAD(\s|//.*|/\*(?s:.*?)\*/)+CSV\b`)
)

// reachesOut reports whether a query that counts as reading fetches files or URLs, ends others' work, or calls a
// procedure from a plug-in, which can do any of those. It reads the printed plan, because the driver's tree repeats an
// operator's last child in place of the others.
func reachesOut(query string, plan neo4j.Plan) bool {
	if plan == nil || loadCSV.MatchString(query) {
		return true
	}
	printed := as[string](plan.Arguments()["string-representation"])
	return printed == "" || slices.ContainsFunc(outward.FindAllStringSubmatch(printed, -1), func(match []string) bool {
		return !strings.HasPrefix(match[1], "db.")
	})
}

// plain turns a cell into what JSON can hold.
func plain(cell any) any {
	switch v := cell.(type) {
	case nil, bool, int64, string:
		return v
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return fmt.Sprint(v)
		}
		return v
	case []any:
		return plainList(v)
	case map[string]any:
		for key, item := range v {
			v[key] = plain(item)
		}
		return v
	case neo4j.Node:
		return map[string]any{"labels": plainList(v.Labels), "properties": plain(v.Props)}
	case neo4j.Relationship:
		return map[string]any{"type": v.Type, "properties": plain(v.Props)}
	case neo4j.Path:
		return map[string]any{"nodes": plainList(v.Nodes), "relationships": plainList(v.Relationships)}
	case time.Time:
		return v.Format(time.RFC3339Nano)
	}
	return fmt.Sprint(cell) // dates, times, durations and points print themselves
}

func plainList[T any](items []T) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = plain(item)
	}
	return list
}
