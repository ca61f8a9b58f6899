package serve_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
)

func TestExplore(t *testing.T) {
	shared := newBrowser(t)
	for _, c := range []struct {
		name string
		test func(browser)
	}{
		{"views follow another tab and another process", followChanges},
		{"a hub by keyboard, and its link", workAHub},
		{"search results go on", pageResults},
		{"paths with their evidence", connectEntities},
		{"a timeline", readATimeline},
		{"a timeline has its reader's confidence", showConfidence},
		{"themes ask before they spend", enterByThemes},
		{"themes without a model", themesWithoutAModel},
		{"a document with its facts", readADocument},
	} {
		t.Run(c.name, func(t *testing.T) { c.test(browser{t, shared.ctx}) })
	}
}

func (b browser) counts(selector string, n int) {
	b.Helper()
	b.until("document.querySelectorAll(%q).length === %d", selector, n)
}

func (b browser) focused(selector, text string) {
	b.Helper()
	b.until("document.activeElement.matches(%q) && document.activeElement.textContent.includes(%q)", selector, text)
}

// enter chooses an element as someone without a mouse does.
func (b browser) enter(selector, text string) {
	b.Helper()
	b.until("((e) => e && (e.focus(), true))(%s)", element(selector, text))
	b.press(kb.Enter)
}

// share opens the present address afresh, as whoever is sent the link does.
func (b browser) share() {
	b.Helper()
	b.open(b.text("location.href"))
}

func followChanges(b browser) {
	s := newSite(b.T, setup{files: corpus})
	b.open(s.url + "/#/explore?entity=" + string(s.entity("Orlo Mills", "").ID))
	b.click(".fact", "Zoë Roth")
	b.see("#evidence mark", "Zoë Roth runs")

	inTab, closeTab := chromedp.NewContext(b.ctx)
	defer closeTab()
	s.ok(chromedp.Do(inTab))
	tab := browser{b.T, inTab}
	tab.open(b.text("location.href"))
	tab.click("#evidence button", "Reject")
	tab.see(".toast", "Rejected")
	closeTab()
	b.see("#evidence", "no longer in the graph")
	b.miss(".fact", "Zoë Roth")
	b.until("!%s", drawn("Zoë Roth"))

	decide := func(c relata.Correction) {
		_, err := s.secondClient().Decide(b.Context(), c)
		s.ok(err)
	}
	decide(relata.Correction{Action: graph.Rename, Subject: "Lyon", To: "Lyons"})
	decide(relata.Correction{Action: graph.Merge, Subject: "Tarn Dyes", Object: "Orlo Mills"})
	b.see("h1", "Tarn Dyes")
	b.see(".fact", "Porto")
	b.until("%s", drawn("Lyons"))
}

func workAHub(b browser) {
	s := hubSite(b.T)
	b.open(s.url)
	b.see("h1", "Your graph")
	b.press("/orlo")
	b.see(".suggestions li", "66 facts")
	b.press(kb.ArrowDown + kb.Enter)
	b.counts(".fact", 25)
	b.until(`document.querySelector("main").contains(document.activeElement)`)

	b.until(`((arrow) => arrow.getBoundingClientRect().right <= arrow.parentNode.getBoundingClientRect().right + 1)(%s.querySelector(".arrow"))`,
		element(".fact", longRelation))
	b.until(`((e) => e.pstyle("text-max-width").pfValue < Math.hypot(e.sourceEndpoint().x - e.targetEndpoint().x,
		e.sourceEndpoint().y - e.targetEndpoint().y) - 30)(%s)`, drawn(longRelation))

	b.enter("button", "Show more")
	b.counts(".fact", 50)
	b.focused("button", "Show more")
	b.share()
	b.counts(".fact", 50)
	b.until(`document.querySelector(".surface")._cyreg.cy.edges().length === 50`)

	b.enter(".chip", "Person")
	b.counts(".fact", 2)
	b.focused(".chip[aria-current]", "Person")
	b.see(".chip", "owns1")
	b.miss(".chip", "made by")
	b.enter(".fact", "Adam Vey")
	b.focused(".fact[aria-current]", "Adam Vey")
	b.enter("#evidence .close", "")
	b.focused(".fact", "Adam Vey")

	b.click("a", "Clear filters")
	b.fill(".controls input", "part 1")
	b.counts(".fact", 15)
	b.press("7") // the box kept the cursor while the list was redrawn
	b.counts(".fact", 1)
	b.click("a", "Clear filters")
	b.until(`((e) => e.focus() ?? true)(document.querySelector("select"))`)
	b.press("By d")
	b.see(".fact:first-of-type", "12 March 1987")
	b.share()
	b.see(".fact:first-of-type", "12 March 1987")
}

func pageResults(b browser) {
	s := hubSite(b.T)
	s.notes(s.workspace)
	b.open(s.url + "/#/explore?q=part")
	b.see(".more", "10 of 60")
	b.click("button", "Show more")
	b.click("button", "Show more")
	b.see(".more", "30 of 60")
	b.share()
	b.counts(".hit", 30)

	b.fill(".finder input", "weaving loom\r")
	b.see("h3", "35 with every word")
	for shown := 10; shown < 35; shown += 10 {
		b.see(".more", fmt.Sprint(shown, " of 35"))
		b.click("button", "Show more")
	}
	b.until(`[...document.querySelectorAll(".quote")].filter((e) => e.textContent.includes("loom")).length === 35`)
}

