package ledger

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/resolve"
)

// The ledger's own keys in the meta table.
const (
	keyID       = "id"
	keyDeclared = "declared_schema"
	keySchema   = "schema" // the declared one, and the types and predicates in use beyond it
	keyTypes    = "types"  // entities by type
	keyTotals   = "totals"
	keyUsage    = "usage"
	keyJudging  = "judging" // the tokens that it has taken
	keyPhrases  = "phrases" // true until they have been paired again
	keyLog      = "log"
	keyLeast    = "min_confidence"
)

// Setting reads a remembered value. It leaves into alone if there is none.
func (l *Ledger) Setting(ctx context.Context, key string, into any) error {
	return l.read(ctx, func(t *tx) { t.get(key, into) })
}

// Remember stores a value as JSON.
func (l *Ledger) Remember(ctx context.Context, key string, value any) error {
	return l.write(ctx, func(t *tx) { t.set(key, value) })
}

func (t *tx) get(key string, into any) {
	var value string
	if t.query("SELECT value FROM meta WHERE key = ?", key).one(&value) {
		t.ok(json.Unmarshal([]byte(value), into))
	}
}

func (t *tx) set(key string, value any) {
	t.exec(`INSERT INTO meta VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value
		WHERE value != excluded.value`, key, t.encode(value).String)
}

// Schema returns the schema last set.
func (l *Ledger) Schema(ctx context.Context) (schema graph.Schema, err error) {
	return schema, l.Setting(ctx, keyDeclared, &schema)
}

// SetSchema resolves the graph anew if the schema changes what claims resolve to.
func (l *Ledger) SetSchema(ctx context.Context, schema graph.Schema) error {
	return l.write(ctx, func(t *tx) {
		var old graph.Schema
		t.get(keyDeclared, &old)
		if t.encode(old) == t.encode(schema) {
			return
		}
		t.set(keyDeclared, schema)
		l.rules = nil
		if t.encode(resolving(old)) != t.encode(resolving(schema)) {
			t.rebuild()
		}
		t.publishSchema()
		t.log(Changes{})
	})
}

// SetMinConfidence resolves the graph anew if the threshold is another.
func (l *Ledger) SetMinConfidence(ctx context.Context, least float64) error {
	return l.write(ctx, func(t *tx) {
		var old float64
		if t.get(keyLeast, &old); old != least {
			t.set(keyLeast, least)
			t.rebuild()
		}
	})
}

// resolving is the part of a schema that resolution reads.
func resolving(schema graph.Schema) graph.Schema {
	var part graph.Schema
	for _, entityType := range schema.Types {
		if entityType.Family != "" {
			part.Types = append(part.Types, graph.Type{Name: entityType.Name, Family: entityType.Family})
		}
	}
	for _, r := range schema.Relations {
		part.Relations = append(part.Relations, graph.Relation{Name: r.Name, Symmetric: r.Symmetric, Single: r.Single})
	}
	return part
}

// publishSchema writes the schema that queries are checked against.
func (t *tx) publishSchema() {
	var schema graph.Schema
	t.get(keyDeclared, &schema)
	for _, name := range column[string](t.query("SELECT DISTINCT name FROM predicates ORDER BY name")) {
		if t.rules().Relation(name).Name == "" {
			schema.Relations = append(schema.Relations, graph.Relation{Name: name})
		}
	}
	listSynonyms(schema.Relations, t.rules())
	declared := len(schema.Types)
	var inUse map[string]int
	t.get(keyTypes, &inUse)
	for _, name := range sortedKeys(inUse) {
		if !slices.ContainsFunc(schema.Types[:declared], func(t graph.Type) bool { return t.Name == name }) {
			schema.Types = append(schema.Types, graph.Type{Name: name})
		}
	}
	t.set(keySchema, schema)
}

// rules may be called only while writing.
func (t *tx) rules() *resolve.Rules {
	if t.ledger.rules == nil {
		t.ledger.rules = t.newRules()
	}
	return t.ledger.rules
}

func (t *tx) newRules() *resolve.Rules {
	var schema graph.Schema
	t.get(keyDeclared, &schema)
	given := resolve.Given{Decisions: t.decisions(), Followed: t.followed(), Verdicts: t.verdicts()}
	t.get(keyLeast, &given.MinConfidence)
	return resolve.New(schema, given)
}
