package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract/encoder/encodertest"
)

func (w *world) finding(name string) relata.Finding {
	for _, f := range get(w, func(s *relata.Workspace) ([]relata.Finding, error) { return s.Doctor(w.Context()), nil }) {
		if f.Name == name {
			return f
		}
	}
	w.Fatalf("doctor has no check of the %s", name)
	return relata.Finding{}
}

func TestATrainedReaderIsRememberedAndNeedsNoModelOrSchema(t *testing.T) {
	w := newWorld(t)
	// Inside the corpus, its JSON files must not be taken for documents.
	folder := w.path("reader")
	w.must(os.CopyFS(folder, os.DirFS(encodertest.Folder(t))))
	w.config.Model, w.config.Extract.Reader = config.Model{}, folder
	w.write("a.txt", "Orlo grew.", "It supplies Tarn.", "Ilse visits Tarn.")

	dry, err := w.try(relata.RunOptions{DryRun: true})
	w.must(err)
	w.equal("chunks and calls of a dry run", []int{dry.Chunks, dry.Calls}, []int{1, 0})
	w.equal("doctor", []bool{w.finding("reader").OK, w.finding("model").OK}, []bool{true, true})
	sample, err := w.try(relata.RunOptions{Sample: 1})
	w.must(err)
	w.equal("a sample projects the time", sample.Projection != nil && sample.Projection.Seconds > 0, true)
	w.ingest()
	w.has("Orlo | supplies | Tarn")
	w.holds(w.export(), "Orlo grew.", "It supplies Tarn.", `"confidence":0.85`)

	w.config.Extract.Reader = ""
	w.write("b.txt", "Zoë owns Orlo.")
	w.equal("chunks read", w.ingest().Chunks, 1)
	w.has("Orlo | supplies | Tarn", "Zoë | owns | Orlo")
	gold := []graph.Sample{{Text: "Ilse owns Tarn.", Triples: []graph.Triple{{Subject: "Ilse", Predicate: "owns", Object: "Tarn"}}}}
	w.equal("F1", get(w, func(s *relata.Workspace) (graph.Evaluation, error) {
		return s.Eval(w.Context(), gold, relata.EvalOptions{})
	}).F1, 1.0)

	encodertest.Edit(t, folder, "reader.json", `"threshold": 0.5`, `"threshold": 0.3`)
	w.equal("stale chunks", w.status().Stale, 2)
	get(w, func(s *relata.Workspace) (relata.Report, error) {
		return s.Refresh(w.Context(), relata.Selection{Stale: true}, relata.RunOptions{})
	})
	w.has("Orlo | supplies | Tarn", "Zoë | owns | Orlo", "Ilse | supplies | Tarn")

	// Without its folder, the workspace can do all but read.
	before := w.export()
	w.must(os.RemoveAll(folder))
	_, err = w.try(relata.RunOptions{})
	w.fails(err, relata.ErrUsage, folder, "is not there")
	w.equal("doctor", w.finding("reader").OK, false)
	_, err = w.try(relata.RunOptions{IndexOnly: true})
	w.must(err)
	w.equal("the graph", w.export(), before)
}

func TestAMistakenReaderLeavesNoWorkspace(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "Orlo supplies Tarn.")
	for reader, words := range map[string]string{
		"pattern": `did you mean "patterns"`, w.path("a.txt"): "is a file", w.path(""): "has no reader.json",
	} {
		w.config.Extract.Reader = reader
		_, err := w.try(relata.RunOptions{})
		w.fails(err, relata.ErrUsage, words)
	}
	_, err := os.Stat(w.config.Workspace)
	w.fails(err, os.ErrNotExist)
}

func TestARunWhoseRuntimeFailsRecordsNothingAsRead(t *testing.T) {
	w := newWorld(t)
	w.config.Extract.Reader = encodertest.Folder(t)
	w.write("a.txt", "Orlo supplies Tarn.")
	library := os.Getenv("RELATA_ONNXRUNTIME")
	t.Setenv("RELATA_ONNXRUNTIME", filepath.Join(w.config.Extract.Reader, "model.onnx"))
	_, err := w.try(relata.RunOptions{})
	w.fails(err, nil, "load ONNX Runtime")
	t.Setenv("RELATA_ONNXRUNTIME", library)
	w.equal("chunks read", w.ingest().Chunks, 1)
	w.has("Orlo | supplies | Tarn")
}

func TestAnIndexWithLocalEmbeddingsIsSearchedByMeaningWithNoServer(t *testing.T) {
	w := newWorld(t)
	w.config.Model = config.Model{Embedding: "local:" + encodertest.Folder(t)}
	w.write("a.txt", "Ilse owns Orlo.")
	w.write("b.txt", "Orlo supplies Tarn.")
	_, err := w.try(relata.RunOptions{IndexOnly: true})
	w.must(err)
	w.equal("doctor", w.finding("embedding").OK, true)
	found := get(w, func(s *relata.Workspace) (relata.Hits, error) {
		return s.Search(w.Context(), "serves", relata.QueryOptions{Limit: 1})
	}).Passages
	if len(found) != 1 || found[0].Text != "Orlo supplies Tarn." {
		t.Errorf("found %+v", found)
	}
}
