package ask

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/plan"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/llm"
)

const (
	// maxTurns is the most replies in one inquiry.
	maxTurns = 5
	// maxQueries and maxRead bound what one reply may ask to see, and readBytes each passage of that.
	maxQueries = 3
	maxRead    = 3
	readBytes  = 6000
)

// Listener hears of a question while it is being answered.
type Listener interface {
	// Doing is told of each search, program and correction.
	Doing(action string)
	// Saying is given each sentence of the explanation once it has passed the checks.
	Saying(sentence string)
}

// inquiry is a model's turns on one question or statement, and the sources that it has been shown.
type inquiry struct {
	*job
	sources
	// asked is the user's own words, whose figures may be repeated and computed with.
	asked    string
	listener Listener
	request  llm.Request
	// known is the schema that the model's programs are checked against.
	known graph.Schema
	// surveyed is set once the model has been shown the themes.
	surveyed bool
	// unclear is the last question back that a program raised.
	unclear *graph.Clarification
}

// objection is why a reply is sent back to the model.
type objection struct{ error }

func objectf(format string, args ...any) error { return objection{fmt.Errorf(format, args...)} }

func (q *inquiry) doing(format string, args ...any) {
	if q.listener != nil {
		q.listener.Doing(fmt.Sprintf(format, args...))
	}
}

// begin gathers the first evidence and writes the first prompt, which ends in the task.
func (q *inquiry) begin(
	ctx context.Context, instructions string, linked *plan.Question, queries []string, task string,
) error {
	if q.Model == nil {
		return errNoModel
	}
	if err := q.gather(ctx, q.job, queries, firstAllowance); err != nil {
		return err
	}
	vocabulary, err := q.vocabulary(ctx, q.asked, append(idsOf(linked.Entities()), q.entities()...))
	if err != nil {
		return err
	}
	// The checker's hints name relations, so it too may know only those of the chosen documents.
	if q.known = q.schema; len(q.In) > 0 {
		q.known = vocabulary
	}
	found := q.untold()
	if found == "" {
		found = "none were found\n"
	}
	q.request.Messages = []llm.Message{
		{Role: llm.System, Content: systemPrompt(instructions, len(q.known.Relations) > 0, q.env)},
		{Role: llm.User, Content: describeSchema(vocabulary) + describeNames(linked) + "\nSources:\n" + found + "\n" + task},
	}
	return nil
}

// pursue lets the model search and compute until conclude takes a reply. If none is taken in time, the error is the
// last objection.
func (q *inquiry) pursue(ctx context.Context, conclude func(r reply, last bool) error) error {
	for turn := 1; ; turn++ {
		var r reply
		last := turn == maxTurns
		if q.listener != nil {
			q.request.OnText = (&speaker{inquiry: q}).hear
		}
		err := q.call(ctx, q.request, &r, "action")
		said := jsonText(r)
		exploring := r.Action == actSearch || r.Action == actProgram || r.Action == actThemes
		switch fault, unreadable := errors.AsType[faulty](err); {
		case unreadable:
			said, err = clip(fault.content, 1000), objection{err}
		case err != nil:
		case exploring && last:
			err = objectf("it was still searching after %d replies", maxTurns)
		case exploring:
			err = q.explore(ctx, r)
		default:
			if err = conclude(r, last); err == nil {
				return nil
			}
		}
		_, objected := errors.AsType[objection](err)
		if err != nil && (!objected || last) {
			return err
		}
		feedback := q.untold()
		if objected {
			q.doing("Correcting a reply that failed the checks%s", hint.Detail(err))
			feedback += "Refused: " + err.Error() + "\n"
		} else if feedback == "" {
			feedback = "Nothing new was found.\n"
		}
		if turn == maxTurns-1 {
			feedback += "Your next reply is the last, so it cannot be a search or a program alone.\n"
		}
		q.request.Messages = replying(q.request.Messages, said, strings.TrimSpace(feedback))
	}
}

// explore adds the sources that a reply asks for.
func (q *inquiry) explore(ctx context.Context, r reply) error {
	if r.Action == actThemes {
		return q.survey(ctx)
	}
	if len(r.Search)+len(r.Read) == 0 && strings.TrimSpace(r.Program) == "" {
		return objectf(`%q needs its field filled in`, r.Action)
	}
	for _, number := range r.Read[:min(len(r.Read), maxRead)] {
		if err := q.read(ctx, number); err != nil {
			return err
		}
	}
	if queries := r.Search[:min(len(r.Search), maxQueries)]; len(queries) > 0 {
		q.doing("Searching for %s", strings.Join(queries, "; "))
		if err := q.gather(ctx, q.job, queries, laterAllowance); err != nil {
			return err
		}
	}
	return q.compute(ctx, r.Program)
}
