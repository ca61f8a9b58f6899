package neo4j

import (
	"context"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store"
)

// A statement that is not asserted is a node, so that no pattern of edges between entities takes it for a fact. It has
// the properties that its edge would have, and those of its value if it has one.

func (w *Writer) putStatements(ctx context.Context, statements []store.Edge) error {
	var rows, objects []row
	for _, f := range statements {
		properties, bytes := edgeProperties(f)
		if properties["stance"] = string(f.Stance); f.Value != nil {
			for name, value := range valueProperties(f.ID, *f.Value) {
				properties[name] = value
			}
		} else {
			objects = append(objects, row{cells: []any{string(f.ID), string(f.ObjectID)}})
		}
		rows = append(rows, row{[]any{string(f.SubjectID), properties}, bytes + bytesPerRow})
	}
	_, err := w.unwind(ctx, seek("s", "RelataEntity", "row[0]")+
		`CREATE (s)<-[:STATED_SUBJECT]-(r:RelataStatement) SET r = row[1]`, rows)
	if err == nil {
		_, err = w.unwind(ctx, seek("r", "RelataStatement", "row[0]")+seek("o", "RelataEntity", "row[1]")+
			`CREATE (r)-[:STATED_OBJECT]->(o)`, objects)
	}
	return err
}

// statements returns, as rows of returnFact, all of a frontier's statements that have one of the stances.
func (s *Store) statements(ctx context.Context, hop store.Hop, stances []graph.Stance) ([][]any, error) {
	ends := map[store.Direction]string{
		store.Out: "STATED_SUBJECT", store.In: "STATED_OBJECT", store.Both: "STATED_SUBJECT|STATED_OBJECT",
	}
	return s.read(ctx, frontier+seekWith("e", "RelataEntity", "$from[i]", "<-[:"+ends[hop.Direction]+"]-(r:RelataStatement)")+
		`WHERE r.stance IN $stances AND (size($predicates) = 0 OR r.predicate IN $predicates)
		WITH DISTINCT i, r WITH i, r, [(r)-[:STATED_SUBJECT]->(s) | s][0] AS s,
			coalesce([(r)-[:STATED_OBJECT]->(o) | o][0], r) AS o`+returnFact,
		params{"from": printed(hop.From), "stances": texts(stances), "predicates": texts(hop.Predicates)})
}
