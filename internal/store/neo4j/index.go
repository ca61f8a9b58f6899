package neo4j

import (
	"context"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/store"
)

// passageIndex is the chunks, or those of some documents. A passage's id is its relata_id.
type passageIndex struct {
	*Store
	size int
	// only has a key for each document's id, or is nil for all. A map is searched in one step, where a list is not.
	only any
}

// Index implements store.Reader.
func (s *Store) Index(ctx context.Context, keep func(graph.DocumentID) bool) (store.Index, error) {
	if keep == nil {
		rows, err := s.read(ctx, `RETURN COUNT { (:RelataChunk) }`, nil)
		if err != nil {
			return nil, err
		}
		return passageIndex{Store: s, size: asInt(rows[0][0])}, nil
	}
	rows, err := s.read(ctx, `MATCH (d:RelataDocument) RETURN d.relata_id, d.path, COUNT { (d)<-[:FROM_DOCUMENT]-() }`, nil)
	only, size := params{}, 0
	for _, row := range rows {
		if keep(graph.DocumentID(as[string](row[1]))) {
			only[as[string](row[0])], size = true, size+asInt(row[2])
		}
	}
	return passageIndex{s, size, only}, err
}

func (x passageIndex) Size() int { return x.size }

func (x passageIndex) Holding(ctx context.Context, phrases []store.Phrase, limit int) ([]store.Postings, error) {
	var queries []any
	for i, p := range phrases {
		spellings := store.PassageSpellings(p.Words)
		if len(spellings) == 0 {
			continue
		}
		var opening []string
		for _, spelling := range spellings[0] {
			if p.Opening {
				opening = append(opening, spelling+" ")
			}
		}
		queries = append(queries, []any{i, allOf("terms", spellings), append([]string{}, opening...)})
	}
	all := make([]store.Postings, len(phrases))
	if len(queries) == 0 {
		return all, nil
	}
	// A word that is in more passages than are counted is taken to be in half of them.
	counted := 10 * limit
	rows, err := x.search(ctx, chunkIndex, `UNWIND $queries AS query
		CALL (query) {
			CALL db.index.fulltext.queryNodes($index, query[1]) YIELD node AS c
			WHERE ($only IS NULL OR $only[c.document_id] IS NOT NULL)
				AND (query[2] = [] OR any(term IN query[2] WHERE c.terms + ' ' STARTS WITH term))
			WITH c LIMIT $counted
			WITH collect(c) AS found RETURN size(found) AS n, [c IN found[..$limit] | c.relata_id] AS ids
		}
		RETURN query[0], n, ids`, params{"queries": queries, "only": x.only, "limit": limit, "counted": counted})
	for _, row := range rows {
		p := &all[asInt(row[0])]
		if p.Count = asInt(row[1]); p.Count == counted {
			p.Count = max(counted, x.size/2)
		}
		for _, id := range as[[]any](row[2]) {
			p.IDs = append(p.IDs, store.PassageID(digest.Parse(as[string](id))))
		}
	}
	return all, err
}

func (x passageIndex) Read(ctx context.Context, ids []store.PassageID) ([]graph.Passage, error) {
	keys := make([]string, len(ids))
	for i, id := range ids {
		keys[i] = digest.Key(id).String()
	}
	rows, err := x.read(ctx, `UNWIND $ids AS id`+seek("c", "RelataChunk", "id")+
		`RETURN c.document, c.start, c.end, c.text, c.page`, params{"ids": keys})
	return passagesOf(rows), err
}

// allOf is a full-text query for one spelling of each word.
func allOf(field string, words [][]string) string {
	clauses := make([]string, len(words))
	for i, spellings := range words {
		clauses[i] = "+(" + strings.Join(spellings, " ") + ")"
	}
	return field + ":(" + strings.Join(clauses, " ") + ")"
}
