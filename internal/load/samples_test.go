package load_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/load"
)

var sampleLines = []string{
	`{"id": 9007199254740993, "text": " Ida runs Velm. ", "entities": [[1]], "spo_list": [{"subject": "Ida", ` +
		`"subject_type": "Person", "predicate": "runs", "object": "Velm", "qualifiers": {"from": 1999, "staff": 12}}]}`,
	`{"text": "茶厂1990年在杭州开业", "spo_list": [{"subject": "茶厂", "subject_type": "企业", "predicate": "开业", ` +
		`"object": {"@value": "1990年", "inArea": "杭州"}, "object_type": {"@value": "Date", "inArea": "地点"}}]}`,
	`{"id": "quiet", "text": "Nothing.", "spo_list": []}`,
}

func wantedSamples(defaultID string) []graph.Sample {
	return []graph.Sample{
		{ID: "9007199254740993", Text: " Ida runs Velm. ", Triples: []graph.Triple{{
			Subject: "Ida", SubjectType: "Person", Predicate: "runs", Object: "Velm",
			Qualifiers: map[string]string{"from": "1999", "staff": "12"},
		}}},
		{ID: defaultID, Text: "茶厂1990年在杭州开业", Triples: []graph.Triple{{
			Subject: "茶厂", SubjectType: "企业", Predicate: "开业", Object: "1990年", ObjectType: "date",
			Qualifiers: map[string]string{"inArea": "杭州"},
		}}},
		{ID: "quiet", Text: "Nothing.", Triples: []graph.Triple{}},
	}
}

func TestSamplesReadInBothShapesAsLinesOrAList(t *testing.T) {
	equal(t, must(t, load.Samples, write(t, "s", strings.Join(sampleLines, "\n\n"))), wantedSamples("3"))
	equal(t, must(t, load.Samples, write(t, "s", "[\n"+strings.Join(sampleLines, ",\n")+"\n]")), wantedSamples("2"))
}

func TestSampleMistakesNameTheirLineAndCure(t *testing.T) {
	good := sampleLines[2] + "\n"
	triple := func(fields string) string { return good + `{"text": "a", "spo_list": [{` + fields + `}]}` }
	refuses(t, load.Samples, "samples.jsonl", [][2]string{
		{good + `{"txt": "a", "spo_list": []}`, `:2:|did you mean "text"?`},
		{good + `{"text": "a", "spolist": []}`, `:2:|did you mean "spo_list"?`},
		{good + `{"text": "a", "spo_list": [["a", "b", "c"]]}`, ":2:|triple 1|expected an object"},
		{triple(`"predicate": "b", "object": "c"`), `:2:|"subject" is missing`},
		{triple(`"subject": "a", "predicate": "b", "object": ["c"]`), `:2:|"object" must be one piece of text`},
		{triple(`"subject": "a", "predicate": "b", "object": "c", "objectType": "T"`), `did you mean "object_type"?`},
		{good + `{"text": "a", "spo_list": [` + "\n" + good, ":2:|cut short"},
		{good + `{'text': 'a'}`, ":2:|double quotes"},
		{sampleLines[2] + ",\n" + good, "no comma after a line"},
		{"[\n" + good + ",\n{}]", `:4:|"text" is missing`},
		{"[" + good, "cut short"},
		{"[" + good + "]\n[]", ":3:|unexpected text"},
		{good + "}\n" + good, ":2:|unexpected text"},
		{"```json\n" + good + "```", ":1:|Markdown fence"},
		{`{"text": ` + strings.Repeat("[", 20000), "nested more than"},
		{"\n", "no samples"},
	})
}

func TestImpliedSchemaIgnoresOrderAndCase(t *testing.T) {
	samples := append(wantedSamples("2"), graph.Sample{Triples: []graph.Triple{
		{Subject: "a", SubjectType: "person", Predicate: "Runs", Object: "b"},
		{Subject: "a", Predicate: "knows", Object: "b", Qualifiers: map[string]string{"since": "May 1990", "via": "1990"}},
		{Subject: "a", Predicate: "knows", Object: "b", Qualifiers: map[string]string{"via": "school"}},
	}})
	want := graph.Schema{Types: []graph.Type{{Name: "Person"}, {Name: "企业"}}, Relations: []graph.Relation{
		{
			Name: "Runs", Arguments: []graph.Arguments{{Subject: "Person"}},
			Qualifiers: map[string]graph.Kind{"staff": graph.Number},
		},
		{Name: "knows", Qualifiers: map[string]graph.Kind{"since": graph.Date, "via": graph.Text}},
		{
			Name: "开业", Arguments: []graph.Arguments{{Subject: "企业", Object: "date"}},
			Qualifiers: map[string]graph.Kind{"inArea": graph.Text},
		},
	}}
	equal(t, load.Implied(samples), want)
	slices.Reverse(samples)
	equal(t, load.Implied(samples), want)
}

func TestSamplesMustUseTheSchemasPredicates(t *testing.T) {
	check := func(relations ...graph.Relation) string {
		return fmt.Sprint(load.CheckSamples(graph.Schema{Relations: relations}, wantedSamples("2")))
	}
	equal(t, check(), "<nil>")
	equal(t, check(graph.Relation{Name: "RUNS"}, graph.Relation{Name: "开业"}), "<nil>")
	equal(t, check(graph.Relation{Name: "run"}),
		`sample 9007199254740993 uses the predicate "runs", which the schema lacks; did you mean "run"?`)
}

func FuzzSamples(f *testing.F) {
	f.Add(strings.Join(sampleLines, "\n"))
	f.Add("[" + strings.Join(sampleLines, ",") + "]")
	path := filepath.Join(f.TempDir(), "samples")
	f.Fuzz(func(t *testing.T, text string) {
		samples, err := load.Samples(write(t, path, text))
		if err != nil && !strings.HasPrefix(err.Error(), path) {
			t.Fatalf("the error does not name the file: %v", err)
		}
		if err := load.CheckSamples(load.Implied(samples), samples); err != nil {
			t.Fatalf("samples do not fit their own schema: %v", err)
		}
	})
}