func connectEntities(b browser) {
	s := newSite(b.T, setup{files: corpus})
	b.open(s.url + "/#/explore?entity=" + string(s.entity("Zoë Roth", "").ID))
	b.click("a", "Connect")
	b.focused(".ends .finder:last-child input", "")
	b.press("halden")
	b.click(".ends li", "Halden Knitwear")
	b.see(".paths", "1 path of 2 steps")
	b.share()
	b.counts(".step .quote", 3) // the two firms supply each other
	b.see(".step", "Zoë Roth runs Orlo Mills.")
	b.until("%s && !%s", drawn("Orlo Mills"), drawn("Lyon"))
	b.tap("runs")
	b.see("#evidence mark", "Zoë Roth runs Orlo Mills.")

	b.fill(".ends .finder:last-child input", "porto")
	b.click(".ends li", "Porto")
	b.see(".note", "No chain of facts connects them")
}

func readATimeline(b browser) {
	s := hubSite(b.T)
	b.open(s.url + "/#/explore?entity=" + string(s.entity("Orlo Mills", "").ID))
	b.click(".tabs a", "Timeline")
	b.counts(".event", 7)
	b.see(".event", "12 Mar 1987")
	b.see(".event", "2015 – 2020")
	b.click(".event", "2021")
	b.see("#evidence time", "2021")
	b.counts("#evidence mark", 1)
	b.click("#evidence button", "Show all 2 occurrences")
	b.counts("#evidence mark", 2)
	b.click(".chip", "Denied")
	b.counts(".event", 1)
	b.click(".event", "River Aire")
	b.see("#evidence .badge", "Denied")
}

func showConfidence(b browser) {
	var samples []graph.Sample
	for i, firm := range strings.Fields("Tarn Velm Kolm Rask Dalby Sund Brevik Halden Ostby Lund Moen Aker") {
		year := strconv.Itoa(1950 + i)
		samples = append(samples, says(firm+" Mills was founded in "+year+".", firm+" Mills", "founded on", year))
	}
	labelled, err := json.Marshal(samples)
	s := newSite(b.T, setup{files: map[string]string{"a.txt": "Orlo Mills was founded in 1987."}, change: func(s *site, c *config.Config) {
		c.Samples, c.Extract.Reader = s.file("samples.json", string(labelled)), "patterns"
	}})
	s.ok(err)
	firm := s.entity("Orlo Mills", "")
	b.open(s.url + "/#/explore?tab=timeline&entity=" + string(firm.ID))
	b.see(".event", fmt.Sprintf("1987%d%% confidence", int(math.Round(1000*firm.Facts[0].Confidence))/10))
}

func enterByThemes(b browser) {
	s := newSite(b.T, setup{})
	b.open(s.url)
	b.see("h2", "Your graph is empty")
	s.notes(s.secondClient())
	b.see(".theme", "35 passages in 35 documents")
	b.click("button", "Write summaries")
	b.see("dialog", "tokens")
	if calls := s.model.Calls(); calls > 0 {
		b.Fatalf("%d calls were made before anyone agreed", calls)
	}
	b.fill("dialog input", "1\r")
	b.see(".note", "continues")
	b.miss("main", "--")
	b.click("button", "Write summaries")
	b.click("dialog button", "Write them")
	b.click(".cite", "loom")
	b.see("#evidence mark", "needs a shuttle")
	paid := s.model.Calls()
	b.open(s.url + "/#/themes")
	b.see(".theme h2", "A theme")
	b.miss("button", "Write summaries")
	if s.model.Calls() != paid {
		b.Error("looking at the themes again called the model")
	}
}

func themesWithoutAModel(b browser) {
	s := newSite(b.T, setup{change: func(_ *site, c *config.Config) { c.Model = config.Model{} }})
	s.notes(s.workspace)
	b.open(s.url)
	b.see(".theme h2", "indigo")
	b.miss("button", "Write summaries")
	b.click(".theme a", "Find its passages")
	b.click(".quote", "loom")
	b.click("#evidence a", "Open the document")
	b.see(".text", "needs a shuttle")
	b.see(".note", "has not been read for facts")
}

func readADocument(b browser) {
	s := newSite(b.T, setup{files: map[string]string{"long.txt": longReport(), "dyes.txt": corpus["dyes.txt"]}})
	b.open(s.url + "/#/documents")
	b.fill(".column input", "LONG")
	b.miss(".item", "dyes.txt")
	b.click(".item", "long.txt")
	b.until(`document.querySelector(".stated")?.textContent === "Zoë Roth runs Orlo Mills."`)
	b.click("a", "Later")
	b.see(".panel", "No fact was found here")
	b.click("a", "Later")
	b.click(".stated", "Velm Yarns")
	b.share()
	b.until(`document.querySelector(".stated.chosen")?.getBoundingClientRect().bottom < innerHeight`)
	b.click(".triple", "Velm Yarns")
	b.click("#evidence button", "Reject")
	b.miss(".stated", "")

	_, err := s.secondClient().Remove(b.Context(), []string{"long.txt"})
	s.ok(err)
	b.see("h2", "is not among the documents")
}
