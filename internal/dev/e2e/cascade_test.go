package e2e

import (
	"cmp"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
)

// byDoubt returns the corpus's sentences, the most doubted first, as a workspace without a cascade has them.
func byDoubt(w *world) (sentences []string) {
	alone := w.fresh()
	alone.config.Extract.Escalate = nil
	alone.ingest()
	l, err := ledger.Open(alone.config.Workspace, ledger.Read)
	w.must(err)
	defer func() { w.must(l.Close()) }()
	doubts := map[string]float64{}
	for _, sample := range w.gold {
		reading, err := l.Reading(graph.Chunk{Text: sample.Text}.ID())
		w.must(err)
		sentences, doubts[sample.Text] = append(sentences, sample.Text), reading.Doubt
	}
	slices.SortFunc(sentences, func(a, b string) int { return cmp.Compare(doubts[b], doubts[a]) })
	return sentences
}

// wasSent requires that the model was asked about these sentences, once each, and no others.
func (w *world) wasSent(sentences ...string) {
	w.Helper()
	var sent []string
	for _, c := range w.calls() {
		i := slices.IndexFunc(w.gold, func(s graph.Sample) bool { return strings.Contains(c.passage, s.Text) })
		sent = append(sent, w.gold[i].Text)
	}
	w.equal("sent to the model", slices.Sorted(slices.Values(sent)), slices.Sorted(slices.Values(sentences)))
}

func split(c *graph.Cascade) [3]int { return [3]int{c.Local, c.Escalated, c.Sent} }

func TestACascadePaysOnceForTheMostDoubtedShare(t *testing.T) {
	w := newWorld(t)
	readsWithPatterns(w)
	doubted := byDoubt(w)
	w.config.Extract.Escalate, w.config.Model.Prices = new(0.4), config.Prices{Input: 1, Output: 2}

	dry, err := w.try(relata.RunOptions{DryRun: true})
	w.must(err)
	w.wasSent()
	report := w.ingest()
	w.wasSent(doubted[:2]...)
	for _, r := range []relata.Report{dry, report} {
		w.equal("the split", split(r.Cascade), [3]int{3, 2, 2})
		w.equal("chunks, calls and calls saved", [3]int{r.Chunks, r.Calls, r.Cascade.Saved.Calls}, [3]int{5, 2, 3})
		if r.Cost == 0 || r.Cascade.Saved.Cost == 0 {
			t.Errorf("no cost in %+v", r)
		}
	}
	for _, f := range w.facts() {
		w.equal("the agent's facts alone lack a confidence", f.Confidence == 0, slices.Contains(doubted[:2], f.Evidence[0].Quote))
	}
	w.sound()

	w.config.Extract.Escalate, w.config.Extract.Reader = nil, ""
	w.equal("a rerun", split(w.ingest().Cascade), [3]int{3, 2, 0})
	w.config.Extract.Escalate = new(0.6)
	w.equal("a larger share", split(w.ingest().Cascade), [3]int{2, 3, 1})
	w.config.Extract.Escalate = new(0.0)
	if r := w.ingest(); r.Cascade != nil || r.Stale != 0 {
		t.Errorf("without a share: %+v", r)
	}
	w.wasSent(doubted[:3]...)
}

func TestInACascadeEachReadersChangeMakesOnlyItsOwnChunksStale(t *testing.T) {
	w := newWorld(t)
	readsWithPatterns(w)
	doubted := byDoubt(w)
	w.config.Extract.Escalate = new(0.4)
	w.ingest()
	refresh := func(stale int) relata.Report {
		w.Helper()
		w.equal("stale", w.status().Stale, stale)
		report := get(w, func(s *relata.Workspace) (relata.Report, error) {
			return s.Refresh(w.Context(), relata.Selection{Stale: true}, relata.RunOptions{})
		})
		w.equal("stale after a refresh", w.status().Stale, 0)
		return report
	}
	w.config.Samples = patternedSamples(w, 14)
	w.equal("after new samples", split(refresh(3).Cascade), [3]int{3, 2, 0})
	w.config.Model.Name = "another"
	w.equal("after a new model", split(refresh(2).Cascade), [3]int{3, 2, 2})
	w.config.Guidelines = w.beside("guidelines.md", "Give only what the text states.")
	w.equal("after new guidelines", split(refresh(2).Cascade), [3]int{3, 2, 2})
	w.wasSent(slices.Repeat(doubted[:2], 3)...)
}

