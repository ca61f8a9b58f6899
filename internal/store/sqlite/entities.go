package sqlite

import (
	"context"
	"database/sql"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/store"
)

// Entities implements store.Reader.
func (s *Store) Entities(ctx context.Context, ids []graph.EntityID) ([]graph.Entity, error) {
	return s.entities(ctx, `key IN (SELECT value FROM json_each(?)) ORDER BY key`, List(parseKeys(ids)))
}

// Named implements store.Reader.
func (s *Store) Named(ctx context.Context, names []string) ([]graph.Entity, error) {
	keys := make([]digest.Key, len(names))
	for i, name := range names {
		keys[i] = store.NameKey(name)
	}
	return s.entities(ctx, `id IN (SELECT entity FROM json_each(?) j CROSS JOIN entity_names ON name = j.value)
		ORDER BY key`, List(keys))
}

// Search implements store.Reader.
func (s *Store) Search(ctx context.Context, words string, limit int) ([]graph.Entity, error) {
	return store.Search(words, limit, func(groups [][]string, limit int) ([]graph.Entity, error) {
		var names []digest.Key
		var patterns []string
		for _, terms := range groups {
			if name, ok := strings.CutPrefix(terms[0], store.NameMark); ok {
				names = append(names, digest.Parse(name))
			} else {
				patterns = append(patterns, AllOf(terms))
			}
		}
		return s.entities(ctx, `id IN (
			SELECT e.id FROM json_each(?1) j CROSS JOIN entities e ON e.id IN (
				SELECT n.entity FROM entity_names n CROSS JOIN entities o ON o.id = n.entity
				WHERE n.name = j.value ORDER BY o.key LIMIT ?3)
			UNION SELECT e.id FROM json_each(?2) j CROSS JOIN entities e ON e.key IN (
				SELECT rowid FROM entity_words(j.value) ORDER BY rowid LIMIT ?3))`, List(names), textList(patterns), limit)
	})
}

// List implements store.Reader.
func (s *Store) List(ctx context.Context, entityType string, after graph.EntityID, limit int) ([]graph.Entity, error) {
	return s.entities(ctx, `key > ?1 AND (?2 = '' OR type = ?2) ORDER BY key LIMIT ?3`,
		digest.Parse(after), entityType, orAll(limit))
}

func (s *Store) entities(ctx context.Context, where string, args ...any) ([]graph.Entity, error) {
	var entities []graph.Entity
	err := each(ctx, s.db, `SELECT key, name, type, extra FROM entities WHERE `+where, args, func(rows *sql.Rows) error {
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
