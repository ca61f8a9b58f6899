package neo4j

import (
	"context"
	"fmt"
	"slices"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store"
)

const (
	vectorIndex = "chunk_embedding"
	// vectorPage is how many chunks get their vectors in one transaction.
	vectorPage = 200
)

var _ store.Vectors = (*Store)(nil)

// Embedding implements store.Vectors.
func (s *Store) Embedding(ctx context.Context) (store.Embedding, error) {
	rows, err := s.read(ctx, `MATCH (g:RelataGraph) RETURN g.embedding_model, g.embedding_size`, nil)
	if err != nil || len(rows) == 0 {
		return store.Embedding{}, err
	}
	return store.Embedding{Model: as[string](rows[0][0]), Size: asInt(rows[0][1])}, nil
}

// Nearest implements store.Vectors.
func (s *Store) Nearest(ctx context.Context, vector []float32, limit int) ([]graph.Passage, error) {
	rows, err := s.read(ctx, `CALL db.index.vector.queryNodes($index, $limit, $vector) YIELD node AS c, score
		RETURN c.document, c.start, c.end, c.text, c.page ORDER BY score DESC, c.document, c.start`,
		params{"index": s.index(vectorIndex), "limit": limit, "vector": vector})
	return passagesOf(rows), err
}

// PutVectors gives a vector to each chunk that lacks one of this embedding, and indexes them. lookup is given each
// chunk's document and start, and returns nil for one that has no vector.
func (s *Store) PutVectors(ctx context.Context, e store.Embedding,
	lookup func(context.Context, []graph.Passage) ([][]float32, error),
) error {
	if err := s.indexVectors(ctx, e); err != nil {
		return err
	}
	for after := ""; ; {
		rows, err := s.read(ctx, `MATCH (c:RelataChunk) WHERE c.relata_id > $after AND c.embedding IS NULL
			RETURN c.relata_id, c.document, c.start ORDER BY c.relata_id LIMIT $limit`,
			params{"after": after, "limit": vectorPage})
		if err != nil || len(rows) == 0 {
			return err
		}
		chunks := make([]graph.Passage, len(rows))
		for i, row := range rows {
			after = as[string](row[0])
			chunks[i] = graph.Passage{Document: graph.DocumentID(as[string](row[1])), Start: asInt(row[2])}
		}
		vectors, err := lookup(ctx, chunks)
		if err != nil {
			return err
		}
		var pairs []any
		for i, vector := range vectors {
			// Neo4j refuses a vector of zeros, which has no direction.
			if slices.ContainsFunc(vector, func(x float32) bool { return x != 0 }) {
				pairs = append(pairs, []any{rows[i][0], vector})
			}
		}
		_, err = s.run(ctx, neo4j.AccessModeWrite, `UNWIND $rows AS row`+seek("c", "RelataChunk", "row[0]")+
			`CALL db.create.setNodeVectorProperty(c, 'embedding', row[1])`, params{"rows": pairs})
		if err != nil {
			return err
		}
	}
}

// indexVectors records the embedding last, so that a change which is stopped half-way is redone.
func (s *Store) indexVectors(ctx context.Context, e store.Embedding) error {
	old, err := s.Embedding(ctx)
	if err != nil {
		return err
	}
	var statements []string
	if old != e {
		statements = []string{
			`MATCH (g:RelataGraph) REMOVE g.embedding_model, g.embedding_size`,
			`DROP INDEX ` + quote(s.index(vectorIndex)) + ` IF EXISTS`,
			`MATCH (c:RelataChunk) WHERE c.embedding IS NOT NULL CALL (c) { REMOVE c.embedding } IN TRANSACTIONS OF 500 ROWS`,
		}
	}
	for _, statement := range append(statements,
		fmt.Sprintf("CREATE VECTOR INDEX %s IF NOT EXISTS FOR (c:RelataChunk) ON c.embedding OPTIONS {indexConfig: "+
			"{`vector.dimensions`: %d, `vector.similarity_function`: 'cosine'}}", quote(s.index(vectorIndex)), e.Size),
		`CALL db.awaitIndex($index, 3600)`,
		`MATCH (g:RelataGraph) SET g.embedding_model = $model, g.embedding_size = $size`,
	) {
		p := params{"index": s.index(vectorIndex), "model": text(e.Model), "size": e.Size}
		if _, err := s.run(ctx, neo4j.AccessModeWrite, statement, p); err != nil {
			return fmt.Errorf("index the chunks' vectors: %w", err)
		}
	}
	return nil
}
