package serve_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store/neo4j/neo4jtest"
)

func TestAskPage(t *testing.T) {
	shared := newBrowser(t)
	for _, c := range []struct {
		name string
		test func(browser)
	}{
		{"a conversation is streamed, and outlasts Back and a reload", conversation},
		{"choices lead to an answer", choices},
		{"programs are replaced only when asked, and deleted", savedPrograms},
		{"questions within some documents", func(b browser) { scopedQuestions(b, nil) }},
		{"questions within some documents, on Neo4j", func(b browser) { scopedQuestions(b, new(neo4jtest.Settings(b))) }},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := browser{t, shared.ctx}
			c.test(b)
			b.speaksPlainly()
		})
	}
}

// speaksPlainly fails if the page names a flag, a header, a JSON field or a setting.
func (b browser) speaksPlainly() {
	b.Helper()
	const jargon = `/(^|\s)--[a-z]|Authorization|\b[a-z]+_[a-z_]+\b|\b(body|query|model)\.[a-z]|\[(hint|detail):|missing=/`
	if found := b.text("document.body.innerText.split('\\n').filter((line) => " + jargon + ".test(line)).join()"); found != "" {
		b.Errorf("the page says %q", found)
	}
}

func (b browser) ask(question string) {
	b.Helper()
	b.until(`!document.querySelector(".question button").disabled`)
	b.fill(".question input", question+"\r")
}

func conversation(b browser) {
	model := new(script)
	s := newSite(b.T, setup{files: corpus, change: model.attach})
	b.open(s.url + "/#/ask")
	model.will(answering("Zoë Roth", "Zoë Roth is in charge.", "Zoë Roth runs", "…"))
	b.ask("Who runs Orlo Mills?")
	b.see("[data-working] .prose", "Zoë Roth is in charge.")
	b.click("nav a", "Runs")
	b.see(".stat", "documents")
	model.goOn <- struct{}{}
	b.text("history.back()")
	b.see(".short", "Zoë Roth")
	b.click("a.mark", "1")
	b.see("#evidence mark", "Zoë Roth runs Orlo Mills.")

	model.will(`{"action":"answer"}`, `{"action":"show","program":"f = entity(\"Orlo Mills\")\n`+
		`all = facts(f, \"supplies\", direction=\"in\")\ntable(all)"}`)
	b.ask("Who supplies it?")
	b.see("table.table", "Velm Yarns")
	if prompt := model.lastPrompt(); !strings.Contains(prompt, "Q: Who runs Orlo Mills?\nA: Zoë Roth") {
		b.Errorf("the follow-up lacks the conversation:\n%s", prompt)
	}
	b.open(b.text("location.href"))
	b.see(".short", "Zoë Roth")
	b.see("table.table", "Velm Yarns")

	model.will(answering("Zoë Roth", "She knows why.", "Zoë Roth runs", "…"))
	b.ask("Why?")
	b.see("[data-working] .prose", "She knows why.")
	b.click("button", "Stop")
	model.will(strings.Fields(strings.Repeat(`{"action":"answer"} `, 5))...)
	b.click("button", "Try again")
	b.see(".turn", "No answer passed the checks")
	b.miss(".turn", `"answer"`)
}

// namesakes has a person and a firm called Marlow, and a firm and a town called Velm.
func namesakes(b browser, change func(*site, *config.Config)) *site {
	return newSite(b.T, setup{change: change, gold: []graph.Sample{
		says("Marlow runs Orlo Mills.", "Marlow", "runs", "Orlo Mills"),
		says("Marlow is based in Velm.", "Marlow", "based in", "Velm"),
		says("Velm supplies Marlow.", "Velm", "supplies", "Marlow"),
	}, files: map[string]string{
		"a.txt": "Marlow runs Orlo Mills.", "b.txt": "Marlow is based in Velm.", "c.txt": "Velm supplies Marlow.",
	}})
}

