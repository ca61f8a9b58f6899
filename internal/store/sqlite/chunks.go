package sqlite

import (
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
	"slices"
	"sort"

	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/store"
)

var errEnough = errors.New("enough rows")

// Documents returns the first of the documents, with their chunks and their part in the graph, up to about the given
// bytes of text. It returns one at least. One that does not exist is nil.
func (s *Store) Documents(ctx context.Context, keys []digest.Key, bytes int) ([]*store.Document, error) {
	documents := make([]*store.Document, len(keys))
	err := s.snapshot(ctx, func(q querier) error {
		err := each(ctx, q, `SELECT j.key, p.start, p.page, p.text FROM json_each(?) j
			CROSS JOIN placements p ON p.document = j.value`, []any{keyList(keys)}, func(rows *sql.Rows) error {
			var i int
			var c store.Chunk
			if err := rows.Scan(&i, &c.Start, &c.Page, &c.Text); err != nil {
				return err
			}
			if documents[i] == nil && bytes <= 0 {
				documents, keys = documents[:i], keys[:i]
				return errEnough
			} else if documents[i] == nil {
				documents[i] = &store.Document{}
			}
			documents[i].Chunks, bytes = append(documents[i].Chunks, c), bytes-len(c.Text)
			return nil
		})
		if err != nil && !errors.Is(err, errEnough) {
			return err
		}
		return complete(ctx, q, keys, documents)
	})
	return documents, err
}

// complete adds all but their chunks' text to the documents.
func complete(ctx context.Context, q querier, keys []digest.Key, documents []*store.Document) error {
	shares := make([][]digest.Key, len(keys))
	err := each(ctx, q, `SELECT j.key, d.path, d.metadata, s.facts FROM json_each(?) j
		CROSS JOIN documents d ON d.id = j.value LEFT JOIN shares s ON s.document = d.id`, []any{keyList(keys)},
		func(rows *sql.Rows) error {
			var i int
			var d store.Document
			var share []byte
			err := rows.Scan(&i, &d.ID, fromJSON{&d.Metadata}, &share)
			if documents[i] != nil {
				d.Chunks = documents[i].Chunks
			}
			slices.SortFunc(d.Chunks, func(a, b store.Chunk) int { return a.Start - b.Start })
			documents[i] = &d
			for packed := range slices.Chunk(share, 8) {
				shares[i] = append(shares[i], digest.Key(binary.BigEndian.Uint64(packed)))
			}
			return err
		})
	for i := 0; i < len(keys) && err == nil; i++ {
		if len(shares[i]) > 0 {
			err = addSupports(ctx, q, keys[i], documents[i], shares[i])
		}
	}
	return err
}

func addSupports(ctx context.Context, q querier, key digest.Key, d *store.Document, facts []digest.Key) error {
	var fact, subject, object digest.Key
	var cited spans
	err := each(ctx, q, `SELECT f.id, f.subject, f.object, s.spans FROM json_each(?1) j
		CROSS JOIN supports s ON s.fact = j.value AND s.document = ?2
		CROSS JOIN facts f ON f.id = s.fact`, []any{keyList(facts), key}, func(rows *sql.Rows) error {
		if err := rows.Scan(&fact, &subject, &object, &cited); err != nil {
			return err
		}
		return addSupport(d, fact, subject, object, cited)
	})
	for i := range d.Chunks {
		slices.Sort(d.Chunks[i].Entities)
		d.Chunks[i].Entities = slices.Compact(d.Chunks[i].Entities)
	}
	return err
}

// addSupport hands each of a fact's spans to the chunk that covers it, and its entities to the chunk that made the
// claim.
func addSupport(d *store.Document, fact, subject, object digest.Key, cited spans) error {
	for _, s := range cited {
		i := sort.Search(len(d.Chunks), func(i int) bool { return d.Chunks[i].Start > s.start() }) - 1
		if i < 0 || s.position() < 0 || s.position() >= len(d.Chunks) {
			return strayEvidence(string(d.ID), s)
		}
		covering, claiming := &d.Chunks[i], &d.Chunks[s.position()]
		covering.Citations = append(covering.Citations,
			store.Citation{Fact: fact, Start: s.start(), End: s.end(), Page: s.page()})
		if claiming.Entities = append(claiming.Entities, subject); object != 0 {
			claiming.Entities = append(claiming.Entities, object)
		}
	}
	return nil
}
