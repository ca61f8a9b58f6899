package sqlite

import (
	"context"
	"database/sql"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/store"
)

// Entities implements store.Reader.
func (s *Store) Entities(ctx context.Context, ids []graph.EntityID) ([]graph.Entity, error) {
	return s.entities(ctx, `id IN (SELECT value FROM json_each(?)) ORDER BY id`, keyList(parseKeys(ids)))
}

// Named implements store.Reader.
func (s *Store) Named(ctx context.Context, names []string) ([]graph.Entity, error) {
	return s.entities(ctx, `id IN (SELECT t.entity FROM json_each(?) j CROSS JOIN entity_terms t ON t.term = j.value)
		ORDER BY id`, textList(store.NameTerms(names)))
}

// Search implements store.Reader.
func (s *Store) Search(ctx context.Context, words string, limit int) ([]graph.Entity, error) {
	return store.Search(words, limit, func(groups [][]string, limit int) ([]graph.Entity, error) {
		return s.entities(ctx, `id IN (
			SELECT e.id FROM json_each(?1) g CROSS JOIN entities e ON e.id IN (
				SELECT t.entity FROM entity_terms t
				WHERE t.term = g.value ->> 0 AND NOT EXISTS (
					SELECT 1 FROM json_each(g.value) w
					WHERE NOT EXISTS (SELECT 1 FROM entity_terms WHERE term = w.value AND entity = t.entity))
				ORDER BY t.entity LIMIT ?2))`, textList(groups), limit)
	})
}

// List implements store.Reader.
func (s *Store) List(ctx context.Context, entityType string, after graph.EntityID, limit int) ([]graph.Entity, error) {
	return s.entities(ctx, `id > ?1 AND (?2 = '' OR type = ?2) ORDER BY id LIMIT ?3`,
		digest.Parse(after), entityType, orAll(limit))
}

func (s *Store) entities(ctx context.Context, where string, args ...any) ([]graph.Entity, error) {
	var entities []graph.Entity
	err := each(ctx, s.db, `SELECT id, name, type, extra FROM entities WHERE `+where, args, func(rows *sql.Rows) error {
		var key digest.Key
		var e, extra graph.Entity
		if err := rows.Scan(&key, &e.Name, &e.Type, fromJSON{&extra}); err != nil {
			return err
		}
		e.ID = graph.EntityID(key.String())
		e.Aliases, e.Matches = append(e.Aliases, extra.Aliases...), append(e.Matches, extra.Matches...)
		entities = append(entities, e)
		return nil
	})
	return entities, err
}
