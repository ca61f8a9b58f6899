package ledger

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
)

// writer is the one connection that writes, with its statements prepared once.
type writer struct {
	db         *sql.DB
	conn       *sql.Conn
	statements map[string]*sql.Stmt
}

// newWriter keeps the cache small, since the driver's allocator takes twice its size and the system caches the file.
func newWriter(f file) (*writer, error) {
	db, err := f.connect("journal_mode(wal)", "synchronous(full)", "cache_size(-12288)", "wal_autocheckpoint(8000)")
	if err != nil {
		return nil, err
	}
	conn, err := db.Conn(context.Background())
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &writer{db: db, conn: conn, statements: map[string]*sql.Stmt{}}, nil
}

func (w *writer) close() error {
	var errs []error
	for _, statement := range w.statements {
		errs = append(errs, statement.Close())
	}
	return errors.Join(append(errs, w.conn.Close(), w.db.Close())...)
}

// tx is a transaction. Its first error sticks and turns the later statements into no-ops, so that code checks once.
type tx struct {
	// ctx is checked between batches. Statements run without it, since the driver pays a goroutine for each that has one.
	ctx     context.Context
	ledger  *Ledger
	prepare func(query string) (*sql.Stmt, error)
	err     error
}

// write runs a function in a transaction, and commits unless a statement failed.
func (l *Ledger) write(ctx context.Context, do func(*tx)) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.writeLocked(ctx, do)
}

func (l *Ledger) writeLocked(ctx context.Context, do func(*tx)) error {
	if l.writer == nil {
		return errors.New("the ledger is open for reading only")
	}
	w := l.writer
	t := &tx{ctx: ctx, ledger: l, prepare: cached(w.statements, w.conn)}
	t.begin()
	do(t)
	t.exec("COMMIT")
	if t.err != nil {
		// SQLite has rolled back by itself after some errors, and then refuses this.
		_, _ = w.conn.ExecContext(context.Background(), "ROLLBACK")
		l.rules = nil
		return fmt.Errorf("write to the workspace %s: %w", l.dir, t.err)
	}
	return nil
}

// aside runs a function that only reads, on the connection that holds the temporary tables.
func (l *Ledger) aside(ctx context.Context, do func(*tx)) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	t := &tx{ctx: ctx, ledger: l, prepare: cached(l.writer.statements, l.writer.conn)}
	t.script(lostTable)
	do(t)
	return t.err
}

// read runs a function on one snapshot.
func (l *Ledger) read(ctx context.Context, do func(*tx)) error {
	snapshot, err := l.db.BeginTx(ctx, nil)
	if err == nil {
		t := &tx{ctx: ctx, ledger: l, prepare: cached(map[string]*sql.Stmt{}, snapshot)}
		do(t)
		_ = snapshot.Rollback() // nothing was written
		err = t.err
	}
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return fmt.Errorf("read the workspace %s: %w", l.dir, err)
	}
	return nil
}

// look is read for one flat query that is asked very often: it skips the snapshot and keeps the statement.
func (l *Ledger) look(do func(*tx)) error {
	t := &tx{ctx: context.Background(), ledger: l, prepare: func(query string) (*sql.Stmt, error) {
		l.lookups.Lock()
		defer l.lookups.Unlock()
		return cached(l.lookups.statements, l.db)(query)
	}}
	if do(t); t.err != nil {
		return fmt.Errorf("read the workspace %s: %w", l.dir, t.err)
	}
	return nil
}

type preparer interface {
	PrepareContext(ctx context.Context, query string) (*sql.Stmt, error)
}

func cached(statements map[string]*sql.Stmt, on preparer) func(string) (*sql.Stmt, error) {
	return func(query string) (*sql.Stmt, error) {
		if statement, ok := statements[query]; ok {
			return statement, nil
		}
		statement, err := on.PrepareContext(context.Background(), query)
		if err == nil {
			statements[query] = statement
		}
		return statement, err
	}
}

// ok records an error, and reports whether all is still well.
func (t *tx) ok(err error) bool {
	if t.err == nil {
		t.err = err
	}
	return t.err == nil
}

func (t *tx) statement(query string) *sql.Stmt {
	if t.err != nil {
		return nil
	}
	statement, err := t.prepare(query)
	t.ok(err)
	return statement
}

// exec returns how many rows changed.
func (t *tx) exec(query string, args ...any) int64 {
	statement := t.statement(query)
	if statement == nil {
		return 0
	}
	result, err := statement.Exec(args...)
	if !t.ok(err) {
		return 0
	}
	changed, err := result.RowsAffected()
	t.ok(err)
	return changed
}

// insert returns the id of the row that it adds.
func (t *tx) insert(query string, args ...any) (id int64) {
	if statement := t.statement(query); statement != nil {
		if result, err := statement.Exec(args...); t.ok(err) {
			id, err = result.LastInsertId()
			t.ok(err)
		}
	}
	return id
}

// script runs several statements.
func (t *tx) script(statements string) {
	if t.err == nil {
		_, t.err = t.ledger.writer.conn.ExecContext(context.Background(), statements)
	}
}

// result is a query that has yet to be scanned.
type result struct {
	t     *tx
	query string
	args  []any
}

func (t *tx) query(query string, args ...any) result { return result{t, query, args} }

// each scans every row into the same variables, and calls row after each.
func (r result) each(row func(), into ...any) {
	statement := r.t.statement(r.query)
	if statement == nil {
		return
	}
	rows, err := statement.Query(r.args...)
	if !r.t.ok(err) {
		return
	}
	for rows.Next() && r.t.ok(rows.Scan(into...)) {
		row()
	}
	r.t.ok(errors.Join(rows.Err(), rows.Close()))
}

// one scans a query that has at most one row, and reports whether it had.
func (r result) one(into ...any) (found bool) {
	r.each(func() { found = true }, into...)
	return found
}

// column returns the only column of every row.
func column[T any](r result) []T {
	var values []T
	var value T
	r.each(func() { values = append(values, value) }, &value)
	return values
}

// encode returns JSON for a column; NULL stands for nothing.
func (t *tx) encode(value any) sql.NullString {
	data, err := json.Marshal(value)
	t.ok(err)
	text := string(data)
	return sql.NullString{String: text, Valid: text != "null" && text != "{}" && text != "[]"}
}

// decoded scans a JSON column into a variable, which it first clears.
func decoded[T any](into *T) sql.Scanner { return jsonColumn[T]{into} }

type jsonColumn[T any] struct{ into *T }

func (c jsonColumn[T]) Scan(source any) error {
	var zero T
	*c.into = zero
	if text, ok := source.(string); ok {
		return json.Unmarshal([]byte(text), c.into)
	}
	return nil
}