func TestACapEndsACascadeWithAWholeGraph(t *testing.T) {
	w := newWorld(t)
	readsWithPatterns(w)
	doubted := byDoubt(w)
	w.config.Extract.Escalate, w.config.Extract.Concurrency = new(0.6), 1
	report, err := w.try(relata.RunOptions{MaxTokens: 10})
	if err != nil || !report.Cascade.Capped || report.Added != 5 || report.Stopped != "" {
		t.Fatalf("%+v, error %v", report, err)
	}
	w.wasSent()
	w.equal("the rest", split(w.ingest().Cascade), [3]int{2, 3, 3})
	w.holds(w.calls()[0].passage, doubted[0])
}

func TestAChunkThatTheAgentRefusesOrFailsKeepsTheReadersFacts(t *testing.T) {
	w := newWorld(t)
	readsWithPatterns(w)
	w.ingest()
	local := w.export()
	w.config.Extract.Escalate = new(0.2)
	w.intercept(func(_ call, out http.ResponseWriter) bool { return reply(out, "no JSON", "stop") })
	_, err := w.try(relata.RunOptions{})
	w.fails(err, relata.ErrIncomplete)
	w.equal("after a failure", w.export(), local)

	w.intercept(func(_ call, out http.ResponseWriter) bool {
		return refuse(out, http.StatusBadRequest, "content_filter")
	})
	w.equal("it is tried again", w.ingest().Cascade.Sent, 1)
	w.equal("but not after a refusal", w.ingest().Calls, 0)
	w.equal("after a refusal", w.export(), local)
}

func TestACascadeNeedsALocalReaderAndAModel(t *testing.T) {
	w := newWorld(t)
	readsWithPatterns(w)
	w.config.Extract.Escalate, w.config.Extract.Reader = new(0.2), "agent"
	_, err := w.try(relata.RunOptions{})
	w.fails(err, relata.ErrUsage, "--reader patterns")
	w.config.Extract.Reader, w.config.Model = "patterns", config.Model{}
	_, err = w.try(relata.RunOptions{})
	w.fails(err, relata.ErrUsage, "needs a model")
	w.wasSent()
}

func TestEvalEscalatesWhatAnIngestWouldAndLabelPicksIt(t *testing.T) {
	w := newWorld(t)
	readsWithPatterns(w)
	doubted := byDoubt(w)
	eval := func(share float64) graph.Evaluation {
		w.config.Extract.Escalate = &share
		return get(w, func(s *relata.Workspace) (graph.Evaluation, error) {
			return s.Eval(w.Context(), w.gold, relata.EvalOptions{})
		})
	}
	alone, helped := eval(0), eval(0.4)
	w.wasSent(doubted[:2]...)
	if w.equal("the split", split(helped.Cascade), [3]int{3, 2, 2}); helped.F1 <= alone.F1 {
		t.Errorf("F1 went from %v to %v", alone.F1, helped.F1)
	}

	for _, model := range []config.Model{w.config.Model, {}} {
		w.config.Model = model
		sheet := w.TempDir() + "/labels.draft"
		made := get(w, func(s *relata.Workspace) (relata.Written, error) {
			return s.Draft(w.Context(), sheet, []string{w.path("")}, relata.StartOptions{Passages: 2})
		})
		text, err := os.ReadFile(sheet)
		w.must(err)
		w.equal("passages", made.Passages, 2)
		w.holds(string(text), doubted[:2]...)
	}
	w.wasSent(slices.Repeat(doubted[:2], 2)...)
}
