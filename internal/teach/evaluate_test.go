package teach_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/internal/teach"
)

func trial(options extract.Options) teach.Trial {
	return teach.Trial{Options: options, Split: func(text string) []graph.Chunk { return []graph.Chunk{{Text: text}} }}
}

// labelled takes triples written as "a | b | c".
func labelled(id, text string, triples ...string) graph.Sample {
	s := graph.Sample{ID: id, Text: text}
	for _, triple := range triples {
		parts := strings.Split(triple, " | ")
		s.Triples = append(s.Triples, graph.Triple{Subject: parts[0], Predicate: parts[1], Object: parts[2]})
	}
	return s
}

func TestScoreCountsEachTextsDistinctTriples(t *testing.T) {
	gold := []graph.Sample{
		labelled("1", "", "U.S. | knows | a - b", "A | partner of | B", "New York | knows | C"),
		labelled("2", "", "D | knows | E"), labelled("3", ""),
	}
	predicted := []graph.Sample{
		labelled("3", "", "D | knows | E"), labelled("9", "", "F | knows | G"),
		labelled("1", "", "u . s . | KNOWS | A-B", "U.S. | knows | a-b", "B | partner of | A", "NewYork | knows | C",
			"C | knows | A"),
	}
	e, missing, err := teach.Score(gold, predicted, schema)
	want := graph.Score{Precision: 0.2, Recall: 0.25, F1: 2.0 / 9, Correct: 1, Predicted: 5, Gold: 4}
	if err != nil || missing != 1 || e.Score != want || e.Symmetric.Correct != 2 || len(e.Errors) != 3 {
		t.Errorf("%+v, %d missing, error %v", e, missing, err)
	}
	if r := e.Relations["knows"]; r.Correct != 1 || r.Gold != 3 || r.Predicted != 4 {
		t.Errorf("knows: %+v", r)
	}
	if _, _, err := teach.Score(gold, append(predicted, predicted[0]), schema); err == nil {
		t.Error("two predictions for one text were scored")
	}
}

func TestTheIntervalMatchesTheBinomialOne(t *testing.T) {
	var gold, predicted []graph.Sample
	for i := range 400 {
		gold = append(gold, labelled(fmt.Sprint(i), "", "a | knows | 0"))
		predicted = append(predicted, labelled(fmt.Sprint(i), "", fmt.Sprint("a | knows | ", i%2)))
	}
	e, _, err := teach.Score(gold, predicted, schema)
	if low, high := e.Interval[0], e.Interval[1]; err != nil || low < 0.44 || low > 0.46 || high < 0.54 || high > 0.56 {
		t.Errorf("interval %v, want 0.5 ± 0.049; %v", e.Interval, err)
	}
}

var clause = regexp.MustCompile(`\[1\] .*?(\w+) (works for|visited) (\w+)`)

// naive takes any two names around "works for" or "visited" for staff, unless its prompt has the given words.
func naive(unless string) *model {
	return &model{Answer: func(_ int, r llm.Request) (llm.Reply, error) {
		if strings.Contains(string(r.Schema), "lesson") {
			return llm.Reply{Content: `{"lesson":"A visit is not a job."}`}, nil
		}
		match := clause.FindStringSubmatch(lastTurn(r))
		if match == nil || strings.Contains(lastTurn(r), unless) {
			return llm.Reply{Content: facts()}, nil
		}
		return llm.Reply{Content: facts(fact(match[1], "works for", match[3]))}, nil
	}}
}

var staff = []graph.Sample{
	labelled("1", "Ilse works for Orlo.", "Ilse | works for | Orlo"), labelled("2", "Piet visited Tarn."),
	labelled("3", "Ana works for Velm.", "Ana | works for | Velm"), labelled("4", "Jon visited Aubrac."),
}

