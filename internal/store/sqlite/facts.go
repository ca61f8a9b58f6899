package sqlite

import (
	"context"
	"database/sql"
	"strconv"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/store"
)

// The two halves of a query for facts. Between them goes a join of the list j to the facts f.
const (
	selectFacts = `SELECT j.key, f.key, s.key, s.name, s.type, p.name, coalesce(o.key, 0), coalesce(o.name, ''),
		coalesce(o.type, ''), f.stance, f.sources, f.read, f.accepted, f.conflict, f.details FROM json_each(?1) j `
	joinNames = ` CROSS JOIN entities s ON s.id = f.subject CROSS JOIN predicates p ON p.id = f.predicate
		LEFT JOIN entities o ON o.id = f.object`
)

// factRow scans one fact after another.
type factRow struct {
	graph.Fact
	place                             int // in the list that led to it
	id, subject, object               digest.Key
	sources, read, accepted, conflict int64
	details                           store.Details
	tags                              store.Tags
	columns                           []any
}

func newFactRow() *factRow {
	r := &factRow{}
	r.columns = []any{
		&r.place, &r.id, &r.subject, &r.Subject, &r.SubjectType, &r.Predicate, &r.object, &r.Object, &r.ObjectType,
		&r.Stance, &r.sources, &r.read, &r.accepted, &r.conflict, fromJSON{&r.details},
	}
	return r
}

func (r *factRow) scan(rows *sql.Rows) error {
	r.Fact, r.details = graph.Fact{}, store.Details{}
	err := rows.Scan(r.columns...)
	r.ID, r.SubjectID = graph.FactID(r.id.String()), graph.EntityID(r.subject.String())
	if r.object != 0 {
		r.ObjectID = graph.EntityID(r.object.String())
	}
	r.Sources, r.Accepted, r.Conflict = int(r.sources), r.accepted > 0, r.conflict != 0
	r.Confidence = r.details.Confidence(int(r.read))
	r.tags = r.details.Fill(&r.Fact)
	return err
}

// Facts returns those of the facts that exist, whatever their stance, in the order given, each with the evidence of its
// first sources.
func (s *Store) Facts(ctx context.Context, keys []digest.Key, sources int) (facts []graph.Fact, err error) {
	err = s.snapshot(ctx, func(q querier) error {
		if facts, _, err = factsByKey(ctx, q, keys); err != nil {
			return err
		}
		return cite(ctx, q, facts, sources)
	})
	return facts, err
}

// Edges is Facts for another store. The occurrences have no evidence, which spares reading every source.
func (s *Store) Edges(ctx context.Context, keys []digest.Key, sources int) (edges []store.Edge, err error) {
	err = s.snapshot(ctx, func(q querier) error {
		facts, tags, err := factsByKey(ctx, q, keys)
		if err != nil {
			return err
		}
		edges = make([]store.Edge, len(facts))
		for i, f := range facts {
			edges[i], facts[i].Occurrences = store.Edge{Fact: f, Tags: tags[i]}, nil
		}
		err = cite(ctx, q, facts, sources)
		for i, f := range facts {
			edges[i].Evidence = f.Evidence
		}
		return err
	})
	return edges, err
}

func factsByKey(ctx context.Context, q querier, keys []digest.Key) ([]graph.Fact, []store.Tags, error) {
	const query = selectFacts + `CROSS JOIN facts f ON f.key = j.value` + joinNames
	facts, tags, row := make([]graph.Fact, 0, len(keys)), make([]store.Tags, 0, len(keys)), newFactRow()
	err := each(ctx, q, query, []any{List(keys)}, func(rows *sql.Rows) error {
		err := row.scan(rows)
		facts, tags = append(facts, row.Fact), append(tags, row.tags)
		return err
	})
	return facts, tags, err
}

// Around implements store.Reader.
func (s *Store) Around(ctx context.Context, hop store.Hop) ([]store.Neighbourhood, error) {
	around := make([]store.Neighbourhood, len(hop.From))
	keys := parseKeys(hop.From)
	for i, id := range hop.From {
		around[i].Entity = id
	}
	matching, predicates := `FROM facts WHERE `+hopCondition(hop), textList(hop.Predicates)
	asserted, stances := hop.Wanted()
	if asserted {
		stances = append(stances, "")
	}
	if hop.Among > 0 {
		matching = `FROM (SELECT id, key, sources ` + matching + ` LIMIT ` + strconv.Itoa(hop.Among) + `)`
	}
	const frontier = `CROSS JOIN entities e ON e.key = j.value `
	order := ""
	if hop.Limit > 0 {
		order = ` ORDER BY sources DESC, key`
	}
	err := s.snapshot(ctx, func(q querier) error {
		query := selectFacts + frontier + `CROSS JOIN facts f ON f.id IN (SELECT id ` + matching + order + ` LIMIT ?4)` +
			joinNames
		row := newFactRow()
		err := each(ctx, q, query, []any{List(keys), predicates, textList(stances), orAll(hop.Limit)}, func(rows *sql.Rows) error {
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
		query = `SELECT j.key, (SELECT count(*) ` + matching + `) FROM json_each(?1) j ` + frontier + `WHERE ?3 NOT NULL`
		return each(ctx, q, query, []any{List(full), predicates, textList(stances)}, func(rows *sql.Rows) error {
			var i, total int
			err := rows.Scan(&i, &total)
			around[places[i]].Total = total
			return err
		})
	})
	return around, err
}

// hopCondition selects the facts at the entity e. Each side repeats the predicates, to use its own index.
func hopCondition(hop store.Hop) string {
	stance := ` AND stance = ''`
	if len(hop.Stances) > 0 {
		stance = ` AND +stance IN (SELECT value FROM json_each(?3))`
	}
	out, in := `subject = e.id`+stance, `object = e.id`+stance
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
