package plan_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/plan"
	"github.com/relata/relata/internal/ask/program/programtest"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/store/storetest"
)

func TestAFaultyPlanIsRepairedFromItsError(t *testing.T) {
	b := newBench(t)
	answer := b.ask("Who runs Orlo Mills?",
		"Sure! Here it is:\n```json\n"+steps(follow("rules", "in"))+"\n```\nHope that helps [1].",
		steps(follow("runs", "out")), steps(follow("Runs", "in")))
	b.want(answer, graph.Answered, "Ilse Roth, Jon Abel")
	b.told(1, `unknown relation "rules"; did you mean "runs"?`)
	b.told(2, `use direction="in"`)
	storetest.Equal(t, "program", answer.Program, `company = entity(name="Orlo Mills", type="Company")
answer = follow(start=company, relation="runs", direction="in")
`)
}

func TestRepairsAreBoundedAndNothingUncheckedRuns(t *testing.T) {
	b := newBench(t)
	answer := b.ask("Who heads Velm Yarns?", "no idea", steps(`{"do":"open","path":"x"}`), steps(`{"do":"plot"}`))
	if b.want(answer, graph.Unplanned, ""); len(answer.Steps) > 0 || answer.Program != "" {
		t.Errorf("ran %+v", answer)
	}
}

func TestAnEmptyStepGoesBackForRepair(t *testing.T) {
	b := newBench(t)
	confirmed := `{"means":["supplies"]}`
	answer := b.ask("Who sells to Orlo Mills?",
		steps(follow("supplies", "out")), confirmed, steps(follow("supplies", "in")))
	b.want(answer, graph.Answered, "Kest Wool, Tarn Dyes, Velm Yarns")
	b.told(2, `direction="in" would find`)
}

func TestSuppliersAreCountedNotGuessed(t *testing.T) {
	b := newBench(t)
	var files []ledger.Batch
	for i := range 34 {
		name := fmt.Sprint("Firm ", i)
		files = append(files, programtest.Says(graph.DocumentID(name), name+"|supplies|Orlo Mills"))
	}
	storetest.Commit(t, b.ledger, files...)
	answer := b.ask("How many suppliers does Orlo have?", copyExample)
	if b.want(answer, graph.Answered, "37"); answer.Evidence[len(answer.Evidence)-1].Number != 37 {
		t.Errorf("evidence: %+v", answer.Evidence)
	}
}

func TestAModelThatOnlyCopiesAnswersPlainQuestions(t *testing.T) {
	b := newBench(t)
	for question, want := range map[string]string{
		"Who supplies Tarn Dyes?":                             "Kest Wool",
		"whom does tarn dyes supply":                          "Orlo Mills",
		"Who is supplied by Tarn Dyes?":                       "Orlo Mills",
		"Where are the suppliers of Orlo Mills Ltd based?":    "Geneva, Perth, Turin",
		"Where are Tarn Dyes’s suppliers based?":              "Perth",
		"Which companies are based in Turin?":                 "Velm Yarns",
		"When was Orlo Mills founded?":                        "12 March 1987",
		"Who reports to Ilse?":                                "Piet Vos",
		"Tell me about Piet Vos":                              "Piet Vos | reports to | Ilse Roth",
		"How is Jon Abel connected with Lyon?":                "Jon Abel --runs--> Orlo Mills --based in--> Lyon",
		"Which companies were founded after 1990?":            "Tarn Dyes, Velm Yarns",
		"Which company has the most suppliers?":               "Orlo Mills",
		"Which company has the most staff?":                   "Orlo Mills",
		"Who runs Orlo Mills in 2001?":                        "Jon Abel",
		"How many companies are there?":                       "4",
		"Which company was founded first?":                    "Orlo Mills",
		"Where does Marlow (Person) live?":                    "Marlow",
		"Who supplies both Orlo Mills and Tarn Dyes, please?": "Kest Wool",
	} {
		t.Log(question)
		b.want(b.ask(question, copyExample), graph.Answered, want)
	}
}

