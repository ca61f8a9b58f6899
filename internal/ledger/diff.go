package ledger

import (
	"cmp"
	"context"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
)

const (
	// diffSources is how many sources' evidence a Diff shows for each fact.
	diffSources = 3
	diffPage    = 1000
	lostTable   = "CREATE TEMP TABLE IF NOT EXISTS lost (key INTEGER, subject TEXT, predicate TEXT, object TEXT, fact TEXT)"
)

// gainedKeys takes a Diff's ranges as its argument.
const (
	gainedKeys = `SELECT f.key FROM json_each(?) j
		CROSS JOIN facts f ON f.id >= j.value ->> 0 AND f.id < j.value ->> 1 AND f.stance = ''
		WHERE f.key NOT IN (SELECT key FROM lost)`
	stillLost = "FROM lost WHERE NOT EXISTS (SELECT 1 FROM facts f WHERE f.key = lost.key)"
)

// Diff collects the facts that a series of writes adds and removes. One that comes and goes again is in neither. The
// lost facts may be millions, so they wait in a temporary table; an open ledger serves one Diff at a time.
type Diff struct {
	begun bool
	// written holds the ranges of the ids that the writes gave out.
	written [][2]int64
}

type droppedFact struct {
	id  int64
	key digest.Key
}

func (diff *Diff) wrote(id int64) bool {
	return slices.ContainsFunc(diff.written, func(ids [2]int64) bool { return ids[0] <= id && id < ids[1] })
}

func (diff *Diff) begin(t *tx) {
	if !diff.begun {
		t.script(lostTable + "; DELETE FROM lost")
		diff.begun = true
	}
}

// report runs before the commit, while readers can still see the facts that are leaving.
func (d *derivation) report(diff *Diff) {
	if d.err != nil || diff == nil && len(d.dropped)+len(d.ended) == 0 && d.nextFact == d.firstFact {
		return
	}
	// The history needs a Diff even if the caller does not.
	diff = cmp.Or(diff, d.ledger.journal.diff, new(Diff))
	d.ledger.journal.diff = diff
	d.noteEnded()
	diff.begin(d.tx)
	var leaving []digest.Key
	for _, f := range d.dropped {
		if f.id < d.firstFact && !diff.wrote(f.id) {
			leaving = append(leaving, f.key)
		}
	}
	inserts := d.inserter("lost", 5)
	for keys := range slices.Chunk(leaving, diffPage) {
		facts, err := d.ledger.graph.Facts(d.ctx, keys, diffSources)
		d.ok(err)
		for _, f := range facts {
			if f.Stance == "" {
				inserts.add(int64(digest.Parse(f.ID)), f.Subject, f.Predicate, f.Object, d.encode(f).String)
			}
		}
	}
	inserts.flush()
	// Ids from firstFact on were free, so whatever an earlier range had there is gone.
	diff.written = slices.DeleteFunc(diff.written, func(ids [2]int64) bool { return ids[0] >= d.firstFact })
	if n := len(diff.written); n > 0 && diff.written[n-1][1] >= d.firstFact {
		diff.written[n-1][1] = d.nextFact
	} else if d.nextFact > d.firstFact {
		diff.written = append(diff.written, [2]int64{d.firstFact, d.nextFact})
	}
}

// Gained returns the facts that a Diff has gained, in order of id.
func (l *Ledger) Gained(ctx context.Context, diff *Diff) ([]graph.Fact, error) {
	var keys []digest.Key
	if len(diff.written) > 0 {
		err := l.aside(ctx, func(t *tx) {
			keys = column[digest.Key](t.query(gainedKeys+" ORDER BY f.key", t.encode(diff.written)))
		})
		if err != nil {
			return nil, err
		}
	}
	return l.graph.Facts(ctx, keys, diffSources)
}

// EachLost visits the facts that a Diff has lost, in order of subject, predicate, object and id.
func (l *Ledger) EachLost(ctx context.Context, diff *Diff, visit func(graph.Fact) error) error {
	if !diff.begun {
		return nil
	}
	return l.aside(ctx, func(t *tx) {
		var f graph.Fact
		t.query("SELECT fact "+stillLost+" ORDER BY subject, predicate, object, key").
			each(func() { t.ok(visit(f)) }, decoded(&f))
	})
}

// Difference returns the facts that a Diff has gained and lost.
func (l *Ledger) Difference(ctx context.Context, diff *Diff) (gained, lost []graph.Fact, err error) {
	if gained, err = l.Gained(ctx, diff); err != nil {
		return nil, nil, err
	}
	lost = []graph.Fact{}
	err = l.EachLost(ctx, diff, func(f graph.Fact) error {
		lost = append(lost, f)
		return nil
	})
	return gained, lost, err
}
