package neo4j

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/store"
)

const (
	returnEntity = ` RETURN e.relata_id, e.name, e.type, e.aliases, e.alias_reasons, e.match_labels, e.match_keys`
	// maxClauses keeps a full-text query within Lucene's limit.
	maxClauses = 500
)

// Entities implements store.Reader.
func (s *Store) Entities(ctx context.Context, ids []graph.EntityID) ([]graph.Entity, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	return entities(s.read(ctx, `UNWIND $ids AS id `+seek("e", "RelataEntity", "id")+returnEntity,
		params{"ids": printed(ids)}))
}

// Named implements store.Reader.
func (s *Store) Named(ctx context.Context, names []string) ([]graph.Entity, error) {
	var queries []string
	for terms := range slices.Chunk(store.NameTerms(names), maxClauses) {
		queries = append(queries, anyOf("terms", terms))
	}
	if len(queries) == 0 {
		return nil, nil
	}
	return entities(s.search(ctx, entityIndex, `UNWIND $queries AS query
		CALL db.index.fulltext.queryNodes($index, query) YIELD node AS e`+returnEntity, params{"queries": queries}))
}

// Search implements store.Reader.
func (s *Store) Search(ctx context.Context, words string, limit int) ([]graph.Entity, error) {
	return store.Search(words, limit, func(groups [][]string, limit int) ([]graph.Entity, error) {
		queries := make([]string, len(groups))
		for i, terms := range groups {
			queries[i] = "terms:(+" + strings.Join(terms, " +") + ")"
		}
		return entities(s.search(ctx, entityIndex, `UNWIND $queries AS query
			CALL (query) {
				CALL db.index.fulltext.queryNodes($index, query) YIELD node
				RETURN node AS e ORDER BY e.relata_id LIMIT $limit
			}
			WITH DISTINCT e`+returnEntity, params{"queries": queries, "limit": orAll(limit)}))
	})
}

// List implements store.Reader.
func (s *Store) List(ctx context.Context, entityType string, after graph.EntityID, limit int) ([]graph.Entity, error) {
	return entities(s.read(ctx, `MATCH (e:RelataEntity) USING INDEX e:RelataEntity(relata_id)
		WHERE e.relata_id > $after AND ($type = '' OR e.type = $type)
		WITH e ORDER BY e.relata_id LIMIT $limit`+returnEntity,
		params{"after": digest.Parse(after).String(), "type": text(entityType), "limit": orAll(limit)}))
}

func entities(rows [][]any, err error) ([]graph.Entity, error) {
	var list []graph.Entity
	for _, row := range rows {
		e := graph.Entity{ID: graph.EntityID(as[string](row[0])), Name: as[string](row[1]), Type: as[string](row[2])}
		for i, name := range as[[]any](row[3]) {
			e.Aliases = append(e.Aliases, graph.Alias{Name: as[string](name), Reason: at[string](row[4], i)})
		}
		for i, label := range as[[]any](row[5]) {
			e.Matches = append(e.Matches, graph.Match{Label: as[string](label), Key: at[string](row[6], i)})
		}
		list = append(list, e)
	}
	return store.SortEntities(list), err
}

// search runs a query on the full-text index $index, which a database that was never written to lacks.
func (s *Store) search(ctx context.Context, index, query string, p params) ([][]any, error) {
	p["index"] = s.index(index)
	rows, err := s.read(ctx, query, p)
	if err == nil || !strings.Contains(err.Error(), "no such fulltext schema index") {
		return rows, err
	}
	if state, err := s.State(ctx); err != nil || state.Workspace == "" {
		return nil, err
	}
	return nil, fmt.Errorf("the index %s is missing from Neo4j; run `relata rebuild`", s.index(index))
}

// anyOf is a full-text query. Terms are folded letters and digits, so none is Lucene syntax.
func anyOf(field string, terms []string) string { return field + ":(" + strings.Join(terms, " ") + ")" }

// printed puts ids in the form in which they are stored.
func printed[ID ~string](ids []ID) []string {
	list := make([]string, len(ids))
	for i, id := range ids {
		list[i] = digest.Parse(id).String()
	}
	return list
}

func orAll(limit int) int {
	if limit <= 0 {
		return math.MaxInt32 - 16
	}
	return min(limit, math.MaxInt32-16)
}
