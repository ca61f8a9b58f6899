package sqlite

import (
	"context"
	"database/sql"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/store"
)

// Passages implements store.Reader.
func (s *Store) Passages(ctx context.Context, words string, limit int) ([]graph.Passage, error) {
	terms := store.PassageTerms(words)
	if len(terms) == 0 || limit <= 0 {
		return nil, nil
	}
	return passagesOf(ctx, s.db, `SELECT d.path, p.start, p.page, p.text
		FROM (SELECT rowid, rank FROM passages WHERE passages MATCH ? ORDER BY rank LIMIT ?) m
		CROSS JOIN placements p ON p.id = m.rowid CROSS JOIN documents d ON d.id = p.document
		ORDER BY m.rank, d.path, p.start`, `"`+strings.Join(terms, `" OR "`)+`"`, limit)
}

func passagesOf(ctx context.Context, q querier, query string, args ...any) (passages []graph.Passage, err error) {
	err = each(ctx, q, query, args, func(rows *sql.Rows) error {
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
	return metadataOf(ctx, s.db, ids)
}

type metadata = map[graph.DocumentID]map[string]string

func metadataOf(ctx context.Context, q querier, ids []graph.DocumentID) (metadata, error) {
	keys := make([]digest.Key, len(ids))
	for i, id := range ids {
		keys[i] = digest.Document(id)
	}
	all := map[graph.DocumentID]map[string]string{}
	err := each(ctx, q, `SELECT path, metadata FROM documents WHERE key IN (SELECT value FROM json_each(?))`,
		[]any{List(keys)}, func(rows *sql.Rows) error {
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
