package ask_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask"
	"github.com/relata/relata/internal/ask/plan"
	"github.com/relata/relata/internal/ask/program/programtest"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/store/storetest"
)

const sellers = "firm = entity('Orlo Mills')\nsellers = follow(firm, 'supplies', 'in')\n"

func filler(sentences int) (text string) {
	for i := range sentences {
		text += fmt.Sprintf("The weather on day %d of the fair was mild and nothing of note took place. ", i+100)
	}
	return text
}

func TestAnAnswerIsReadInTheMiddleOfALongPassage(t *testing.T) {
	b := newBench(t)
	b.write("fair.txt", filler(40)+"Brenna weaves tartan. "+filler(40))
	answer := b.ask("What does Brenna weave?", answering("tartan", "Brenna weaves tartan [7].", "<tartan>"))
	b.want(answer, graph.FromPassages, "tartan")
	storetest.Equal(t, "explanation", answer.Explanation, "Brenna weaves tartan. [1]")
	if len(answer.Evidence) != 1 || answer.Evidence[0].Quote != "Brenna weaves tartan." || len(b.prompt(0)) > 4000 {
		t.Errorf("quoted %+v from a prompt of %d bytes", answer.Evidence, len(b.prompt(0)))
	}
}

func TestAnAnswerFromFactsNamesItsEntities(t *testing.T) {
	b := newBench(t)
	answer := b.ask("Who heads Orlo Mills now?", answering("Ilse Roth", "She has since 2010.", "<Ilse Roth | runs>"))
	b.want(answer, graph.Answered, "Ilse Roth")
	b.told(0, "Ilse Roth | runs | Orlo Mills (from: 2010) <- ")
	b.told(0, "Question: Who heads Orlo Mills now?")
	if len(answer.Entities) != 1 || answer.Evidence[0].Fact == "" {
		t.Errorf("got %+v", answer)
	}
}

func TestTheModelSearchesAgainAndReadsOn(t *testing.T) {
	b := newBench(t)
	b.write("a.txt", "Quill was started by Oda Wenn. "+filler(60))
	b.write("b.txt", "Oda Wenn grew up at Malmö.")
	answer := b.ask("Quill founder's home town?", `{"action":"search","search":"Oda Wenn","read":[<started by>]}`,
		answering("Malmö", "Oda Wenn started Quill and grew up at Malmö.", "<started by>,<Malmö>"))
	b.want(answer, graph.FromPassages, "Malmö")
	b.told(1, "a.txt:\nQuill was started by Oda Wenn. "+strings.TrimSpace(filler(60)))
	if strings.Contains(b.prompt(0), "Malmö") || strings.Contains(b.prompt(0), "day 159") || len(answer.Evidence) != 2 {
		t.Errorf("cited %+v after\n%s", answer.Evidence, b.prompt(1))
	}
}

func TestInventedCitationsAndNumbersAreRefused(t *testing.T) {
	b := newBench(t)
	b.write("pay.txt", "Quill paid €1,200 in May and €950 in June.")
	const question, both = "What did Quill pay in all?", "listed('€1,200; €950')"
	answer := b.ask(question,
		answering("€1,200", "It paid €1,200.", "99"),
		answering("€2,150", "It paid twice.", "<Quill paid>"),
		computing("calculate('2000 + 150')", "€2,150", "It paid €2,150.", "<Quill paid>"),
		computing("paid = "+both+"\ntotal(paid)", "€2,250", "It paid €2,250.", "<Quill paid>"),
		answering("€2,150", "It paid €2,150 in all.", ""))
	for i, objection := range []string{"there is no source 99", `the answer has "2,150"`,
		`"2000", which is in no source`, "answer = 2150"} {
		b.told(i+1, objection)
	}
	if b.want(answer, graph.FromPassages, "€2,150"); answer.Evidence[0].Document != "pay.txt" || answer.Program == "" {
		t.Errorf("got %+v", answer)
	}
	answer = b.ask(question, computing("calculate('1200 + 950')", "2150", "It paid €2,150.", "<Quill paid>"))
	storetest.Equal(t, "a computed number", answer.Value, any(2150.0))
	b.want(b.ask(question, slices.Repeat([]string{computing("calculate('7')", "7", "It paid 7.", "1")}, 5)...),
		graph.Unplanned, "")
}

func TestAProgramIsMendedAndItsResultShown(t *testing.T) {
	b := newBench(t)
	var files []string
	for i := range 34 {
		files = append(files, fmt.Sprint("Firm ", i, "|supplies|Orlo Mills"))
	}
	storetest.Commit(t, b.ledger, programtest.Says("many.txt", files...))
	answer := b.ask("How many sell to Orlo?",
		"Sure!\n```json\n"+doing("show", strings.Replace(sellers, "supplies", "suplies", 1))+"\n```",
		doing("show", strings.Replace(sellers, "'in'", "'out'", 1)+"count(sellers)"),
		doing("program", sellers+"count(sellers)"),
		`{"action":"show"}`)
	b.told(1, `did you mean "supplies"?`)
	b.told(2, `direction="in" would find`)
	b.told(3, "answer = 37")
	if b.want(answer, graph.Answered, "37"); answer.Evidence[len(answer.Evidence)-1].Number != 37 {
		t.Errorf("evidence: %+v", answer.Evidence)
	}
	answer = b.ask("How many sell to Orlo?", computing(sellers+"count(sellers)", "37", "It has 37 suppliers.", ""))
	storetest.Equal(t, "explanation", answer.Explanation, "It has 37 suppliers. [1-37]")
}

