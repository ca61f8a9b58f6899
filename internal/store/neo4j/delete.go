package neo4j

import (
	"context"
	"slices"

	"github.com/relata/relata/internal/digest"
)

// DeleteFacts deletes edges and statements, each given as its fact, its subject, and its object or 0 for a value.
func (w *Writer) DeleteFacts(ctx context.Context, facts [][3]digest.Key) error {
	keys := make([]digest.Key, len(facts))
	for i, f := range facts {
		keys[i] = f[0]
	}
	if err := w.deleteStatements(ctx, keys); err != nil {
		return err
	}
	return w.deleteEdges(ctx, facts)
}

func (w *Writer) deleteStatements(ctx context.Context, keys []digest.Key) error {
	return w.deleteEach(ctx, "RelataStatement", seek("n", "RelataStatement", "id"), keys)
}

func (w *Writer) deleteEdges(ctx context.Context, facts [][3]digest.Key) error {
	var edges [][]string
	var values []digest.Key
	for _, f := range facts {
		if f[2] == 0 {
			values = append(values, f[0])
		} else {
			edges = append(edges, keyStrings(f[:]))
		}
	}
	for rows := range slices.Chunk(edges, w.batch()) {
		// Only the edges that were there weigh on the transaction.
		deleted, err := w.write(ctx, 0, `UNWIND $in.rows AS row`+seek("s", "RelataEntity", "row[1]")+
			seek("o", "RelataEntity", "row[2]")+`UNWIND`+edgesOf("row[0]")+`AS r DELETE r RETURN count(*)`,
			inMap("rows", rows))
		if err != nil {
			return err
		}
		w.weight += asInt(deleted[0][0])
	}
	return w.deleteEach(ctx, "RelataValue", seek("n", "RelataValue", "id"), values)
}

// DeleteEntities deletes entities with whatever edges they still have.
func (w *Writer) DeleteEntities(ctx context.Context, keys []digest.Key) error {
	return w.deleteEach(ctx, "RelataEntity", seek("n", "RelataEntity", "id"), keys)
}

// DeleteDocuments deletes documents and their chunks.
func (w *Writer) DeleteDocuments(ctx context.Context, keys []digest.Key) error {
	if err := w.deleteChunks(ctx, keys); err != nil {
		return err
	}
	return w.deleteEach(ctx, "RelataDocument", seek("n", "RelataDocument", "id"), keys)
}

func (w *Writer) deleteChunks(ctx context.Context, documents []digest.Key) error {
	return w.deleteEach(ctx, "RelataChunk", seekWith("d", "RelataDocument", "id", "<-[:FROM_DOCUMENT]-(n)")+
		`WHERE n.document_id = id`, documents)
}

// Clear deletes the whole graph but for its state, which it sets to Unfilled. The Write must be through Unfilled.
func (w *Writer) Clear(ctx context.Context) error {
	state, err := w.write(ctx, 0, setState, params{"state": params{"applied": w.begun}})
	if w.applied = w.begun; err != nil || asInt(state[0][2]) == 0 {
		return err
	}
	for _, label := range []string{"RelataChunk", "RelataDocument", "RelataStatement", "RelataValue", "RelataEntity"} {
		if err := w.deleteNodes(ctx, label, `MATCH (n:`+label+`)`, params{}); err != nil {
			return err
		}
	}
	return nil
}

// nodesAtOnce is how many nodes are looked up for deletion in one statement.
const nodesAtOnce = 4000

// deleteEach deletes the nodes n that match finds for each id.
func (w *Writer) deleteEach(ctx context.Context, label, match string, keys []digest.Key) error {
	for keys := range slices.Chunk(keys, nodesAtOnce) {
		if err := w.deleteNodes(ctx, label, `UNWIND $in.ids AS id `+match, inMap("ids", keyStrings(keys))); err != nil {
			return err
		}
	}
	return nil
}

// deleteNodes deletes the nodes n with a label of ours that match finds. Each weighs its edges and its text, and a hub
// loses those over as many transactions as that takes.
func (w *Writer) deleteNodes(ctx context.Context, label, match string, p params) error {
	p["limit"] = nodesAtOnce
	for {
		found, err := w.write(ctx, 0, match+` WITH n WHERE n.relata_id IS NOT NULL
			WITH n LIMIT $limit RETURN n.relata_id, COUNT { (n)--() }, size(toStringOrNull(n.text))`, p)
		if err != nil {
			return err
		}
		rows := make([]row, len(found))
		for i, node := range found {
			edges := asInt(node[1])
			for limit := w.batch() / 2; edges > limit; edges -= limit {
				_, err := w.write(ctx, limit, seekWith("n", label, "$id", "-[r]-()")+`WITH r LIMIT $limit DELETE r`,
					params{"id": node[0], "limit": limit})
				if err != nil {
					return err
				}
			}
			rows[i] = row{node[0], (2+edges)*bytesPerRow + 8*asInt(node[2])}
		}
		deleted, err := w.unwind(ctx, seek("n", label, "row")+`DETACH DELETE n RETURN 1`, rows)
		if err != nil || len(found) < nodesAtOnce || len(deleted) == 0 {
			return err
		}
	}
}
