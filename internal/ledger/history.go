package ledger

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/store"
)

// The history keeps the latest entries, and in each list the first facts.
const historyEntries, historyFacts = 200, 200

// journal is what has changed since the ledger was opened.
type journal struct {
	diff     *Diff
	decision graph.Decision
	// ended has the first facts that got an end, as they were, and nil for the rest.
	ended map[digest.Key]*graph.Fact
}

// ends counts a fact's periods that have an end.
func ends(details store.Details) int {
	n := len(details.Ends)
	for _, g := range details.Groups() {
		n += number(slices.ContainsFunc(g.Qualifiers, func(q graph.Qualifier) bool { return q.Name == graph.Until }))
	}
	return n
}

// hasEnded reports whether a stored fact has more ends than it had, and not merely a further period.
func (s *factSet) hasEnded(f *fact) bool {
	if f.isNew() || f.stance != "" || f.encoded == f.stored.encoded || ends(f.details) == 0 {
		return false
	}
	was := s.decodeDetails(f.stored.encoded)
	return ends(f.details) > ends(was) && max(1, len(was.Groups()))-ends(was) > len(f.details.Groups())-ends(f.details)
}

// noteEnded runs before the commit, while readers can still see the facts as they were.
func (d *derivation) noteEnded() {
	j := &d.ledger.journal
	for _, key := range d.ended {
		if _, noted := j.ended[key]; noted {
			continue
		} else if j.ended == nil {
			j.ended = map[digest.Key]*graph.Fact{}
		}
		if len(j.ended) >= historyFacts {
			j.ended[key] = nil
		} else if was, err := d.ledger.graph.Facts(d.ctx, []digest.Key{key}, diffSources); d.ok(err) && len(was) > 0 {
			j.ended[key] = &was[0]
		}
	}
}

// Record adds to the history what the ledger's writes have changed, if anything. It follows the last of them.
func (l *Ledger) Record(ctx context.Context) error {
	j := l.journal
	if l.journal = (journal{}); j.diff == nil {
		return nil
	}
	c := graph.Changes{At: time.Now().UTC().Truncate(time.Second), Decision: j.decision.ID, Undone: j.decision.Undone}
	var gained []digest.Key
	err := l.aside(ctx, func(t *tx) {
		t.query("SELECT count(*) FROM ("+gainedKeys+")", t.encode(j.diff.written)).one(&c.GainedCount)
		gained = column[digest.Key](t.query(gainedKeys+" LIMIT ?", t.encode(j.diff.written), historyFacts))
		t.query("SELECT count(*) " + stillLost).one(&c.LostCount)
		var f graph.Fact
		t.query("SELECT fact "+stillLost+" LIMIT ?", historyFacts).each(func() { c.Lost = append(c.Lost, f) }, decoded(&f))
	})
	if c.EndedCount = len(j.ended); err != nil || c.GainedCount+c.LostCount+c.EndedCount == 0 {
		return err
	}
	c.Gained, err = l.graph.Facts(ctx, gained, diffSources)
	if err = errors.Join(err, l.endings(ctx, j, &c)); err != nil {
		return err
	}
	return l.write(ctx, func(t *tx) {
		id := t.insert("INSERT INTO history VALUES (NULL, ?)", deflate([]byte(t.encode(c).String)))
		t.exec("DELETE FROM history WHERE id <= ?", id-historyEntries)
	})
}

func (l *Ledger) endings(ctx context.Context, j journal, c *graph.Changes) error {
	for _, key := range sortedKeys(j.ended) {
		if j.ended[key] == nil {
			continue
		}
		keys := []digest.Key{key}
		err := l.read(ctx, func(t *tx) {
			keys = append(keys, column[digest.Key](t.query(`SELECT DISTINCT n.key FROM facts f
				CROSS JOIN json_each(f.details, '$.ends') j CROSS JOIN periods p
					ON p.entity IN (f.subject, f.object) AND p.predicate = f.predicate AND p.first = j.value || '~'
				CROSS JOIN facts n ON n.id = p.fact AND n.id != f.id WHERE f.key = ? LIMIT 3`, key))...)
		})
		facts, factsErr := l.graph.Facts(ctx, keys, diffSources)
		if err = errors.Join(err, factsErr); err != nil {
			return err
		} else if len(facts) == len(keys) {
			c.Ended = append(c.Ended, graph.Ending{Before: *j.ended[key], After: facts[0], Successors: facts[1:]})
		}
	}
	return nil
}

// History returns the latest entries, newest first.
func (l *Ledger) History(ctx context.Context, limit int) (all []graph.Changes, err error) {
	err = l.read(ctx, func(t *tx) {
		var id int
		var c graph.Changes
		t.query("SELECT id, changes FROM history ORDER BY id DESC LIMIT ?", limit).each(func() {
			c.ID = id
			all = append(all, c)
		}, &id, unpacked(&c))
	})
	return all, err
}
