package load_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/load"
)

const byKeys = `
types:
  Firm: A business.
  Bank: {definition: A lender., family: organisation}
  NO:
relations:
  lends to: &loan
    definition: Gives credit.
    subject: Bank
    object: [firm, NO]
    qualifiers: {amount: Money, from: date}
  rivals:
    symmetric: yes
  founded:
    <<: *loan
    definition: 𠮷/1
    object: DATE
    single: true
`

const byLists = `
types:
- Firm: A business.
- {name: Bank, definition: A lender., family: organisation}
- NO
- Date
relations:
- name: lends to
  definition: Gives credit.
  arguments: [{subject: Bank, object: NO}, {subject: Bank, object: Firm}]
  qualifiers: {amount: money}
- rivals: {symmetric: true}
- {name: founded, definition: 𠮷/1, subject: [Bank], object: Date, single: true, qualifiers: {amount: money}}
---
`

var banks = graph.Schema{
	Types: []graph.Type{
		{Name: "Firm", Definition: "A business."}, {Name: "Bank", Definition: "A lender.", Family: "organisation"},
		{Name: "NO"},
	},
	Relations: []graph.Relation{
		{
			Name: "lends to", Definition: "Gives credit.", Qualifiers: map[string]graph.Kind{"amount": graph.Money},
			Arguments: []graph.Arguments{{Subject: "Bank", Object: "Firm"}, {Subject: "Bank", Object: "NO"}},
		},
		{Name: "rivals", Symmetric: true},
		{
			Name: "founded", Definition: "𠮷/1", Single: true, Qualifiers: map[string]graph.Kind{"amount": graph.Money},
			Arguments: []graph.Arguments{{Subject: "Bank", Object: "date"}},
		},
	},
}

func TestEveryShapeOfSchemaMeansTheSame(t *testing.T) {
	asJSON, err := json.MarshalIndent(banks, "\t", "\t")
	if err != nil {
		t.Fatal(err)
	}
	escaped := strings.ReplaceAll(string(asJSON), "𠮷/", `\ud842\udfb7\/`)
	for _, text := range []string{byKeys, byLists, strings.ReplaceAll(byKeys, " ", "\u00a0"), string(asJSON), escaped} {
		equal(t, must(t, load.Schema, write(t, "schema", text)), banks)
	}
}

func TestRelationsIntroduceTypesWhenNoneAreDeclared(t *testing.T) {
	got := must(t, load.Schema, write(t, "s.yaml", "relations:\n  cites: {subject: Text, object: [Text, Number]}"))
	equal(t, got, graph.Schema{Types: []graph.Type{{Name: "Text"}}, Relations: []graph.Relation{
		{Name: "cites", Arguments: []graph.Arguments{{Subject: "Text", Object: "Text"}, {Subject: "Text", Object: "number"}}},
	}})
}

var schemaLines = []string{
	`{"object_type": {"@value": "Date", "inArea": "地点", "times": "Number"}, "predicate": "开业", "subject_type": "茶厂"}`,
	`{"subject_type": "Text", "predicate": "mentions", "object_type": {"@value": "茶厂"}}`,
	`{"subject_type": "茶厂", "predicate": "mentions", "object_type": "Text"}`,
}

func TestSchemaLinesMergeByPredicate(t *testing.T) {
	want := graph.Schema{Types: []graph.Type{{Name: "Text"}, {Name: "茶厂"}}, Relations: []graph.Relation{
		{Name: "mentions", Arguments: []graph.Arguments{{Subject: "Text", Object: "茶厂"}, {Subject: "茶厂", Object: "Text"}}},
		{
			Name: "开业", Arguments: []graph.Arguments{{Subject: "茶厂", Object: "date"}},
			Qualifiers: map[string]graph.Kind{"inArea": graph.Text, "times": graph.Number},
		},
	}}
	for _, text := range []string{strings.Join(schemaLines, "\n\n"), "[" + strings.Join(schemaLines, ",") + "]"} {
		equal(t, must(t, load.Schema, write(t, "schema.json", text)), want)
	}
}