func TestTheGraphsSilenceIsNoAnswer(t *testing.T) {
	b := newBench(t)
	none := strings.Replace(sellers, "Orlo Mills", "Kest Wool", 1) + "count(sellers)"
	b.want(b.ask("How many supply Kest Wool?", computing(none, "0", "It has 0.", "")), graph.NotInGraph, "")
	answer := b.ask("What is Kest Wool's logo?", `{"action":"not_stated","sentences":[`+
		`{"text":"It is in Perth.","sources":[<based in | Perth>]},{"text":"It has 77 logos."}]}`)
	b.want(answer, graph.NotInGraph, "")
	storetest.Equal(t, "explanation", answer.Explanation, "It is in Perth. [1]")
}

func TestSearchingIsBounded(t *testing.T) {
	b := newBench(t)
	b.want(b.ask("Who is Zorbo?", slices.Repeat([]string{`{"action":"search","search":["Zorbo"]}`}, 5)...),
		graph.Unplanned, "")
	b.told(4, "Your next reply is the last")
}

// listener keeps what it hears.
type listener []string

func (l *listener) Doing(action string)    { *l = append(*l, action) }
func (l *listener) Saying(sentence string) { *l = append(*l, sentence) }

func TestOnlyCheckedSentencesAreStreamed(t *testing.T) {
	b := newBench(t)
	var heard listener
	const start = `{"action":"answer","search":[],` +
		`"sentences":[{"text":"It is in {Perth}.","sources":[<based in | Perth>]},`
	answer := b.put(ask.Question{Text: "Where is Kest Wool?", Listener: &heard},
		start+`{"text":"It has 77 staff.","sources":[<staff | 9>]}],"answer":["Perth"]}`,
		start+`{"text":"It has 9 staff.","sources":[<staff | 9>]}],"answer":["Perth"]}`)
	if len(heard) != 4 || heard[0] != "It is in {Perth}. [1]" || !strings.HasPrefix(heard[1], "Correcting") ||
		strings.Join(heard[2:], " ") != answer.Explanation {
		t.Errorf("heard %q of %q", heard, answer.Explanation)
	}
}

func TestVotesTakeTheCommonestResult(t *testing.T) {
	b := newBench(t)
	perth := answering("Perth", "It is in Perth.", "<based in | Perth>")
	answer := b.put(ask.Question{Text: "Where is Kest Wool?", Votes: 3}, notStated, perth, perth)
	if b.want(answer, graph.Answered, "Perth"); answer.Notes[len(answer.Notes)-1] != "2 of 3 answers agree" ||
		b.requests[0].Temperature != 0 || b.requests[1].Temperature == 0 {
		t.Errorf("notes: %q", answer.Notes)
	}
}

func TestThePromptsStartDoesNotDependOnTheQuestion(t *testing.T) {
	b := newBench(t)
	var claims []graph.Claim
	for i := range 200 {
		claims = append(claims, storetest.Claim("Hub", fmt.Sprintf("rel%dx", i), "Rim"))
	}
	storetest.Commit(t, b.ledger, storetest.Says("wide.txt", claims...))
	b.ask("Who supplies Tarn Dyes?", notStated)
	first, prompt := b.requests[0], b.prompt(0)
	b.ask("What is the rel150x of Hub?", notStated)
	b.told(0, "Hub | rel150x | Rim")
	if first.Messages[0] != b.requests[0].Messages[0] || strings.Contains(prompt, "rel150x") {
		t.Error("the system prompt varies, or relations are listed that cannot matter")
	}
}

func TestAReportThatCitesAnUnknownSourceGoesBack(t *testing.T) {
	b := newBench(t)
	b.oracle.Tiny = true
	answer := b.ask("Write a short report on Piet Vos.",
		`{"sentences":[{"text":"Piet reports to Ilse.","sources":[9]}]}`,
		`{"sentences":[{"text":"Piet reports to Ilse.","sources":[1]}]}`)
	b.want(answer, graph.Answered, "Piet reports to Ilse. [1]")
	b.told(1, "cites source 9")
}

