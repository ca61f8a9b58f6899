package e2e

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/load"
)

// untidyDesign has a repeated relation, an undeclared type, a value for a subject, and a value that is symmetric.
const untidyDesign = `{"types":[{"name":"Mill","definition":"Makes \"cloth\": any.","family":"organization"},
	{"name":"mill"},{"name":"Date"}],
"relations":[
	{"name":"led by","definition":"Its head.","subject":["MILL","date"],"object":"Person","single":true,
		"qualifiers":[{"name":"Role","kind":"words"},{"name":"from","kind":"text"}],"guideline":"Not a deputy."},
	{"name":"led_by"},
	{"name":"founded","subject":["Mill"],"object":["Date"],"symmetric":true}]}`

func TestInitHasTheModelDesignASchemaThatLoads(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", w.says(ilse))
	w.intercept(func(c call, out http.ResponseWriter) bool {
		return strings.Contains(c.body, "who leads each mill") && reply(out, untidyDesign, "stop")
	})
	made := get(w, func(s *relata.Workspace) (relata.Written, error) {
		return s.Init(w.Context(), w.dir, []string{w.path("")}, relata.StartOptions{Goal: "who leads each mill"})
	})
	w.equal("calls", made.Calls, 2)
	w.holds(w.calls()[1].body, "Ilse runs Orlo.", `\"predicate\":\"runs\"`)
	schema, err := load.Schema(filepath.Join(w.dir, "schema.yaml"))
	w.must(err)
	w.equal("the schema", schema, graph.Schema{
		Types: []graph.Type{{Name: "Mill", Definition: `Makes "cloth": any.`, Family: "organization"}, {Name: "Person"}},
		Relations: []graph.Relation{
			{
				Name: "led by", Definition: "Its head.", Arguments: []graph.Arguments{{Subject: "Mill", Object: "Person"}},
				Single: true, Qualifiers: map[string]graph.Kind{"role": graph.Text},
			},
			{Name: "founded", Arguments: []graph.Arguments{{Subject: "Mill", Object: "date"}}},
		},
	})
}

func TestEvalAlsoScoresByALabelsAliases(t *testing.T) {
	w := newWorld(t)
	gold, err := relata.ReadSamples(w.beside("gold.jsonl", `{"id":"1","text":"x",`+
		`"entities":[{"name":"Ilse Roth","aliases":["Roth","Ilse"]},{"name":"Orlo Mills","aliases":["Orlo"]}],`+
		`"spo_list":[{"subject":"Ilse Roth","predicate":"runs","object":"Orlo Mills"}]}`))
	w.must(err)
	predicted := []graph.Sample{{ID: "1", Triples: []graph.Triple{
		{Subject: "Roth", Predicate: "runs", Object: "orlo"}, {Subject: "Ilse", Predicate: "runs", Object: "Orlo Mills"},
		{Subject: "Orlo", Predicate: "runs", Object: "Roth"},
	}}}
	e := get(w, func(s *relata.Workspace) (graph.Evaluation, error) {
		return s.Eval(w.Context(), gold, relata.EvalOptions{Predictions: predicted})
	})
	w.equal("strictly right, and right of those predicted with aliases",
		[]int{e.Correct, e.WithAliases.Correct, e.WithAliases.Predicted}, []int{0, 1, 2})
}
