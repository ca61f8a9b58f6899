package e2e

import (
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
)

// mishap may move or copy the project, or ingest it under a fault. It returns the world that carries on.
func mishap(w *world, r *rand.Rand) *world {
	switch r.IntN(10) {
	case 0:
		return w.moved()
	case 1:
		if w = w.copied(); w.config.Store == config.Neo4j {
			_, err := w.try(relata.RunOptions{})
			w.fails(err, nil, "--take-over")
			w.rebuild(relata.RebuildOptions{TakeOver: true})
		}
	case 2:
		drive := w.path("../drive")
		w.must(os.Rename(drive, drive+".away"))
		w.survives("linked/shared.txt", "linked")
		w.must(os.Rename(drive+".away", drive))
	case 3:
		text, err := os.ReadFile(w.path("linked/shared.txt"))
		w.must(err)
		w.write("linked/shared.txt", "\x00\x01\x02 no text \x00")
		w.survives("linked/shared.txt", "linked/shared.txt")
		w.write("linked/shared.txt", string(text))
	case 4:
		name, _, _ := strings.Cut(pick(r, tangledNames), ":")
		w.intercept(func(c call, out http.ResponseWriter) bool {
			return strings.Contains(c.passage, name) && reply(out, "", "stop")
		})
		w.survives("linked/shared.txt", "")
	case 5, 6:
		w.refuseJudgements(pick(r, []string{"Mils", "Orlo", "Roth"}))
		w.survives("linked/shared.txt", "")
	}
	w.intercept(nil)
	return w
}

// survives ingests under a fault, which must not cost the document. Any error must be a listed failure, and a source
// that is named must have one.
func (w *world) survives(document graph.DocumentID, failed string) {
	w.Helper()
	report, err := w.try(relata.RunOptions{Yes: true})
	listed := slices.ContainsFunc(report.Failures, func(f graph.Failure) bool { return failed == "" || f.Source == failed })
	if !listed && (err != nil || failed != "") {
		w.Fatalf("got %v, with the failures %v", err, report.Failures)
	}
	get(w, func(s *relata.Workspace) (graph.Document, error) { return s.Document(w.Context(), string(document)) })
}