func TestAnotherQuestionsAnswerIsNeverSwappedIn(t *testing.T) {
	b := newBench(t)
	based, none := steps(follow("based in", "out")), `{"means":["none"]}`
	for name, script := range map[string][]string{
		"nothing is the answer": {"Who supplies Kest Wool?", copyExample, `{"source":0,"answer":""}`},
		"nor is there a count":  {"How many suppliers does Kest Wool have?", copyExample},
		"a repair changes relation": {
			"When exactly was Kest Wool set up?", steps(follow("founded", "out")), `{"means":["founded"]}`, based,
		},
		"no word asks for it": {"What colour is the logo of Kest Wool?", based, none},
		"a step is left out":  {"What is the colour of Tarn Dyes's supplier?", copyExample, none},
		"the model declines":  {"What colour is the logo of Kest Wool?", steps()},
		"an unknown name":     {"who is zorbo?", steps(`{"do":"entities","type":"Person"}`), none},
	} {
		t.Log(name)
		b.want(b.ask(script[0], script[1:]...), graph.NotInGraph, "")
	}
	for question, reply := range map[string]string{
		"Where is Zorbo Ltd based?":           steps(`{"do":"entity","name":"Orlo Mills"}`, follow("based in", "out")),
		"Who does not supply Tarn Dyes?":      steps(follow("supplies", "in")),
		"Who ran Orlo Mills in 1995?":         steps(follow("runs", "in")),
		"Who owns Zorbo?":                     steps(`{"do":"entities","type":"Person"}`),
		"What is Kest Wool's buyer's colour?": steps(follow("supplies", "out")),
		"Which company is big?": steps(`{"do":"entities"}`,
			`{"do":"where","relation":"staff","op":">","value":"50"}`),
	} {
		b.want(b.ask(question, reply, reply, reply), graph.Unplanned, "")
	}
}

func TestASynonymIsTakenOnceTheModelConfirmsIt(t *testing.T) {
	b := newBench(t)
	answer := b.ask("Where is the head office of Kest Wool?", steps(follow("based in", "out")), `{"means":["based in"]}`)
	if b.want(answer, graph.Answered, "Perth"); !strings.Contains(strings.Join(answer.Notes, ""), "model's reading") {
		t.Errorf("notes: %q", answer.Notes)
	}
}

func TestWhatIsUnclearGetsAQuestionBack(t *testing.T) {
	b := newBench(t)
	storetest.Commit(t, b.ledger, programtest.Says("more.txt", "Ana Roth|lives in|Lyon"))
	for want, answer := range map[string]graph.Answer{
		`{Which "Marlow" do you mean? [Marlow (City) Marlow (Person)]}`:      b.ask("Where does Marlow live?", copyExample),
		`{Which "Roth" do you mean? [Ana Roth (Person) Ilse Roth (Person)]}`: b.ask("Where does Roth live?"),
		`{How near to Lyon? []}`: b.ask("What is near Lyon?", `{"steps":[],"ask":"How near to e1?"}`),
	} {
		if b.want(answer, graph.Unclear, ""); fmt.Sprint(*answer.Clarification) != want {
			t.Errorf("asked %v, want %s", *answer.Clarification, want)
		}
	}
}

func TestANewDocumentChangesTheAnswer(t *testing.T) {
	b := newBench(t)
	const question = "Who runs Kest Wool?"
	b.want(b.ask(question, copyExample), graph.NotInGraph, "")
	storetest.Commit(t, b.ledger, programtest.Says("new.txt", "Eva Lund|runs|Kest Wool"))
	b.want(b.ask(question, copyExample), graph.Answered, "Eva Lund")
}

func TestVotesTakeTheCommonestResult(t *testing.T) {
	b := newBench(t)
	cities, all := steps(`{"do":"follow","type":"City"}`), steps(`{"do":"follow"}`)
	answer := b.vote("Where is Kest Wool?", 3, all, cities, steps(`{"do":"follow"}`, `{"do":"of_type","type":"City"}`))
	if b.want(answer, graph.Answered, "Perth"); answer.Notes[len(answer.Notes)-1] != "2 of 3 programs agree" ||
		b.requests[0].Temperature != 0 || b.requests[1].Temperature == 0 {
		t.Errorf("notes: %q", answer.Notes)
	}
}

func TestAnAnswerFromPassagesIsQuotedAndSaysSo(t *testing.T) {
	b := newBench(t)
	document := programtest.Says("note.txt", "Kest Wool|weaves|tartan")
	for id := range document.Readings {
		document.Readings[id] = graph.Reading{Fingerprint: "no facts"}
	}
	storetest.Commit(t, b.ledger, document)
	const question = "What does Kest Wool weave?"
	answer := b.ask(question, steps(), `{"source":9,"answer":"tartan"}`, `{"source":1,"answer":"tartan"}`)
	if b.want(answer, graph.FromPassages, "tartan"); answer.Evidence[0].Quote != "Kest Wool weaves tartan." {
		t.Errorf("evidence: %+v", answer.Evidence)
	}
	b.told(2, "there is no source 9")
	invented := `{"source":1,"answer":"silk"}`
	b.want(b.ask(question, steps(), invented, invented, invented), graph.NotInGraph, "")
}