func TestATextUnderTestIsNeverShownItself(t *testing.T) {
	m := saying(call("SearchSamples", "Ilse"), call("SearchMemory", "Ilse works for Orlo."), facts())
	options := extract.Options{Model: m, Strategy: "react", Schema: schema,
		Samples:  append([]graph.Sample{labelled("x", "Secret. ILSE works  for Orlo .")}, staff...),
		Memories: []graph.Memory{{ID: "w", Kind: graph.MemoryWrong, Text: staff[0].Text, Right: staff[0].Triples}}}
	if _, err := trial(options).Evaluate(t.Context(), staff[:1], graph.Ablation{}, nil, 0); err != nil {
		t.Fatal(err)
	}
	if all := strings.ToLower(whole(m.Requests[2])); strings.Count(all, "for orlo") != 2 ||
		strings.Contains(all, "secret") {
		t.Errorf("the text should stand only as the passage and in the model's own query:\n%s", all)
	}
	wantContains(t, whole(m.Requests[0]), "Ana works for Velm")
}

func TestEachAblationTakesAwayItsOwnPart(t *testing.T) {
	const sample, guideline, entity, profile, wrong, lesson = "Piet works", "volunteer", "Orlo Mills (Company)", "Part 0", "Right: Ana", "Mind it"
	for _, c := range []struct {
		ablation graph.Ablation
		gone     []string
	}{
		{graph.Ablation{}, []string{profile}},
		{graph.Ablation{Memory: "deep"}, nil},
		{graph.Ablation{Without: []string{"samples"}, Memory: "deep"}, []string{sample}},
		{graph.Ablation{Without: []string{"guidelines"}, Memory: "deep"}, []string{guideline}},
		{graph.Ablation{Without: []string{"kg"}, Memory: "deep"}, []string{entity, profile}},
		{graph.Ablation{Without: []string{"retrieval"}, Memory: "deep"}, []string{sample, guideline, entity, profile}},
		{graph.Ablation{Without: []string{"memory"}, Memory: "deep"}, []string{profile, wrong, lesson}},
		{graph.Ablation{Memory: "shallow"}, []string{profile, lesson}},
	} {
		m := saying(facts())
		options := extract.Options{Model: m, Schema: schema, Samples: samples, Guidelines: guidelines,
			Graph: newHub("Orlo Mills"),
			Memories: []graph.Memory{
				{Kind: graph.MemoryWrong, Text: staff[2].Text, Right: staff[2].Triples},
				{Kind: graph.MemoryLesson, Text: staff[2].Text, Right: staff[2].Triples, Lesson: lesson},
			}}
		if _, err := trial(options).Evaluate(t.Context(), []graph.Sample{{Text: ilse}}, c.ablation, nil, 0); err != nil {
			t.Fatal(err)
		}
		for _, part := range []string{sample, guideline, entity, profile, wrong, lesson} {
			if strings.Contains(whole(m.Requests[0]), part) == slices.Contains(c.gone, part) {
				t.Errorf("%+v: wrong about %q", c.ablation, part)
			}
		}
	}
}

func TestRandomRetrievalIgnoresWordsAndRepeats(t *testing.T) {
	prompt := func(way string) string {
		m := saying(facts())
		options := extract.Options{Model: m, Samples: append(patterned(200), staff[2])}
		if _, err := trial(options).Evaluate(t.Context(), staff[:1], graph.Ablation{Retrieval: way}, nil, 0); err != nil {
			t.Fatal(err)
		}
		return whole(m.Requests[0])
	}
	wantContains(t, prompt("lexical"), "Velm")
	first := prompt("random")
	if wantLacks(t, first, "Velm"); prompt("random") != first {
		t.Error("two runs drew different samples")
	}
	for _, bad := range []graph.Ablation{{Retrieval: "embedding"}, {Without: []string{"sample"}}, {Memory: "wide"}} {
		if _, err := trial(extract.Options{}).Evaluate(t.Context(), staff, bad, nil, 0); !errors.Is(err, mark.ErrInput) {
			t.Errorf("%+v: error %v", bad, err)
		}
	}
}

