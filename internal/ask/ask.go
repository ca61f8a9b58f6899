package ask

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/grade"
	"github.com/relata/relata/internal/ask/plan"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/text/names"
)

const (
	maxVotes = 15
	// voteTemperature makes later votes differ from the first.
	voteTemperature = 0.7
	shownExamples   = 3
)

// Question is what Ask is given.
type Question struct {
	Text string
	// History is the conversation so far, oldest first.
	History []graph.Exchange
	// Votes is how often the model answers; the result that most agree on is taken. 0 means 1.
	Votes int
	// Listener may be nil.
	Listener Listener
}

func unanswered(outcome graph.Outcome) graph.Answer {
	return graph.Answer{Outcome: outcome, Evidence: []graph.Citation{}, Steps: []graph.Step{}}
}

// Ask answers a question. Usage is set even with an error.
func (o Oracle) Ask(ctx context.Context, question Question) (answer graph.Answer, err error) {
	if question.Text, err = plan.Tidy("question", question.Text); err != nil {
		return answer, err
	} else if question.Votes < 0 || question.Votes > maxVotes {
		return answer, mark.As(ErrInput, fmt.Errorf("votes is %d; it must be from 1 to %d", question.Votes, maxVotes))
	}
	question.Text, question.History = resume(question.Text, question.History)
	question.History = visible(question.History, o.In)
	j, err := o.open(ctx)
	if err != nil {
		return answer, err
	}
	defer func() {
		if answer.Usage = j.usage; err == nil {
			err = store.MarkCitedOCR(ctx, j.env.Store.Metadata, answer.Evidence)
		}
	}()
	linked, err := plan.Link(ctx, j.env.Store, j.schema, question.Text)
	if err != nil {
		return answer, err
	}
	library := o.Cache.Library(j.schema, j.env, o.Examples)
	planned, err := j.withoutModel(ctx, library, linked)
	switch {
	case err != nil:
		return graph.Answer{}, err
	// The graph's silence proves nothing, so with a model the text is consulted too.
	case planned != nil && (planned.Outcome != graph.NotInGraph || o.Model == nil):
		return *planned, nil
	case o.Tiny:
		return j.pickOut(ctx, question, planned)
	}
	var examples []graph.Program
	if len(o.In) == 0 {
		examples = library.Similar(linked, shownExamples)
	}
	answers := make([]graph.Answer, max(1, question.Votes))
	for i := range answers {
		q := &inquiry{job: j, asked: askedSoFar(question), listener: question.Listener}
		if i > 0 {
			q.request.Temperature = voteTemperature
		}
		if answers[i], err = q.answer(ctx, question, linked, examples); err != nil {
			return graph.Answer{}, err
		}
	}
	return elect(answers), nil
}

// withoutModel runs the user's own program for the question or, in place of a tiny model, the one that its wording
// suggests. It returns nil if there is none.
func (j *job) withoutModel(ctx context.Context, library *plan.Library, linked *plan.Question) (*graph.Answer, error) {
	if linked.Unclear != nil {
		// A capable model may be able to tell which is meant.
		if j.Model != nil && !j.Tiny {
			return nil, nil
		}
		answer := unanswered(graph.Unclear)
		answer.Clarification = linked.Unclear
		return &answer, nil
	}
	p, from := library.Recall(linked)
	note, found := tinyNote+"the program is what the question's wording suggests", from != nil
	if found {
		note = fmt.Sprintf("reused the program for %q", from.Question)
	} else if j.Tiny {
		p, found = library.Suggest(linked, j.env)
	}
	if !found {
		return nil, nil
	}
	result, err := j.run(ctx, p)
	if isProblem(err) {
		return nil, nil // an entity of another type may not fit the program
	}
	answer := evidenced(result)
	answer.Notes = slices.Concat(linked.Notes, answer.Notes, []string{note})
	return &answer, err
}

// evidenced withdraws an answer that rests on nothing, such as a count of 0: the graph's silence proves no absence.
func evidenced(result program.Result) graph.Answer {
	if result.Outcome == graph.Answered && result.Empty != nil {
		result.Outcome, result.Value = graph.NotInGraph, nil
	}
	return result.Answer
}

// answer is one vote.
func (q *inquiry) answer(ctx context.Context, question Question, linked *plan.Question, examples []graph.Program) (
	answer graph.Answer, err error,
) {
	task := describeExamples(examples) + describeHistory(question.History) + "Question: " + question.Text
	if err := q.begin(ctx, answerInstructions, linked, queriesFor(question), task); err != nil {
		return answer, err
	}
	q.request.Schema = []byte(answerSchema)
	err = q.pursue(ctx, func(r reply, last bool) (err error) {
		answer, err = q.conclude(ctx, r, last)
		return err
	})
	if _, refused := errors.AsType[objection](err); refused {
		answer = unanswered(graph.Unplanned)
		answer.Notes = []string{fmt.Sprintf("the model gave no usable answer in %d replies%s", maxTurns, hint.Detail(err))}
		return answer, nil
	}
	return answer, err
}

// elect returns the first of the commonest results. "Not stated" is a result; a failure abstains.
func elect(answers []graph.Answer) graph.Answer {
	ballot := func(a graph.Answer) string {
		texts := slices.Clone(grade.Texts(a))
		for i, text := range texts {
			texts[i] = names.Fold(text)
		}
		if slices.Sort(texts); len(texts) == 0 {
			return string(a.Outcome)
		}
		return jsonText(texts)
	}
	tally := map[string]int{}
	for _, answer := range answers {
		if answer.Outcome != graph.Unplanned {
			tally[ballot(answer)]++
		}
	}
	winner := slices.MaxFunc(answers, func(a, b graph.Answer) int { return tally[ballot(a)] - tally[ballot(b)] })
	if len(answers) > 1 && len(tally) > 0 {
		winner.Notes = append(winner.Notes, fmt.Sprintf("%d of %d answers agree", tally[ballot(winner)], len(answers)))
	}
	return winner
}
