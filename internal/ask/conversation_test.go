package ask_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask"
	"github.com/relata/relata/internal/ask/program/programtest"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/store/storetest"
)

func TestAFollowUpFindsWhatTheLastAnswerNamed(t *testing.T) {
	b := newBench(t)
	b.write("b.txt", "Oda Wenn: Malmö.")
	history := ask.Continue(nil, "Who started Quill?", nil, graph.Answer{Value: "Oda Wenn", Explanation: "She did. [1]"})
	answer := b.put(ask.Question{Text: "Where is she from?", History: history},
		answering("Malmö", "From Malmö.", "<Malmö>"))
	b.want(answer, graph.FromPassages, "Malmö")
	b.told(0, "Q: Who started Quill?\nA: Oda Wenn. She did.\n")
}

func TestAChoiceCanBeSentBackAsItIs(t *testing.T) {
	b := newBench(t)
	storetest.Commit(t, b.ledger, programtest.Says("more.txt", "Ana Roth|lives in|Lyon"))
	b.oracle.Tiny = true
	for question, want := range map[string][2]string{
		"Where does Marlow live?": {"[Marlow (City) Marlow (Person)]", "Marlow"},
		"Where does Roth live?":   {"[Ana Roth (Person) Ilse Roth (Person)]", "Paris"},
	} {
		answer := b.ask(question)
		b.want(answer, graph.Unclear, "")
		choices := answer.Clarification.Choices
		storetest.Equal(t, "choices", fmt.Sprint(choices), want[0])
		history := ask.Continue(nil, question, nil, answer)
		b.want(b.put(ask.Question{Text: choices[1], History: history}), graph.Answered, want[1])
		b.want(b.ask(question+" ("+choices[1]+")"), graph.Answered, want[1])
	}

	b.oracle.Tiny = false
	const question = "Where is Marlow?"
	answer := b.ask(question, doing("show", "entity('Marlow')"), `{"action":"ask","question":"Which?"}`)
	history := ask.Continue(nil, question, nil, answer)
	b.put(ask.Question{Text: "Marlow (City)", History: history}, notStated)
	b.told(0, "Entities in the graph: Marlow (City)\n")
	b.told(0, "Question: Where is Marlow? (Marlow (City))")
}

func TestNothingFromOtherDocumentsReachesTheModelOrTheAnswer(t *testing.T) {
	b := newBench(t)
	storetest.Commit(t, b.ledger, programtest.Says("open/a.txt", "Quill|supplies|Brenna"),
		programtest.Says("secret.txt", "Quill Ltd|supplies|Brenna|1961", "Quill Ltd|secretly owns|Secretco",
			"Secretco|supplies|Brenna"))
	for i := range 150 {
		b.write(graph.DocumentID(fmt.Sprint("secret", i)), fmt.Sprint("Who supplies Brenna? Secret ", i))
	}
	b.oracle.In = []string{"open"}
	b.oracle.Examples = []graph.Program{{Name: "x", Question: "Who else supplies Secretco?", Text: "entity('Secretco')"}}
	history := ask.Continue(nil, "Whom does Quill own?", nil, graph.Answer{Value: "Secretco"})
	const all = "every = entities()\nknown = facts(every)\n"
	answer := b.put(ask.Question{Text: "Who supplies Brenna?", History: history},
		`{"action":"search","search":["who"],"program":"found = search('Brenna')"}`,
		doing("program", "a = find('Quill')\nfollow(a, 'owns')"), doing("program", all+"table(known)"), doing("show", all))
	b.want(answer, graph.Answered, "Quill | supplies | Brenna")
	seen := fmt.Sprint(b.requests[3].Messages[1:], answer)
	for _, secret := range []string{"ecret", "1961", "Ltd", "Orlo", "staff"} {
		if strings.Contains(seen, secret) {
			t.Errorf("%q is in %s", secret, seen)
		}
	}
	storetest.Equal(t, "verdict", b.verify("Secretco | supplies | Brenna"), "unknown unknown")
}

func TestQuestionsFollowUpsAndClaimsAreMarkedTogether(t *testing.T) {
	b := newBench(t)
	var together sync.WaitGroup
	together.Add(2)
	b.oracle.Model = modelFunc(func(r llm.Request) string {
		switch prompt := r.Messages[1].Content; {
		case strings.HasSuffix(prompt, "Where is Kest Wool?"), strings.HasSuffix(prompt, "Kest Wool's logo?"):
			// Neither is answered until both have been asked.
			together.Done()
			together.Wait()
			return answering("in Perth", "It is there.", "1")
		case strings.Contains(prompt, "A: in Perth."):
			return answering("Scotland", "It is there.", "1")
		}
		return notStated
	})
	marks, err := b.oracle.Evaluate(t.Context(), ask.Exam{Concurrency: 3, Questions: []graph.Question{
		{Question: "Where is Kest Wool?", Accepted: []string{"Perth"}},
		{Question: "In which land?", Answers: []string{"scotland"}, After: 1},
		{Question: "Kest Wool's logo?"},
		{Question: "Who is Zorbo?"},
		{Question: "Tarn Dyes | based in | Geneva", Verdict: graph.Supported},
		{Question: "Tarn Dyes | staff | 40", Verdict: graph.Contradicted},
	}})
	if must(t, err); marks.Correct != 4 || marks.Unfounded != 2 || marks.Usage.Calls != 4 || len(marks.Misses) != 2 {
		t.Errorf("got %+v", marks)
	}
}

func TestTheMarksBeforeAFailureAreKept(t *testing.T) {
	b := newBench(t)
	b.oracle.Model = nil
	claim := graph.Question{Question: "Tarn Dyes | based in | Geneva", Verdict: graph.Supported}
	marks, err := b.oracle.Evaluate(t.Context(), ask.Exam{Concurrency: 4, Questions: []graph.Question{
		claim, {Question: "Who?"}, {Question: "Why?", After: 2}, claim, claim, claim,
	}})
	if !errors.Is(err, llm.ErrUnavailable) || marks.Questions != 1 || marks.Correct != 1 {
		t.Errorf("got %+v, %v", marks, err)
	}
}
