package e2e

import (
	"net/http"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
)

// index runs ingest --index-only with no model settings at all.
func (w *world) index() relata.Report {
	w.Helper()
	bare := *w
	bare.config.Model = config.Model{}
	report, err := bare.try(relata.RunOptions{IndexOnly: true, Yes: true})
	w.must(err)
	return report
}

func TestAnIndexedCorpusIsReadWhereItIsWanted(t *testing.T) {
	onBothStores(t, func(w *world) {
		w.write("a.txt", w.says("Ilse Roth:Person | works for | Orlo Mills:Company"))
		w.write("b.txt", w.says("Piet Vos:Person | works for | Tarn Water:Company"))
		w.write("c.txt", w.says("Ana Pop:Person | works for | Velm Glass:Company"))
		w.write("d.txt", w.says("Jon Berg:Person | works for | Skar Boats:Company"))
		report := w.index()
		w.equal("added, unread, calls", []int{report.Added, report.Unread, report.Calls}, []int{4, 4, 0})
		w.equal("found", w.search("Tarn", 1), []string{"b.txt"})
		w.equal("unchanged", w.index().Unchanged, 4)
		get(w, func(s *relata.Workspace) (relata.Status, error) {
			return s.Rebuild(w.Context(), relata.RebuildOptions{})
		})
		get(w, func(s *relata.Workspace) (relata.Report, error) { return s.Remove(w.Context(), []string{"d.txt"}) })
		w.remove("d.txt")
		w.sound()

		report = get(w, func(s *relata.Workspace) (relata.Report, error) {
			return s.Refresh(w.Context(), relata.Selection{Entities: []string{"Orlo Mills"}}, relata.RunOptions{})
		})
		w.equal("chunks refreshed, facts", []int{report.Chunks, len(report.Gained)}, []int{1, 1})
		status := w.status()
		w.equal("chunks, unread, stale", []int{status.Chunks, status.Unread, status.Stale}, []int{3, 2, 0})

		report, err := w.try(relata.RunOptions{DryRun: true})
		w.must(err)
		w.equal("chunks to read", report.Chunks, 2)
		report = w.ingest()
		w.equal("read, unchanged, unread", []int{report.Chunks, report.Unchanged, report.Unread}, []int{2, 3, 0})
		w.equal("calls of a rerun", w.ingest().Calls, 0)
		direct := w.fresh()
		direct.ingest()
		w.equal("the graph", w.export(), direct.export())
		w.sound()
	})
}

func TestIndexingKeepsTheFactsOfUnchangedChunks(t *testing.T) {
	w := newWorld(t)
	first := "# One\n\n" + w.says("Ilse Roth:Person | works for | Orlo Mills:Company") +
		" It lies in a town that is known for its many old bridges."
	const filler = "\n\n# Two\n\nnothing much is said here, but it is said at such length that it needs a chunk of its own. "
	w.config.Corpus.ChunkSize = 200
	w.write("a.md", first, filler, w.says("Piet Vos:Person | works for | Tarn Water:Company"))
	w.ingest()
	w.write("a.md", first, filler, w.says("Ana Pop:Person | works for | Tarn Water:Company"))
	report := w.index()
	w.equal("changed, unread", []int{report.Changed, report.Unread}, []int{1, 1})
	w.has("Ilse Roth | works for | Orlo Mills")
	w.sound()
	w.equal("chunks read later", w.ingest().Chunks, 1)

	_, err := w.try(relata.RunOptions{IndexOnly: true, Sample: 1})
	w.fails(err, relata.ErrUsage, "--sample")
}

func TestAnIndexedCorpusIsEmbeddedWithNoChatModel(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "The mill stands by the river.")
	w.index()
	w.embeds(func([]string, http.ResponseWriter) bool { return false })
	w.config.Model.Name = ""
	done, err := w.embed()
	w.must(err)
	w.equal("chunks", done.Chunks, 1)
	w.equal("why", w.passages("factory", 1)[0].Why, "is close in meaning")
}
