// Package ledger is the workspace's SQLite file: what was read, judged and decided, and the graph derived from it.
// Every write leaves the two in step, in one transaction.
package ledger

import (
	"context"
	"crypto/rand"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	_ "modernc.org/sqlite" // the driver

	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/store/sqlite"
)

// Format is the version of the tables in schema.sql.
const Format = 2

const (
	fileName      = "ledger.db"
	applicationID = 0x52454c41 // "RELA"
)

//go:embed schema.sql
var tables string

// Errors of Open.
var (
	ErrMissing = errors.New("no workspace")
	ErrBusy    = errors.New("another command is writing to the workspace")
)

// Mode says whether a ledger is opened to be changed.
type Mode int

// Any number of readers work beside the writers.
const (
	Read Mode = iota
	// Write is for a run, which may be long. A second gets ErrBusy.
	Write
	// Edit is for a short write, which goes between the transactions of a run that is under way.
	Edit
)

// Ledger is an open workspace. It is safe for concurrent use.
type Ledger struct {
	dir   string
	file  file
	copy  string // a folder; see upgradeToRead
	id    string
	db    *sql.DB
	graph *sqlite.Store

	lookups struct {
		sync.Mutex
		statements map[string]*sql.Stmt
	}

	// The rest is set only for writing.
	locks   locks
	spool   *spool
	mu      sync.Mutex
	writer  *writer
	rules   *resolve.Rules // nil until needed, and after a change of schema or decisions
	journal journal
	// forgotten is the sequence through which the log is no longer needed.
	forgotten atomic.Int64
}

// Open opens the ledger in a folder, and migrates one of an earlier format. Write creates it if need be, and saves what a killed run had already paid for.
func Open(dir string, mode Mode) (_ *Ledger, err error) {
	l := &Ledger{dir: dir, file: fileIn(dir)}
	l.lookups.statements = map[string]*sql.Stmt{}
	defer func() {
		if err != nil {
			_ = l.Close()
		}
	}()
	if mode != Read {
		if err := l.becomeWriter(mode); err != nil {
			return nil, err
		}
	} else if _, err := os.Stat(l.file.path); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w in %s", ErrMissing, dir)
	}
	if err = l.connectReaders(); errors.Is(err, errOutdated) && mode == Read {
		if err = errors.Join(l.db.Close(), l.upgradeToRead()); err == nil {
			err = l.connectReaders()
		}
	}
	if err != nil {
		return nil, err
	}
	l.graph = sqlite.New(l.db)
	if err := l.Setting(context.Background(), keyID, &l.id); err != nil {
		return nil, err
	}
	if mode != Read {
		if err := l.replay(); err != nil {
			return nil, err
		}
	}
	if mode == Write {
		if err := l.locks.gate.Unlock(); err != nil {
			return nil, err
		}
	}
	return l, nil
}

const maxReaders = 4

func (l *Ledger) connectReaders() (err error) {
	if l.db, err = l.file.connect("query_only(1)", fmt.Sprintf("cache_size(-%d)", l.file.readerCache())); err != nil {
		return err
	}
	l.db.SetMaxOpenConns(maxReaders)
	l.db.SetMaxIdleConns(maxReaders)
	err = checkFormat(l.db.QueryRow(formatQuery), l.file.path)
	if unwritable(err) && !l.file.frozen {
		l.file.frozen = true
		return errors.Join(l.db.Close(), l.connectReaders())
	}
	return err
}

func (l *Ledger) becomeWriter(mode Mode) error {
	path := l.file.path
	if err := os.MkdirAll(l.dir, 0o750); err != nil {
		return fmt.Errorf("create the workspace: %w", err)
	}
	if err := l.acquire(mode); err != nil {
		return err
	}
	var err error
	if l.writer, err = newWriter(l.file); err != nil {
		return fmt.Errorf("open %s: %w", path, err)
	}
	err = checkFormat(l.writer.conn.QueryRowContext(context.Background(), formatQuery), path)
	switch {
	case errors.Is(err, errOutdated) && l.BesideRun():
		return l.busy() // the run is an earlier release's
	case errors.Is(err, errOutdated):
		return l.write(context.Background(), (*tx).migrate)
	case !errors.Is(err, ErrMissing):
		return err
	}
	return l.write(context.Background(), func(t *tx) {
		t.script(tables + fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, Format))
		t.set(keyID, rand.Text())
	})
}

const formatQuery = `SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
	FROM pragma_application_id, pragma_user_version`

func checkFormat(row *sql.Row, path string) error {
	var application, format, objects int
	switch err := row.Scan(&application, &format, &objects); {
	case err != nil:
		return fmt.Errorf("open %s: %w", path, err)
	case objects == 0:
		return fmt.Errorf("%w in %s", ErrMissing, filepath.Dir(path))
	case application != applicationID:
		return hint.Add(fmt.Errorf("%s is not a Relata ledger", path), "choose another --workspace")
	case format > Format:
		return fmt.Errorf("%s uses workspace format %d; upgrade Relata, which reads up to %d", path, format, Format)
	case format < Format:
		return errOutdated
	}
	return nil
}

// Close releases the ledger.
func (l *Ledger) Close() error {
	var errs []error
	if l.db != nil {
		errs = append(errs, l.db.Close())
	}
	if l.spool != nil {
		errs = append(errs, l.spool.close())
	}
	if l.writer != nil {
		if l.id != "" && !l.BesideRun() {
			l.writer.shrink()
		}
		errs = append(errs, l.writer.close())
	}
	if l.copy != "" {
		errs = append(errs, os.RemoveAll(l.copy))
	}
	return errors.Join(append(errs, l.locks.close())...)
}

// ID identifies the workspace, and its backups, to Neo4j.
func (l *Ledger) ID() string { return l.id }

// Dir is the workspace's folder.
func (l *Ledger) Dir() string { return l.dir }

// Graph is the embedded store.
func (l *Ledger) Graph() *sqlite.Store { return l.graph }
