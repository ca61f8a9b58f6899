package llm

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/hint"
)

// maxDoublings is few, since an answer that goes on and on is usually a model that repeats itself.
const maxDoublings = 2

// raising sends a call again with a higher cap when its reply is cut off.
type raising struct {
	next sender
	most int
	// reasons is set once the model has spent a cap on reasoning. From then on, every call has the most.
	reasons *atomic.Bool
}

func (s raising) send(ctx context.Context, c *call) (result, error) {
	if c.FixedCap {
		return s.next.send(ctx, c)
	}
	asked, most := c.MaxTokens, max(s.most, c.MaxTokens)
	if s.reasons.Load() {
		c.MaxTokens = most
	}
	var usage graph.Usage
	for cutAt, doublings := 0, 0; ; c.failures, c.timeouts = 0, 0 {
		r, err := s.next.send(ctx, c)
		usage.Add(r.Usage)
		if half := c.MaxTokens / 2; errors.Is(err, ErrTooLong) && half >= asked && half > cutAt {
			// Some servers count the cap against the context.
			c.MaxTokens, most = half, half
			continue
		}
		if err != nil || !r.Truncated {
			r.Usage = usage
			return r, err
		}
		usage.WastedTokens = usage.InputTokens + usage.OutputTokens
		cutAt = c.cap()
		reasoned := r.SpentOnReasoning(cutAt)
		switch {
		case reasoned && cutAt < most && cutAt == c.MaxTokens:
			s.reasons.Store(true)
			c.MaxTokens = most
		case reasoned:
			err = fmt.Errorf("%w of %d before the model had answered%s", ErrTruncated, cutAt, reasoningAdvice)
		case cutAt < most && cutAt == c.MaxTokens && doublings < maxDoublings:
			c.MaxTokens = min(2*cutAt, most)
			doublings++
		case cutAt < most:
			err = fmt.Errorf("%w, even at %d; ask for less, or use a model that does not repeat itself", ErrTruncated, cutAt)
		default:
			err = fmt.Errorf("%w of %d%s", ErrTruncated, cutAt,
				hint.Of("raise model.max_reply_tokens, or use a model that does not repeat itself"))
		}
		if err != nil {
			return result{Reply: Reply{Usage: usage}}, err
		}
	}
}

// SpentOnReasoning reports whether a reply that was cut off had spent its cap on reasoning, shown or hidden.
func (r Reply) SpentOnReasoning(limit int) bool {
	return r.Reasoned || strings.TrimSpace(r.Content) == "" || strings.Contains(r.Content, "<think>") ||
		r.FellShortOf(limit) && r.Usage.OutputTokens >= limit
}

// FellShortOf reports whether the answer is much shorter than a cap allows.
func (r Reply) FellShortOf(limit int) bool {
	return EstimateTokens(r.Content) < limit/2 && len(r.Content) < limit*2
}
