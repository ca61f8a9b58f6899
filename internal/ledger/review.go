package ledger

import (
	"context"
	"fmt"
	"math"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/resolve"
)

// Queue is a list of what no person has ruled on. A fact is in one at most. The numbers are stored.
type Queue int

const (
	settled Queue = iota
	// Conflicting facts have a rival.
	Conflicting
	// Reversed facts are also stated the other way round.
	Reversed
	// Scattered facts have one source, and no sentence in it that holds both names.
	Scattered
	// Unreviewed is the other facts that were read in a text.
	Unreviewed
	// Similar holds pairs of names, not facts.
	Similar
	// Unsure facts have a confidence below sureFrom hundredths.
	Unsure
	// Sure facts have at least that.
	Sure
	queues
)

// sureFrom is the least confidence, in hundredths, of a fact that is not called doubtful.
const sureFrom = 80

// An Unsure or Sure fact stores rated plus its confidence in hundredths. The index of queues then has them in order of
// confidence, at no cost to the facts that have none.
const rated Queue = 20

// listed returns the queue that a stored number belongs to.
func (q Queue) listed() Queue {
	switch {
	case q >= rated+sureFrom:
		return Sure
	case q >= rated:
		return Unsure
	}
	return q
}

// stored returns the least and the greatest number that the queue's facts store.
func (q Queue) stored() (least, greatest Queue) {
	switch q {
	case Unsure:
		return rated, rated + sureFrom - 1
	case Sure:
		return rated + sureFrom, rated + 100
	}
	return q, q
}

func (f *fact) waitsIn() Queue {
	switch confidence := f.details.Confidence(f.read); {
	case f.accepted > 0 || f.stance != "":
		return settled
	case f.conflict > 0:
		return Conflicting
	case f.read == 0:
		return settled
	case f.reversed:
		return Reversed
	case confidence > 0:
		return rated + Queue(math.Round(100*confidence))
	case f.sources == 1 && f.direct == 0:
		return Scattered
	}
	return Unreviewed
}

// Backlog returns the length of each queue.
func (l *Ledger) Backlog(ctx context.Context) (lengths [queues]int, err error) {
	err = l.read(ctx, func(t *tx) {
		lengths = t.totals().Waiting
		t.query("SELECT count(*) FROM " + Conflicting.rows()).one(&lengths[Conflicting])
		t.query("SELECT count(*) FROM (SELECT DISTINCT a, b FROM pairs WHERE listed AND (a, b) NOT IN "+ruledPairs+")",
			t.ruled()).one(&lengths[Similar])
	})
	return lengths, err
}

// Waiting returns a page of a queue's facts. The least confident come first, then those with fewest sources, and rivals
// stand together.
func (l *Ledger) Waiting(ctx context.Context, queue Queue, offset, limit int) (keys []digest.Key, err error) {
	err = l.read(ctx, func(t *tx) {
		keys = column[digest.Key](t.query("SELECT key FROM "+queue.rows()+" LIMIT ? OFFSET ?", limit, offset))
	})
	return keys, err
}

// rows selects a queue's facts, in order.
func (q Queue) rows() string {
	if q == Conflicting {
		// An accepted fact waits again once its rivals are accepted too, or nothing would show the conflict.
		return `facts f INDEXED BY facts_conflict WHERE conflict AND (NOT accepted OR NOT EXISTS (
			SELECT 1 FROM facts r INDEXED BY facts_conflict
			WHERE r.conflict AND r.predicate = f.predicate AND r.subject = f.subject AND NOT r.accepted))
			ORDER BY predicate, subject, sources, key`
	}
	least, greatest := q.stored()
	return fmt.Sprintf("facts INDEXED BY facts_queue WHERE queue > 1 AND queue BETWEEN %d AND %d ORDER BY queue, sources, turn",
		least, greatest)
}

