package neo4j

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/store"
)

// Passages implements store.Reader.
func (s *Store) Passages(ctx context.Context, words string, limit int) ([]graph.Passage, error) {
	terms := slices.Concat(store.PassageSpellings(words)...)
	if len(terms) == 0 || limit <= 0 {
		return nil, nil
	}
	rows, err := s.search(ctx, chunkIndex, `CALL db.index.fulltext.queryNodes($index, $query, {limit: $limit})
		YIELD node AS c, score RETURN c.document, c.start, c.end, c.text, c.page
		ORDER BY score DESC, c.document, c.start`,
		params{"query": anyOf("terms", terms), "limit": orAll(limit)})
	return passagesOf(rows), err
}

func passagesOf(rows [][]any) (passages []graph.Passage) {
	for _, row := range rows {
		passages = append(passages, graph.Passage{
			Document: graph.DocumentID(as[string](row[0])), Start: asInt(row[1]), End: asInt(row[2]),
			Text: as[string](row[3]), Page: asInt(row[4]),
		})
	}
	return passages
}

// Metadata implements store.Reader.
func (s *Store) Metadata(ctx context.Context, ids []graph.DocumentID) (map[graph.DocumentID]map[string]string, error) {
	keys := make([]string, len(ids))
	for i, id := range ids {
		keys[i] = digest.Document(id).String()
	}
	rows, err := s.read(ctx, `UNWIND range(0, size($ids) - 1) AS i`+seek("d", "RelataDocument", "$ids[i]")+
		`WHERE d.metadata IS NOT NULL RETURN i, d.metadata`, params{"ids": keys})
	all := map[graph.DocumentID]map[string]string{}
	for _, row := range rows {
		id := ids[asInt(row[0])]
		var metadata map[string]string
		if err := json.Unmarshal([]byte(as[string](row[1])), &metadata); err != nil {
			return nil, fmt.Errorf("the metadata of %s in Neo4j is damaged; run `relata rebuild`: %w", id, err)
		}
		all[id] = metadata
	}
	return all, err
}