func TestWordingAloneAnswersPlainQuestionsForATinyModel(t *testing.T) {
	b := newBench(t)
	b.oracle.Tiny = true
	for question, want := range map[string]string{
		"Who supplies Tarn Dyes?":                             "Kest Wool",
		"whom does tarn dyes supply":                          "Orlo Mills",
		"Who is supplied by Tarn Dyes?":                       "Orlo Mills",
		"Where are the suppliers of Orlo Mills Ltd based?":    "Geneva, Perth, Turin",
		"Where are Tarn Dyes’s suppliers based?":              "Perth",
		"Which companies are based in Turin?":                 "Velm Yarns",
		"When was Orlo Mills founded?":                        "12 March 1987",
		"Who reports to Ilse?":                                "Piet Vos",
		"How many suppliers does Orlo have?":                  "3",
		"Tell me about Piet Vos":                              "Piet Vos | reports to | Ilse Roth",
		"How is Jon Abel connected with Lyon?":                "Jon Abel --runs--> Orlo Mills --based in--> Lyon",
		"Which companies were founded after 1990?":            "Tarn Dyes, Velm Yarns",
		"Which companies were founded before 2002?":           "Orlo Mills, Velm Yarns",
		"Which company has the most suppliers?":               "Orlo Mills",
		"Which company has the most staff?":                   "Orlo Mills",
		"Who runs Orlo Mills in 2001?":                        "Jon Abel",
		"How many companies are there?":                       "4",
		"Which company was founded first?":                    "Orlo Mills",
		"Where does Marlow (Person) live?":                    "Marlow",
		"Who supplies both Orlo Mills and Tarn Dyes, please?": "Kest Wool",
	} {
		t.Log(question)
		b.want(b.ask(question), graph.Answered, want)
	}
	b.oracle.Model = nil
	for _, question := range []string{"Who does not supply Tarn Dyes?", "What is the colour of Tarn Dyes's supplier?"} {
		b.want(b.ask(question), graph.Unplanned, "")
	}
}

func TestATinyModelPicksWordsOutOfTheText(t *testing.T) {
	b := newBench(t)
	b.oracle.Tiny = true
	b.write("note.txt", "Brenna weaves tartan.")
	const question, invented = "What does Brenna weave?", `{"answer":"silk"}`
	answer := b.ask(question, invented, `{"answer":"tartan."}`)
	if b.want(answer, graph.FromPassages, "tartan"); answer.Evidence[0].Quote != "Brenna weaves tartan." ||
		!strings.Contains(answer.Notes[0], "model.tiny") {
		t.Errorf("got %+v", answer)
	}
	b.want(b.ask(question, invented, invented, invented), graph.Unplanned, "")
	b.want(b.ask(question, `{"answer":""}`), graph.NotInGraph, "")
}

func TestUnusableQuestionsAreRefused(t *testing.T) {
	b := newBench(t)
	for question, votes := range map[string]int{" ? ": 1, strings.Repeat("why ", 300): 1, "Who?": 99} {
		if _, err := b.oracle.Ask(t.Context(), ask.Question{Text: question, Votes: votes}); !errors.Is(err, ask.ErrInput) {
			t.Errorf("%.20q: %v", question, err)
		}
	}
	b.oracle.Model = nil
	_, err := b.oracle.Ask(t.Context(), ask.Question{Text: "Who runs Orlo Mills?"})
	if !errors.Is(err, llm.ErrUnavailable) {
		t.Error(err)
	}
}

// modelFunc is a model that needs no script.
type modelFunc func(llm.Request) string

func (m modelFunc) Complete(_ context.Context, request llm.Request) (llm.Reply, error) {
	return llm.Reply{Content: m(request), Usage: graph.Usage{Calls: 1}}, nil
}

// FuzzAsk holds that whatever is asked and replied, a program that ran passes the checker as it is shown.
func FuzzAsk(f *testing.F) {
	f.Add("Who supplies Orlo Mills?", doing("show", sellers+"count(sellers)"), false)
	f.Add("Is Lyon's e1 far from 青岚 (City)?", computing("calculate('120 - 40')", "80", "It is 80.", "1,2"), false)
	f.Add("Map Marlow (Marlow (City))", `{"action":"search","search":["x"],"read":[1,0]}`, false)
	f.Add("Tarn has 40 staff.", judging(judged("Tarn|has|40 staff", graph.Supported, "1", "")), false)
	f.Add("Tarn is not based in Lyon.",
		`{"answer":"Geneva","triples":[{"subject":"Tarn","predicate":"based in","object":"Lyon","denied":true}]}`, true)
	oracle := ask.Oracle{Cache: new(plan.Cache)}
	oracle.Env.Store = programtest.Ledger(f).Graph()
	f.Fuzz(func(t *testing.T, question, reply string, tiny bool) {
		oracle.Model, oracle.Tiny = modelFunc(func(llm.Request) string { return reply }), tiny
		if answer, err := oracle.Ask(t.Context(), ask.Question{Text: question}); err == nil && answer.Program != "" {
			_, err := oracle.Check(t.Context(), answer.Program)
			must(t, err)
		}
		v, _ := oracle.Verify(t.Context(), question) // the reply is seldom a verdict
		for _, finding := range v.Findings {
			if finding.Support != graph.Unknown && len(finding.Evidence) == 0 {
				t.Errorf("%+v has no evidence", finding)
			}
		}
	})
}
