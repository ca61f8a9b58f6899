package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/mark"
)

// voteTemperature makes later votes differ from the first.
const voteTemperature = 0.7

// asking is one question under way.
type asking struct {
	*session
	library   *library
	question  *question
	reading   reading
	system    string
	relations []graph.Relation
	// vouched are the relations that an example gives the question's words for.
	vouched []string
	// notes belong to the present vote.
	notes []string
}

func (a *asking) notef(format string, args ...any) {
	a.notes = append(a.notes, fmt.Sprintf(format, args...))
}

func unanswered(outcome graph.Outcome) graph.Answer {
	return graph.Answer{Outcome: outcome, Evidence: []graph.Citation{}, Steps: []graph.Step{}}
}

// Ask answers a question with the result that most of several programs agree on. Usage is set even with an error.
func (p *Planner) Ask(ctx context.Context, setting Setting, text string, votes int) (answer graph.Answer, err error) {
	if text, err = tidy("question", text); err != nil {
		return answer, err
	} else if votes < 0 || votes > maxVotes {
		return answer, mark.As(ErrInput, fmt.Errorf("votes is %d; it must be from 1 to %d", votes, maxVotes))
	}
	s, err := setting.open(ctx)
	if err != nil {
		return answer, err
	}
	defer func() { answer.Usage = s.usage }()
	q, which, err := link(ctx, s.env.Store, s.schema, text)
	if err != nil {
		return answer, err
	} else if which != nil {
		answer = unanswered(graph.Unclear)
		answer.Clarification = which
		return answer, nil
	}
	a := &asking{session: s, library: p.libraryFor(s, setting.Examples), question: q}
	if len(q.slots) > 1 {
		q.unlink(a.library.wording().Knows)
	}
	if answer, err = a.answer(ctx, max(1, votes)); err != nil {
		return graph.Answer{}, err
	}
	if answer.Outcome == graph.NotInGraph || answer.Outcome == graph.Unplanned {
		for _, name := range q.strangers {
			answer.Notes = append(answer.Notes, fmt.Sprintf("no entity is named %q", name))
		}
		if err := a.fromPassages(ctx, &answer); err != nil {
			return graph.Answer{}, err
		}
	}
	answer.Notes = slices.Concat(q.notes, answer.Notes)
	return answer, nil
}

func (a *asking) answer(ctx context.Context, votes int) (graph.Answer, error) {
	if recalled, from := a.library.recall(a.question); from != nil {
		result, err := a.run(ctx, recalled)
		// An entity of another type may not fit the program, and then the model plans.
		if _, unfit := errors.AsType[program.Problems](err); !unfit {
			result.Notes = append(result.Notes, fmt.Sprintf("reused the program for %q", from.Question))
			return evidenced(result), err
		}
	}
	if a.model == nil {
		return graph.Answer{}, errNoModel
	}
	a.reading, a.system = a.library.read(a.question, a.env), systemPrompt(a.schema, a.env)
	messages, err := a.prompt(ctx)
	if err != nil {
		return graph.Answer{}, err
	}
	request := llm.Request{
		Messages: messages, Schema: grammar(a.env, a.relations, a.schema.Types, len(a.question.slots)),
		MaxTokens: a.replyTokens,
	}
	answers := make([]graph.Answer, votes)
	for i := range answers {
		a.notes = nil
		if answers[i], err = a.attempt(ctx, request); err != nil {
			return graph.Answer{}, err
		}
		answers[i].Notes = append(answers[i].Notes, a.notes...)
		request.Temperature = voteTemperature
	}
	return elect(answers), nil
}

// evidenced withdraws an answer that rests on nothing, such as a count of 0: the graph's silence proves no absence.
func evidenced(result program.Result) graph.Answer {
	if result.Outcome == graph.Answered && result.Empty != nil {
		result.Outcome, result.Value = graph.NotInGraph, nil
	}
	return result.Answer
}

// elect returns the first of the commonest results. "Not in the graph" is a result; a failure to plan abstains.
func elect(answers []graph.Answer) graph.Answer {
	ballot := func(a graph.Answer) string {
		if list, ok := a.Value.([]string); ok {
			a.Value = slices.Sorted(slices.Values(list))
		}
		return string(a.Outcome) + jsonText(a.Value)
	}
	tally := map[string]int{}
	for _, answer := range answers {
		if answer.Outcome != graph.Unplanned {
			tally[ballot(answer)]++
		}
	}
	winner := slices.MaxFunc(answers, func(a, b graph.Answer) int { return tally[ballot(a)] - tally[ballot(b)] })
	if len(answers) > 1 && len(tally) > 0 {
		winner.Notes = append(winner.Notes, fmt.Sprintf("%d of %d programs agree", tally[ballot(winner)], len(answers)))
	}
	return winner
}

