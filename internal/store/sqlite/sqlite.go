// Package sqlite is the embedded store: it reads the graph from the ledger's own tables.
package sqlite

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/store"
)

// Store reads a ledger's graph. Each call sees one snapshot, whatever a writer does meanwhile.
type Store struct{ db *statements }

var _ store.Reader = (*Store)(nil)

// New returns a store over a ledger's database, which stays the caller's to close.
func New(db *sql.DB) *Store { return &Store{db: &statements{db: db}} }

// Counts implements store.Reader.
func (s *Store) Counts(ctx context.Context) (store.Counts, error) {
	var c store.Counts
	err := each(ctx, s.db, `SELECT (SELECT count(*) FROM documents), (SELECT count(*) FROM placements),
		(SELECT count(*) FROM entities), (SELECT count(*) FROM facts WHERE stance = '')`, nil, func(rows *sql.Rows) error {
		return rows.Scan(&c.Documents, &c.Chunks, &c.Entities, &c.Facts)
	})
	return c, err
}

// Schema implements store.Reader.
func (s *Store) Schema(ctx context.Context) (graph.Schema, error) {
	var schema graph.Schema
	err := each(ctx, s.db, `SELECT value FROM meta WHERE key = 'schema'`, nil, func(rows *sql.Rows) error {
		return rows.Scan(fromJSON{&schema})
	})
	return schema, err
}

// PredicateUses returns how many documents, or parts of a long table, use each predicate.
func (s *Store) PredicateUses(ctx context.Context) (map[string]int, error) {
	uses := map[string]int{}
	return uses, each(ctx, s.db, `SELECT name, (SELECT coalesce(sum(value), 0) FROM json_each(spellings)) FROM predicates`, nil,
		func(rows *sql.Rows) error {
			var name string
			var n int
			err := rows.Scan(&name, &n)
			uses[name] = n
			return err
		})
}

// Table is a kind of key.
type Table string

// The tables that Keys pages through.
const (
	Documents Table = "documents"
	Entities  Table = "entities"
	Facts     Table = "facts"
)

// Keys pages through a table's keys in order. The first page is after 0.
func (s *Store) Keys(ctx context.Context, table Table, after digest.Key, limit int) ([]digest.Key, error) {
	var keys []digest.Key
	err := each(ctx, s.db, `SELECT key FROM `+string(table)+` WHERE key > ? ORDER BY key LIMIT ?`, []any{after, limit},
		func(rows *sql.Rows) error {
			keys = append(keys, 0)
			return rows.Scan(&keys[len(keys)-1])
		})
	return keys, err
}

// each calls scan for every row.
func each(ctx context.Context, q querier, query string, args []any, scan func(*sql.Rows) error) error {
	rows, err := q.query(ctx, query, args)
	if err == nil {
		defer func() { _ = rows.Close() }()
		for err == nil && rows.Next() {
			err = scan(rows)
		}
		if err == nil {
			err = rows.Err()
		}
	}
	if err != nil {
		return fmt.Errorf("read the graph: %w", err)
	}
	return nil
}

// fromJSON scans a JSON column; NULL leaves the target as it is.
type fromJSON struct{ target any }

func (j fromJSON) Scan(src any) error {
	switch src := src.(type) {
	case string:
		return json.Unmarshal([]byte(src), j.target)
	case []byte:
		return json.Unmarshal(src, j.target)
	}
	return nil
}

// List makes one JSON argument of ids or keys, so that a statement takes any number of them.
func List[T ~int64](keys []T) string {
	list := append(make([]byte, 0, 2+8*len(keys)), '[')
	for i, key := range keys {
		if i > 0 {
			list = append(list, ',')
		}
		list = strconv.AppendInt(list, int64(key), 10)
	}
	return string(append(list, ']'))
}

func textList[T ~string](items []T) string {
	list, _ := json.Marshal(append([]T{}, items...)) // strings always marshal
	return string(list)
}

func parseKeys(ids []graph.EntityID) []digest.Key {
	keys := make([]digest.Key, len(ids))
	for i, id := range ids {
		keys[i] = digest.Parse(id)
	}
	return keys
}

// orAll turns a limit of 0 into SQLite's word for none.
func orAll(limit int) int {
	if limit <= 0 {
		return -1
	}
	return limit
}

// AllOf is a full-text query for all of some terms, which hold no quotation marks.
func AllOf(terms []string) string { return `"` + strings.Join(terms, `" "`) + `"` }
