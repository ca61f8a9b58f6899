// Package retry decides how often to ask a model again after a reply that cannot be used. The model client has
// already dealt with requests that failed.
package retry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/llm"
)

// Each bad reply uses up some of the patience: the likelier it is to happen again, the more.
const (
	patience = 30
	cutEarly = patience / 6 // cut off well short of the cap, as when a gateway drops the stream
	unusable = patience / 5
	cutAtCap = patience / 3 // the cap can still be raised
	cutAtMax = patience / 2
)

// Caller is a model and what its replies have shown of it. It is safe for concurrent use.
type Caller struct {
	// Model may be nil, and is then unavailable.
	Model llm.Model
	// MaxTokens caps every reply.
	MaxTokens int

	// reasons is set once the model has spent a reply's tokens on thinking.
	reasons atomic.Bool
	// cramped is set once a server has found a cap too much for its context.
	cramped atomic.Bool
}

// crampedTokens is a cap that leaves room for the prompt in a context of 8,000 tokens.
const crampedTokens = 4096

// Most returns the highest cap that a reply can have.
func (c *Caller) Most() int {
	if c.cramped.Load() {
		return min(c.MaxTokens, crampedTokens)
	}
	return c.MaxTokens
}

// Cap returns the cap for an answer of some tokens. A model that has been seen to reason gets the whole of it.
func (c *Caller) Cap(tokens int) int {
	if c.reasons.Load() {
		return c.Most()
	}
	return min(c.Most(), tokens)
}

// Start begins the attempts at one answer, which add what they cost to usage.
func (c *Caller) Start(usage *graph.Usage) *Attempts {
	return &Attempts{caller: c, usage: usage, left: patience}
}

// Attempts are the requests for one answer.
type Attempts struct {
	caller      *Caller
	usage       *graph.Usage
	made, left  int
	first, last error
}

// Complete makes the next attempt. The temperature rises, so that the same mistake is not made for ever.
func (a *Attempts) Complete(ctx context.Context, request llm.Request) (llm.Reply, error) {
	if a.caller.Model == nil {
		return llm.Reply{}, fmt.Errorf("%w: none is configured", llm.ErrUnavailable)
	}
	if err := ctx.Err(); err != nil {
		return llm.Reply{}, err
	}
	request.Temperature = float64(min(3*a.made, 8)) / 10
	request.FixedCap = true // Reject raises it, and a passage that is too much for any cap is split
	a.made++
	reply, err := a.caller.Model.Complete(ctx, request)
	a.usage.Add(reply.Usage)
	if errors.Is(err, llm.ErrTooLong) && request.MaxTokens > crampedTokens {
		// Some servers count the cap against the context, and a lower one costs less than a split.
		a.caller.cramped.Store(true)
		request.MaxTokens = crampedTokens
		reply, err = a.caller.Model.Complete(ctx, request)
		a.usage.Add(reply.Usage)
	}
	return reply, err
}

// Discard counts a reply as wasted. The client has counted the requests that failed before it.
func (a *Attempts) Discard(reply llm.Reply) {
	a.usage.WastedTokens += reply.Usage.InputTokens + reply.Usage.OutputTokens - reply.Usage.WastedTokens
}

// Reject discards a reply that could not be used. It takes the cap that the reply had, and returns the next one's.
func (a *Attempts) Reject(reply llm.Reply, cause error, tokens int) int {
	a.Discard(reply)
	a.first, a.last = cmp.Or(a.first, cause), cause
	if !errors.Is(cause, llm.ErrTruncated) {
		a.left -= unusable
		return tokens
	}
	reasoned := reply.SpentOnReasoning(tokens)
	if reasoned {
		a.caller.reasons.Store(true)
	}
	switch {
	case reply.FellShortOf(tokens) && !reasoned:
		a.left -= cutEarly
	case tokens < a.caller.Most():
		a.left -= cutAtCap
	default:
		a.left -= cutAtMax
	}
	return a.caller.Cap(2 * tokens)
}

// Exhausted reports whether it is time to give up.
func (a *Attempts) Exhausted() bool { return a.left <= 0 }

// Err follows a Reject. It shows the first cause, and lets the last decide what happens next.
func (a *Attempts) Err() error {
	if a.first.Error() == a.last.Error() {
		return fmt.Errorf("no usable reply (tries: %d): %w", a.made, a.last)
	}
	return fmt.Errorf("no usable reply (tries: %d): %s; then: %w", a.made, a.first.Error(), a.last)
}