func choices(b browser) {
	model := new(script)
	s := namesakes(b, model.attach)
	const program = "name = \"Marlow\"\na = entity(name)\nb = entity(\"Velm\")\npaths(a, b)"
	b.open(s.url + "/#/ask?program=" + url.QueryEscape(program))
	b.see(".choice", "Marlow runs Orlo Mills")
	b.click(".choice button", "Marlow (Company)")
	b.click(".choice button", "Velm (City)")
	b.see(".answers", "based in")

	_, err := s.workspace.SaveProgram(b.Context(), graph.Program{
		Name: "link", Question: "How is Marlow linked to Velm?", Text: "a = entity(\"Marlow\")\nb = entity(\"Velm\")\npaths(a, b)",
	})
	s.ok(err)
	b.click("a.chip", "New conversation")
	b.see(".saved", "link")
	b.ask("How is Marlow linked to Velm?")
	b.click(".choice button:enabled", "Marlow (Company)")
	b.click(".choice button:enabled", "Velm (Company)")
	b.see(".answers", "supplies")

	model.will(`{"action":"ask","question":"Which one do you mean?","choices":["the person","the firm"]}`,
		answering("Orlo Mills", "He runs the mills.", "Marlow runs", ""))
	b.ask("What does Marlow do?")
	b.click(".choice button:enabled", "the person")
	b.see(".explanation", "He runs the mills.")
	if prompt := model.lastPrompt(); !strings.HasSuffix(prompt, "Question: What does Marlow do? (the person)") {
		b.Errorf("the choice did not reach the model:\n%s", prompt)
	}
}

func savedPrograms(b browser) {
	s := newSite(b.T, setup{files: corpus})
	const cities = `entities(type="City")`
	b.open(s.url + "/#/ask?program=" + url.QueryEscape(cities))
	b.click("button", "Save…")
	fetch[graph.Program](s, "POST /programs", graph.Program{Name: "Mine", Text: suppliers}) // another client is quicker
	b.fill("dialog [name=name]", "mine\r")
	b.see("dialog", "Replace “Mine”?")
	if kept := fetch[graph.Program](s, "GET /programs/mine", nil); kept.Text != suppliers {
		b.Fatalf("the program was replaced unasked: %+v", kept)
	}
	b.click("dialog button", "Replace")
	b.see(".toast", "Saved")
	if now := fetch[graph.Program](s, "GET /programs/mine", nil); now.Text != cities {
		b.Errorf("the program is %+v", now)
	}
	b.miss(".turn", "The graph has changed")

	_, err := s.workspace.Decide(b.Context(),
		relata.Correction{Action: graph.Reject, Subject: "Tarn Dyes", Predicate: "based in", Object: "Porto"})
	s.ok(err)
	b.click(".note button", "Update")
	b.see(".answer", "3 results")

	b.click("a.chip", "New conversation")
	b.click(".saved button", "Delete")
	b.click("dialog button", "Delete")
	b.see(".toast", "Deleted")
	s.refused("GET /programs/mine", nil, 404, "not found")

	b.text(`document.querySelector(".question input").value = "why ".repeat(2000)`)
	b.click(".question button", "Ask")
	b.see(".note.bad", "cannot be used")
}

func scopedQuestions(b browser, neo4j *config.Server) {
	model := new(script)
	s := newSite(b.T, setup{files: corpus, change: func(s *site, c *config.Config) {
		if model.attach(s, c); neo4j != nil {
			c.Store, c.Neo4j = config.Neo4j, *neo4j
		}
	}})
	s.workspace.Notice = func(message string) { b.Errorf("the workspace says: %s", message) } // such as that Neo4j is behind
	s.await(s.start("", "move.txt", "Tarn Dyes is old. It is based in Porto. It may move."), nil)
	b.open(s.url + "/#/ask")
	b.fill(".scope input", "trade.txt")
	model.will(answering("Turin", "It is in Turin.", "is based in Turin", ""))
	b.ask("Where is Orlo Mills based?")
	b.see(".citation", "trade.txt")
	if prompt := model.lastPrompt(); strings.Contains(prompt, "Lyon") {
		b.Errorf("the model saw another document:\n%s", prompt)
	}

	const show = `{"action":"show","program":"f = entity(\"Orlo Mills\")\ns = follow(f, \"supplies\", direction=\"in\")\ncount(s)"}`
	model.will(show)
	b.ask("How many suppliers has it?")
	b.see(".figure", "1")
	shared := b.text(`location.href.replace(/c=\w+/, "c=elsewhere")`)

	b.click(".scope button", "×")
	model.will(show)
	b.ask("And in all documents?")
	b.see(".figure", "2")
	b.click(".citation", "Velm Yarns supplies Orlo Mills.")
	b.see("#evidence mark", "Velm Yarns supplies Orlo Mills.")

	b.open(shared) // runs the program, in the same documents, with no model
	b.see(".figure", "1")
	b.see(".turn", "Only in trade.txt")

	b.open(s.url + "/#/ask?verify=&in=move.txt")
	b.ask("Tarn Dyes | based in | Porto")
	b.see(".figure", "Supported")
	b.miss(".citation", "dyes.txt")
	b.ask("Velm Yarns | supplies | Orlo Mills")
	b.see(".figure", "Unknown")
	b.fill(".scope input", "nowhere")
	b.ask("Tarn Dyes | based in | Porto")
	b.see(".note.bad", `No document matches "nowhere"`)
}
