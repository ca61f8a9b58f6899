package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract/extracttest"
)

func patternedSamples(w *world, n int) string {
	labelled, err := json.Marshal(extracttest.Patterned(n))
	w.must(err)
	return w.beside("samples.json", string(labelled))
}

// readsWithPatterns gives the world the patterns reader, and documents that it is more and less sure of.
func readsWithPatterns(w *world) {
	w.config.Samples, w.config.Extract.Reader = patternedSamples(w, 12), "patterns"
	w.config.Extract.SkipNearMatches = true
	for name, sentence := range map[string]string{
		"a": w.knows("On Monday Ilse Roth was hired by Orlo.", "Ilse Roth:Person | works for | Orlo:Company"),
		"b": w.knows("Piet Vos lives near Velm, said Reuters.", "Piet Vos:Person | based in | Velm:Place"),
		"c": w.knows("Tarn took on Ana Berg and Jon Dahl, who left Brevik.", "Ana Berg:Person | works for | Tarn:Company"),
		"d": w.knows("Near Sund the mill of Kolm pays Eva Lind.", "Eva Lind:Person | works for | Kolm:Company"),
		"e": w.knows("Mira Holt, of Dalby, was seen by Rask.", "Mira Holt:Person | based in | Dalby:Place"),
	} {
		w.write(name+".txt", sentence)
	}
}

func TestConfidenceOrdersTheReviewAndIsAThresholdThatCostsNoReading(t *testing.T) {
	onBothStores(t, func(w *world) {
		readsWithPatterns(w)
		w.ingest()
		whole, all := w.export(), w.facts()
		queue := get(w, func(s *relata.Workspace) (relata.Review, error) { return s.Review(w.Context(), relata.ReviewOptions{}) })
		var order []float64
		for _, item := range queue.Items {
			order = append(order, item.Fact.Confidence)
			w.equal("doubtful below 0.8", item.Kind == "doubtful", item.Fact.Confidence < 0.8)
		}
		least, most := queue.Items[0].Fact, order[len(order)-1]
		if len(order) != len(all) || !slices.IsSorted(order) || least.Confidence <= 0 || least.Confidence == most {
			w.Fatalf("%d facts are reviewed in the order %v", len(all), order)
		}
		sure := triples(slices.DeleteFunc(slices.Clone(all), func(f graph.Fact) bool { return f.Confidence < most }))

		w.config.Extract.MinConfidence = &most
		w.has(sure...)
		w.equal("exported", strings.Count(w.export(), "\n"), len(sure))
		w.equal("a listing leaves the graph alone", w.status().Facts, len(all))

		w.decide(relata.Correction{Action: graph.Accept, Fact: least.ID})
		w.equal("chunks read for a threshold", w.ingest().Chunks, 0)
		w.config.Extract.MinConfidence = nil
		w.ingest()
		w.has(append(sure, triples([]graph.Fact{*least})...)...)
		w.sound()

		w.undo(1)
		w.has(sure...)
		w.config.Extract.MinConfidence = new(0.0)
		w.equal("chunks read without it", w.ingest().Chunks, 0)
		w.equal("the export", w.export(), whole)
	})
}

func TestEvalScoresEachThresholdAsARunWithItWould(t *testing.T) {
	w := newWorld(t)
	readsWithPatterns(w)
	eval := func() graph.Evaluation {
		return get(w, func(s *relata.Workspace) (graph.Evaluation, error) {
			return s.Eval(w.Context(), w.gold, relata.EvalOptions{})
		})
	}
	whole := eval()
	at := whole.Thresholds[len(whole.Thresholds)-1]
	w.config.Extract.MinConfidence = &at.Confidence
	if w.equal("the score", eval().Score, at.Score); at.Predicted == 0 || at.Predicted == whole.Predicted {
		t.Fatalf("the threshold kept %d of %d", at.Predicted, whole.Predicted)
	}
}