// Position returns how many stand before a fact, or a pair with that Key, in a queue. It is -1 for one that is not there.
func (l *Ledger) Position(ctx context.Context, queue Queue, key digest.Key) (place int, err error) {
	place = -1
	err = l.read(ctx, func(t *tx) {
		if queue == Similar {
			var a, b string
			n := 0
			t.query("SELECT DISTINCT a, b FROM pairs WHERE listed AND (a, b) NOT IN "+ruledPairs+" ORDER BY a, b", t.ruled()).
				each(func() {
					if n++; digest.Of(a, b) == key {
						place = n - 1
					}
				}, &a, &b)
			return
		}
		// Only a fact that is there is looked for, so the scan ends at it.
		var id int64
		var stored Queue
		found := t.query("SELECT id, queue FROM facts WHERE key = ?", key).one(&id, &stored)
		if found && (stored.listed() == queue || queue == Conflicting) {
			t.query(`SELECT n - 1 FROM (SELECT id, row_number() OVER () n FROM (SELECT id FROM `+queue.rows()+` LIMIT -1))
				WHERE id = ? LIMIT 1`, id).one(&place)
		}
	})
	return place, err
}

// Pair is two similar names, and their entities, which are one if the model joined them.
type Pair struct {
	Key      digest.Key
	Names    [2]string
	Entities [2]graph.EntityID
	Judged   bool
}

// Pairs returns a page of the near matches that no person has merged or split.
func (l *Ledger) Pairs(ctx context.Context, offset, limit int) (pairs []Pair, err error) {
	err = l.read(ctx, func(t *tx) {
		var sides [2]side
		var stems [2]string
		var judged bool
		t.query(`SELECT a, b, min(sides), coalesce(answer, '') != '' FROM pairs LEFT JOIN verdicts USING (a, b, kind)
			WHERE listed AND (a, b) NOT IN `+ruledPairs+` GROUP BY a, b ORDER BY a, b LIMIT ? OFFSET ?`,
			t.ruled(), limit, offset).each(func() {
			if a, b := t.nameOf(sides[0].Name), t.nameOf(sides[1].Name); a != nil && b != nil {
				pairs = append(pairs, Pair{
					Key:      digest.Of(stems[:]...),
					Names:    [2]string{a.Mention().Name, b.Mention().Name},
					Entities: [2]graph.EntityID{graph.EntityID(a.Entity.String()), graph.EntityID(b.Entity.String())},
					Judged:   judged,
				})
			}
		}, &stems[0], &stems[1], decoded(&sides), &judged)
	})
	return pairs, err
}

// ruledPairs takes the result of ruled as its argument.
const ruledPairs = "(SELECT value ->> 0, value ->> 1 FROM json_each(?))"

// ruled lists the pairs of stems that a person has merged or split.
func (t *tx) ruled() string {
	var pairs [][2]string
	var d graph.Decision
	t.query("SELECT decision FROM decisions WHERE decision ->> 'action' IN (?, ?)", graph.Merge, graph.Split).each(func() {
		stems := resolve.Stems(d)
		for i := 0; i < len(stems) && !d.Undone && d.Document == ""; i++ {
			for _, other := range stems[i+1:] {
				pairs = append(pairs, [2]string{stems[i], other})
			}
		}
	}, decoded(&d))
	if len(pairs) == 0 {
		return "[]"
	}
	return t.encode(pairs).String
}

// Rivals returns up to limit of the facts that compete with a conflicting one, or else the one that reverses it.
func (l *Ledger) Rivals(ctx context.Context, f graph.Fact, symmetric bool, limit int) (keys []digest.Key, err error) {
	condition := "r.subject = f.object AND r.object = f.subject"
	if f.Conflict && symmetric {
		condition = "+r.conflict AND (r.subject IN (f.subject, f.object) OR r.object IN (f.subject, nullif(f.object, 0)))"
	} else if f.Conflict {
		condition = "r.conflict AND r.subject = f.subject"
	}
	err = l.read(ctx, func(t *tx) {
		keys = column[digest.Key](t.query(`SELECT r.key FROM facts f CROSS JOIN facts r
			WHERE f.key = ? AND r.predicate = f.predicate AND r.id != f.id AND r.stance = '' AND `+condition+`
			ORDER BY r.sources DESC, r.key LIMIT ?`, digest.Parse(f.ID), limit))
	})
	return keys, err
}
