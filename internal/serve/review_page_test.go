package serve_test

import (
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store/neo4j/neo4jtest"
)

func TestReviewPage(t *testing.T) {
	shared := newBrowser(t)
	for _, c := range []struct {
		name string
		test func(browser)
	}{
		{"a ruling on a settled conflict is refused", settledMeanwhile},
		{"the place is kept while others work", placeKept},
		{"a double click, the source panel and Caps Lock", slips},
		{"a correction is checked and undone whole", correctedOnThePage},
		{"old decisions are reached and searched", oldDecisions},
		{"names that the model joined", joinedNames},
		{"an edit asks before it joins", editsAsk},
		{"decisions reach Neo4j", decidedOnNeo4j},
	} {
		t.Run(c.name, func(t *testing.T) { c.test(browser{t, shared.ctx}) })
	}
}

// card waits for the review card to be about a fact.
func (b browser) card(f *graph.Fact) {
	b.Helper()
	b.see(".item-view > .card > .statement", f.Subject+f.Predicate+f.Object)
}

// blind keeps the tab from learning of changes elsewhere, as in the moment before it next asks.
func (b browser) blind() {
	b.text(`{ const real = fetch; window.fetch = (url, o) => url.endsWith("revision") ? new Promise(() => {}) : real(url, o); } ""`)
}

func (s *site) decisions() []graph.Decision {
	all, err := s.workspace.Decisions(s.Context())
	s.ok(err)
	return all
}

func settledMeanwhile(b browser) {
	s := newSite(b.T, setup{files: corpus})
	kept := s.waiting("").Items[0]
	b.open(s.url + "/#/review")
	b.card(kept.Fact)
	b.blind()
	fetch[change](s, "POST /decisions", ruling(graph.Accept, kept))
	other := ruling(graph.Reject, s.waiting("").Items[0])
	other.By = "Ana"
	fetch[change](s, "POST /decisions", other)

	b.press("r")
	b.see(".toast.bad", "settled")
	b.see(".item-view .note", "settled")
	b.see(".log", "Ana")
	b.miss(".item-view button", "Reject")
	if !s.has(words(*kept.Fact)) {
		b.Fatal("the firm has lost its city")
	}
	b.press("j")
	b.see(".item-view", "Likely duplicate")
}

func placeKept(b browser) {
	more := says("Tarn Dyes is based in Lyon.", "Tarn Dyes", "based in", "Lyon")
	s := newSite(b.T, setup{files: corpus, gold: []graph.Sample{more}})
	all := s.waiting("").Items
	b.open(s.url + "/#/review?item=" + all[6].ID)
	b.see(".item-view", "7 of 10")

	// An upload puts two conflicts at the head of the queue.
	s.await(s.start("", "more.txt", more.Text), nil)
	b.see(".item-view", "8 of 11")
	b.card(all[6].Fact)

	b.blind()
	for _, i := range []int{3, 7} {
		fetch[change](s, "POST /decisions", relata.Correction{Action: graph.Accept, Fact: all[i].Fact.ID})
	}
	b.press("j")
	b.card(all[8].Fact)
	b.press("a")
	b.card(all[9].Fact)
	b.open(b.text("location.href"))
	b.card(all[9].Fact)
}

func slips(b browser) {
	s := newSite(b.T, setup{files: corpus})
	all := s.waiting("kind=unreviewed").Items
	b.open(s.url + "/#/review?kind=unreviewed")
	b.card(all[0].Fact)
	// The second click comes when the next card is already there, as it does with a quick server.
	for clicks := 1; clicks <= 2; clicks++ {
		at, err := run(b, chromedp.Evaluate[[2]float64](
			"((r) => [r.x + r.width / 2, r.y + r.height / 2])("+element(".actions button", "Reject")+".getBoundingClientRect())"))
		s.ok(err)
		b.do(chromedp.MouseClickXY(at[0], at[1], chromedp.ClickCount(clicks)))
		b.card(all[1].Fact)
	}

	b.press("e")
	b.see("#evidence .statement", all[1].Fact.Object)
	b.press("A")
	b.card(all[2].Fact)
	b.see("#evidence mark", all[2].Fact.Evidence[0].Quote)
	b.press("J")
	b.see("#evidence mark", all[3].Fact.Evidence[0].Quote)
	b.press("U")
	b.card(all[1].Fact)
	b.see("#evidence mark", all[1].Fact.Evidence[0].Quote)
	if made := s.decisions(); len(made) != 2 || made[1].Action != graph.Accept || !made[1].Undone {
		b.Errorf("the decisions are %+v", made)
	}

	b.press("ru") // the undo is of this ruling, although that is still on its way
	b.see(".toast", "Undone: Rejected “"+words(*all[1].Fact))

	b.open(s.url + "/#/review?kind=conflict")
	b.see(".item-view", "1 of 2")
	b.press("a")
	b.see(".item-view", "1 of 1")
	time.Sleep(500 * time.Millisecond) // the same key any sooner is taken for a bounce
	b.press("a")
	b.see(".item-view .reason", "several are accepted")
}

