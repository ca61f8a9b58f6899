package serve_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/relata/relata/config"
	"github.com/relata/relata/internal/serve"
)

func TestRunsPage(t *testing.T) {
	shared := newBrowser(t)
	for _, c := range []struct {
		name string
		test func(browser)
	}{
		{"a shorter file of rows is asked about, and removed whole", shorterFile},
		{"a cancelled run finishes its calls, and a killed one continues", cancelAndContinue},
		{"files are indexed with no model, and read later under a cap", indexThenRead},
		{"no failure names a flag", plainFailures},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := browser{t, shared.ctx}
			c.test(b)
			b.speaksPlainly()
		})
	}
}

// in is a setup's change that opens an existing workspace.
func in(dir string) func(*site, *config.Config) {
	return func(_ *site, c *config.Config) { c.Workspace = dir }
}

func (b browser) choose(s *site, name, text string) {
	b.Helper()
	b.see(".zone", "")
	b.do(chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{s.file(name, text)}))
	b.see(".uploader .chip", name)
}

func shorterFile(b browser) {
	s := newSite(b.T, setup{files: map[string]string{"dyes.txt": corpus["dyes.txt"]}})
	b.open(s.url + "/#/runs")
	b.click(".job:not([data-state]) summary", "1 fact gained") // the run that made the workspace
	b.see(".change", "It is based in Porto.")
	b.choose(s, "rows.csv", csvOfRows(60))
	b.choose(s, "note.txt", "Zoë Roth runs Orlo Mills.")
	b.click("button", "Read 2 files")
	b.see(".job[data-state=done]", "2 facts gained")
	b.until(`document.querySelectorAll(".job").length === 2`)

	b.choose(s, "rows.csv", csvOfRows(20))
	b.click("button", "Read 1 file")
	b.see(".job", "had 60 rows, and this version lacks 40")
	b.speaksPlainly()
	b.click("button", "Remove 40 rows")
	b.see(".job[data-state=done]", "40 removed documents")
	b.click(".job summary", "1 fact lost")
	b.see(".change", "Velm Yarns supplies Orlo Mills.")

	b.click(".files button", "20 rows")
	b.see(".files", "rows.csv#1")
	b.click("button", "All files")
	b.see(".files button", "20 rows")
	b.click(".files .item:last-child button", "Remove")
	b.see("dialog", "rows.csv and its 20 rows")
	b.click("dialog button", "Remove")
	b.see(".toast", "Removed 20 rows")
	if n := s.documents(); n != 2 {
		b.Errorf("%d documents are left", n)
	}
}

func cancelAndContinue(b browser) {
	called := make(chan struct{}, 1)
	s := newSite(b.T, setup{change: func(s *site, c *config.Config) {
		model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			called <- struct{}{}
			s.gate.RLock()
			defer s.gate.RUnlock()
			s.model.ServeHTTP(w, r)
		}))
		s.Cleanup(model.Close)
		c.Model.BaseURL = model.URL
	}})
	release := s.hold()
	b.open(s.url + "/#/runs")
	b.choose(s, "dyes.txt", corpus["dyes.txt"])
	b.choose(s, "report.txt", corpus["report.txt"])
	b.click("button", "Read 2 files")
	<-called
	b.click("button", "Cancel")
	b.see(".job", "paid for again")
	release()
	b.see(".job[data-state=cancelled]", "1 chunk read")

	s.hold()
	b.click("button", "Continue")
	<-called
	// The files as they are now are what a kill would leave.
	left := filepath.Join(b.TempDir(), "workspace")
	s.ok(os.CopyFS(left, os.DirFS(s.workspace.Dir())))
	next := newSite(b.T, setup{change: in(left)})
	b.open(next.url + "/#/runs")
	b.see(".job[data-state=partial]", "The server stopped")
	b.click("button", "Continue")
	b.see(".job[data-state=done]", "4 facts gained")
	b.miss("button", "Continue")
	if next.model.Calls() != 1 || !next.has("Tarn Dyes based in Porto") {
		b.Errorf("the rest took %d calls", next.model.Calls())
	}
	next.keepsNoUpload()
}

func indexThenRead(b browser) {
	s := newSite(b.T, setup{change: func(_ *site, c *config.Config) { c.Model = config.Model{} }})
	b.open(s.url + "/#/runs")
	b.choose(s, "dyes.txt", corpus["dyes.txt"])
	b.click("button.primary", "Index only")
	b.see(".job[data-state=done]", "Indexed")
	b.see(".note", "not yet read for facts")
	b.open(s.url + "/#/explore?q=Porto")
	b.see("main", "It is based in Porto.")

	s = newSite(b.T, setup{change: in(s.workspace.Dir())})
	b.open(s.url + "/#/runs")
	b.click("button", "Read now")
	b.see("dialog", "Reading 1 chunk should take about 1 call")
	b.fill("dialog [name=cap]", "10\r")
	b.see(".job[data-state=partial]", "the cap of 10")
	if b.speaksPlainly(); s.model.Calls() > 0 {
		b.Errorf("an estimate and a cap of 10 tokens made %d calls", s.model.Calls())
	}
	b.click("button", "Continue")
	b.fill("dialog [name=cap]", "100000\r")
	b.see(".job[data-state=done]", "1 fact gained")
	b.miss(".note", "not yet read")

	s.file("schema.yaml", schema+"  owns: {subject: Person, object: Company}\n")
	b.open(s.url + "/#/runs")
	b.click("button", "Read again")
	b.see("dialog", "should take about")
	b.see("dialog [name=cap]", "")
}

func plainFailures(b browser) {
	s := newSite(b.T, setup{options: serve.Options{MaxUpload: 1 << 20}})
	b.open(s.url + "/#/runs")
	b.choose(s, "latin.txt", "Caf\xe9 Velm")
	b.choose(s, "twice.csv", "id,text\n1,One.\n1,Two.\n")
	b.choose(s, "other.jsonl", `{"body":"Words."}`)
	b.click("button", "Read 3 files")
	b.see(".job .failure", "save it as UTF-8")
	b.see(".job .failure", `no field "text"`)
	b.see("section > .card > .failure", "make ids unique") // as the workspace remembers it
	b.choose(s, "large.txt", string(make([]byte, 1<<20+1)))
	b.click("button", "Read 1 file")
	b.see(".toast.bad", "send fewer files")
}
