package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

const scanned = "Ilse Roth has run Orlo Mills since the flood of 1998, and the firm still buys its paper from Piet " +
	"Maas in Velm."

// addScan puts a scanned sentence, and a picture that is damaged, in the corpus.
func (w *world) addScan() {
	picture, err := os.ReadFile(filepath.Join("..", "..", "..", "ingest", "internal", "read", "testdata", "scan.png"))
	w.must(err)
	w.must(os.WriteFile(w.path("letter.png"), picture, 0o600))
	w.must(os.WriteFile(w.path("logo.png"), picture[:10], 0o600))
	w.knows(scanned, "Ilse Roth:Person | runs | Orlo Mills:Company")
}

func TestAScanGivesMarkedEvidenceThatCanBeShown(t *testing.T) {
	if _, err := exec.LookPath("tesseract"); err != nil && os.Getenv("RELATA_TEST_REQUIRE") != "1" {
		t.Skip("Tesseract is not installed")
	}
	onBothStores(t, func(w *world) {
		w.addScan()
		w.equal("skipped", w.ingest().Unsupported, []string{"logo.png"})
		want := graph.Evidence{Document: "letter.png", End: len(scanned), Quote: scanned, Page: 1, OCR: true}
		w.equal("evidence", w.facts()[0].Evidence, []graph.Evidence{want})
		w.holds(w.export(), `"ocr":true`)
		boxes := func(s *relata.Workspace) ([]graph.Box, error) {
			return s.Boxes(w.Context(), want.Document, graph.Span{End: want.End})
		}
		w.equal("lines of the quote", len(get(w, boxes)), 3)
		w.equal("problems", w.problems(), []string{})

		w.remove("letter.png")
		w.write("a.txt", w.says(ilse))
		w.ingest()
		_, err := with(w, boxes)
		w.fails(err, graph.ErrNotFound)
	})
}

func TestPicturesFailNoIngestWithoutTesseract(t *testing.T) {
	t.Setenv("PATH", "")
	w := newWorld(t)
	w.addScan()
	w.write("a.txt", w.says(ilse))
	report := w.ingest()
	w.equal("skipped", report.Unsupported, []string{"letter.png", "logo.png"})
	w.holds(strings.Join(report.Warnings, "\n"), "letter.png", "apt install tesseract-ocr")
}
