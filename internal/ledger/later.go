package ledger

import (
	"cmp"
	"database/sql"
	"maps"
	"slices"

	"github.com/relata/relata/internal/digest"
)

// mostPostponed is how many rows of one table wait in memory.
const mostPostponed = 40_000

// postponed is the rows that a write queries by key, if at all. They wait for the end of its transaction, and go
// in in key order: in a large graph each would otherwise cost the reading and writing of a page.
type postponed struct {
	terms    []termChange
	blocks   []blockChange
	supports map[supportKey]supportRow
	entities map[digest.Key]entityRow
}

type termChange struct {
	term   string
	entity digest.Key
	gone   bool
}

type blockChange struct {
	block, stem digest.Key
	name        string
	// A stem joins a block, is due for comparing within it, or else leaves it.
	joins, due bool
}

type supportKey struct{ fact, document digest.Key }

type supportRow struct {
	spans string
	extra sql.NullString
}

type entityRow struct {
	name, kind string
	extra      sql.NullString
}

// writePostponed writes each table's rows if there are at least that many.
func (t *tx) writePostponed(least int) {
	if len(t.later.terms) >= least {
		t.writeTerms()
	}
	if len(t.later.blocks) >= least {
		t.writeBlocks()
	}
	if len(t.later.supports) >= least {
		t.writeSupports()
	}
	if 2*len(t.later.entities) >= least { // these rows are the largest
		t.writeEntityRows()
	}
}

func (t *tx) writeTerms() {
	slices.SortStableFunc(t.later.terms, func(a, b termChange) int { return cmp.Compare(a.term, b.term) })
	inserts := t.inserter("entity_terms", 2)
	for _, c := range t.later.terms {
		if c.gone {
			inserts.flush()
			t.exec("DELETE FROM entity_terms WHERE term = ? AND entity = ?", c.term, c.entity)
		} else {
			inserts.add(c.term, int64(c.entity))
		}
	}
	inserts.flush()
	t.later.terms = nil
}

func (t *tx) writeBlocks() {
	slices.SortStableFunc(t.later.blocks, func(a, b blockChange) int { return cmp.Compare(a.block, b.block) })
	for _, c := range t.later.blocks {
		if c.joins {
			t.exec("INSERT INTO blocks VALUES (?, ?, ?)", c.block, c.stem, c.name)
		}
		if c.due {
			// The first of a block needs no turn of its own: each later one is compared with it.
			t.exec(`INSERT OR IGNORE INTO unjudged SELECT ?1, ?2
				WHERE EXISTS (SELECT 1 FROM blocks WHERE block = ?1 AND stem != ?2)`, c.block, c.stem)
		}
		if !c.joins && !c.due {
			t.exec("DELETE FROM blocks WHERE block = ? AND stem = ?", c.block, c.stem)
		}
	}
	t.later.blocks = nil
}

func (t *tx) writeSupports() {
	byKey := func(a, b supportKey) int {
		return cmp.Or(cmp.Compare(a.fact, b.fact), cmp.Compare(a.document, b.document))
	}
	inserts := t.inserter("supports", 4)
	for _, key := range slices.SortedFunc(maps.Keys(t.later.supports), byKey) {
		row := t.later.supports[key]
		inserts.add(int64(key.fact), int64(key.document), row.spans, row.extra)
	}
	inserts.flush()
	t.later.supports = nil
}

func (t *tx) addSupport(key supportKey, row supportRow) {
	if t.later.supports == nil {
		t.later.supports = map[supportKey]supportRow{}
	}
	t.later.supports[key] = row
}

func (t *tx) removeSupport(key supportKey) (extra supportExtra) {
	row, waiting := t.later.supports[key]
	if !waiting {
		t.query("DELETE FROM supports WHERE fact = ? AND document = ? RETURNING extra", key.fact, key.document).
			one(decoded(&extra))
	} else if delete(t.later.supports, key); row.extra.Valid {
		t.ok(decoded(&extra).Scan(row.extra.String))
	}
	return extra
}

func (t *tx) writeEntityRows() {
	inserts := t.inserter("entities", 4)
	for _, key := range sortedKeys(t.later.entities) {
		row := t.later.entities[key]
		inserts.add(int64(key), row.name, row.kind, row.extra)
	}
	inserts.flush()
	t.later.entities = nil
}

func (t *tx) entity(key digest.Key, row *entityRow) (found bool) {
	*row, found = t.later.entities[key]
	return found || t.query("SELECT name, type, extra FROM entities WHERE id = ?", key).one(&row.name, &row.kind, &row.extra)
}

func (t *tx) addEntity(key digest.Key, row entityRow) {
	if t.later.entities == nil {
		t.later.entities = map[digest.Key]entityRow{}
	}
	t.later.entities[key] = row
}

func (t *tx) removeEntity(key digest.Key) {
	if _, waiting := t.later.entities[key]; waiting {
		delete(t.later.entities, key)
	} else {
		t.exec("DELETE FROM entities WHERE id = ?", key)
	}
}
