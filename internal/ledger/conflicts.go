package ledger

import (
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/store"
)

// contest is an entity and a predicate that allows it one object at a time.
type contest struct{ entity, predicate digest.Key }

type contender struct {
	fact, subject, object digest.Key
	period                resolve.Period
	conflict              bool
}

// singles maps each predicate that allows one object to whether it is symmetric.
func (d *derivation) singles() map[digest.Key]bool {
	if d.single == nil {
		d.single = map[digest.Key]bool{}
		var schema graph.Schema
		d.get(keyDeclared, &schema)
		for _, relation := range schema.Relations {
			if relation.Single {
				d.single[predicateKey(relation.Name)] = relation.Symmetric
			}
		}
	}
	return d.single
}

// markConflicts settles the flag of every fact in the contests, which map to whether they are symmetric.
func (r *round) markConflicts(contests map[contest]bool) {
	loaded := map[contest][]contender{}
	rivalled := func(c contender, at contest, symmetric bool) bool {
		if _, ok := loaded[at]; !ok {
			loaded[at] = r.contenders(at, symmetric)
		}
		return slices.ContainsFunc(loaded[at], func(o contender) bool { return o.fact != c.fact && o.period.Overlaps(c.period) })
	}
	for at, symmetric := range contests {
		for _, c := range r.contenders(at, symmetric) {
			conflict := rivalled(c, contest{c.subject, at.predicate}, symmetric) ||
				symmetric && c.object != 0 && rivalled(c, contest{c.object, at.predicate}, symmetric)
			if conflict != c.conflict {
				r.exec("UPDATE facts SET conflict = ? WHERE id = ?", conflict, c.fact)
				r.changes.Facts = append(r.changes.Facts, c.fact)
			}
		}
	}
}

func (r *round) contenders(at contest, symmetric bool) []contender {
	var all []contender
	var c contender
	var details store.Details
	r.query(`SELECT id, subject, object, conflict, details FROM facts WHERE subject = ?1 AND predicate = ?2
		UNION SELECT id, subject, object, conflict, details FROM facts WHERE ?3 AND object = ?1 AND predicate = ?2`,
		at.entity, at.predicate, symmetric).each(func() {
		var fact graph.Fact
		details.Fill(&fact)
		c.period = resolve.PeriodOf(fact.Qualifiers)
		all = append(all, c)
	}, &c.fact, &c.subject, &c.object, &c.conflict, decoded(&details))
	return all
}