func TestBehaviouralChecksCatchAModelThatIgnoresNegation(t *testing.T) {
	for unless, passed := range map[string]int{"not true": 2, "never": 0} {
		e, err := trial(extract.Options{Model: naive(unless), Schema: schema}).Evaluate(t.Context(), staff,
			graph.Ablation{}, nil, 5)
		if err != nil || e.NameSwap.Cases != 2 || e.NameSwap.Passed != 2 || e.Negation.Cases != 2 ||
			e.Negation.Passed != passed {
			t.Errorf("swap %+v, negation %+v, error %v", e.NameSwap, e.Negation, err)
		}
	}
	e, err := trial(extract.Options{Model: naive("Ana works for Orlo"), Schema: schema}).Evaluate(t.Context(), staff,
		graph.Ablation{}, nil, 5)
	if err != nil || e.NameSwap.Passed != 1 || e.NameSwap.Failures[0].Text != "Ana works for Orlo." {
		t.Errorf("swap %+v, error %v", e.NameSwap, err)
	}
}

func TestAnEvaluationThatStopsIsContinued(t *testing.T) {
	m := naive("never")
	limited := &model{Answer: func(call int, r llm.Request) (llm.Reply, error) {
		if call == 2 {
			return llm.Reply{}, llm.ErrBudget
		}
		return m.Answer(call, r)
	}}
	part, err := trial(extract.Options{Model: limited, Schema: schema}).Evaluate(t.Context(), staff, graph.Ablation{},
		nil, 0)
	if !errors.Is(err, llm.ErrBudget) || part.Texts != 2 {
		t.Fatalf("%d texts, error %v", part.Texts, err)
	}
	e, err := trial(extract.Options{Model: m, Schema: schema}).Evaluate(t.Context(), staff, graph.Ablation{},
		part.Predictions, 0)
	if err != nil || len(m.Requests) != 2 || e.Calls != 4 || e.Precision != 0.5 || e.Recall != 1 {
		t.Errorf("%+v after %d calls, error %v", e.Score, len(m.Requests), err)
	}
}

// learn returns the memories after a course.
func learn(t *testing.T, m *model, memories []graph.Memory, from []graph.Sample) ([]graph.Memory, graph.Learning) {
	t.Helper()
	options := extract.Options{Model: m, Schema: schema, Memories: slices.Clone(memories), Guidelines: guidelines}
	keep := func(fresh []graph.Memory, stale []string) error {
		for _, m := range fresh {
			stale = append(stale, m.ID)
		}
		memories = append(slices.DeleteFunc(memories, func(m graph.Memory) bool { return slices.Contains(stale, m.ID) }),
			fresh...)
		return nil
	}
	learnt, err := trial(options).Learn(t.Context(), from, teach.Course{Practice: 10, Reflections: 1, Keep: keep})
	if err != nil {
		t.Fatal(err)
	}
	return memories, learnt
}

func TestALessonIsKeptOnlyIfItHelpsOnOtherSamples(t *testing.T) {
	for heeds, kept := range map[string]int{"A visit is not a job": 1, "never": 0} {
		m := naive(heeds)
		memories, learnt := learn(t, m, nil, staff)
		if learnt.Mistakes != 2 || learnt.LessonsTried != 1 || learnt.LessonsKept != kept || len(memories) != 6+kept {
			t.Errorf("%+v, %d memories", learnt, len(memories))
		}
		wantContains(t, lastTurn(m.Requests[4]), "volunteer", "Wrongly given: Piet | works for | Tarn")
		wantContains(t, lastTurn(m.Requests[5]), "Lesson: A visit is not a job.", "Jon visited")
	}
}

func TestASampleIsReadAgainOnlyWithNewLabels(t *testing.T) {
	memories, _ := learn(t, naive("never"), nil, staff)
	if _, again := learn(t, naive("never"), memories, staff); again.Calls != 0 || again.New != 0 {
		t.Errorf("%+v", again)
	}
	memories, learnt := learn(t, naive("never"), memories,
		[]graph.Sample{labelled("2", staff[1].Text, "Piet | works for | Tarn")})
	if learnt.Read != 1 || learnt.Mistakes != 0 || len(memories) != 5 {
		t.Errorf("%+v, memories %+v", learnt, memories)
	}
}

