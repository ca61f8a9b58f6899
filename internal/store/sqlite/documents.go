package sqlite

import (
	"context"
	"database/sql"
	"encoding/binary"
	"slices"
	"sort"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store"
)

// Passages implements store.Reader.
func (s *Store) Passages(ctx context.Context, words string, limit int) ([]graph.Passage, error) {
	terms := store.PassageTerms(words)
	if len(terms) == 0 || limit <= 0 {
		return nil, nil
	}
	var passages []graph.Passage
	err := each(ctx, s.db, `SELECT d.path, p.start, p.page, p.text
		FROM (SELECT rowid, rank FROM passages WHERE passages MATCH ? ORDER BY rank LIMIT ?) m
		CROSS JOIN placements p ON p.id = m.rowid CROSS JOIN documents d ON d.id = p.document
		ORDER BY m.rank, d.path, p.start`, []any{`"` + strings.Join(terms, `" OR "`) + `"`, limit},
		func(rows *sql.Rows) error {
			var p graph.Passage
			err := rows.Scan(&p.Document, &p.Start, &p.Page, &p.Text)
			p.End = p.Start + len(p.Text)
			passages = append(passages, p)
			return err
		})
	return passages, err
}

// Metadata implements store.Reader.
func (s *Store) Metadata(ctx context.Context, ids []graph.DocumentID) (map[graph.DocumentID]map[string]string, error) {
	keys := make([]store.Key, len(ids))
	for i, id := range ids {
		keys[i] = store.DocumentKey(id)
	}
	all := map[graph.DocumentID]map[string]string{}
	err := each(ctx, s.db, `SELECT path, metadata FROM documents WHERE id IN (SELECT value FROM json_each(?))`,
		[]any{keyList(keys)}, func(rows *sql.Rows) error {
			var id graph.DocumentID
			var metadata map[string]string
			err := rows.Scan(&id, fromJSON{&metadata})
			if len(metadata) > 0 {
				all[id] = metadata
			}
			return err
		})
	return all, err
}

// Document returns a document's chunks and their part in the graph, or nil if it does not exist.
func (s *Store) Document(ctx context.Context, key store.Key) (*store.Document, error) {
	var d *store.Document
	err := s.snapshot(ctx, func(q querier) error {
		var share []byte
		err := each(ctx, q, `SELECT path, metadata, facts FROM documents LEFT JOIN shares ON document = id
			WHERE id = ?`,
			[]any{key}, func(rows *sql.Rows) error {
				d = &store.Document{}
				return rows.Scan(&d.ID, fromJSON{&d.Metadata}, &share)
			})
		if err != nil || d == nil {
			return err
		}
		err = each(ctx, q, `SELECT start, page, text FROM placements WHERE document = ? ORDER BY start`, []any{key},
			func(rows *sql.Rows) error {
				var c store.Chunk
				err := rows.Scan(&c.Start, &c.Page, &c.Text)
				d.Chunks = append(d.Chunks, c)
				return err
			})
		if err != nil {
			return err
		}
		return addSupports(ctx, q, key, d, share)
	})
	return d, err
}

// addSupports hands each of the document's spans to the chunk that covers it, and each fact's entities to the chunk
// that made the claim.
func addSupports(ctx context.Context, q querier, key store.Key, d *store.Document, share []byte) error {
	var facts []store.Key
	for packed := range slices.Chunk(share, 8) {
		facts = append(facts, store.Key(binary.BigEndian.Uint64(packed)))
	}
	err := each(ctx, q, `SELECT f.id, f.subject, f.object, s.spans FROM json_each(?) j
		CROSS JOIN supports s ON s.fact = j.value AND s.document = ? CROSS JOIN facts f ON f.id = s.fact`,
		[]any{keyList(facts), key}, func(rows *sql.Rows) error {
			var fact, subject, object store.Key
			var spans []span
			if err := rows.Scan(&fact, &subject, &object, fromJSON{&spans}); err != nil {
				return err
			}
			for _, s := range spans {
				i := sort.Search(len(d.Chunks), func(i int) bool { return d.Chunks[i].Start > s.start() }) - 1
				if i < 0 || s.position() < 0 || s.position() >= len(d.Chunks) {
					return strayEvidence(d.ID, s.start(), s.end())
				}
				covering, claiming := &d.Chunks[i], &d.Chunks[s.position()]
				covering.Citations = append(covering.Citations,
					store.Citation{Fact: fact, Start: s.start(), End: s.end(), Page: s.page()})
				if claiming.Entities = append(claiming.Entities, subject); object != 0 {
					claiming.Entities = append(claiming.Entities, object)
				}
			}
			return nil
		})
	for i := range d.Chunks {
		slices.Sort(d.Chunks[i].Entities)
		d.Chunks[i].Entities = slices.Compact(d.Chunks[i].Entities)
	}
	return err
}
