package ledger

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/text/value"
)

// Effect is what a decision on entities does to the graph.
type Effect struct {
	// Before and After are those of the entities with its names that differ in more than their ids, the largest first.
	Before, After []Sized
	// Removed are the facts that leave the graph, and Looped those whose two ends become one entity.
	Removed, Looped []graph.Fact
	// Combined counts the facts that become one with another, and Conflicts is the change in those that have a rival.
	Combined, Conflicts int
}

// Sized is an entity and the number of its facts.
type Sized struct {
	graph.Entity
	Facts int
}

var errTried = errors.New("only tried")

// Try works out the effect of a decision on entities, and leaves the ledger as it was.
func (l *Ledger) Try(ctx context.Context, decision graph.Decision) (e Effect, err error) {
	journal := l.journal
	defer func() { l.journal = journal }()
	l.journal.ended = nil
	err = l.write(ctx, func(t *tx) {
		was := t.totals()
		d := t.putDecision(t.number(decision), new(Diff))
		reach, entities := t.rules().Reach(resolve.Stems(decision)), set[digest.Key]{}
		t.entitiesAt(reach, entities)
		// Readers still see the graph as it was.
		t.ok(l.read(ctx, func(before *tx) {
			before.entitiesAt(reach, entities)
			e.Before = before.sized(entities)
		}))
		e.After = t.sized(entities)
		e.dropUnchanged()
		e.Removed, e.Looped = t.followLost(entities)
		e.Combined, e.Conflicts = max(0, was.Facts-d.totals.Facts-len(e.Removed)), d.totals.Conflicts-was.Conflicts
		t.ok(errTried)
	})
	if errors.Is(err, errTried) {
		return e, nil
	}
	return Effect{}, err
}

func (t *tx) entitiesAt(stems []string, entities set[digest.Key]) {
	for _, stem := range stems {
		for _, n := range t.names(stem) {
			entities.add(n.Entity)
		}
	}
}

func (t *tx) sized(entities set[digest.Key]) (all []Sized) {
	var key digest.Key
	var e Sized
	var extra entityExtra
	t.query(`SELECT e.key, name, e.type, extra, (SELECT count(*) FROM facts WHERE (subject = e.id OR object = e.id) AND stance = '')
		FROM json_each(?) j CROSS JOIN entities e ON e.key = j.value`, list(sortedKeys(entities))).each(func() {
		e.ID, e.Aliases = graph.EntityID(key.String()), extra.Aliases
		all = append(all, e)
	}, &key, &e.Name, &e.Type, decoded(&extra), &e.Facts)
	slices.SortStableFunc(all, func(a, b Sized) int { return cmp.Compare(b.Facts, a.Facts) })
	return all
}

// dropUnchanged ignores ids, which namesakes may exchange.
func (e *Effect) dropUnchanged() {
	e.Before = slices.DeleteFunc(e.Before, func(was Sized) bool {
		i := slices.IndexFunc(e.After, func(now Sized) bool {
			return was.Name == now.Name && was.Type == now.Type && was.Facts == now.Facts &&
				slices.EqualFunc(was.Aliases, now.Aliases, func(a, b graph.Alias) bool { return a.Name == b.Name })
		})
		if i >= 0 {
			e.After = slices.Delete(e.After, i, i+1)
		}
		return i >= 0
	})
}

// outline is a fact in which the entities that a decision touches are all alike.
type outline struct{ subject, predicate, object string }

// followLost sorts out the facts that have lost their ids. Most have only moved to another of the entities.
func (t *tx) followLost(entities set[digest.Key]) (removed, looped []graph.Fact) {
	end := func(key digest.Key) string {
		if entities.has(key) {
			return ""
		}
		return key.String()
	}
	outlineOf := func(subject, object digest.Key, f graph.Fact) outline {
		if f.Value != nil {
			return outline{end(subject), f.Predicate, value.Key(*f.Value)}
		}
		return outline{end(subject), f.Predicate, end(object)}
	}
	kept, loops := set[outline]{}, set[string]{}
	var subject, object digest.Key
	var predicate string
	var details store.Details
	t.query(`SELECT s.key, p.name, coalesce(o.key, 0), f.details FROM json_each(?) j
		CROSS JOIN entities e ON e.key = j.value CROSS JOIN facts f ON (f.subject = e.id OR f.object = e.id) AND f.stance = ''
		CROSS JOIN entities s ON s.id = f.subject CROSS JOIN predicates p ON p.id = f.predicate
		LEFT JOIN entities o ON o.id = f.object`, list(sortedKeys(entities))).each(func() {
		f := graph.Fact{Predicate: predicate}
		details.Fill(&f)
		if kept.add(outlineOf(subject, object, f)); subject == object {
			loops.add(predicate)
		} else if t.rules().Relation(predicate).Symmetric {
			kept.add(outlineOf(object, subject, f))
		}
	}, &subject, &predicate, &object, decoded(&details))
	var f graph.Fact
	t.query("SELECT fact "+stillLost+" ORDER BY subject, predicate, object, key").each(func() {
		subject, object := digest.Parse(f.SubjectID), digest.Parse(f.ObjectID)
		switch {
		case !kept.has(outlineOf(subject, object, f)):
			removed = append(removed, f)
		case subject != object && entities.has(subject) && entities.has(object) && loops.has(f.Predicate):
			looped = append(looped, f)
		}
	}, decoded(&f))
	return removed, looped
}
