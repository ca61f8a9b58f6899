package ask_test

import (
	"strings"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/grade"
)

func TestQuestionsAreLearntFromAPathAProgramOrTheirAnswers(t *testing.T) {
	b := newBench(t)
	var lessons graph.Lessons
	const staff = "a = entity('Tarn Dyes')\nfollow(a, 'staff')"
	b.script(nil, func() (err error) {
		b.oracle.Examples, lessons, err = b.oracle.Learn(t.Context(), []graph.Question{
			{Question: "vendors of tarn", Start: "tarn", Path: []string{"^supplies"}, Answers: []string{"x"}},
			{Question: "Home of Velm Yarns?", Answers: []string{"Turin"}},
			{Question: "How big is Tarn Dyes?", Program: staff, Answers: []string{"40"}},
			{Question: "Who owns Tarn Dyes?", Path: []string{"^owns"}, Answers: []string{"Kest Wool"}},
			{Question: "Who likes Tarn Dyes?", Answers: []string{"Nobody"}},
		})
		return err
	})
	if lessons.Learnt != 4 || lessons.Confirmed != 2 || len(lessons.Skipped) != 1 {
		t.Errorf("%+v", lessons)
	}
	b.want(b.ask("Vendors of Orlo Mills?"), graph.Answered, "Kest Wool, Tarn Dyes, Velm Yarns")
	b.want(b.ask("Home of Kest Wool?"), graph.Answered, "Perth")
	b.want(b.ask("How big is Kest Wool?"), graph.Answered, "9")
	b.want(b.ask("Who owns Kest Wool?", notStated), graph.NotInGraph, "")
}

func TestLearntWordsAreCombinedInNewWays(t *testing.T) {
	b := newBench(t)
	b.oracle.Tiny, b.oracle.Model = true, nil
	var questions []graph.Question
	firms := map[string]string{"vendor": "^supplies", "buyer": "supplies", "ally": "partners with"}
	for _, first := range []string{"vendor", "buyer", "ally"} {
		for _, second := range [][2]string{
			{"town", "based in"}, {"size", "staff"}, {"head", "^runs"}, {"buyer", "supplies"},
		} {
			for _, form := range []string{"What is the B of Tarn's A?", "Tarn's A's B?", "the B of the A of Tarn"} {
				text := strings.NewReplacer("A", first, "B", second[0]).Replace(form)
				path := []string{firms[first], second[1]}
				questions = append(questions, graph.Question{Question: text, Start: "Tarn", Path: path})
			}
		}
	}
	var err error
	b.oracle.Examples, _, err = b.oracle.Learn(t.Context(), questions)
	must(t, err)
	b.want(b.ask("What is the town of Velm Yarns's ally's vendor?"), graph.Answered, "Perth")
	b.want(b.ask("What is Kest Wool's size?"), graph.Answered, "9")
	b.want(b.ask("What is the size of Kest Wool's vendor's ally?"), graph.NotInGraph, "")
}

func TestOnlyTheExactSetIsCorrect(t *testing.T) {
	two := graph.Answer{Outcome: graph.Answered, Value: []string{"A", "b"}}
	if !grade.Exact(two, []string{"B", "a"}) || grade.Exact(two, []string{"a"}) || grade.Exact(two, nil) ||
		!grade.Exact(graph.Answer{Outcome: graph.NotInGraph}, nil) ||
		grade.Exact(graph.Answer{Outcome: graph.Unplanned}, nil) {
		t.Error("marked wrongly")
	}
}

func TestAnAcceptedAnswerIsShortAndHasWholeWords(t *testing.T) {
	for value, want := range map[any]bool{
		"No, in Lyon": true, false: true, "Nobody": false, "no " + strings.Repeat("word ", grade.MaxWords): false, nil: false,
	} {
		if grade.Accepted(graph.Answer{Value: value}, []string{"never", "no"}) != want {
			t.Errorf("%v is marked wrongly", value)
		}
	}
}

func TestASavedProgramServesItsOwnWordingAndIsAnExampleForOthers(t *testing.T) {
	b := newBench(t)
	b.oracle.Examples = []graph.Program{{Name: "rivals", Question: "Who are the rivals of Velm Yarns?", Text: `
		who = "Velm Yarns"
		firm = entity(who)
		buyers = follow(firm, "supplies")
		sellers = follow(buyers, "supplies", "in")
		difference(sellers, firm)`}}
	b.want(b.ask("who are the rivals of Velm Yarns"), graph.Answered, "Kest Wool, Tarn Dyes")
	b.want(b.ask("Who are the rivals of Tarn Dyes?"), graph.Answered, "Kest Wool, Velm Yarns")
	b.ask("Which rival of Tarn Dyes is oldest?", notStated)
	b.told(0, "difference(sellers, firm)")
}
