package sqlite

import (
	"context"
	"database/sql"
	"fmt"
	"sync"
)

type querier interface {
	query(ctx context.Context, text string, args []any) (*sql.Rows, error)
}

// statements parses each query once. No query holds a user's text, so they are few. Closing the database frees them.
type statements struct {
	db       *sql.DB
	prepared sync.Map // of *sql.Stmt
}

func (s *statements) prepare(ctx context.Context, text string) (*sql.Stmt, error) {
	if kept, ok := s.prepared.Load(text); ok {
		return kept.(*sql.Stmt), nil
	}
	statement, err := s.db.PrepareContext(ctx, text)
	if err != nil {
		return nil, err
	}
	if kept, raced := s.prepared.LoadOrStore(text, statement); raced {
		return kept.(*sql.Stmt), statement.Close()
	}
	return statement, nil
}

func (s *statements) query(ctx context.Context, text string, args []any) (*sql.Rows, error) {
	statement, err := s.prepare(ctx, text)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args...)
}

// transaction notes the queries that have no statement yet. Preparing one takes a second connection, and waiting for
// that while holding the first could deadlock.
type transaction struct {
	tx         *sql.Tx
	statements *statements
	unprepared []string
}

func (t *transaction) query(ctx context.Context, text string, args []any) (*sql.Rows, error) {
	if kept, ok := t.statements.prepared.Load(text); ok {
		return t.tx.StmtContext(ctx, kept.(*sql.Stmt)).QueryContext(ctx, args...)
	}
	t.unprepared = append(t.unprepared, text)
	return t.tx.QueryContext(ctx, text, args...)
}

// snapshot runs several queries against one state of the ledger.
func (s *Store) snapshot(ctx context.Context, read func(querier) error) error {
	tx, err := s.db.db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return fmt.Errorf("read the graph: %w", err)
	}
	t := &transaction{tx: tx, statements: s.db}
	defer func() {
		_ = tx.Rollback() // nothing was written
		for _, text := range t.unprepared {
			_, _ = s.db.prepare(ctx, text) // or else next time
		}
	}()
	return read(t)
}
