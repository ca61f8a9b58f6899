package ledger

import (
	"context"
	"slices"
	"time"

	"github.com/relata/relata/internal/digest"
)

// Changes is what some transactions touched. It holds keys only: a reader looks up their current state.
type Changes struct {
	// Through is the last sequence covered.
	Through                    int64
	Documents, Entities, Facts []digest.Key
	// Dropped holds the fact, subject and object of each edge to delete before Facts are written.
	Dropped [][3]digest.Key
}

// logState says that the changes with Oldest < sequence <= Head are in the log.
type logState struct {
	On     bool  `json:"on"`
	Oldest int64 `json:"oldest"`
	Head   int64 `json:"head"`
}

func (t *tx) logState() (state logState) {
	t.get(keyLog, &state)
	return state
}

// next uses the clock, so that a restored backup never repeats a sequence that Neo4j has seen.
func (s logState) next() int64 { return max(s.Head+1, time.Now().UnixMicro()) }

func (t *tx) log(c Changes) {
	state := t.logState()
	state.Head = state.next()
	if state.On {
		var dropped []digest.Key
		for _, edge := range c.Dropped {
			dropped = append(dropped, edge[:]...)
		}
		t.exec("INSERT INTO changes VALUES (?, ?, ?, ?, ?)",
			state.Head, pack(c.Documents), pack(c.Entities), pack(c.Facts), pack(dropped))
	} else {
		state.Oldest = state.Head
	}
	t.set(keyLog, state)
}

// restartLog empties the log at a sequence that no store has, and returns whether it was on.
func (t *tx) restartLog(on bool) (was bool) {
	state := t.logState()
	head := state.next()
	t.exec("DELETE FROM changes")
	t.set(keyLog, logState{On: on, Oldest: head, Head: head})
	return state.On
}

// KeepLog turns the log on while another store follows the ledger, and off when none does.
func (l *Ledger) KeepLog(ctx context.Context, on bool) error {
	return l.write(ctx, func(t *tx) {
		state := t.logState()
		if state.On = on; !on {
			t.exec("DELETE FROM changes")
			state.Oldest = state.Head
		}
		t.set(keyLog, state)
	})
}

// Log returns the range of the log: it holds the changes with oldest < sequence <= head.
func (l *Ledger) Log(ctx context.Context) (oldest, head int64, err error) {
	var state logState
	err = l.Setting(ctx, keyLog, &state)
	return state.Oldest, state.Head, err
}

// Logged reports whether the log can bring a store at that sequence up to date.
func (l *Ledger) Logged(ctx context.Context, sequence int64) (logged bool, err error) {
	err = l.read(ctx, func(t *tx) {
		logged = t.logState().Oldest == sequence || t.query("SELECT 1 FROM changes WHERE sequence = ?", sequence).one(new(int))
	})
	return logged, err
}

// Changes merges the log's rows after a sequence, up to about limit keys. With none, Through is after.
func (l *Ledger) Changes(ctx context.Context, after int64, limit int) (Changes, error) {
	c := Changes{Through: after}
	err := l.read(ctx, func(t *tx) {
		var documents, entities, facts, dropped []byte
		for len(c.Documents)+len(c.Entities)+len(c.Facts)+len(c.Dropped) < limit &&
			t.query("SELECT * FROM changes WHERE sequence > ? ORDER BY sequence LIMIT 1", c.Through).
				one(&c.Through, &documents, &entities, &facts, &dropped) {
			c.Documents = append(c.Documents, unpack(documents)...)
			c.Entities = append(c.Entities, unpack(entities)...)
			c.Facts = append(c.Facts, unpack(facts)...)
			for edge := range slices.Chunk(unpack(dropped), 3) {
				c.Dropped = append(c.Dropped, [3]digest.Key(edge))
			}
		}
	})
	// The keys stay in the log's order, in which neighbours come from the same documents.
	for _, keys := range []*[]digest.Key{&c.Documents, &c.Entities, &c.Facts} {
		met := make(set[digest.Key], len(*keys))
		*keys = slices.DeleteFunc(*keys, func(key digest.Key) bool {
			defer met.add(key)
			return met.has(key)
		})
	}
	return c, err
}

// Forget prunes the log through a sequence that the store has applied. Rather than keep the store waiting for a write
// that is under way, it leaves that to the next commit.
func (l *Ledger) Forget(ctx context.Context, through int64) error {
	if l.forgotten.Store(through); !l.mu.TryLock() {
		return nil
	}
	defer l.mu.Unlock()
	return l.writeLocked(ctx, (*tx).pruneLog)
}

func (t *tx) pruneLog() {
	through := t.ledger.forgotten.Load()
	if state := t.logState(); state.Oldest < through && through <= state.Head {
		t.exec("DELETE FROM changes WHERE sequence <= ?", through)
		state.Oldest = through
		t.set(keyLog, state)
	}
}
