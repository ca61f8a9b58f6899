package e2e

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

const (
	ilse = "Ilse:Person | runs | Orlo:Company"
	velm = "Orlo:Company | is in | Velm:City"
	tarn = "Tarn:Company | supplies | Orlo:Company"
)

func TestAFactLeavesWithItsLastEvidence(t *testing.T) {
	onBothStores(t, func(w *world) {
		w.write("a.txt", w.says(ilse))
		w.write("b.txt", w.says(velm))
		w.write("c.txt", "Indeed.", w.says(velm))
		w.ingest()
		w.remove("a.txt")
		w.remove("c.txt")
		w.equal("calls", w.ingest().Calls, 0)
		w.has("Orlo | is in | Velm")
		w.equal("sources", w.facts()[0].Sources, 1)
		hits := get(w, func(s *relata.Workspace) (relata.Hits, error) {
			return s.Search(w.Context(), "Ilse", relata.QueryOptions{})
		})
		w.equal("traces of Ilse", len(hits.Entities)+len(hits.Passages)+len(w.entities("Ilse")), 0)
		w.equal("Orlo's facts", w.entities("Orlo")[0].TotalFacts, 1)
		w.sound()
	})
}

func TestKnownTextCostsNothingUnderAnyName(t *testing.T) {
	w := newWorld(t)
	w.write("north/notes.md", w.says(ilse))
	w.write("south/notes.md", w.says(velm))
	w.write("twin.md", w.says(ilse))
	w.equal("calls for two texts", w.ingest().Calls, 2)
	again := w.ingest()
	w.equal("an unchanged rerun", [2]int{again.Calls, again.Unchanged}, [2]int{0, 3})

	w.must(os.Rename(w.path("north"), w.path("east")))
	w.must(os.Rename(w.path("south"), w.path("west")))
	w.write("copy.md", w.says(velm))
	report, err := w.try(relata.RunOptions{})
	w.must(err)
	w.equal("calls after renaming most files", report.Calls, 0)
	w.equal("documents", get(w, func(s *relata.Workspace) ([]graph.DocumentID, error) { return s.Documents(w.Context()) }),
		[]graph.DocumentID{"copy.md", "east/notes.md", "twin.md", "west/notes.md"})
	w.sound()
}

func TestAnEditRereadsOnlyNearbyChunks(t *testing.T) {
	onBothStores(t, func(w *world) {
		w.config.Corpus.ChunkSize = 400
		var lines []string
		for i := range 150 {
			lines = append(lines, w.says(fmt.Sprintf("Firm%d:Company | supplies | Firm%d:Company", i, i+1)))
		}
		w.write("long.txt", lines...)
		if first := w.ingest(); first.Chunks < 10 {
			w.Fatalf("the file is only %d chunks", first.Chunks)
		}
		lines[70] = w.says(ilse)
		for _, text := range [][]string{lines, slices.Insert(slices.Clone(lines), 0, w.says(velm)+"\n\n")} {
			w.write("long.txt", text...)
			if report := w.ingest(); report.Calls < 1 || report.Calls > 3 {
				w.Fatalf("an edit cost %d calls", report.Calls)
			}
			w.sound()
		}
		got := triples(w.facts())
		w.equal("facts", len(got), 151)
		w.equal("the deleted sentence's fact", slices.Contains(got, "Firm70 | supplies | Firm71"), false)
	})
}

func TestAMissingCorpusDoesNotEmptyTheGraph(t *testing.T) {
	w := newWorld(t)
	for i, triple := range []string{ilse, velm, tarn} {
		w.write(fmt.Sprint(i, ".txt"), w.says(triple))
	}
	w.ingest()
	whole := w.export()

	w.remove("")
	_, err := w.try(relata.RunOptions{Yes: true})
	w.fails(err, nil, "corpus", "no such file")
	w.write("0.txt", w.says(ilse))
	_, err = w.try(relata.RunOptions{})
	w.fails(err, relata.ErrUnconfirmed, "2 of 3", "--yes")
	_, err = w.try(relata.RunOptions{KeepMissing: true})
	w.must(err)
	w.equal("the graph", w.export(), whole)
	w.equal("removed", w.ingest().Removed, 2)
	w.has("Ilse | runs | Orlo")
}

func TestOnlyTheGivenPathsAreSynced(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", w.says(ilse))
	w.write("sub/b.txt", w.says(velm))
	w.write("sub/c.md", w.says(tarn))
	w.ingest()
	w.remove("a.txt")
	w.config.Corpus.Exclude = []string{"*.md"}
	report := get(w, func(s *relata.Workspace) (relata.Report, error) {
		return s.Ingest(w.Context(), []string{w.path("sub"), w.path("sub/b.txt")}, relata.RunOptions{})
	})
	w.equal("added, unchanged, removed", [3]int{report.Added, report.Unchanged, report.Removed}, [3]int{0, 1, 0})
	w.equal("facts", report.Facts, 3)
}

func TestACorpusCanMove(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", w.says(ilse))
	w.ingest()
	whole, elsewhere := w.export(), filepath.Join(t.TempDir(), "moved")
	w.must(os.Rename(w.path(""), elsewhere))
	get(w, func(s *relata.Workspace) (relata.Report, error) {
		return s.Ingest(w.Context(), []string{elsewhere}, relata.RunOptions{})
	})
	w.equal("the graph", w.export(), whole)
}

func row(id, text string) string { return fmt.Sprintf("{\"id\":%q,\"text\":%q}\n", id, text) }

