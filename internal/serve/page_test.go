package serve_test

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/serve"
)

func TestPage(t *testing.T) {
	shared := newBrowser(t)
	for _, c := range []struct {
		name string
		test func(browser)
	}{
		{"search, open evidence, reject, undo and ask", exploreAndAsk},
		{"review by keyboard", reviewByKeyboard},
		{"unlock, upload and cancel", unlockAndUpload},
		{"hostile names stay text", hostileNames},
	} {
		t.Run(c.name, func(t *testing.T) { c.test(browser{t, shared.ctx}) })
	}
}

func exploreAndAsk(b browser) {
	s := newSite(b.T, setup{files: corpus})
	_, err := s.workspace.SaveProgram(
		b.Context(),
		graph.Program{Name: "s", Question: "Who supplies Orlo Mills?", Text: suppliers},
	)
	s.ok(err)
	b.open(s.url)
	b.see("h1", "Your graph")
	b.press("/orl")
	b.click(".suggestions li", "Orlo Mills")
	b.see("h1", "Orlo Mills")

	b.tap("Halden Knitwear")
	b.see("h1", "Halden Knitwear")
	b.tap("Orlo Mills")
	b.click(".chip", "Person")
	b.until("!%s", drawn("Lyon"))
	b.tap("runs")
	const quoted = `document.querySelector("#evidence mark")?.textContent === "Zoë Roth runs Orlo Mills."`
	b.until(quoted)
	b.see("#evidence", "sent its greetings")

	b.open(b.text("location.href")) // as whoever is sent the link does
	b.until(quoted)
	b.see(".chip[aria-current]", "Person")

	b.click("#evidence button", "Reject")
	b.see(".toast", "Rejected")
	b.miss(".fact", "Zoë Roth")
	if s.has("Zoë Roth runs Orlo Mills") {
		b.Fatal("the rejected fact is still in the graph")
	}
	b.click(".toast button", "Undo")
	b.see(".fact", "Zoë Roth")

	b.click("nav a", "Ask")
	b.fill(".question input", "Who supplies Halden Knitwear?\r")
	b.see(".answers", "Orlo Mills")
	b.see(".steps", "Halden Knitwear")
	b.click(".citation", "Orlo Mills supplies Halden Knitwear.")
	b.see("#evidence mark", "Orlo Mills supplies Halden Knitwear.")
	b.fill(".program", `a = entitty(name="Lyon")`)
	b.click("button", "Run")
	b.see(".note.bad", "line 1")
	b.fill(".program", "a = entities(type=\"City\")\rn = count(items=a)")
	b.click("button", "Run")
	b.see(".figure", "4")
}

func reviewByKeyboard(b browser) {
	s := newSite(b.T, setup{files: corpus})
	b.open(s.url + "/#/review")
	b.see(".item-view", "1 of 10")
	b.press("r")
	b.see(".item-view", "Likely duplicate")
	b.press("m")
	b.see(".log", "Merge")
	if !s.has("Halden Knitwear based in Bergen") {
		b.Error("the two names were not merged")
	}
	b.press("u")
	b.see(".item-view", "Likely duplicate")
	b.press("s")
	b.see(".item-view", "1 of 8")
	b.press("a")
	b.see(".item-view", "1 of 7")
	b.press("j")
	b.see(".item-view .statement", "Porto")
	b.press("a")
	b.see(".item-view", "2 of 6")
	b.miss(".entry", "Porto")
	b.press("u")
	b.see(".item-view .statement", "Porto")
	b.press("c")
	b.fill("dialog [name=subject]", "Tarn Dyes") // chromedp types the "c" even though its key was handled
	b.fill("dialog [name=object]", "Braga\r")
	b.see(".toast", "Corrected")
	if !s.has("Tarn Dyes based in Braga") || s.has("Tarn Dyes based in Porto") {
		b.Error("the fact was not corrected")
	}
	b.press("u")
	b.see(".toast", "Undone")
	if s.has("Tarn Dyes based in Braga") || !s.has("Tarn Dyes based in Porto") {
		b.Error("the correction was not undone as a whole")
	}
}

func unlockAndUpload(b browser) {
	s := newSite(b.T, setup{options: serve.Options{Token: "open-sesame"}})
	b.open(s.url)
	b.fill(".gate input", "wrong\r")
	b.see(".note.bad", "not this server's token")
	b.fill(".gate input", "open-sesame\r")
	b.click("a", "Add documents")
	upload := func(name string) {
		b.see(".zone", "")
		b.do(chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{s.file(name, corpus[name])}))
		b.click("button", "Read 1 file")
	}
	upload("dyes.txt")
	b.see(".job[data-state=done]", "1 triple kept")
	b.see(".list", "dyes.txt")

	s.hold()
	upload("report.txt")
	b.see(".job[data-state=running]", "Reading report.txt")
	b.click("nav a", "Review")
	b.click("button", "Accept")
	b.see("body", "Nothing to review") // a decision does not wait for the run
	b.click("#activity", "under way")
	b.click("button", "Cancel")
	b.click("button", "Stop now")
	b.see(".job[data-state=cancelled]", "What was read is kept")
}

func hostileNames(b browser) {
	names := []string{
		"<img src=x onerror=alert(1)>",
		"=1+1",
		"a`}) DETACH DELETE n //",
		"</script><script>alert(2)</script>",
	}
	const city = "<img src=y onerror=alert(3)>"
	c := setup{files: map[string]string{"a.txt": ""}, change: func(s *site, c *config.Config) {
		c.Geo.Gazetteer = s.file("places.csv", "name,lat,lon\n"+city+",45.76,4.84\n")
	}}
	for _, name := range names {
		text := "The firm " + name + " is based in " + city + " now."
		c.gold, c.files["a.txt"] = append(c.gold, says(text, name, "based in", city)), c.files["a.txt"]+text+"\n\n"
	}
	s := newSite(b.T, c)
	const plain = `!document.querySelector("img[onerror]")`
	shows := func(address, selector string) {
		b.Helper()
		b.text(fmt.Sprintf("location.assign(%q)", address))
		for _, name := range names {
			b.see(selector, name)
		}
		b.until(plain)
	}
	b.open(s.url)
	shows("/#/explore", ".panel .name")
	shows("/#/explore?entity="+string(s.entity(city, "").ID), ".fact")
	b.until("%s", drawn(names[0]))
	b.click(".fact", names[0])
	b.see("#evidence mark b", names[0])
	b.fill(".finder input", "onerror")
	b.see(".suggestions", names[0])
	b.until(plain)
	shows("/#/review", ".entry")

	program := `firms = entities(type="Company")
places = geocode(items=firms, via="based in")
answer = plot(places=places)`
	shows("/#/ask?program="+url.QueryEscape(program), ".answer")
	b.until(`document.querySelector("iframe.map")`)
	shows(b.text(`new URL(document.querySelector("iframe.map").src).pathname`), ".leaflet-tooltip")
	b.click("#places button", names[0])
	b.see(".leaflet-popup blockquote", names[0])
	b.until(plain)

	_, err := s.workspace.Decide(
		b.Context(),
		relata.Correction{Action: graph.Reject, Subject: names[0], Predicate: "based in", Object: city},
	)
	s.ok(err)
	b.open(s.url + "/#/review")
	b.see(".log", names[0])
	b.until(plain)
}
