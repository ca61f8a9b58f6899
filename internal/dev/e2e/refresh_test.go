package e2e

import (
	"net/http"
	"os"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

func (w *world) tryRefresh(selection relata.Selection, options relata.RunOptions) (relata.Report, error) {
	return with(w, func(s *relata.Workspace) (relata.Report, error) { return s.Refresh(w.Context(), selection, options) })
}

func (w *world) refresh(selection relata.Selection) relata.Report {
	w.Helper()
	report, err := w.tryRefresh(selection, relata.RunOptions{})
	w.must(err)
	return report
}

func TestRefreshRereadsEveryMentionAndShowsTheDifference(t *testing.T) {
	onBothStores(t, func(w *world) {
		w.write("claimed.txt", w.says("Ilse:Person | runs | Orlo Ltd:Company"))
		w.write("missed.txt", "Tarn supplies ORLO.")
		w.write("other.txt", w.says("Orloff:Person | likes | Tea:Drink"))
		w.ingest()
		orlo := relata.Selection{Entities: []string{"Orlo Ltd"}}
		dry, err := w.tryRefresh(orlo, relata.RunOptions{DryRun: true})
		w.must(err)
		w.equal("calls planned and made", [2]int{dry.Calls, len(w.calls())}, [2]int{2, 3})

		w.edit(func() { w.gold = w.gold[1:] })
		w.knows("Ilse runs Orlo Ltd.", "Ilse:Person | owns | Orlo Ltd:Company")
		w.says("Tarn:Company | supplies | ORLO:Company")
		report := w.refresh(orlo)
		w.equal("calls", report.Calls, 2)
		w.equal("gained", triples(report.Gained), []string{"Ilse | owns | Orlo Ltd", "Tarn | supplies | Orlo Ltd"})
		w.equal("lost", triples(report.Lost), []string{"Ilse | runs | Orlo Ltd"})
		w.sound()
		_, err = w.tryRefresh(relata.Selection{Entities: []string{"Nobody"}}, relata.RunOptions{})
		w.fails(err, graph.ErrNotFound)
	})
}

func TestAFailedRefreshKeepsTheOldFacts(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", w.says(ilse))
	w.ingest()
	for _, hook := range []func(call, http.ResponseWriter) bool{
		func(_ call, out http.ResponseWriter) bool { return reply(out, "", "stop") },
		func(_ call, out http.ResponseWriter) bool {
			return refuse(out, http.StatusBadRequest, "content_filter")
		},
	} {
		w.intercept(hook)
		_, err := w.tryRefresh(relata.Selection{Documents: []string{"a.txt"}}, relata.RunOptions{})
		w.fails(err, nil, "a.txt")
		w.has("Ilse | runs | Orlo")
	}
}

func TestANewModelMakesChunksStaleAndABudgetedRefreshContinues(t *testing.T) {
	w := newWorld(t)
	w.files(20)
	w.ingest()
	w.config.Model.Name = "another"
	report := w.ingest()
	w.equal("calls and stale chunks", [3]int{report.Calls, report.Stale, w.status().Stale}, [3]int{0, 20, 20})
	part, err := w.tryRefresh(relata.Selection{Stale: true}, relata.RunOptions{MaxTokens: 8000})
	w.fails(err, relata.ErrIncomplete, "budget")
	rest := w.refresh(relata.Selection{Stale: true})
	if part.Calls == 0 || part.Calls+rest.Calls != 20 || w.status().Stale != 0 {
		w.Fatalf("%d and %d calls left %d stale", part.Calls, rest.Calls, w.status().Stale)
	}
}

func TestAGuidelineMarksOnlyTheChunksThatItBearsOn(t *testing.T) {
	w := newWorld(t)
	rules := "# General\n\nUse names as written.\n\n# Vessels\n\nA tanker is owned by its charterer"
	w.config.Guidelines = w.beside("rules.md", rules+".\n")
	w.write("a.txt", w.says("Tarn:Company | charters tanker | Aurora:Ship"))
	w.write("b.txt", w.says(ilse))
	w.ingest()
	// From here on the workspace has to remember the file.
	w.config.Guidelines = ""
	w.beside("rules.md", rules+" never.\n")
	w.equal("stale at once", w.status().Stale, 1)
	w.equal("stale after an ingest", w.ingest().Stale, 1)
	w.must(os.Remove(w.path("../rules.md")))
	w.equal("calls", w.refresh(relata.Selection{Stale: true}).Calls, 1)
	w.holds(w.calls()[2].body, "charterer never")
	w.equal("stale at last", w.status().Stale, 0)
}