func TestRowsAreSyncedOneByOne(t *testing.T) {
	w := newWorld(t)
	a, b, c := row("a", w.says(ilse)), row("b", w.says(velm)), row("c", w.says(tarn))
	w.write("rows.jsonl", a, b, c)
	w.ingest()

	w.write("rows.jsonl", a, "{broken\n", c)
	report, err := w.try(relata.RunOptions{})
	w.fails(err, relata.ErrIncomplete, "rows.jsonl", "line 2")
	w.equal("facts while the row is broken", report.Facts, 3)
	w.equal("failures in status", len(w.status().Failures), 1)

	w.write("rows.jsonl", a, c)
	_, err = w.try(relata.RunOptions{KeepMissing: true})
	w.must(err)
	w.equal("removed by a later run", w.ingest().Removed, 1)
	w.has("Ilse | runs | Orlo", "Tarn | supplies | Orlo")
	w.equal("the source", w.facts()[0].Evidence[0].Document, graph.DocumentID("rows.jsonl#a"))
	w.equal("failures once mended", len(w.status().Failures), 0)
}

// pdf returns a one-page document with the given drawing commands.
func pdf(content string) string {
	return fmt.Sprintf("%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"+
		"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R"+
		"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"+
		"4 0 obj<</Length %d>>stream\n%s\nendstream endobj\ntrailer<</Root 1 0 R>>\n%%%%EOF\n", len(content), content)
}

func TestAnUnreadableFileKeepsItsFactsAndCostsNoOther(t *testing.T) {
	w := newWorld(t)
	w.write("report.pdf", pdf("BT /F 12 Tf 72 400 Td ("+w.says(ilse)+") Tj ET"))
	w.ingest()
	w.equal("the page", w.facts()[0].Evidence[0].Page, 1)

	w.write("report.pdf", pdf("q 600 0 0 800 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID x EI Q"))
	w.knows("Café Velm pays Orlo.", "Café Velm:Company | pays | Orlo:Company")
	w.write("old.txt", "Caf\xe9 Velm pays Orlo.")
	w.write("new.txt", w.says(velm))
	w.write("photo.png", "x")
	report, err := w.try(relata.RunOptions{})
	w.fails(err, relata.ErrIncomplete)
	w.holds(fmt.Sprint(report.Failures), "old.txt", "--encoding", "report.pdf", "OCR")
	w.equal("unsupported", report.Unsupported, []string{"photo.png"})
	w.has("Ilse | runs | Orlo", "Orlo | is in | Velm")

	w.remove("report.pdf")
	w.config.Corpus.Encoding = "windows-1252"
	w.ingest()
	w.config.Corpus.Encoding = ""
	w.equal("unchanged, without naming the encoding again", w.ingest().Unchanged, 2)
	w.has("Café Velm | pays | Orlo", "Orlo | is in | Velm")
}

func TestStandardInputAndURLsAreSources(t *testing.T) {
	w := newWorld(t)
	page := "<html><body><main><p>" + w.says(tarn) + "</p></main></body></html>"
	site := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(out, page) }))
	defer site.Close()
	for _, text := range []string{w.says(ilse), w.says(velm)} {
		get(w, func(s *relata.Workspace) (relata.Report, error) {
			paths := []string{"-", strings.Replace(site.URL, "//", "//me:secret@", 1)}
			return s.Ingest(w.Context(), paths, relata.RunOptions{Stdin: strings.NewReader(text)})
		})
	}
	w.has("Ilse | runs | Orlo", "Orlo | is in | Velm", "Tarn | supplies | Orlo")
	w.equal("the page's name", w.facts()[2].Evidence[0].Document, graph.DocumentID(site.URL))
}

func TestRemovingAnAddressKeepsThePagesBeneathIt(t *testing.T) {
	w := newWorld(t)
	pages := map[string]string{"/news": w.says(tarn), "/news/today": w.says(velm)}
	site := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(out, pages[r.URL.Path])
	}))
	defer site.Close()
	get(w, func(s *relata.Workspace) (relata.Report, error) {
		return s.Ingest(w.Context(), []string{site.URL + "/news", site.URL + "/news/today"}, relata.RunOptions{})
	})
	get(w, func(s *relata.Workspace) (relata.Report, error) {
		return s.Remove(w.Context(), []string{site.URL + "/news"})
	})
	w.has("Orlo | is in | Velm")
}

func TestWatchFollowsTheFolder(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", w.says(ilse))
	second := w.says(velm)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var facts []int
	get(w, func(s *relata.Workspace) (any, error) {
		return nil, s.Watch(ctx, []string{w.path("")}, relata.RunOptions{}, func(report relata.Report, err error) {
			w.must(err)
			switch facts = append(facts, report.Facts); len(facts) {
			case 1:
				w.write("b.txt", second)
			case 2:
				w.remove("a.txt")
			default:
				stop()
			}
		})
	})
	w.equal("facts after each run", facts, []int{1, 2, 1})
}

func TestRemoveTakesAFileAndIngestBringsItBackFree(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", w.says(ilse))
	w.write("sub/rows.jsonl", row("1", w.says(velm)), row("2", w.says(tarn)))
	w.ingest()
	remove := func(name string) (relata.Report, error) {
		return with(w, func(s *relata.Workspace) (relata.Report, error) { return s.Remove(w.Context(), []string{name}) })
	}
	for name, lost := range map[string]int{"a.txt": 1, w.path("a.txt"): 1, "sub/rows.jsonl#2": 1, "sub/rows.jsonl": 2, "sub": 2} {
		report, err := remove(name)
		w.must(err)
		w.equal("facts lost with "+name, len(report.Lost), lost)
		back := w.ingest()
		w.equal("calls and facts", [2]int{back.Calls, back.Facts}, [2]int{0, 3})
	}
	_, err := remove("su")
	w.fails(err, graph.ErrNotFound, `"su"`)
}
