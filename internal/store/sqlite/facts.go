package sqlite

import (
	"context"
	"database/sql"
	"strconv"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/store"
)

const (
	factColumns = `f.id, f.subject, p.name, f.object, f.sources, f.accepted, f.conflict, f.details`
	// The two halves of a query for facts. Between them goes a join of the list j to the facts f.
	selectFacts = `SELECT ` + factColumns + `, j.key, s.name, s.type, coalesce(o.name, ''), coalesce(o.type, '')
		FROM json_each(?1) j CROSS JOIN facts f `
	joinNames = ` CROSS JOIN entities s ON s.id = f.subject CROSS JOIN predicates p ON p.id = f.predicate
		LEFT JOIN entities o ON o.id = f.object`
)

// factRow scans one fact after another.
type factRow struct {
	graph.Fact
	place                       int // in the list that led to it
	id, subject, object         digest.Key
	sources, accepted, conflict int64
	details                     store.Details
	columns                     []any
}

// newFactRow is for selectFacts if named is set, and else for factColumns alone.
func newFactRow(named bool) *factRow {
	r := &factRow{}
	r.columns = []any{&r.id, &r.subject, &r.Predicate, &r.object, &r.sources, &r.accepted, &r.conflict, fromJSON{&r.details}}
	if named {
		r.columns = append(r.columns, &r.place, &r.Subject, &r.SubjectType, &r.Object, &r.ObjectType)
	}
	return r
}

func (r *factRow) scan(rows *sql.Rows) error {
	r.Fact, r.details = graph.Fact{}, nil
	err := rows.Scan(r.columns...)
	r.ID, r.SubjectID = graph.FactID(r.id.String()), graph.EntityID(r.subject.String())
	if r.object != 0 {
		r.ObjectID = graph.EntityID(r.object.String())
	}
	r.Sources, r.Accepted, r.Conflict = int(r.sources), r.accepted > 0, r.conflict != 0
	r.details.Fill(&r.Fact)
	return err
}

// Facts returns those of the facts that exist, in the order given, each with the evidence of its first sources.
func (s *Store) Facts(ctx context.Context, keys []digest.Key, sources int) ([]graph.Fact, error) {
	return s.facts(ctx, selectFacts+`ON f.id = j.value`+joinNames, keys, sources, true)
}

// Edges is Facts without the entities' names and types, which spares two look-ups a fact.
func (s *Store) Edges(ctx context.Context, keys []digest.Key, sources int) ([]graph.Fact, error) {
	return s.facts(ctx, `SELECT `+factColumns+` FROM json_each(?1) j CROSS JOIN facts f ON f.id = j.value
		CROSS JOIN predicates p ON p.id = f.predicate`, keys, sources, false)
}

func (s *Store) facts(ctx context.Context, query string, keys []digest.Key, sources int, named bool) ([]graph.Fact, error) {
	facts := make([]graph.Fact, 0, len(keys))
	err := s.snapshot(ctx, func(q querier) error {
		row := newFactRow(named)
		err := each(ctx, q, query, []any{keyList(keys)}, func(rows *sql.Rows) error {
			err := row.scan(rows)
			facts = append(facts, row.Fact)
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
		row := newFactRow(true)
		err := each(ctx, q, query, []any{keyList(keys), predicates, orAll(hop.Limit)}, func(rows *sql.Rows) error {
			err := row.scan(rows)
			around[row.place].Facts = append(around[row.place].Facts, row.Fact)
			return err
		})
		if err != nil {
			return err
		}

		// Only an entity that reached the cap needs counting.
		var full []digest.Key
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
