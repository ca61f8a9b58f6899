package ledger

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/store/sqlite"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/verdict"
)

// errOutdated marks a ledger of an earlier format.
var errOutdated = errors.New("the workspace has an earlier format")

// What becomes of format 1's tables. The rest are derived, and are dropped.
var (
	// copied have the same columns as before, which are listed.
	copied = [][2]string{
		{"meta", "key, value"}, {"sources", "path, stamp"}, {"failures", "source, place, cause"},
		{"decisions", "id, decision"}, {"memories", "id, memory"},
		{"known", "stem, name, type, label, key"}, {"changes", "sequence, documents, entities, facts, dropped"},
		{"vectors", "chunk, vector"},
	}
	// consulted are converted, or compared with what is derived anew.
	consulted = []string{"documents", "placements", "readings", "verdicts", "unjudged", "entities", "facts"}
)

// migrate turns format 1 into the current one. It is one transaction, so a kill leaves format 1 as it was.
func (t *tx) migrate() {
	slog.Debug("upgrade the workspace", "dir", t.ledger.dir, "format", Format)
	t.setAside()
	t.script(tables + fmt.Sprintf("PRAGMA user_version = %d", Format))
	t.convertReadings()
	t.convertDocuments()
	for _, table := range copied {
		t.script(fmt.Sprintf("INSERT OR REPLACE INTO %s (%s) SELECT * FROM old_%[1]s", table[0], table[1]))
	}
	t.exec("DELETE FROM meta WHERE key = 'facts'")
	t.convertVerdicts()

	// The log is set aside, so that Neo4j need not start over if the graph comes out the same.
	log := t.logState()
	t.set(keyLog, logState{})
	t.deriveAll()
	if t.set(keyLog, log); t.graphDiffers() {
		t.restartLog(log.On)
	}
	// An upgrade must not make an unchanged rerun call the model.
	t.exec(`INSERT OR IGNORE INTO verdicts (a, b, kind) SELECT a, b, kind FROM pairs
		WHERE NOT listed OR NOT EXISTS (SELECT 1 FROM old_unjudged)`)
	for _, table := range column[string](t.query("SELECT name FROM sqlite_schema WHERE type = 'table' AND name GLOB 'old_*'")) {
		t.script("DROP TABLE " + table)
	}
}

// setAside renames the tables that are still needed, and drops all else.
func (t *tx) setAside() {
	var statements []string
	var kind, name string
	t.query(`SELECT type, name FROM sqlite_schema WHERE type = 'index' AND sql NOT NULL
		UNION ALL SELECT 'table', name FROM pragma_table_list
			WHERE schema = 'main' AND type IN ('table', 'virtual') AND name NOT GLOB 'sqlite_*'`).each(func() {
		needed := slices.Contains(consulted, name) ||
			slices.ContainsFunc(copied, func(table [2]string) bool { return table[0] == name })
		if needed {
			statements = append(statements, "ALTER TABLE "+name+" RENAME TO old_"+name)
		} else {
			statements = append(statements, "DROP "+kind+` "`+strings.ReplaceAll(name, `"`, `""`)+`"`)
		}
	}, &kind, &name)
	t.script(strings.Join(statements, "; "))
}

func (t *tx) convertReadings() {
	var id, stale int64
	var chunk, fingerprint, guidance, refusal string
	var reading []byte
	t.query("SELECT * FROM old_readings ORDER BY id").each(func() {
		t.exec(`INSERT INTO readings (id, chunk, fingerprint, guidance, stale, refusal, reading)
			VALUES (?, ?, ?, ?, ?, ?, ?)`, id, chunk, fingerprint, guidance, stale, refusal, deflate(reading))
	}, &id, &chunk, &fingerprint, &guidance, &stale, &refusal, &reading)
}

// convertVerdicts folds the stems as they are folded now. No model was recorded, so they are stale.
func (t *tx) convertVerdicts() {
	var a, b string
	var same bool
	t.query("SELECT a, b, same FROM old_verdicts ORDER BY same DESC, a, b").each(func() {
		answer := verdict.Unsure // the old "not the same" stood for doubt too
		if same {
			answer = verdict.Same
		}
		if a, b := names.Fold(a), names.Fold(b); a != b {
			t.exec("INSERT OR IGNORE INTO verdicts (a, b, kind, answer) VALUES (?, ?, 0, ?)", min(a, b), max(a, b), answer)
		}
	}, &a, &b, &same)
}

// convertDocuments keeps their order of arrival, in which neighbours share names.
func (t *tx) convertDocuments() {
	d := t.derivation()
	for _, key := range column[digest.Key](t.query(`SELECT id FROM old_documents d
		ORDER BY (SELECT min(id) FROM old_placements WHERE document = d.id)`)) {
		d.putDocument(t.documentFrom("old_documents WHERE id = ?", "old_placements", key))
	}
	d.indexPassages(0)
	// Taking the version on trust would hide damage from Check.
	t.exec("UPDATE documents SET version = (SELECT version FROM old_documents WHERE id = documents.key)")
}

func (t *tx) graphDiffers() (differs bool) {
	t.query(`SELECT (SELECT count(*) FROM facts) != (SELECT count(*) FROM old_facts)
		OR (SELECT count(*) FROM entities) != (SELECT count(*) FROM old_entities)
		OR EXISTS (SELECT 1 FROM entities e LEFT JOIN old_entities o ON o.id = e.key
			WHERE (e.name, e.type, e.extra) IS NOT (o.name, o.type, o.extra))
		OR EXISTS (SELECT 1 FROM facts f LEFT JOIN old_facts o ON o.id = f.key
			WHERE (f.sources, f.accepted > 0, f.conflict > 0) IS NOT (o.sources, o.accepted > 0, o.conflict))`).one(&differs)
	// Search terms now lose their accents, and Neo4j holds those too.
	differs = differs || t.query("SELECT 1 FROM placements WHERE octet_length(text) != length(text) LIMIT 1").one(new(int))
	// Format 1 had no occurrences, and did not mark the quotes that only name.
	var details store.Details
	t.query("SELECT details FROM facts WHERE details NOT NULL").each(func() {
		differs = differs || len(details.Groups()) > 1 || len(details.Ends) > 0
	}, decoded(&details))
	var cited sqlite.Citations
	t.query("SELECT citations FROM supports").each(func() {
		differs = differs || slices.ContainsFunc(cited, func(c sqlite.Citation) bool { return c.Naming })
	}, &cited)
	return differs
}

// upgradeToRead migrates a ledger for a reader. If the workspace cannot be written, or an earlier release is writing
// to it, the reader gets a migrated copy that lasts until Close.
func (l *Ledger) upgradeToRead() (err error) {
	if upgrade(l.dir) == nil {
		return nil
	}
	if l.copy, err = os.MkdirTemp("", "relata-upgrade-"); err != nil {
		return err
	}
	if err := l.Backup(context.Background(), l.copy); err != nil {
		return err
	}
	l.file = fileIn(l.copy)
	return upgrade(l.copy)
}

func upgrade(dir string) error {
	l, err := Open(dir, Write)
	if err != nil {
		return err
	}
	return l.Close()
}

// Superseded reports whether the ledger reads a copy of a workspace that has since been upgraded itself.
func (l *Ledger) Superseded() bool {
	if l.copy == "" {
		return false
	}
	db, err := fileIn(l.dir).connect()
	return err == nil && errors.Join(checkFormat(db.QueryRow(formatQuery), l.dir), db.Close()) == nil
}
