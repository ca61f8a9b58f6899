package neo4j

import (
	"context"
	"slices"

	"github.com/relata/relata/internal/store"
)

// DeleteFacts deletes edges, each given as its fact, its subject, and its object or 0 for a value.
func (w *Writer) DeleteFacts(ctx context.Context, facts [][3]store.Key) error {
	var edges []row
	var values []store.Key
	for _, f := range facts {
		if f[2] == 0 {
			values = append(values, f[0])
		} else {
			edges = append(edges, row{cells: keyStrings(f[:])})
		}
	}
	_, err := w.unwind(ctx, seek("s", "RelataEntity", "row[1]")+seek("o", "RelataEntity", "row[2]")+
		`OPTIONAL MATCH (s)-[r]->(o) WHERE r.relata_id = row[0] DELETE r`, edges)
	if err != nil {
		return err
	}
	return w.deleteEach(ctx, seek("n", "RelataValue", "id"), values)
}

// DeleteEntities deletes entities with whatever edges they still have.
func (w *Writer) DeleteEntities(ctx context.Context, keys []store.Key) error {
	return w.deleteEach(ctx, seek("n", "RelataEntity", "id"), keys)
}

// DeleteDocuments deletes documents and their chunks.
func (w *Writer) DeleteDocuments(ctx context.Context, keys []store.Key) error {
	if err := w.deleteChunks(ctx, keys); err != nil {
		return err
	}
	return w.deleteEach(ctx, seek("n", "RelataDocument", "id"), keys)
}

func (w *Writer) deleteChunks(ctx context.Context, documents []store.Key) error {
	return w.deleteEach(ctx, seek("d", "RelataDocument", "id")+
		`CALL (d) { MATCH (d)<-[:FROM_DOCUMENT]-(n) RETURN n } WITH n WHERE n:RelataChunk`, documents)
}

// Clear deletes the whole graph but for its state, which it sets to Unfilled. The Write must be through Unfilled.
func (w *Writer) Clear(ctx context.Context) error {
	if _, err := w.write(ctx, 0, `MATCH (g:RelataGraph) SET g.applied = g.begun`, nil); err != nil {
		return err
	}
	w.applied = w.begun
	for _, label := range []string{"RelataChunk", "RelataDocument", "RelataValue", "RelataEntity"} {
		if err := w.deleteNodes(ctx, `MATCH (n:`+label+`)`, params{}); err != nil {
			return err
		}
	}
	return nil
}

// deleteEach deletes the nodes n that match finds for each id.
func (w *Writer) deleteEach(ctx context.Context, match string, keys []store.Key) error {
	for keys := range slices.Chunk(keys, w.nodesAtOnce()) {
		if err := w.deleteNodes(ctx, `UNWIND $ids AS id `+match, params{"ids": keyStrings(keys)}); err != nil {
			return err
		}
	}
	return nil
}

// A node weighs more than an edge, because its indexes change with it.
const nodeWeight = 4

func (w *Writer) nodesAtOnce() int { return max(1, w.batch()/4/nodeWeight) }

// deleteNodes deletes the nodes n that match finds. A hub loses its edges over as many statements as that takes.
func (w *Writer) deleteNodes(ctx context.Context, match string, p params) error {
	maxNodes, maxEdges := w.nodesAtOnce(), max(1, w.batch()/4)
	p["nodes"], p["edges"] = maxNodes, maxEdges
	for {
		rows, err := w.write(ctx, 0, match+` WITH n LIMIT $nodes WITH collect(n) AS nodes
			CALL (nodes) {
				UNWIND nodes AS n MATCH (n)-[r]-() WITH DISTINCT r LIMIT $edges DELETE r RETURN count(*) AS edges
			}
			FOREACH (n IN CASE WHEN edges < $edges THEN nodes ELSE [] END | DELETE n)
			RETURN size(nodes), edges`, p)
		if err != nil {
			return err
		}
		nodes, edges := asInt(rows[0][0]), asInt(rows[0][1])
		if w.weight += nodes*nodeWeight + edges; nodes < maxNodes && edges < maxEdges {
			return nil
		}
	}
}
