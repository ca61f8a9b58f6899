package ask

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/grade"
	"github.com/relata/relata/internal/ask/program"
)

// conclude makes an answer of a reply that ends an inquiry, or objects to it.
func (q *inquiry) conclude(ctx context.Context, r reply, last bool) (graph.Answer, error) {
	switch r.Action {
	case actAsk:
		return q.askBack(r)
	case actNotStated:
		return q.notStated(r), nil
	case actShow, actAnswer:
		if err := q.compute(ctx, r.Program); err != nil {
			return graph.Answer{}, err
		} else if r.Action == actShow {
			return q.show(last)
		}
		return q.checkAnswer(ctx, r, last)
	}
	return graph.Answer{}, objectf("there is no action %q", r.Action)
}

func (q *inquiry) askBack(r reply) (graph.Answer, error) {
	answer := unanswered(graph.Unclear)
	answer.Clarification = &graph.Clarification{Question: flat(r.Question), Choices: r.Choices}
	switch {
	case q.unclear != nil && len(r.Choices) == 0:
		answer.Clarification = q.unclear
	case answer.Clarification.Question == "":
		return graph.Answer{}, objectf(`"ask" needs a "question"`)
	}
	return answer, nil
}

// notStated keeps those of the reply's sentences that pass the checks, and shows any program that found nothing.
func (q *inquiry) notStated(r reply) graph.Answer {
	answer, c := unanswered(graph.NotInGraph), q.citer()
	var said []string
	for _, sentence := range r.Sentences {
		if text, _, err := q.say(c, sentence, ""); err == nil && text != "" {
			said = append(said, text)
		}
	}
	answer.Explanation, answer.Evidence = strings.Join(said, " "), c.evidence()
	if _, last := q.lastRun(); last != nil && last.Empty != nil {
		last.describe(&answer)
	}
	return answer
}

// describe adds to an answer the program that it draws on.
func (r *run) describe(answer *graph.Answer) {
	answer.Program, answer.Steps, answer.Cut = r.Program, r.Steps, r.Cut
	answer.Notes = append(answer.Notes, r.Notes...)
}

// show gives the last program's result as it is.
func (q *inquiry) show(last bool) (graph.Answer, error) {
	number, r := q.lastRun()
	if r == nil {
		return graph.Answer{}, objectf(`"show" needs a "program"`)
	}
	answer := evidenced(r.Result)
	if answer.Outcome != graph.Answered && !last {
		return graph.Answer{}, objectf("the program found nothing, which proves nothing. Mend it, or go by the passages")
	}
	c := q.citer()
	c.cite([]int{number}, "")
	answer.Evidence = c.evidence()
	return answer, nil
}

// say checks a sentence, and returns it with its citations, and the sources that it rests on.
func (q *inquiry) say(c *citer, sentence program.Sentence, answer string) (text string, sources []int, err error) {
	text = flat(ownMarks.ReplaceAllString(sentence.Text, ""))
	sources, missing, err := q.bearOut(text, sentence.Sources, q.asked)
	if err != nil || text == "" {
		return "", nil, err
	} else if missing != nil {
		return "", nil, objectf("%q has %s, which its sources lack and no program has computed", text, quoteAll(missing))
	}
	return strings.TrimSpace(text + " " + marks(c.cite(sources, text+" "+answer))), sources, nil
}

func quoteAll(texts []string) string { return `"` + strings.Join(texts, `" and "`) + `"` }

// checkAnswer leaves out a sentence that cites nothing and, in the last reply, one that fails the checks.
func (q *inquiry) checkAnswer(ctx context.Context, r reply, last bool) (graph.Answer, error) {
	for i, item := range r.Answer {
		if r.Answer[i] = ownMarks.ReplaceAllString(item, ""); len(strings.Fields(item)) > grade.MaxWords && !last {
			return graph.Answer{}, objectf(`"answer" is too long; say the rest in "sentences"`)
		}
	}
	if len(r.Answer) == 0 {
		return graph.Answer{}, objectf(`"answer" is empty`)
	}
	answer, c, short := unanswered(graph.Answered), q.citer(), strings.Join(r.Answer, "; ")
	var said []string
	var cited []int
	for _, sentence := range r.Sentences {
		text, sources, err := q.say(c, sentence, short)
		switch {
		case err != nil && !last:
			return graph.Answer{}, err
		case err != nil:
			answer.Notes = append(answer.Notes, "a sentence that failed the checks was left out")
		case len(sources) > 0:
			said, cited = append(said, text), append(cited, sources...)
		}
	}
	if number, _ := q.lastRun(); strings.TrimSpace(r.Program) != "" {
		cited = append(cited, number)
	}
	for _, item := range r.Answer {
		sources, missing, err := q.bearOut(item, cited, "")
		if err != nil {
			return graph.Answer{}, err
		} else if missing != nil {
			return graph.Answer{}, objectf("the answer has %s, which the cited sources lack and no program has computed",
				quoteAll(missing))
		}
		cited = sources
	}
	if len(cited) == 0 {
		return graph.Answer{}, objectf(`no sentence cites a source`)
	}
	c.cite(slices.DeleteFunc(slices.Clone(cited), func(n int) bool { return q.all[n-1].run == nil }), "")
	answer.Explanation, answer.Evidence = strings.Join(said, " "), c.evidence()
	return answer, q.shape(ctx, &answer, r.Answer, cited)
}

// shape sets an answer's value and outcome by what it rests on.
func (q *inquiry) shape(ctx context.Context, answer *graph.Answer, items []string, cited []int) error {
	var used *run
	for _, n := range slices.Sorted(slices.Values(cited)) {
		if r := q.all[n-1].run; r != nil {
			used = r
		}
	}
	if used != nil {
		used.describe(answer)
	}
	read := slices.ContainsFunc(answer.Evidence, func(c graph.Citation) bool { return c.Fact == "" })
	switch {
	case len(answer.Evidence) == 0 && (used == nil || used.Empty != nil):
		answer.Outcome, answer.Explanation = graph.NotInGraph, ""
	case used != nil && used.gives(items):
		answer.Value, answer.Entities, answer.Table, answer.Map = used.Value, used.Entities, used.Table, used.Map
	case read && len(items) == 1:
		answer.Outcome, answer.Value = graph.FromPassages, items[0]
	case read:
		answer.Outcome, answer.Value = graph.FromPassages, items
	default:
		answer.Value = items
		return q.identify(ctx, answer, items)
	}
	return nil
}

// gives reports whether the items are the program's result, and no more.
func (r *run) gives(items []string) bool {
	if number, ok := r.Value.(float64); ok && len(items) == 1 {
		stated, err := strconv.ParseFloat(items[0], 64)
		return err == nil && stated == number
	}
	return r.Value != nil && grade.Exact(r.Answer, items)
}

// identify gives the ids behind those of an answer's names that are one entity's.
func (q *inquiry) identify(ctx context.Context, answer *graph.Answer, items []string) error {
	ids := make([]graph.EntityID, len(items))
	for i, item := range items {
		found, err := program.Named(ctx, q.env.Store, item)
		if err != nil {
			return fmt.Errorf("look up %q: %w", item, err)
		} else if len(found) == 1 {
			ids[i], answer.Entities = found[0].ID, ids
		}
	}
	return nil
}