func TestAReportThatCitesAnUnknownSourceGoesBack(t *testing.T) {
	b := newBench(t)
	answer := b.ask("Write a short report on Piet Vos.", copyExample,
		`{"sentences":[{"text":"Piet reports to Ilse.","sources":[9]}]}`,
		`{"sentences":[{"text":"Piet reports to Ilse.","sources":[1]}]}`)
	b.want(answer, graph.Answered, "Piet reports to Ilse. [1]")
	b.told(2, "cites source 9")
}

func TestASavedProgramServesItsOwnWordingAndLikeOnes(t *testing.T) {
	b := newBench(t)
	b.setting.Examples = []graph.Program{{Name: "rivals", Question: "Who are the rivals of Velm Yarns?", Text: `
		who = "Velm Yarns"
		firm = entity(who)
		buyers = follow(firm, "supplies")
		sellers = follow(buyers, "supplies", "in")
		difference(sellers, firm)`}}
	b.want(b.ask("who are the rivals of Velm Yarns"), graph.Answered, "Kest Wool, Tarn Dyes")
	b.want(b.ask("Who are the rivals of Tarn Dyes?"), graph.Answered, "Kest Wool, Velm Yarns")
	b.want(b.ask("Name the rivals of Tarn Dyes.", copyExample), graph.Answered, "Kest Wool, Velm Yarns")
}

func TestThePromptsStartDoesNotDependOnTheQuestion(t *testing.T) {
	b := newBench(t)
	var claims []graph.Claim
	for i := range 200 {
		claims = append(claims, storetest.Claim("Hub", fmt.Sprintf("rel%dx", i), "Rim"))
	}
	storetest.Commit(t, b.ledger, storetest.Says("wide.txt", claims...))
	b.want(b.ask("Who supplies Tarn Dyes?", copyExample), graph.Answered, "Kest Wool")
	first := b.requests[0]
	b.want(b.ask("What is the rel150x of Hub?", copyExample), graph.Answered, "Rim")
	if first.Messages[0] != b.requests[0].Messages[0] ||
		strings.Contains(fmt.Sprint(first.Messages, string(first.Schema)), "rel150x") {
		t.Error("the system prompt varies, or lists relations that cannot matter")
	}
}

func TestUnusableQuestionsAreRefused(t *testing.T) {
	b := newBench(t)
	for question, votes := range map[string]int{" ? ": 1, strings.Repeat("why ", 300): 1, "Who?": 99} {
		if _, err := b.planner.Ask(t.Context(), b.setting, question, votes); !errors.Is(err, plan.ErrInput) {
			t.Errorf("%.20q: %v", question, err)
		}
	}
	b.setting.Model = nil
	if _, err := b.planner.Ask(t.Context(), b.setting, "Who runs Orlo Mills?", 1); !errors.Is(err, llm.ErrUnavailable) {
		t.Error(err)
	}
}

// stubborn gives one reply to everything.
type stubborn string

func (s stubborn) Complete(context.Context, llm.Request) (llm.Reply, error) {
	return llm.Reply{Content: string(s)}, nil
}

// FuzzAsk holds that whatever is asked and replied, a program that ran passes the checker as it is shown.
func FuzzAsk(f *testing.F) {
	f.Add("Who supplies Orlo Mills?", steps(follow("supplies", "in"), `{"do":"count"}`))
	f.Add("Is Lyon's e1 far from 青岚 (City)?", steps(`{"do":"geocode"}`, `{"do":"within","of":"e2","km":5}`))
	f.Add("Map Marlow", steps(`{"do":"search","text":"e1 x"}`, `{"do":"named_in"}`, `{"do":"union","b":"e1"}`))
	f.Add("Tarn is not based in Lyon.",
		`{"triples":[{"subject":"Tarn","predicate":"based in","object":"Lyon","denied":true}]}`)
	var planner plan.Planner
	var setting plan.Setting
	setting.Store = programtest.Ledger(f).Graph()
	f.Fuzz(func(t *testing.T, question, reply string) {
		setting.Model = stubborn(reply)
		if answer, err := planner.Ask(t.Context(), setting, question, 1); err == nil && answer.Program != "" {
			_, err := plan.Check(t.Context(), setting, answer.Program)
			must(t, err)
		}
		if _, err := plan.Verify(t.Context(), setting, question); !errors.Is(err, plan.ErrInput) {
			must(t, err)
		}
	})
}
