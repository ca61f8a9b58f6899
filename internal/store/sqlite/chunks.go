package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/store"
)

// Documents returns the first of the documents, with their chunks and their part in the graph, up to about the given
// bytes of text. It returns one at least. One that does not exist is nil.
func (s *Store) Documents(ctx context.Context, keys []digest.Key, bytes int) (documents []*store.Document, err error) {
	err = s.snapshot(ctx, func(q querier) error {
		var places map[int64]place
		if documents, places, err = chunksOf(ctx, q, keys, bytes); err != nil {
			return err
		}
		return addSupports(ctx, q, keys[:len(documents)], documents, places)
	})
	return documents, err
}

// place is a placement's document in a list, and its position there.
type place struct{ document, position int }

var errEnough = errors.New("enough rows")

func chunksOf(ctx context.Context, q querier, keys []digest.Key, bytes int) ([]*store.Document, map[int64]place, error) {
	documents, places := make([]*store.Document, len(keys)), map[int64]place{}
	err := each(ctx, q, `SELECT j.key, d.path, iif(position, NULL, d.metadata), coalesce(p.id, 0), coalesce(position, 0),
			coalesce(start, 0), coalesce(page, 0), coalesce(text, '')
		FROM json_each(?) j CROSS JOIN documents d ON d.key = j.value
		LEFT JOIN placements p INDEXED BY placements_document ON p.document = d.id`, []any{List(keys)},
		func(rows *sql.Rows) error {
			var (
				at place
				d  store.Document
				id int64
				c  store.Chunk
			)
			err := rows.Scan(&at.document, &d.ID, fromJSON{&d.Metadata}, &id, &at.position, &c.Start, &c.Page, &c.Text)
			if documents[at.document] == nil && bytes <= 0 {
				documents = documents[:at.document]
				return errEnough
			} else if documents[at.document] == nil {
				documents[at.document] = &d
			}
			if id != 0 {
				documents[at.document].Chunks = append(documents[at.document].Chunks, c)
				places[id], bytes = at, bytes-len(c.Text)
			}
			return err
		})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return documents, places, err
}

// addSupports hands each citation to the chunk that covers it, and its fact's entities to the chunk that made the claim.
func addSupports(ctx context.Context, q querier, keys []digest.Key, documents []*store.Document, places map[int64]place) error {
	var fact, subject, object digest.Key
	var cited Citations
	chunk := func(placement int64) *store.Chunk {
		if at, ok := places[placement]; ok {
			return &documents[at.document].Chunks[at.position]
		}
		return nil
	}
	err := each(ctx, q, `SELECT f.key, e.key, coalesce(o.key, 0), s.citations FROM json_each(?) j
		CROSS JOIN documents d ON d.key = j.value CROSS JOIN parts p ON p.document = d.id CROSS JOIN json_each(p.facts) k
		CROSS JOIN supports s ON s.fact = k.value AND s.document = d.key AND s.part = p.id
		CROSS JOIN facts f ON f.id = s.fact CROSS JOIN entities e ON e.id = f.subject
		LEFT JOIN entities o ON o.id = f.object`, []any{List(keys)}, func(rows *sql.Rows) error {
		err := rows.Scan(&fact, &subject, &object, &cited)
		for _, c := range cited {
			covering, claiming := chunk(c.Placement), chunk(c.Claimant)
			if covering == nil || claiming == nil {
				return misplaced("fact " + fact.String())
			}
			covering.Citations = append(covering.Citations, store.Citation{
				Fact: fact, Start: covering.Start + c.Start, End: covering.Start + c.End, Page: c.Page, Tag: c.Tag,
				Naming: c.Naming,
			})
			if claiming.Entities = append(claiming.Entities, subject); object != 0 {
				claiming.Entities = append(claiming.Entities, object)
			}
		}
		return err
	})
	for placement := range places {
		c := chunk(placement)
		slices.Sort(c.Entities)
		c.Entities = slices.Compact(c.Entities)
	}
	return err
}
