package ledger

import (
	"cmp"
	"database/sql"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/store"
)

// entityRow is a row of entities, without its id and key.
type entityRow struct {
	name, kind string
	extra      sql.NullString
}

// entityExtra is the part of an entity that has no column.
type entityExtra struct {
	Aliases []graph.Alias `json:"aliases,omitempty"`
	Matches []graph.Match `json:"matches,omitempty"`
}

// reindexed is an entity whose names may have changed. The side on which it does not exist is nil.
type reindexed struct {
	id       int64
	key      digest.Key
	was, now *graph.Entity
}

// writeEntities replaces the old entities with the new ones, of which many are the same.
func (r *round) writeEntities(old set[digest.Key], entities map[digest.Key]graph.Entity) {
	r.firstEntity = r.nextEntity
	stored := r.loadEntities(sortedKeys(old))
	types := map[string]int{}
	r.get(keyTypes, &types)
	count := func(entityType string, n int) {
		types[entityType] += n
		r.vocabulary = r.vocabulary || types[entityType] == 0 || types[entityType] == n
		if types[entityType] == 0 {
			delete(types, entityType)
		}
	}
	var changed []reindexed
	inserts := r.inserter("entities", 5)
	old.add(sortedKeys(entities)...)
	for _, key := range sortedKeys(old) {
		now, exists := entities[key]
		row := entityRow{name: now.Name, kind: now.Type}
		if len(now.Aliases)+len(now.Matches) > 0 {
			row.extra = r.encode(entityExtra{now.Aliases, now.Matches})
		}
		was, existed := stored[key]
		if exists == existed && was == row {
			continue
		}
		change := reindexed{key: key}
		if existed {
			var extra entityExtra
			r.ok(decoded(&extra).Scan(cmp.Or(was.extra.String, "null")))
			change.was = &graph.Entity{Name: was.name, Aliases: extra.Aliases}
			count(was.kind, -1)
		}
		if exists {
			r.putEntity(key, row, inserts)
			change.now = &now
			count(now.Type, 1)
		} else {
			r.retired[key] = r.entities[key]
		}
		change.id = r.entities[key]
		changed, r.changes.Entities = append(changed, change), append(r.changes.Entities, key)
	}
	inserts.flush()
	r.set(keyTypes, types)
	r.indexNames(changed)
	r.indexWords(changed)
}

func (r *round) loadEntities(keys []digest.Key) map[digest.Key]entityRow {
	stored := make(map[digest.Key]entityRow, len(keys))
	r.entities = make(map[digest.Key]int64, len(r.stems))
	var (
		key digest.Key
		id  int64
		row entityRow
	)
	r.query("SELECT e.key, e.id, e.name, e.type, extra FROM json_each(?) j CROSS JOIN entities e ON e.key = j.value",
		list(keys)).each(func() { stored[key], r.entities[key] = row, id }, &key, &id, &row.name, &row.kind, &row.extra)
	return stored
}

func (r *round) putEntity(key digest.Key, row entityRow, inserts *inserter) {
	if id, back := r.retired[key]; back {
		delete(r.retired, key)
		r.entities[key] = id
	}
	if id, stored := r.entities[key]; stored {
		r.exec("UPDATE entities SET name = ?, type = ?, extra = ? WHERE id = ?", row.name, row.kind, row.extra, id)
		return
	}
	r.entities[key] = r.nextEntity
	inserts.add(r.nextEntity, int64(key), row.name, row.kind, row.extra)
	r.nextEntity++
}

func (t *tx) indexNames(changed []reindexed) {
	nameKeys := func(e *graph.Entity) []digest.Key {
		if e == nil {
			return nil
		}
		return store.NameKeys(*e)
	}
	inserts := t.inserter("entity_names", 2)
	for _, c := range changed {
		was, now := nameKeys(c.was), nameKeys(c.now)
		for _, name := range without(was, now) {
			t.exec("DELETE FROM entity_names WHERE name = ? AND entity = ?", name, c.id)
		}
		for _, name := range without(now, was) {
			inserts.add(int64(name), c.id)
		}
	}
	inserts.flush()
}

// indexWords goes in order of key and runs no other statement, or the index would write out what it has gathered.
func (t *tx) indexWords(changed []reindexed) {
	words := func(e *graph.Entity) []string {
		if e == nil {
			return nil
		}
		return store.Words(*e)
	}
	for _, c := range changed {
		was, now := words(c.was), words(c.now)
		if slices.Equal(was, now) {
			continue
		}
		if len(was) > 0 {
			t.exec("INSERT INTO entity_words (entity_words, rowid, words) VALUES ('delete', ?, ?)",
				int64(c.key), strings.Join(was, " "))
		}
		if len(now) > 0 {
			t.exec("INSERT INTO entity_words (rowid, words) VALUES (?, ?)", int64(c.key), strings.Join(now, " "))
		}
	}
}
