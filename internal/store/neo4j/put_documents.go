package neo4j

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/text/names"
)

// PutDocuments replaces documents and their chunks. It links a chunk to those of its entities that exist.
func (w *Writer) PutDocuments(ctx context.Context, documents []*store.Document) error {
	var nodes, chunks, sequence, mentions []row
	for _, d := range documents {
		key := digest.Document(d.ID)
		properties := params{"path": text(d.ID), "metadata": nil}
		encoded, _ := json.Marshal(d.Metadata) // strings always marshal
		if len(d.Metadata) > 0 {
			properties["metadata"] = string(encoded)
		}
		nodes = append(nodes, row{[]any{key.String(), properties}, len(encoded)})

		previous := ""
		for i, c := range d.Chunks {
			id := digest.Of("chunk", key.String(), digest.Key(i).String()).String()
			properties := chunkProperties(c)
			properties["relata_id"], properties["index"] = id, i
			properties["document"], properties["document_id"] = text(d.ID), key.String()
			bytes := 2*bytesPerRow + 3*len(c.Text) + 100*len(c.Citations)
			chunks = append(chunks, row{[]any{key.String(), properties}, bytes})
			if previous != "" {
				sequence = append(sequence, row{cells: []any{previous, id}})
			}
			previous = id
			for entities := range slices.Chunk(c.Entities, smallestBatch) {
				mentions = append(mentions, row{[]any{id, keyStrings(entities)}, len(entities) * bytesPerRow / 2})
			}
		}
	}
	existing, err := w.unwind(ctx, `MERGE (d:RelataDocument {relata_id: row[0]}) WITH d, row, d.path AS was
		SET d += row[1], d`+w.shared("Document", "RelataDocument")+` WITH row WHERE was IS NOT NULL RETURN row[0]`, nodes)
	if err != nil {
		return err
	}
	replaced := make([]digest.Key, len(existing))
	for i, r := range existing {
		replaced[i] = digest.Parse(as[string](r[0]))
	}
	if err := w.deleteChunks(ctx, replaced); err != nil {
		return err
	}
	for _, step := range []struct {
		statement string
		rows      []row
	}{
		{seek("d", "RelataDocument", "row[0]") + `CREATE (d)<-[:FROM_DOCUMENT]-(c:RelataChunk` +
			w.shared("Chunk", "RelataChunk") + `) SET c = row[1]`, chunks},
		{seek("a", "RelataChunk", "row[0]") + seek("b", "RelataChunk", "row[1]") +
			`CREATE (a)-[:NEXT_CHUNK]->(b)`, sequence},
		{seek("c", "RelataChunk", "row[0]") + `UNWIND row[1] AS id` + seek("e", "RelataEntity", "id") +
			`CREATE (e)-[:FROM_CHUNK]->(c)`, mentions},
	} {
		if _, err := w.unwind(ctx, step.statement, step.rows); err != nil {
			return err
		}
	}
	return nil
}

func chunkProperties(c store.Chunk) params {
	facts, spans := make([]string, len(c.Citations)), make([]int64, 0, 3*len(c.Citations))
	marks := make([]int64, len(c.Citations))
	for i, cited := range c.Citations {
		marks[i] = store.Mark(cited.Tag, cited.Naming)
		facts[i], spans = cited.Fact.String(), append(spans, int64(cited.Start), int64(cited.End), int64(cited.Page))
	}
	properties := params{
		"text": text(c.Text), "start": c.Start, "end": c.Start + len(c.Text), "page": c.Page,
		"terms": chunkTerms(c.Text), "cited_facts": strings.Join(facts, " "), "cited_spans": spans,
	}
	if slices.ContainsFunc(marks, func(mark int64) bool { return mark != 0 }) {
		properties["cited_marks"] = marks
	}
	return properties
}

// chunkTerms ends with the words that have accents as they are written, so that a user's own query may give either form.
func chunkTerms(text string) string {
	terms := names.Terms(text)
	var accented []string
	for i, term := range terms {
		if terms[i] = names.Unaccented(term); terms[i] != term {
			accented = append(accented, term)
		}
	}
	return strings.Join(append(terms, accented...), " ")
}
