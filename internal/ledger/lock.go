package ledger

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// patience is the longest that one writer waits for another's short write.
const patience = 30 * time.Second

// locks lets one run at a time hold the workspace, and lets edits in between its transactions.
//
// An edit holds the gate from Open to Close. A run passes through the gate before each transaction, so an edit waits
// for one transaction at most, which SQLite keeps apart from its own. The run lock is taken only at the gate, so a run
// waits for an edit instead of failing. The system drops both when a process dies, so a kill leaves no trace.
type locks struct {
	run, gate *flock.Flock
	// version is SQLite's count of what other connections have committed, and edited is set once it has moved.
	version int64
	edited  bool
}

func (l *Ledger) busy() error {
	return fmt.Errorf("%w %s; wait for it or stop it (reading commands work meanwhile)", ErrBusy, l.dir)
}

// acquire returns with the gate held.
func (l *Ledger) acquire(mode Mode) error {
	l.locks.run, l.locks.gate = flock.New(filepath.Join(l.dir, "lock")), flock.New(filepath.Join(l.dir, "gate"))
	if err := l.enterGate(context.Background()); err != nil {
		return err
	}
	if locked, err := l.locks.run.TryLock(); err != nil {
		return fmt.Errorf("lock the workspace: %w", err)
	} else if !locked && mode != Edit {
		return l.busy()
	}
	return nil
}

func (l *Ledger) enterGate(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	if _, err := l.locks.gate.TryLockContext(ctx, 2*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return l.busy()
	} else if err != nil {
		return fmt.Errorf("lock the workspace: %w", err)
	}
	return nil
}

func (k *locks) close() error {
	if k.run == nil {
		return nil
	}
	return errors.Join(k.run.Close(), k.gate.Close())
}

// BesideRun reports whether a ledger that was opened to Edit found a run under way. The spool, the settings and the
// copy to Neo4j are then the run's.
func (l *Ledger) BesideRun() bool { return l.writer != nil && !l.locks.run.Locked() }

// ExcludeEdits makes further edits wait for Close, and reports whether there has been one since Open.
func (l *Ledger) ExcludeEdits(ctx context.Context) (edited bool, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.enterGate(ctx); err != nil {
		return false, err
	}
	err = l.writeLocked(context.WithoutCancel(ctx), func(*tx) {})
	return l.locks.edited, err
}

// begin starts a write, after any edit that is waiting, and drops what another writer may have made out of date.
func (t *tx) begin() {
	l := t.ledger
	// An edit that hangs only loses its priority.
	if !l.locks.gate.Locked() && l.enterGate(t.ctx) == nil {
		t.ok(l.locks.gate.Unlock())
	}
	t.exec("BEGIN IMMEDIATE")
	if failure, ok := errors.AsType[*driver.Error](t.err); ok && failure.Code() == codes.SQLITE_BUSY {
		t.err = l.busy()
	}
	var version int64
	if t.query("PRAGMA data_version").one(&version) && version != l.locks.version {
		l.locks.edited = l.locks.version != 0
		l.locks.version, l.rules = version, nil
	}
}