// attempt gets one plan, with its repairs.
func (a *asking) attempt(ctx context.Context, request llm.Request) (graph.Answer, error) {
	t := &trial{asking: a, answer: unanswered(graph.Unplanned)}
	for try := 0; ; try++ {
		var reply proposal
		var plan steps
		err := a.call(ctx, request, &reply, "steps", "ask")
		if err == nil {
			if plan, err = reply.decode(); err != nil {
				err = faulty{error: err}
			}
		}
		var objection string
		switch {
		case isFaulty(err):
			objection = err.Error()
		case err != nil:
			return graph.Answer{}, err
		case len(plan) == 0:
			return t.declined(reply.Ask), nil
		default:
			if objection, err = t.try(ctx, plan, try == repairs); objection == "" || err != nil {
				return t.answer, err
			}
		}
		if try == repairs {
			if t.empty == nil {
				a.notef("the model gave no usable program in %d tries; the last fault: %s", try+1, objection)
			}
			return t.answer, nil
		}
		// The fault goes before the question, and the failed reply is not shown as one: a small model would repeat it.
		request.Messages = slices.Clone(request.Messages)
		turn := &request.Messages[len(request.Messages)-1]
		turn.Content = "An earlier try failed: " + objection + "\n" + turn.Content
	}
}

// trial is the state of one attempt.
type trial struct {
	*asking
	answer graph.Answer
	// empty is the first plan that ran and found nothing; answer is then its result.
	empty   steps
	doubted bool
}

func (t *trial) declined(ask string) graph.Answer {
	if t.empty != nil {
		return t.answer
	}
	answer := unanswered(graph.NotInGraph)
	if ask = strings.TrimSpace(ask); ask != "" {
		for i, s := range slices.Backward(t.question.slots) {
			ask = strings.ReplaceAll(ask, slotName(i), s.name)
		}
		answer.Outcome, answer.Clarification = graph.Unclear, &graph.Clarification{Question: ask}
	}
	return answer
}

// try checks and runs a plan. With no objection, the trial's answer is final.
func (t *trial) try(ctx context.Context, plan steps, last bool) (objection string, err error) {
	bound := plan.bind(t.question, t.schema)
	checked, err := program.Check(bound, t.schema, t.env)
	if problems, is := errors.AsType[program.Problems](err); is {
		return explain(problems, bound), nil
	}
	plan = plan.spelt(checked)
	if err := t.strays(plan); err != nil {
		return err.Error(), nil
	}
	if t.empty != nil {
		if plan.encode() == t.empty.encode() || t.swaps(t.empty, plan) != nil {
			return "", nil
		}
	} else {
		if doubt := t.doubts(plan); doubt != nil && !t.doubted && !last {
			t.doubted = true
			return doubt.Error(), nil
		} else if doubt != nil {
			t.notef("check the program: %v", doubt)
		}
		if err := t.confirm(ctx, plan); errors.Is(err, errUnasked) {
			t.answer, t.notes = unanswered(graph.NotInGraph), []string{err.Error()}
			return "", nil
		} else if err != nil {
			return "", err
		}
	}
	result, err := t.run(ctx, readable(plan.bind(t.question, t.schema)))
	if problems, is := errors.AsType[program.Problems](err); is {
		return explain(problems, bound), nil
	} else if err != nil {
		return "", err
	}
	answer := evidenced(result)
	if answer.Outcome != graph.NotInGraph {
		if t.answer = answer; t.empty != nil {
			t.notef("a first program found nothing, and this one is its repair")
		}
		return "", nil
	}
	if t.empty == nil {
		t.empty, t.answer = plan, answer
	}
	// If the plan is what the words say, then nothing is the answer, and a repair could only change the question.
	if t.reading.steps != nil && t.fitsReading(plan) || result.Empty == nil {
		return "", nil
	}
	return fmt.Sprintf("%s found nothing (%s). Give no steps if the graph lacks the answer.",
		bound.Lines[result.Empty.Line-1], strings.Join(result.Empty.Notes, "; ")), nil
}

func explain(problems program.Problems, p program.Program) string {
	var lines []string
	for _, problem := range problems[:min(len(problems), 3)] {
		lines = append(lines, p.Lines[problem.Line-1].String()+": "+problem.Message)
	}
	return strings.Join(lines, "\n")
}

// spelt returns the steps with their relations and types as the schema spells them.
func (s steps) spelt(checked *program.Checked) steps {
	s = slices.Clone(s)
	for i, line := range s {
		function, _ := program.Lookup(line.Function)
		s[i].Args = slices.Clone(line.Args)
		for n, arg := range line.Args {
			if param, _ := function.Param(arg.Name); param.Literal >= program.RelationName {
				s[i].Args[n].Constant = checked.Constant(line.Variable, arg.Name)
			}
		}
	}
	return s
}
