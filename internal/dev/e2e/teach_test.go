package e2e

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

// promptFor ingests a new document, and returns the request that read it.
func (w *world) promptFor(name, text string) string {
	w.Helper()
	w.write(name, text)
	w.ingest()
	at := slices.IndexFunc(w.calls(), func(c call) bool { return c.passage == text })
	if at < 0 {
		w.Fatalf("%q was not read", text)
	}
	return w.calls()[at].body
}

func (w *world) memories(about string) []graph.Memory {
	w.Helper()
	return get(w, func(s *relata.Workspace) ([]graph.Memory, error) { return s.Memories(w.Context(), about) })
}

func (w *world) eval(gold ...graph.Sample) graph.Evaluation {
	w.Helper()
	return get(w, func(s *relata.Workspace) (graph.Evaluation, error) {
		return s.Eval(w.Context(), gold, relata.EvalOptions{})
	})
}

var visit = relata.Correction{Action: graph.Reject, Subject: "Piet", Predicate: "works for", Object: "Tarn Bank"}

func newVisitWorld(t *testing.T) *world {
	w := newWorld(t)
	w.write("visit.txt", w.knows("Piet visited Tarn Bank.", "Piet:Person | works for | Tarn Bank:Company"))
	w.write("other.txt", w.says("Ilse:Person | runs | Orlo:Company"))
	w.ingest()
	return w
}

func TestARejectionTeachesUntilItIsUndone(t *testing.T) {
	const lesson = "Wrong: Piet | works for | Tarn Bank"
	w := newVisitWorld(t)
	w.equal("memories of unreviewed facts", w.memories(""), []graph.Memory{})
	w.decide(visit)
	w.equal("stale after the rejection", w.status().Stale, 1)
	w.holds(w.promptFor("a.txt", "Ana visited Velm Steel."), lesson)
	w.equal("shown to an unlike passage", strings.Contains(w.promptFor("b.txt", "Jon owns a boat."), lesson), false)

	w.undo(0)
	w.equal("shown after the undo", strings.Contains(w.promptFor("c.txt", "Eva visited Aubrac Wool."), lesson), false)
	w.equal("stale after the undo: the one read under the rejection", w.status().Stale, 1)
}

func TestAForgottenRejectionStillHolds(t *testing.T) {
	w := newVisitWorld(t)
	w.decide(visit)
	gone := get(w, func(s *relata.Workspace) ([]graph.Memory, error) { return s.Forget(w.Context(), []string{"d1"}) })
	w.equal("forgotten, left and stale", []int{len(gone), len(w.memories("")), w.status().Stale}, []int{1, 0, 0})
	w.has("Ilse | runs | Orlo")
}

func TestAnAddedFactIsTheFixOfARejectedOne(t *testing.T) {
	w := newVisitWorld(t)
	w.decide(visit)
	w.decide(relata.Correction{Action: graph.Add, Subject: "Piet", Predicate: "guest of", Object: "Tarn Bank"})
	w.holds(w.promptFor("a.txt", "Ana visited Velm Steel."), "Tarn Bank. Right: Piet | guest of | Tarn Bank")
}

func TestAProfileFollowsTheFacts(t *testing.T) {
	w := newVisitWorld(t)
	w.holds(w.memories("Orlo")[0].Text, "Ilse | runs | Orlo")
	w.remove("other.txt")
	w.ingest()
	w.equal("profiles", w.memories("Orlo"), []graph.Memory{})
}

func TestEvalHidesWhatTheGraphHasFromTheTextAndChangesNothing(t *testing.T) {
	w := newVisitWorld(t)
	w.config.Extract.ProfileFacts = true
	w.write("more.txt", w.says("Orlo:Company | based in | Velm:Place"))
	w.ingest()
	export, status := w.export(), w.status()
	w.equal("F1", w.eval(w.gold[1]).F1, 1.0)
	prompt := w.calls()[len(w.calls())-1].body
	w.holds(prompt, "Orlo | based in | Velm")
	w.equal("the answer is in the prompt", strings.Contains(prompt, "Ilse | runs"), false)
	w.equal("the export", w.export(), export)
	w.equal("the status", w.status(), status)
	w.equal("memories", w.memories(""), []graph.Memory{})
}

func TestDistillTakesOnlyWhatWasReviewed(t *testing.T) {
	w := newVisitWorld(t)
	w.write("third.txt", w.says("Orlo:Company | based in | Velm:Place"))
	w.ingest()
	w.decide(visit)
	w.decide(relata.Correction{Action: graph.Accept, Subject: "Ilse", Predicate: "runs", Object: "Orlo"})
	rows := func(options relata.DistillOptions) (all string) {
		get(w, func(s *relata.Workspace) (graph.Distillation, error) { return s.Distill(w.Context(), w.dir, options) })
		for _, name := range []string{"train.jsonl", "validation.jsonl"} {
			content, err := os.ReadFile(filepath.Join(w.dir, name))
			w.must(err)
			all += string(content)
		}
		return all
	}
	reviewed := rows(relata.DistillOptions{})
	w.holds(reviewed, `Piet visited Tarn Bank."},{"role":"assistant","content":"- none"`, `| runs |`)
	w.equal("the unreviewed chunk is there", strings.Contains(reviewed, "Velm"), false)
	w.holds(rows(relata.DistillOptions{Unreviewed: true}), "Velm")
}

func TestSamplesAreEmbeddedOnceForEachModel(t *testing.T) {
	w := newVisitWorld(t)
	var embedded, size atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, "/embeddings") {
			w.ServeHTTP(out, r)
			return
		}
		var request struct{ Input []string }
		_ = json.NewDecoder(r.Body).Decode(&request)
		var data []map[string]any
		for i := range request.Input {
			data = append(data, map[string]any{"index": i, "embedding": slices.Repeat([]float32{1}, int(2+size.Load()))})
		}
		embedded.Add(int64(len(data)))
		out.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(out).Encode(map[string]any{"data": data})
	}))
	defer server.Close()
	w.config.Model.BaseURL = server.URL + "/v1"
	w.config.Samples = w.beside("samples.jsonl", `{"text":"One.","spo_list":[]}`+"\n"+`{"text":"Two.","spo_list":[]}`)
	for _, step := range []struct {
		model      string
		size, want int64
	}{{"a", 0, 3}, {"a", 0, 1}, {"b", 0, 3}, {"b", 1, 3}, {"b", 1, 1}} {
		w.config.Model.Embedding = step.model
		size.Store(step.size)
		w.eval(w.gold[1])
		w.equal("texts embedded", embedded.Swap(0), step.want)
	}
}
