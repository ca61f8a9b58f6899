package ledger

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/store"
)

// contest is an entity and a predicate that allows it one object at a time.
type contest struct{ entity, predicate int64 }

const onePeriod = "entity = ? AND predicate = ? AND first = ? AND fact = ?"

// periodsOf returns when a fact's occurrences are said to hold, in order. Those that start together are one.
func periodsOf(details store.Details) (periods []resolve.Bounds) {
	for _, g := range details.Groups() {
		periods = append(periods, resolve.BoundsOf(g.Qualifiers))
	}
	if len(periods) == 0 {
		return []resolve.Bounds{resolve.BoundsOf(nil)}
	}
	slices.SortFunc(periods, func(a, b resolve.Bounds) int {
		return strings.Compare(a.First+" "+b.Last, b.First+" "+a.Last)
	})
	return slices.CompactFunc(periods, func(a, b resolve.Bounds) bool { return a.First == b.First })
}

// contests is a round's work on the facts of single relations.
type contests struct {
	*factSet
	// windows covers, in each contest, the periods that came, went or changed.
	windows map[contest]resolve.Bounds
	// flipped has the change in each fact's number of rivalled periods, and ended the facts whose ends may have moved.
	flipped map[int64]int
	ended   set[int64]
}

// markConflicts writes the periods that changed, and settles the ends and flags of the facts that hold at those times.
func (s *factSet) markConflicts() {
	singles := map[int64]graph.Relation{}
	for key, id := range s.predicates {
		if relation := s.rules().Relation(key); relation.Single {
			singles[id] = relation
		}
	}
	c := contests{s, map[contest]resolve.Bounds{}, map[int64]int{}, set[int64]{}}
	for _, f := range s.all {
		if relation, single := singles[f.predicate]; single && f.touched && f.stance == "" {
			c.writePeriods(f, relation.Symmetric)
		}
	}
	for at := range c.windows {
		c.end(at)
		c.settle(at)
	}
	if len(c.flipped)+len(c.ended) == 0 {
		return
	}
	s.load("f.id = j.value", list(slices.Concat(slices.Collect(maps.Keys(c.flipped)), sortedKeys(c.ended))))
	for _, f := range s.all {
		if f.conflict += c.flipped[f.id]; c.ended.has(f.id) {
			f.touched, f.details.Ends = true, s.endsOf(f, singles[f.predicate].Symmetric)
		}
	}
}

func (f *fact) contests(symmetric bool) []contest {
	if symmetric && f.object != 0 && f.object != f.subject {
		return []contest{{f.subject, f.predicate}, {f.object, f.predicate}}
	}
	return []contest{{f.subject, f.predicate}}
}

func (c contests) widen(at contest, b resolve.Bounds) {
	window, ok := c.windows[at]
	if !ok {
		window = b
	}
	c.windows[at] = window.Union(b)
}

func (c contests) writePeriods(f *fact, symmetric bool) {
	var was, now []resolve.Bounds
	if !f.isNew() {
		was = periodsOf(c.decodeDetails(f.stored.encoded))
	}
	if f.sources > 0 {
		now = periodsOf(f.details)
	}
	for _, at := range f.contests(symmetric) {
		for _, b := range without(was, now) {
			var rivalled int
			c.query("DELETE FROM periods WHERE "+onePeriod+" RETURNING last, rivalled",
				at.entity, at.predicate, b.First, f.id).one(&b.Last, &rivalled)
			f.conflict -= rivalled
			c.widen(at, b)
			c.ended.add(f.id)
		}
		for _, b := range without(now, was) {
			open := b.Open()
			if open {
				b.Last = b.First // until end finds what follows it
				c.ended.add(f.id)
			}
			c.exec("INSERT INTO periods VALUES (?, ?, ?, ?, ?, ?, 0)", at.entity, at.predicate, b.First, f.id, b.Last, open)
			c.widen(at, b)
		}
	}
}

// end lets each open period in the window last until the next period begins.
func (c contests) end(at contest) {
	for _, p := range c.periods(at, c.windows[at].Touching()) {
		if !p.open {
			continue
		}
		var next string
		c.query(`SELECT first FROM periods WHERE entity = ? AND predicate = ? AND first > ? AND fact != ?
			AND first GLOB '*~' AND substr(?3, 1, length(first) - 1) || '~' != first ORDER BY first LIMIT 1`,
			at.entity, at.predicate, p.First, p.fact).one(&next)
		if now := p.EndedBy(next); now != p.Bounds {
			c.exec("UPDATE periods SET last = ? WHERE "+onePeriod, now.Last, at.entity, at.predicate, p.First, p.fact)
			c.widen(at, p.Union(now))
			c.ended.add(p.fact)
		}
	}
}

// endsOf returns the dates on which rivals end a fact's open periods, by their starts.
func (t *tx) endsOf(f *fact, symmetric bool) (ends map[string]string) {
	for _, stated := range periodsOf(f.details) {
		b := stated
		for _, at := range f.contests(symmetric) {
			var last string
			if stated.Open() && t.query("SELECT last FROM periods WHERE "+onePeriod,
				at.entity, at.predicate, b.First, f.id).one(&last) {
				b.Last = min(b.Last, last)
			}
		}
		if b != stated {
			if ends == nil {
				ends = map[string]string{}
			}
			ends[b.From()] = b.Last
		}
	}
	return ends
}

// period is a row of periods.
type period struct {
	resolve.Bounds
	fact           int64
	open, rivalled bool
}

// settle decides which of the periods that touch the window are rivalled.
func (c contests) settle(at contest) {
	window := c.windows[at]
	rows, reach := c.periods(at, window), window
	for _, p := range rows {
		reach = reach.Union(p.Bounds)
	}
	if reach != window {
		rows = c.periods(at, reach)
	}
	bounds, facts := make([]resolve.Bounds, len(rows)), make([]int64, len(rows))
	for i, p := range rows {
		bounds[i], facts[i] = p.Bounds, p.fact
	}
	for i, rivalled := range resolve.Rivalled(bounds, facts) {
		if p := rows[i]; rivalled != p.rivalled && p.Overlaps(window) {
			c.exec("UPDATE periods SET rivalled = ? WHERE "+onePeriod, rivalled, at.entity, at.predicate, p.First, p.fact)
			c.flipped[p.fact] += number(rivalled) - number(p.rivalled)
		}
	}
}

func (t *tx) periods(at contest, window resolve.Bounds) (all []period) {
	var p period
	t.query(`SELECT first, last, fact, open, rivalled FROM periods INDEXED BY periods_last
		WHERE entity = ? AND predicate = ? AND last >= ? AND first <= ?`, at.entity, at.predicate, window.First, window.Last).
		each(func() { all = append(all, p) }, &p.First, &p.Last, &p.fact, &p.open, &p.rivalled)
	return all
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