func distil(t *testing.T, d teach.Distiller) (training, validation string, made graph.Distillation) {
	t.Helper()
	var a, b bytes.Buffer
	made, err := d.Write(&a, &b)
	if err != nil {
		t.Fatal(err)
	}
	return a.String(), b.String(), made
}

func TestAStudentIsAskedAsItWasTrained(t *testing.T) {
	training, validation, made := distil(t, teach.Distiller{Schema: schema, Samples: patterned(40), Rationales: true,
		Swaps: 1})
	if made.Validation != 2 || made.Training != 76 {
		t.Errorf("%+v", made)
	}
	wantContains(t, training, `"content":"- `, `Relations: works for.`, `Names: Ann`)
	for line := range strings.Lines(training + validation) {
		var row struct{ Messages []llm.Message }
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatal(err)
		}
		m := saying(row.Messages[2].Content)
		text := strings.TrimPrefix(row.Messages[1].Content, "Passage:\n[1] ")
		reading := read(t, extract.Options{Model: m, Strategy: "student", Schema: schema}, text)
		if len(reading.Claims) != 1 || !slices.Equal(m.Requests[0].Messages, row.Messages[:2]) {
			t.Fatalf("%s gave %v from %v", line, reading, m.Requests[0].Messages)
		}
		if strings.Contains(validation, line) && strings.Contains(training, text) {
			t.Errorf("%q is in both files", text)
		}
	}
}

func TestAConfirmedTrajectoryGivesItsOwnRationale(t *testing.T) {
	memories, _ := learn(t, saying(`{"thought":"She is on the staff.","facts":[`+fact("Ilse", "works for", "Orlo")+"]}"),
		nil, staff)
	training, validation, _ := distil(t, teach.Distiller{Schema: schema, Memories: memories, Rationales: true})
	// It is the reason given for every text, but a right one only where the reply matched the labels.
	if n := strings.Count(training+validation, "on the staff"); n != 3 {
		t.Errorf("the thought stands %d times in %s", n, training+validation)
	}
	training, validation, _ = distil(t, teach.Distiller{Schema: schema, Memories: memories})
	wantLacks(t, training+validation, "thought")
}

func TestDraftsCoverDifferentWording(t *testing.T) {
	pool := append(patterned(1), patterned(1)[0], patterned(1)[0], patterned(2)[1], labelled("h", "Heading"))
	sheet, n, _, err := trial(extract.Options{Model: saying(facts())}).Draft(t.Context(), pool, 2)
	if err != nil || n != 2 {
		t.Fatal(n, err)
	}
	wantContains(t, sheet, "hired", "lives")
}

func TestASheetSurvivesAnEditor(t *testing.T) {
	const text = "#1 A|B\\C works for Orlo since 1999.\n\n[x] done\n> quoted"
	reply := facts(fact(`#1 A|B\C`, "works for", "Orlo", `"from":"1999"`))
	sheet, _, _, err := trial(extract.Options{Model: saying(reply), Schema: schema}).Draft(t.Context(),
		[]graph.Sample{{ID: "a", Text: text}}, 1)
	if err != nil {
		t.Fatal(err)
	}
	if ticked, unticked, err := teach.ReadSheet(sheet, schema); len(ticked) != 0 || unticked != 1 || err != nil {
		t.Errorf("an unchecked draft became %v; %v", ticked, err)
	}
	edited := strings.ReplaceAll(strings.Replace(sheet, "[ ]", " [X ]", 1)+"orlo｜Founded｜1999", "\n", "\r\n")
	ticked, _, err := teach.ReadSheet(edited, schema)
	if err != nil || ticked[0].Text != text {
		t.Fatal(ticked, err)
	}
	wantContains(t, fmt.Sprint(ticked[0].Triples),
		`{#1 A|B\C Person works for Orlo Company map[from:1999] 0} {Orlo Company founded 1999 date`)
	_, _, err = teach.ReadSheet("[x]\n> Ilse works for Orlo.\nIlse works for Orlo\nPiet | works for | Orlo\nIlse | likes | Orlo", schema)
	wantContains(t, fmt.Sprint(err), "line 3: a fact is written", "line 4: name not in the text",
		"line 5: relation not in")
}
