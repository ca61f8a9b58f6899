package e2e

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store/neo4j/neo4jtest"
)

// world is a project folder with a corpus, a workspace and a model.
type world struct {
	testing.TB
	*model
	dir    string
	config config.Config
}

func newWorld(t testing.TB) *world {
	w := &world{TB: t, model: newModel(t), dir: t.TempDir()}
	w.config = config.Config{
		Workspace: filepath.Join(w.dir, ".relata"),
		Model:     config.Model{BaseURL: w.URL + "/v1", Name: "stand-in"},
	}
	w.must(os.Mkdir(w.path(""), 0o750))
	return w
}

func newNeo4jWorld(t testing.TB) *world {
	w := newWorld(t)
	w.config.Store, w.config.Neo4j = config.Neo4j, neo4jtest.Settings(t)
	return w
}

func onBothStores(t *testing.T, test func(*world)) {
	t.Run("sqlite", func(t *testing.T) { test(newWorld(t)) })
	t.Run("neo4j", func(t *testing.T) { test(newNeo4jWorld(t)) })
}

// fresh returns the same corpus and model with a new, embedded workspace.
func (w *world) fresh() *world {
	other := *w
	other.config.Workspace, other.config.Store, other.config.Neo4j = w.TempDir(), config.SQLite, config.Server{}
	return &other
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// fails requires an error of a kind, if one is given, that holds all the words.
func (w *world) fails(err, kind error, words ...string) {
	w.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) {
		w.Fatalf("got error %v, want %v", err, kind)
	}
	w.holds(err.Error(), words...)
}

func (w *world) holds(text string, words ...string) {
	w.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			w.Fatalf("%q is not in: %s", word, text)
		}
	}
}

func (w *world) equal(what string, got, want any) {
	w.Helper()
	if long, ok := got.(string); ok && got != want {
		// Of two exports, only the first difference is worth reading.
		a, b := strings.Split(long+"\n(end)", "\n"), strings.Split(fmt.Sprint(want, "\n(end)"), "\n")
		for len(a) > 1 && len(b) > 1 && a[0] == b[0] {
			a, b = a[1:], b[1:]
		}
		got, want = a[0], b[0]
	}
	if !reflect.DeepEqual(got, want) {
		w.Fatalf("%s:\n got %v\nwant %v", what, got, want)
	}
}

// path returns the place of a file of the corpus.
func (w *world) path(name string) string { return filepath.Join(w.dir, "corpus", name) }

func (w *world) write(name string, sentences ...string) {
	w.Helper()
	w.must(os.MkdirAll(filepath.Dir(w.path(name)), 0o750))
	w.must(os.WriteFile(w.path(name), []byte(strings.Join(sentences, " ")), 0o600))
}

// beside writes a file outside the corpus, and returns its path.
func (w *world) beside(name, content string) string {
	w.write("../"+name, content)
	return w.path("../" + name)
}

func (w *world) remove(name string) { w.must(os.RemoveAll(w.path(name))) }

// with opens the workspace for one step, as a command does.
func with[T any](w *world, do func(*relata.Workspace) (T, error)) (T, error) {
	w.Helper()
	workspace, err := relata.Open(w.config)
	w.must(err)
	defer func() { w.must(workspace.Close()) }()
	return do(workspace)
}

// get is with for a step that has to work.
func get[T any](w *world, do func(*relata.Workspace) (T, error)) T {
	w.Helper()
	result, err := with(w, do)
	w.must(err)
	return result
}

func (w *world) try(options relata.RunOptions) (relata.Report, error) {
	return with(w, func(s *relata.Workspace) (relata.Report, error) {
		return s.Ingest(w.Context(), []string{w.path("")}, options)
	})
}

func (w *world) ingest() relata.Report {
	w.Helper()
	report, err := w.try(relata.RunOptions{Yes: true})
	w.must(err)
	return report
}

func (w *world) status() relata.Status {
	w.Helper()
	return get(w, func(s *relata.Workspace) (relata.Status, error) { return s.Status(w.Context()) })
}

func (w *world) export() string {
	w.Helper()
	return get(w, func(s *relata.Workspace) (string, error) {
		var out strings.Builder
		err := s.Export(w.Context(), &out, "jsonl")
		return out.String(), err
	})
}

func (w *world) facts() []graph.Fact {
	w.Helper()
	return get(w, func(s *relata.Workspace) (facts []graph.Fact, _ error) {
		for fact, err := range s.Facts(w.Context()) {
			if err != nil {
				return nil, err
			}
			facts = append(facts, fact)
		}
		return facts, nil
	})
}

func triples(facts []graph.Fact) (all []string) {
	for _, f := range facts {
		all = append(all, f.Subject+" | "+f.Predicate+" | "+f.Object)
	}
	return all
}

// has requires the graph to be exactly these triples, in any order.
func (w *world) has(want ...string) {
	w.Helper()
	w.equal("the graph", slices.Sorted(slices.Values(triples(w.facts()))), slices.Sorted(slices.Values(want)))
}

func (w *world) entities(name string) []relata.Profile {
	w.Helper()
	profiles, err := with(w, func(s *relata.Workspace) ([]relata.Profile, error) {
		return s.Entity(w.Context(), name, relata.QueryOptions{})
	})
	if !errors.Is(err, graph.ErrNotFound) {
		w.must(err)
	}
	return profiles
}

func (w *world) tryDecision(c relata.Correction) (relata.Outcome, error) {
	return with(w, func(s *relata.Workspace) (relata.Outcome, error) { return s.Decide(w.Context(), c) })
}

func (w *world) decide(c relata.Correction) relata.Outcome {
	w.Helper()
	outcome, err := w.tryDecision(c)
	w.must(err)
	return outcome
}

func (w *world) undo(id int) relata.Outcome {
	w.Helper()
	return get(w, func(s *relata.Workspace) (relata.Outcome, error) { return s.Undo(w.Context(), id) })
}

func (w *world) problems() []string {
	w.Helper()
	return get(w, func(s *relata.Workspace) ([]string, error) { return s.Check(w.Context()) })
}

// sound requires Check to pass, and every quote to be its file's own bytes.
func (w *world) sound() {
	w.Helper()
	w.equal("problems", w.problems(), []string{})
	facts := w.facts()
	w.equal("the running total of facts", w.status().Facts, len(facts))
	for _, fact := range facts {
		for _, e := range fact.Evidence {
			if strings.ContainsAny(string(e.Document), ":#") {
				continue
			}
			text, err := os.ReadFile(w.path(string(e.Document)))
			w.must(err)
			w.equal("the quote in "+string(e.Document), e.Quote, string(text[e.Start:e.End]))
		}
	}
}

func quotes(fact graph.Fact) (all []string) {
	for _, e := range fact.Evidence {
		all = append(all, e.Quote)
	}
	return all
}
