package program_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/geo"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/ask/program/programtest"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/store/mirror"
	"github.com/relata/relata/internal/store/neo4j"
	"github.com/relata/relata/internal/store/neo4j/neo4jtest"
	"github.com/relata/relata/internal/store/storetest"
)

var update = flag.Bool("update", false, "rewrite the expected results and the reference in docs/programs.md")

var must = storetest.Must

// stores opens each store on a ledger's graph.
var stores = map[string]func(testing.TB, *ledger.Ledger) store.Reader{
	"SQLite": func(_ testing.TB, l *ledger.Ledger) store.Reader { return l.Graph() },
	"Neo4j": func(t testing.TB, l *ledger.Ledger) store.Reader {
		s, err := neo4j.Open(t.Context(), neo4jtest.Settings(t))
		must(t, err)
		t.Cleanup(func() { must(t, s.Close()) })
		must(t, mirror.New(l, s).Sync(t.Context()))
		return s
	},
}

func withPlaces(t testing.TB, reader store.Reader) program.Env {
	path := filepath.Join(t.TempDir(), "places.csv")
	must(t, os.WriteFile(path, []byte(programtest.Gazetteer), 0o600))
	return program.Env{Store: reader, Places: geo.Gazetteer{Path: path}}
}

func run(ctx context.Context, env program.Env, text string) (graph.Answer, error) {
	parsed, err := program.Parse(text)
	if err != nil {
		return graph.Answer{}, err
	}
	schema, err := env.Store.Schema(ctx)
	if err != nil {
		return graph.Answer{}, err
	}
	checked, err := program.Check(parsed, schema, env)
	if err != nil {
		return graph.Answer{}, err
	}
	result, err := checked.Run(ctx)
	return result.Answer, err
}

var heading = regexp.MustCompile(`(?m)^-- .* --\n`)

// cases returns the headings and programs of a file in testdata.
func cases(t testing.TB, path string) (headings, programs []string) {
	text, err := os.ReadFile(path)
	must(t, err)
	return heading.FindAllString(string(text), -1), heading.Split(string(text), -1)[1:]
}

func caseFiles(t testing.TB) []string {
	paths, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatal("no cases", err)
	}
	return paths
}

func transcript(t *testing.T, env program.Env, l *ledger.Ledger, text string) string {
	answer, err := run(t.Context(), env, text)
	if err != nil {
		return err.Error() + "\n"
	}
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	fmt.Fprintf(&b, "%s: ", answer.Outcome)
	if must(t, encoder.Encode(answer.Value)); answer.Clarification != nil {
		must(t, encoder.Encode(answer.Clarification))
	}
	if answer.Table != nil {
		must(t, encoder.Encode(answer.Table))
	}
	for _, c := range answer.Evidence {
		document, err := l.Document(t.Context(), c.Document)
		if must(t, err); document.Text[c.Start:c.End] != c.Quote {
			t.Errorf("%+v is not in its document", c)
		}
		fmt.Fprintf(&b, "  [%d] %s: %s\n", c.Number, c.Document, c.Quote)
	}
	for _, note := range answer.Notes {
		fmt.Fprintf(&b, "  %s\n", note)
	}
	return b.String()
}

func golden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		must(t, os.WriteFile(path, []byte(got), 0o600))
	}
	want, err := os.ReadFile(path)
	if must(t, err); got != string(want) {
		t.Errorf("%s differs; go test -update rewrites it. Got:\n%s", path, got)
	}
}

func TestProgramsGiveTheSameResultsOnBothStores(t *testing.T) {
	l := programtest.Ledger(t)
	for name, open := range stores {
		t.Run(name, func(t *testing.T) {
			env := withPlaces(t, open(t, l))
			for _, path := range caseFiles(t) {
				headings, programs := cases(t, path)
				got := ""
				for i, text := range programs {
					got += headings[i] + transcript(t, env, l, text)
				}
				golden(t, strings.TrimSuffix(path, ".txt")+".want", got)
			}
		})
	}
}

func TestTheDocumentedReferenceIsTheTable(t *testing.T) {
	const path, mark = "../../../docs/programs.md", "<!-- The rest is generated: go test ./internal/ask/program -update -->\n\n"
	page, err := os.ReadFile(path)
	must(t, err)
	prose, _, _ := strings.Cut(string(page), mark)
	golden(t, path, prose+mark+strings.TrimSuffix(program.Reference(), "\n"))
}

// FuzzProgram holds that no text panics the parser, checker or interpreter, and that printing keeps the meaning.
func FuzzProgram(f *testing.F) {
	for _, path := range caseFiles(f) {
		_, programs := cases(f, path)
		for _, text := range programs {
			f.Add(text)
		}
	}
	env := withPlaces(f, programtest.Ledger(f).Graph())
	f.Fuzz(func(t *testing.T, text string) {
		answer, err := run(t.Context(), env, text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "line ") {
				t.Fatalf("the fault has no line: %v", err)
			}
			return
		}
		again, err := run(t.Context(), env, answer.Program)
		must(t, err)
		storetest.Equal(t, "the printed program", again.Program, answer.Program)
		storetest.Equal(t, "its answer", again.Value, answer.Value)
		_, err = json.Marshal(answer)
		must(t, err)
	})
}