var brokenSchemas = [][2]string{
	{"relation:\n  a:", `:1:|did you mean "relations"?`},
	{"relations:\n  a:\n    symetric: true", `:3:|did you mean "symmetric"?`},
	{"relations:\n  a:\n    single: maybe", ":3:|true or false"},
	{"types: [Firm]\nrelations:\n  a:\n    object: Frim", `:4:|did you mean "Firm"?`},
	{"types: [Firm]\nrelations:\n  a:\n    subject: Date", ":4:|kind of value"},
	{"types: [A, B]\nrelations:\n  a:\n    subject: A, B", ":4:|square brackets"},
	{"types:\n  Firm:\n  FIRM:", ":3:|already declared on line 2"},
	{"relations:\n  a:\n  a:", ":3:|already given on line 2"},
	{"relations:\n  a:\n  subject: Firm", ":3:|indent it"},
	{"types:\n  Firm:\n  relations:\n    a:", ":3:|indented under types"},
	{"relations:\n- nmae: a\n  single: true", `:2:|did you mean "name"?`},
	{"relations:\n  a: {object: date, symmetric: true}", ":2:|cannot be symmetric"},
	{"relations:\n  a:\n    qualifiers: {price: mony}", `:3:|did you mean "money"?`},
	{"relations:\n  a:\n    qualifiers: {from: text}", ":3:|always a date"},
	{"types:\n\tFirm:", ":2:|not tabs"},
	{"types:\n\u3000Firm:", ":2:|wide space"},
	{"types:\n  Firm: Such as: a mill", ":2:|quote text"},
	{"types: [“Firm”]", ":1:|curly quotes"},
	{"```yaml\ntypes: [A]\n```", ":1:|Markdown fence"},
	{"{\n// firms\n\"types\": [\"A\"],\n\"relations\": {\"a\": 1}}", ":2:|comment"},
	{"types: [A]\n---\ntypes: [B]", ":3:|second YAML document"},
	{"# nothing yet", "no types and no relations"},
	{"types: &loop [*loop]", "nested more than 32"},
	{"types: " + strings.Repeat("[", 20000), "nested more than 32"},
	{schemaLines[0] + "\n" + `{"subject_type": "A", "predicat": "b"}`, `:2:|did you mean "predicate"?`},
	{schemaLines[0] + "\n\n" + `{"subject_type": "A", "predicate": "b", "object_type": {}}`, ":3:|@value"},
	{schemaLines[0] + "\n" + `{"subject_type": "A", `, ":2:|cut short"},
}

func TestSchemaMistakesNameTheirLineAndCure(t *testing.T) {
	refuses(t, load.Schema, "schema.yaml", brokenSchemas)
}

func TestSmallSchemasCannotExpandWithoutBound(t *testing.T) {
	aliases, types := "a0: &a0 [x, x, x, x]\n", "T0"
	for i := 1; i < 20; i++ {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d, *a%[2]d]\n", i, i-1)
	}
	for i := 1; i < 500; i++ {
		types += fmt.Sprintf(", T%d", i)
	}
	refuses(t, load.Schema, "schema.yaml", [][2]string{
		{aliases, "once aliases are expanded"},
		{"types: &all [" + types + "]\nrelations:\n  a: {subject: *all, object: *all}", ":3:|pairs"},
	})
}

func FuzzSchema(f *testing.F) {
	f.Add(byKeys)
	f.Add(byLists)
	f.Add(strings.Join(schemaLines, "\n"))
	for _, c := range brokenSchemas {
		f.Add(c[0][:min(len(c[0]), 500)])
	}
	path := filepath.Join(f.TempDir(), "schema")
	f.Fuzz(func(t *testing.T, text string) {
		schema, err := load.Schema(write(t, path, text))
		if err != nil && !strings.HasPrefix(err.Error(), path) {
			t.Fatalf("the error does not name the file: %v", err)
		}
		known := map[string]bool{"": true, "date": true, "number": true, "money": true, "text": true}
		for _, declared := range schema.Types {
			known[declared.Name] = true
		}
		for _, r := range schema.Relations {
			for _, pair := range r.Arguments {
				if err == nil && (!known[pair.Subject] || !known[pair.Object]) {
					t.Fatalf("%+v uses a type that is not in %+v", r, schema.Types)
				}
			}
		}
	})
}