func correctedOnThePage(b browser) {
	const text = "Ilse Roth runs Velm Yarns as chair from 1990 until 2015."
	sample := says(text, "Ilse Roth", "runs", "Velm Yarns")
	sample.Triples[0].Qualifiers = map[string]string{"from": "1990", "until": "2015", "role": "chair"}
	s := newSite(b.T, setup{gold: []graph.Sample{sample}, files: map[string]string{"a.txt": text, "b.txt": corpus["dyes.txt"]}})
	qualifiers := func() (words string) {
		for _, q := range s.entity("Ilse", "").Facts[0].Qualifiers {
			words += q.Value.Text + " "
		}
		return words
	}
	b.open(s.url + "/#/review?kind=unreviewed")
	b.click(".actions button", "Correct")
	b.fill("dialog [name=object]", "Porto")
	b.click("dialog button", "Save")
	b.see("dialog .note.bad", "not from Ilse Roth (Person) to Porto (City)")
	b.fill("dialog [name=object]", "Velm Yarns")
	b.fill("dialog [name=qualifier-until]", "banana\r")
	b.see("dialog .note.bad", "not a clear date")
	b.fill("dialog [name=qualifier-until]", "1999\r")
	b.see(".decision", "until 2015) → (from 1990, role chair, until 1999)")
	if got := qualifiers(); got != "1990 chair 1999 " || len(s.decisions()) != 1 {
		b.Errorf("the qualifiers are %q, after %d decisions", got, len(s.decisions()))
	}
	b.open(s.url + "/#/review?list=decisions")
	b.click(".decision button", "Undo")
	b.see(".decision.undone", "Correct")
	if got := qualifiers(); got != "1990 chair 2015 " || s.entity("Ilse", "").Facts[0].Accepted {
		b.Errorf("after the undo the qualifiers are %q", got)
	}
}

func oldDecisions(b browser) {
	s := newSite(b.T, setup{files: corpus})
	b.open(s.url + "/#/review")
	b.see(".item-view", "1 of 10")
	b.fill("[name=reviewer]", "Ana Lunde\r")
	b.press("r")
	b.see(".decision time", "")
	// These are on an absent name, so they lie dormant, and writing them directly leaves the graph right.
	db, err := sql.Open("sqlite", filepath.Join(s.dir, "workspace", "ledger.db")+"?_pragma=busy_timeout(10000)")
	s.ok(err)
	_, err = db.ExecContext(b.Context(), `WITH RECURSIVE n(id) AS (SELECT 2 UNION ALL SELECT id + 1 FROM n WHERE id < 620)
		INSERT INTO decisions SELECT id, json_object('id', id, 'action', 'retype', 'to', 'City', 'subject', json('[{"name":"N"}]')) FROM n`)
	s.ok(errors.Join(err, db.Close()))

	b.click(".chip", "Decisions")
	b.see(".pager", "1 to 50 of 620")
	b.click(".pager a", "Oldest")
	b.see(".decision", "Ana Lunde")
	b.fill(".all-decisions input", "lunde")
	b.miss(".pager", "620")
	b.click(".decision button", "Undo")
	b.see(".decision.undone", "Orlo Mills based in")
}

