package neo4j

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store"
)

// QuotedSources is how many of a fact's sources its edge quotes, in maxQuotes quotes at most. Every chunk lists the
// evidence that lies in it, so a fact with any number of sources is cheap to change.
const QuotedSources = 3

const maxQuotes = 12

const returnQuotes = `RETURN i, r.sources, r.quoted_sources, r.evidence, r.evidence_documents, r.evidence_spans,
	r.evidence_naming, r.occurrences`

// Cite implements store.Reader.
func (s *Store) Cite(ctx context.Context, facts []graph.Fact, sources int) error {
	if len(facts) == 0 {
		return nil
	}
	// A value's node has the id of its fact.
	edges := make([][]string, len(facts))
	for i, f := range facts {
		edges[i] = printed([]string{string(f.ID), string(f.SubjectID), string(f.ObjectID)})
	}
	rows, err := s.read(ctx, `UNWIND range(0, size($edges) - 1) AS i WITH i, $edges[i] AS edge
		CALL (edge) {
			`+seek("s", "RelataEntity", "edge[1]")+seek("o", "RelataEntity", "edge[2]")+`
			UNWIND `+edgesOf("edge[0]")+` AS r RETURN r
			UNION ALL `+seekWith("v", "RelataValue", "edge[0]", "<-[r]-()")+` RETURN r
		}
		WITH i, r WHERE r.relata_id = edge[0]
		`+returnQuotes, params{"edges": edges})
	if err == nil && slices.ContainsFunc(facts, func(f graph.Fact) bool { return f.Stance != "" }) {
		var more [][]any
		more, err = s.read(ctx, `UNWIND range(0, size($edges) - 1) AS i`+seek("r", "RelataStatement", "$edges[i][0]")+
			returnQuotes, params{"edges": edges})
		rows = append(rows, more...)
	}
	if err != nil {
		return err
	}
	quotes, tags := make([][]store.Tagged, len(facts)), make([]store.Tags, len(facts))

	var all, some []string // facts whose edges quote too little, by whether all of their sources are wanted
	places := map[string][]int{}
	for _, row := range rows {
		i, stated, quoted := asInt(row[0]), asInt(row[1]), asInt(row[2])
		id := edges[i][0]
		if len(facts[i].Occurrences) > 0 {
			tags[i] = tagsOf(row[7])
		}
		// Only the chunks say which occurrence a quote belongs to.
		if tags[i] == nil && quoted >= min(stated, orAll(sources)) {
			quotes[i] = edgeEvidence(row[3], row[4], row[5], row[6])
		} else if places[id] = append(places[id], i); tags[i] != nil || stated <= orAll(sources) {
			all = append(all, id)
		} else {
			some = append(some, id)
		}
	}
	found := map[string][]store.Tagged{}
	for ids := range slices.Chunk(all, maxClauses) {
		if err := s.citeChunks(ctx, ids, found, `CALL db.index.fulltext.queryNodes($index, $query) YIELD node AS c
			WITH c, $facts AS facts`, params{"query": anyOf("cited_facts", ids)}); err != nil {
			return err
		}
	}
	if len(some) > 0 {
		err = s.citeChunks(ctx, some, found, `UNWIND $facts AS fact
			CALL (fact) {
				CALL db.index.fulltext.queryNodes($index, 'cited_facts:' + fact) YIELD node
				WITH node.document_id AS document ORDER BY document
				WITH DISTINCT document LIMIT $sources RETURN max(document) AS last
			}
			CALL db.index.fulltext.queryNodes($index, 'cited_facts:' + fact) YIELD node AS c
			WITH c, [fact] AS facts WHERE c.document_id <= last`, params{"sources": orAll(sources)})
	}
	for id, indexes := range places {
		for _, i := range indexes {
			quotes[i] = found[id]
		}
	}
	for i := range facts {
		store.Attach(&facts[i], quotes[i], tags[i], sources)
	}
	if err != nil {
		return err
	}
	return store.MarkOCR(ctx, s.Metadata, facts)
}

// tagsOf is nil for an edge with one occurrence. Around has reported any damage.
func tagsOf(occurrences any) (tags store.Tags) {
	stored, _ := storedOccurrences(occurrences)
	for _, o := range stored {
		if tags == nil {
			tags = store.Tags{}
		}
		tags[o.ID] = o.Tags
	}
	return tags
}

func edgeEvidence(quotes, documents, spans, naming any) (evidence []store.Tagged) {
	for i, quote := range as[[]any](quotes) {
		e := spanAt(spans, i)
		e.Document, e.Quote = graph.DocumentID(at[string](documents, i)), as[string](quote)
		e.Naming = slices.Contains(as[[]any](naming), any(int64(i)))
		evidence = append(evidence, store.Tagged{Evidence: e})
	}
	return evidence
}

// spanAt reads a list of start, end and page, repeated.
func spanAt(spans any, i int) graph.Evidence {
	return graph.Evidence{
		Start: int(at[int64](spans, 3*i)), End: int(at[int64](spans, 3*i+1)), Page: int(at[int64](spans, 3*i+2)),
	}
}

// citeChunks adds to found the evidence for the facts in the chunks c that match selects.
func (s *Store) citeChunks(ctx context.Context, ids []string, found map[string][]store.Tagged, match string,
	p params) error {
	wanted := make(map[string]bool, len(ids))
	for _, id := range ids {
		wanted[id] = true
	}
	p["facts"] = ids
	rows, err := s.search(ctx, chunkIndex, match+`
		RETURN c.document, c.start, c.text, c.cited_facts, c.cited_spans, CASE size(facts) WHEN 1 THEN facts[0] END,
			c.cited_marks`, p)
	for _, row := range rows {
		document, start, text, only := as[string](row[0]), asInt(row[1]), as[string](row[2]), as[string](row[5])
		for i, id := range strings.Fields(as[string](row[3])) {
			if !wanted[id] || only != "" && id != only {
				continue
			}
			e := spanAt(row[4], i)
			if e.Start < start || e.End < e.Start || e.End > start+len(text) {
				return fmt.Errorf("a chunk of %s was changed in Neo4j; run `relata rebuild`", document)
			}
			e.Document, e.Quote = graph.DocumentID(document), strings.Clone(text[e.Start-start:e.End-start])
			quote := store.Tagged{Evidence: e}
			quote.Tag, quote.Naming = store.Unmark(at[int64](row[6], i))
			found[id] = append(found[id], quote)
		}
	}
	return err
}
