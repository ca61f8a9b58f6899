package ledger

import (
	"context"
	"maps"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/store"
)

// contest is an entity and a predicate that allows it one object at a time.
type contest struct{ entity, predicate int64 }

const onePeriod = "entity = ? AND predicate = ? AND last = ? AND first = ? AND fact = ?"

func periodOf(details store.Details) resolve.Period {
	var f graph.Fact
	details.Fill(&f)
	return resolve.PeriodOf(f.Qualifiers)
}

// markConflicts writes the periods that changed, and settles the flags of the facts that hold at those times.
func (s *factSet) markConflicts() {
	singles := map[int64]graph.Relation{}
	for key, id := range s.predicates {
		if relation := s.rules().Relation(key); relation.Single {
			singles[id] = relation
		}
	}
	windows := map[contest]resolve.Bounds{}
	for _, f := range s.all {
		relation, single := singles[f.predicate]
		if !single || !f.touched {
			continue
		}
		s.writePeriod(f, contest{f.subject, f.predicate}, windows)
		if relation.Symmetric && f.object != 0 && f.object != f.subject {
			s.writePeriod(f, contest{f.object, f.predicate}, windows)
		}
	}
	flipped := map[int64]int{}
	for at, window := range windows {
		s.settle(at, window, flipped)
	}
	if len(flipped) > 0 {
		s.load("f.id = j.value", list(slices.Sorted(maps.Keys(flipped))))
		for _, f := range s.all {
			f.conflict += flipped[f.id]
		}
	}
}

// writePeriod replaces a fact's period in a contest, and widens the contest's window over both the old and the new.
func (s *factSet) writePeriod(f *fact, at contest, windows map[contest]resolve.Bounds) {
	was, now := f.period.Bounds(), periodOf(f.details).Bounds()
	if was == now && !f.isNew() && f.sources > 0 {
		return
	}
	widen := func(b resolve.Bounds) {
		window, ok := windows[at]
		if !ok {
			window = b
		}
		windows[at] = window.Union(b)
	}
	if !f.isNew() {
		var rivalled int
		s.query("DELETE FROM periods WHERE "+onePeriod+" RETURNING rivalled",
			at.entity, at.predicate, was.Last, was.First, f.id).one(&rivalled)
		f.conflict -= rivalled
		widen(was)
	}
	if f.sources > 0 {
		s.exec("INSERT INTO periods VALUES (?, ?, ?, ?, ?, 0)", at.entity, at.predicate, now.Last, now.First, f.id)
		widen(now)
	}
}

type contender struct {
	fact     int64
	rivalled bool
}

// settle decides which of the periods that touch a window are rivalled, and adds the changes to flipped.
func (t *tx) settle(at contest, window resolve.Bounds, flipped map[int64]int) {
	contenders, periods := t.contenders(at, window)
	reach := window
	for _, period := range periods {
		reach = reach.Union(period)
	}
	if reach != window {
		contenders, periods = t.contenders(at, reach)
	}
	for i, rivalled := range resolve.Rivalled(periods) {
		if c := contenders[i]; rivalled != c.rivalled && periods[i].Overlaps(window) {
			t.exec("UPDATE periods SET rivalled = ? WHERE "+onePeriod,
				rivalled, at.entity, at.predicate, periods[i].Last, periods[i].First, c.fact)
			flipped[c.fact] += number(rivalled) - number(c.rivalled)
		}
	}
}

func (t *tx) contenders(at contest, window resolve.Bounds) (all []contender, periods []resolve.Bounds) {
	var c contender
	var period resolve.Bounds
	t.query(`SELECT fact, rivalled, first, last FROM periods
		WHERE entity = ? AND predicate = ? AND last >= ? AND first <= ?`, at.entity, at.predicate, window.First, window.Last).
		each(func() { all, periods = append(all, c), append(periods, period) },
			&c.fact, &c.rivalled, &period.First, &period.Last)
	return all, periods
}

// Conflicts returns the facts that have a rival.
func (l *Ledger) Conflicts(ctx context.Context, sources int) ([]graph.Fact, error) {
	var keys []digest.Key
	err := l.read(ctx, func(t *tx) {
		keys = column[digest.Key](t.query(`SELECT f.key FROM facts f CROSS JOIN predicates p ON p.id = f.predicate
			CROSS JOIN entities s ON s.id = f.subject WHERE conflict ORDER BY p.key, s.key, f.key`))
	})
	if err != nil {
		return nil, err
	}
	return l.graph.Facts(ctx, keys, sources)
}