func joinedNames(b browser) {
	s := newSite(b.T, setup{files: corpus, change: func(s *site, _ *config.Config) {
		s.model.Same = func(_, _ string) bool { return true }
	}})
	joined := func() bool { return s.entity("Haldan Knitwear", "").ID == s.entity("Halden Knitwear", "").ID }
	b.open(s.url + "/#/review?kind=duplicate")
	for _, choice := range []string{"Split off", "Keep merged"} {
		b.see(".item-view .joined", "Is “Haldan Knitwear” the same as “Halden Knitwear”?")
		b.click(".actions button", choice)
		b.see(".item-view", "Nothing to review")
		if joined() != (choice == "Keep merged") {
			b.Errorf("after %q the names are joined: %t", choice, joined())
		}
		b.press("u")
	}
	b.see(".item-view", "were joined")
}

func editsAsk(b browser) {
	s := newSite(b.T, setup{change: func(_ *site, c *config.Config) { c.Schema = "" }})
	_, err := s.workspace.Import(b.Context(), s.file("facts.csv", "subject,subject_type,predicate,object,object_type\n"+
		"Victoria,Person,married,Albert,Person\nMelbourne,City,lies in,Victoria,State\nSweden,Country,trades with,France,Country\n"))
	s.ok(err)
	queen := s.entity("Albert", "").Facts[0].SubjectID
	edit := func(id graph.EntityID, name, kind string) {
		b.open(s.url + "/#/explore?entity=" + string(id))
		b.click(".verbs button", "Edit")
		b.fill("dialog [name=name]", name)
		b.fill("dialog [name=type]", kind+"\r")
	}
	edit(s.entity("Sweden", "").ID, "France", "Country")
	b.see("dialog .effect", "joins 2 entities into 1")
	b.see("dialog .effect", "Left with one entity at both endsSweden trades with France")
	b.see("dialog button", "Join them")
	b.press("\r") // the focus is on Cancel
	b.miss("dialog", "")
	if len(s.decisions()) > 0 {
		b.Fatal("the two were joined unasked")
	}

	edit(queen, "Victoria", "Monarch")
	b.see("dialog .effect", "Melbourne lies in Victoria")
	b.click("dialog button", "Keep them apart")
	b.see(".panel .kind", "Monarch")
	b.miss(".fact", "Melbourne")
	b.press("u")
	b.see(".toast", "Undone")

	edit(queen, "Queen Victoria", "Monarch")
	b.see("h1", "Queen Victoria")
	if !s.has("Queen Victoria married Albert") || !s.has("Melbourne lies in Victoria") {
		b.Error("the queen was not edited alone")
	}
	b.click(".verbs button", "Split")
	b.fill("dialog [name=document]", string(s.entity("Albert", "").Facts[0].Evidence[0].Document)+"\r")
	b.see("dialog .note.bad", "nothing to split")
}

func decidedOnNeo4j(b browser) {
	server := neo4jtest.Settings(b.T)
	s := newSite(b.T, setup{files: corpus, change: func(_ *site, c *config.Config) { c.Store, c.Neo4j = config.Neo4j, server }})
	cities := func(firm, want string) {
		b.Helper()
		rows := neo4jtest.Run(b.T, server, fmt.Sprintf(
			"MATCH ({name: %q})-[r]->(c:City) RETURN c.name, coalesce(r.accepted, false) ORDER BY c.name", firm))
		if got := fmt.Sprint(rows); got != want {
			b.Errorf("Neo4j has %s in %s; want %s", firm, got, want)
		}
	}
	conflict := s.waiting("").Items[0]
	b.open(s.url + "/#/review")
	b.click(".actions button", "Correct")
	b.fill("dialog [name=object]", "Aarau")
	b.click("dialog button", "Save")
	b.card(&conflict.Rivals[0])
	cities("Orlo Mills", "[[Aarau true] ["+conflict.Rivals[0].Object+" false]]")
	b.press("r")
	b.see(".item-view", "Likely duplicate")
	cities("Orlo Mills", "[[Aarau true]]")
	b.press("m")
	b.see(".toast", "Merged")
	cities("Halden Knitwear", "[[Bergen false]]")
	for _, undone := range []string{"Merged", "Rejected", "Corrected"} {
		b.press("u")
		b.see(".toast", "Undone: "+undone)
	}
	cities("Halden Knitwear", "[]")
	cities("Orlo Mills", "[[Lyon false] [Turin false]]")
}
