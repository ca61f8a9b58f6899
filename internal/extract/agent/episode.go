package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract/ground"
	"github.com/relata/relata/internal/extract/prompt"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/text/sentence"
)

// errFull means that a reply ended only because its list could hold no more.
var errFull = errors.New("the passage holds more facts than one reply can")

// episode is the agent's work on one passage.
type episode struct {
	agent      *Agent
	passage    *ground.Passage
	usage      graph.Usage
	refusal    string
	trajectory graph.Trajectory
	// excluded reports the samples that the passage may not be shown.
	excluded func(position int) bool
}

// turn is the latest reply in the trajectory.
func (e *episode) turn() *graph.Turn { return &e.trajectory.Turns[len(e.trajectory.Turns)-1] }

func (e *episode) record(x exchange, step prompt.Step) {
	e.passage.Declare(step.Declaration)
	turn := graph.Turn{Note: x.note, Thought: brief(step.Thought, maxQuery), Relations: step.Relations,
		Offered: len(step.Facts)}
	if step.Tool != prompt.Finish {
		turn.Tool, turn.Query = brief(step.Tool, maxQuery), brief(step.Query, maxQuery)
	}
	e.trajectory.Turns = append(e.trajectory.Turns, turn)
}

// brief returns the start of a text, on one line.
func brief(text string, most int) string {
	text = strings.Join(strings.Fields(text), " ")
	if len(text) <= most {
		return text
	}
	return strings.TrimSpace(text[:sentence.Cut(text, most)]) + "…"
}

// exchange is a conversation that waits for the model's next step.
type exchange struct {
	part     part
	messages []llm.Message
	shape    prompt.Shape
	// note is for the trajectory.
	note string
}

func (a *Agent) request(x exchange, limit allowance) llm.Request {
	if x.shape.Style != prompt.Bare && x.shape.Style != prompt.Relations {
		limit.tokens = min(a.caller.Most(), limit.tokens+thoughtTokens)
	}
	return llm.Request{Messages: x.messages, Schema: a.format.Schema(x.shape, limit.facts), MaxTokens: limit.tokens}
}

// read runs the strategy on a part, and on its halves if it proves too much for one reply.
func (e *episode) read(ctx context.Context, p part) ([]ground.Proposal, error) {
	proposals, err := e.agent.strategy.run(ctx, e, e.agent.strategy.open(p))
	tooLong := errors.Is(err, llm.ErrTooLong)
	if errors.Is(err, llm.ErrRefused) {
		e.refusal = err.Error()
		return nil, nil
	}
	if !tooLong && !errors.Is(err, llm.ErrTruncated) && !errors.Is(err, errFull) {
		return proposals, err
	}
	if bare, had := p.bare(); tooLong && had {
		return e.read(ctx, bare)
	}
	if !p.divisible() {
		if tooLong {
			return nil, fmt.Errorf("%w; give the model a longer context, or shorten the schema and guidelines", err)
		}
		return nil, hint.Add(err, "raise model.max_reply_tokens, or use a model that does not repeat itself")
	}
	if errors.Is(err, errFull) {
		p.room = e.agent.caller.Most() / factTokens
	} else if !tooLong {
		p.room = e.agent.allow(p).facts
	}
	for _, half := range p.halves() {
		more, err := e.read(ctx, half)
		if err != nil {
			return nil, err
		}
		proposals = append(proposals, more...)
	}
	return proposals, nil
}

// ask gets one usable step. It tries the whole part again before it gives up, because a split loses the facts that
// span it. With errFull, the step holds the facts that did fit.
func (e *episode) ask(ctx context.Context, x exchange) (last prompt.Step, err error) {
	defer func() {
		if err == nil || errors.Is(err, errFull) {
			e.record(x, last)
		}
	}()
	a := e.agent
	limit, decode := a.allow(x.part), prompt.ReadStep
	switch x.shape.Style {
	case prompt.Relations:
		decode = prompt.ReadRelations
	case prompt.Student:
		decode = prompt.ReadRows
	}
	if n := len(x.shape.Shortlist); n >= limit.facts {
		limit = a.allowFacts(n + 1)
	}
	attempts := a.caller.Start(&e.usage)
	for {
		request := a.request(x, limit)
		reply, err := attempts.Complete(ctx, request)
		if err != nil {
			return prompt.Step{}, err
		}
		step, err := decode(reply)
		if err == nil && step.Tool != prompt.Finish && len(x.shape.Tools) <= 1 {
			err = fmt.Errorf("the model called %.40q when it had to give the facts", step.Tool)
		}
		switch raised := a.allowFacts(4 * limit.facts); {
		case err == nil && (request.Schema == nil || !e.full(step, limit)):
			return step, nil
		case err == nil && raised.facts > limit.facts:
			attempts.Discard(reply)
			limit = raised
			continue
		case err == nil && x.part.divisible():
			return step, errFull
		case err == nil:
			return step, nil
		}
		limit.tokens = attempts.Reject(reply, err, limit.tokens)
		// The whole has had its tries, so a part that is cut off is no accident.
		halveAgain := errors.Is(err, llm.ErrTruncated) && x.part.depth > 0 && x.part.divisible()
		if halveAgain || attempts.Exhausted() {
			return prompt.Step{}, attempts.Err()
		}
	}
}

// full reports whether the JSON Schema's bound stopped a model that had more to say. A model that fills its list with
// repeats and inventions had not.
func (e *episode) full(step prompt.Step, limit allowance) bool {
	if len(step.Facts) > limit.facts {
		e.agent.unbounded.Store(true)
	}
	if len(step.Facts) != limit.facts || e.agent.unbounded.Load() {
		return false
	}
	claims, _ := e.agent.vocabulary.Check(e.passage, step.Facts)
	return 4*len(claims) >= 3*limit.facts
}
