package sqlite

import (
	"context"
	"database/sql"
	"strconv"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store"
)

// The two halves of a query for facts. Between them goes a join of the list j to the facts f.
const (
	selectFacts = `SELECT j.key, f.id, f.subject, s.name, s.type, p.name, f.object, coalesce(o.name, ''),
		coalesce(o.type, ''), f.sources, f.accepted > 0, f.conflict != 0, f.details
		FROM json_each(?1) j CROSS JOIN facts f `
	joinNames = ` CROSS JOIN entities s ON s.id = f.subject CROSS JOIN predicates p ON p.id = f.predicate
		LEFT JOIN entities o ON o.id = f.object`
)

// scanFact returns a fact and the place in the list that led to it.
func scanFact(rows *sql.Rows) (place int, f graph.Fact, err error) {
	var id, subject, object store.Key
	var details store.Details
	err = rows.Scan(&place, &id, &subject, &f.Subject, &f.SubjectType, &f.Predicate, &object, &f.Object, &f.ObjectType,
		&f.Sources, &f.Accepted, &f.Conflict, fromJSON{&details})
	f.ID, f.SubjectID = graph.FactID(id.String()), graph.EntityID(subject.String())
	if object != 0 {
		f.ObjectID = graph.EntityID(object.String())
	}
	details.Fill(&f)
	return place, f, err
}

// Facts returns those of the facts that exist, in the order given, each with the evidence of its first sources.
func (s *Store) Facts(ctx context.Context, keys []store.Key, sources int) ([]graph.Fact, error) {
	facts := make([]graph.Fact, 0, len(keys))
	err := s.snapshot(ctx, func(q querier) error {
		const query = selectFacts + `ON f.id = j.value` + joinNames
		err := each(ctx, q, query, []any{keyList(keys)}, func(rows *sql.Rows) error {
			_, f, err := scanFact(rows)
			facts = append(facts, f)
			return err
		})
		if err != nil {
			return err
		}
		return cite(ctx, q, facts, sources)
	})
	return facts, err
}

// Around implements store.Reader.
func (s *Store) Around(ctx context.Context, hop store.Hop) ([]store.Neighbourhood, error) {
	around := make([]store.Neighbourhood, len(hop.From))
	keys := parseKeys(hop.From)
	for i, id := range hop.From {
		around[i].Entity = id
		if keys[i] == 0 {
			keys[i] = -1 // 0 would match the object of every value
		}
	}
	matching, predicates := `FROM facts WHERE `+hopCondition(hop), textList(hop.Predicates)
	if hop.Among > 0 {
		matching = `FROM (SELECT id, sources ` + matching + ` LIMIT ` + strconv.Itoa(hop.Among) + `)`
	}
	err := s.snapshot(ctx, func(q querier) error {
		query := selectFacts + `ON f.id IN (SELECT id ` + matching + ` ORDER BY sources DESC, id LIMIT ?3)` + joinNames
		err := each(ctx, q, query, []any{keyList(keys), predicates, orAll(hop.Limit)}, func(rows *sql.Rows) error {
			place, f, err := scanFact(rows)
			around[place].Facts = append(around[place].Facts, f)
			return err
		})
		if err != nil {
			return err
		}

		// Only an entity that reached the cap needs counting.
		var full []store.Key
		var places []int
		for i := range around {
			store.SortFacts(around[i].Facts)
			around[i].Total = len(around[i].Facts)
			if hop.Limit > 0 && hop.Among == 0 && around[i].Total == hop.Limit {
				full, places = append(full, keys[i]), append(places, i)
			}
		}
		if len(full) == 0 {
			return nil
		}
		query = `SELECT j.key, (SELECT count(*) ` + matching + `) FROM json_each(?1) j WHERE ?2 NOT NULL`
		return each(ctx, q, query, []any{keyList(full), predicates}, func(rows *sql.Rows) error {
			var i, total int
			err := rows.Scan(&i, &total)
			around[places[i]].Total = total
			return err
		})
	})
	return around, err
}

// hopCondition selects the facts at the entity j.value. Each side repeats the predicates, to use its own index.
func hopCondition(hop store.Hop) string {
	out, in := `subject = j.value`, `object = j.value`
	if len(hop.Predicates) > 0 {
		const only = ` AND predicate IN (SELECT id FROM predicates WHERE name IN (SELECT value FROM json_each(?2)))`
		out, in = out+only, in+only
	}
	switch hop.Direction {
	case store.Out:
		return out
	case store.In:
		return in
	}
	return `(` + out + `) OR (` + in + `)`
}
