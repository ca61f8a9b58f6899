package neo4j

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store"
)

const (
	frontier = `UNWIND range(0, size($from) - 1) AS i `
	// Only a fact's edge has an id: FROM_CHUNK and the user's own edges have none.
	isFact     = ` WHERE r.relata_id IS NOT NULL`
	returnFact = ` RETURN i, r.relata_id, r.predicate, r.sources, r.accepted, r.conflict, r.qualifiers,
		s.relata_id, s.name, s.type, o.relata_id, o.name, o.type,
		CASE WHEN NOT o:RelataEntity THEN [o.date_text, o.number, o.unit, o.date_end, o.inferred,
			o.bound, o.upper, o.basis] END,
		r.stance, r.occurrences, r.confidence`
)

// Around implements store.Reader.
func (s *Store) Around(ctx context.Context, hop store.Hop) ([]store.Neighbourhood, error) {
	around := make([]store.Neighbourhood, len(hop.From))
	if len(around) == 0 {
		return around, nil
	}
	p := params{"from": printed(hop.From), "limit": orAll(hop.Limit)}
	edges := seekWith("e", "RelataEntity", "$from[i]", pattern(hop.Direction)) + isFact
	if len(hop.Predicates) > 0 {
		types := make([]string, len(hop.Predicates))
		for i, predicate := range hop.Predicates {
			types[i] = store.RelationshipType(predicate)
		}
		p["types"], p["predicates"] = types, texts(hop.Predicates)
		edges += ` AND type(r) IN $types AND r.predicate IN $predicates`
	}
	chosen := ` RETURN r`
	if hop.Among > 0 {
		p["among"], chosen = hop.Among, ` WITH r LIMIT $among`+chosen
	}
	if hop.Limit > 0 {
		chosen += ` ORDER BY r.sources DESC, r.relata_id LIMIT $limit`
	}
	var rows, statements [][]any
	var err error
	asserted, stances := hop.Wanted()
	if asserted {
		rows, err = s.read(ctx, frontier+`CALL (i) { `+edges+chosen+` }
			WITH i, r, startNode(r) AS s, endNode(r) AS o`+returnFact, p)
	}
	if err == nil && len(stances) > 0 {
		statements, err = s.statements(ctx, hop, stances)
	}
	if err != nil {
		return nil, err
	}
	stated := make([]int, len(around))
	for _, row := range statements {
		stated[asInt(row[0])]++
	}
	for _, row := range append(rows, statements...) {
		f, err := fact(row[1:])
		if err != nil {
			return nil, err
		}
		n := &around[asInt(row[0])]
		n.Facts = append(n.Facts, f)
	}

	// Only an entity that reached the cap needs counting.
	var full []graph.EntityID
	var places []int
	for i := range around {
		store.SortFacts(around[i].Facts)
		around[i].Entity, around[i].Total = hop.From[i], len(around[i].Facts)
		if hop.Limit > 0 && hop.Among == 0 && around[i].Total-stated[i] == hop.Limit {
			full, places = append(full, hop.From[i]), append(places, i)
		}
		around[i].Facts = around[i].Facts[:min(around[i].Total, orAll(hop.Limit))]
	}
	if len(full) == 0 {
		return around, nil
	}
	p["from"] = printed(full)
	rows, err = s.read(ctx, frontier+edges+` RETURN i, count(*)`, p)
	for _, row := range rows {
		i := places[asInt(row[0])]
		around[i].Total = max(around[i].Total, asInt(row[1])+stated[i])
	}
	return around, err
}

func pattern(direction store.Direction) string {
	switch direction {
	case store.Out:
		return `-[r]->()`
	case store.In:
		return `<-[r]-()`
	}
	return `-[r]-()`
}

// fact reads the cells of returnFact that follow i.
func fact(row []any) (graph.Fact, error) {
	f := graph.Fact{
		ID: graph.FactID(as[string](row[0])), Predicate: as[string](row[1]), Sources: asInt(row[2]),
		Accepted: as[bool](row[3]), Conflict: as[bool](row[4]),
		SubjectID: graph.EntityID(as[string](row[6])), Subject: as[string](row[7]), SubjectType: as[string](row[8]),
		Object: as[string](row[10]), ObjectType: as[string](row[11]), Stance: graph.Stance(as[string](row[13])),
		Confidence: as[float64](row[15]),
	}
	if value := row[12]; value == nil {
		f.ObjectID = graph.EntityID(as[string](row[9]))
	} else {
		f.Value = &graph.Value{
			Kind: graph.Kind(f.ObjectType), Text: f.Object, Date: at[string](value, 0), Unit: at[string](value, 2),
			End: at[string](value, 3), Inferred: at[bool](value, 4), Bound: graph.Bound(at[string](value, 5)),
			Basis: at[string](value, 7),
		}
		if upper, ok := at[any](value, 6).(float64); ok {
			f.Value.Upper = &upper
		}
		if number, ok := at[any](value, 1).(float64); ok {
			f.Value.Number = &number
		}
	}
	if row[5] == nil {
		return f, nil
	}
	stored, err := storedOccurrences(row[14])
	if err = cmp.Or(err, json.Unmarshal([]byte(as[string](row[5])), &f.Qualifiers)); err != nil {
		return f, fmt.Errorf("the qualifiers of fact %s in Neo4j are damaged; run `relata rebuild`: %w", f.ID, err)
	}
	for i, o := range stored {
		f.Occurrences = append(f.Occurrences, store.Occurrence(f, o.Qualifiers))
		f.Occurrences[i].Confidence = o.Confidence
	}
	f.Occurrences = store.Occurrences(f)
	return f, nil
}

func storedOccurrences(cell any) (stored []storedOccurrence, err error) {
	if cell != nil {
		err = json.Unmarshal([]byte(as[string](cell)), &stored)
	}
	return stored, err
}
