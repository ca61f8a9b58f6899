package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/text/sentence"
	"github.com/relata/relata/pipeline/internal/ground"
	"github.com/relata/relata/pipeline/internal/prompt"
)

// Each bad reply uses up some of an exchange's patience: the likelier it is to happen again, the more.
const (
	patience = 30
	cutEarly = patience / 6 // cut off well short of the cap, as when a gateway drops the stream
	unusable = patience / 5
	cutAtCap = patience / 3 // the cap can still be raised
	cutAtMax = patience / 2
)

// errFull means that a reply ended only because its list could hold no more.
var errFull = errors.New("the passage holds more facts than one reply can")

// session is the reading of one chunk.
type session struct {
	agent   *Agent
	passage *ground.Passage
	usage   graph.Usage
	refusal string
	trail   graph.Trajectory
	// excluded reports the samples that the passage may not be shown.
	excluded func(position int) bool
}

// turn is the latest reply in the trajectory.
func (s *session) turn() *graph.Turn { return &s.trail.Turns[len(s.trail.Turns)-1] }

func (s *session) record(x exchange, step prompt.Step) {
	turn := graph.Turn{Note: x.note, Thought: brief(step.Thought, maxQuery), Relations: step.Relations,
		Offered: len(step.Facts)}
	if step.Tool != prompt.Finish {
		turn.Tool, turn.Query = brief(step.Tool, maxQuery), brief(step.Query, maxQuery)
	}
	s.trail.Turns = append(s.trail.Turns, turn)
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
		limit.tokens = min(a.maxReply, limit.tokens+thoughtTokens)
	}
	return llm.Request{Messages: x.messages, Schema: a.format.Schema(x.shape, limit.facts), MaxTokens: limit.tokens}
}

// read runs the strategy on a part, and on its halves if it proves too much for one reply.
func (s *session) read(ctx context.Context, p part) ([]ground.Proposal, error) {
	proposals, err := s.agent.strategy.run(ctx, s, s.agent.strategy.open(p))
	tooLong := errors.Is(err, llm.ErrTooLong)
	if errors.Is(err, llm.ErrRefused) {
		s.refusal = err.Error()
		return nil, nil
	}
	if !tooLong && !errors.Is(err, llm.ErrTruncated) && !errors.Is(err, errFull) {
		return proposals, err
	}
	if bare, had := p.bare(); tooLong && had {
		return s.read(ctx, bare)
	}
	if !p.divisible() {
		if tooLong {
			return nil, fmt.Errorf("%w; give the model a longer context, or shorten the schema and guidelines", err)
		}
		return nil, fmt.Errorf("%w; raise model.max_reply_tokens, or use a model that does not repeat itself", err)
	}
	if errors.Is(err, errFull) {
		p.room = s.agent.maxReply / factTokens
	} else if !tooLong {
		p.room = s.agent.allow(p).facts
	}
	for _, half := range p.halves() {
		more, err := s.read(ctx, half)
		if err != nil {
			return nil, err
		}
		proposals = append(proposals, more...)
	}
	return proposals, nil
}

// ask gets one usable step. It tries the whole part again before it gives up, because a split loses the facts that
// span it. With errFull, the step holds the facts that did fit.
func (s *session) ask(ctx context.Context, x exchange) (last prompt.Step, err error) {
	defer func() {
		if err == nil || errors.Is(err, errFull) {
			s.record(x, last)
		}
	}()
	a := s.agent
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
	var first error
	for attempt, left := 0, patience; ; attempt++ {
		request := a.request(x, limit)
		request.Temperature = retryTemperature(attempt)
		reply, err := a.complete(ctx, request, &s.usage)
		if err != nil {
			return prompt.Step{}, err
		}
		step, err := decode(reply)
		if err == nil && step.Tool != prompt.Finish && len(x.shape.Tools) <= 1 {
			err = fmt.Errorf("the model called %.40q when it had to give the facts", step.Tool)
		}
		switch raised := a.allowFacts(4 * limit.facts); {
		case err == nil && (request.Schema == nil || !s.full(step, limit)):
			return step, nil
		case err == nil && raised.facts > limit.facts:
			limit = raised
		case err == nil && x.part.divisible():
			return step, errFull
		case err == nil:
			return step, nil
		case errors.Is(err, llm.ErrTruncated):
			left -= a.afterCut(reply, &limit)
			if x.part.depth > 0 && x.part.divisible() {
				left = 0 // the whole has had its tries, so the cut is no accident
			}
		default:
			left -= unusable
		}
		waste(&s.usage, reply)
		if first == nil {
			first = err
		}
		if left <= 0 {
			return prompt.Step{}, giveUp(attempt+1, first, err)
		}
	}
}

// giveUp shows the first cause, and lets the last decide what happens next.
func giveUp(tries int, first, last error) error {
	if first.Error() == last.Error() {
		return fmt.Errorf("no usable reply (tries: %d): %w", tries, last)
	}
	return fmt.Errorf("no usable reply (tries: %d): %s; then: %w", tries, first.Error(), last)
}

// afterCut raises the cap, and returns the patience that the cut reply costs.
func (a *Agent) afterCut(reply llm.Reply, limit *allowance) int {
	early := llm.EstimateTokens(reply.Content) < limit.tokens/2 && len(reply.Content) < limit.tokens*2
	thought := reply.Reasoned || strings.TrimSpace(reply.Content) == "" || strings.Contains(reply.Content, "<think>")
	if thought || early && reply.Usage.OutputTokens >= limit.tokens {
		a.reasons.Store(true)
	}
	before := limit.tokens
	if limit.tokens = min(a.maxReply, 2*before); a.reasons.Load() {
		limit.tokens = a.maxReply
	}
	switch {
	case early && !thought:
		return cutEarly
	case before < a.maxReply:
		return cutAtCap
	}
	return cutAtMax
}

// full reports whether the JSON Schema's bound stopped a model that had more to say. A model that fills its list with
// repeats and inventions had not.
func (s *session) full(step prompt.Step, limit allowance) bool {
	if len(step.Facts) > limit.facts {
		s.agent.unbounded.Store(true)
	}
	if len(step.Facts) != limit.facts || s.agent.unbounded.Load() {
		return false
	}
	claims, _ := s.agent.vocabulary.Check(s.passage, step.Facts)
	return 4*len(claims) >= 3*limit.facts
}

// retryTemperature keeps a model at temperature 0 from making the same mistake for ever.
func retryTemperature(attempt int) float64 { return float64(min(3*attempt, 8)) / 10 }

func (a *Agent) complete(ctx context.Context, request llm.Request, usage *graph.Usage) (llm.Reply, error) {
	if a.model == nil {
		return llm.Reply{}, fmt.Errorf("%w: none is configured", llm.ErrUnavailable)
	}
	if err := ctx.Err(); err != nil {
		return llm.Reply{}, err
	}
	reply, err := a.model.Complete(ctx, request)
	usage.Add(reply.Usage)
	return reply, err
}

// waste counts a discarded reply. The client has counted the attempts that failed before it.
func waste(usage *graph.Usage, reply llm.Reply) {
	usage.WastedTokens += reply.Usage.InputTokens + reply.Usage.OutputTokens - reply.Usage.WastedTokens
}
