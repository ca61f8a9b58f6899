package llm

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

const (
	// A server is given up on after this many witnesses, and this many failed attempts, with no answer between.
	deadWitnesses = 5
	deadAttempts  = 16
	// downTime is long enough for a run to stop. After it, a long-lived client tries again.
	downTime = 10 * time.Second
)

// breaker stops sending once the server is found to be unavailable.
//
// Requests that can never succeed gather in the workers, so that all of those in hand may fail on a healthy server.
// Only a witness counts against it: a request first sent after another had failed for good.
type breaker struct {
	next sender

	mu        sync.Mutex
	suspect   bool // a request has failed for good since the last answer
	failed    int
	witnesses int
	hung      int // different requests that timed out alone, which is too slow a way to gather witnesses
	down      error
	until     time.Time
}

func (b *breaker) send(ctx context.Context, c *call) (result, error) {
	if err := b.admit(c); err != nil {
		return result{}, err
	}
	r, err := b.next.send(ctx, c)
	if ctx.Err() != nil {
		return r, err
	}
	return r, b.record(c, err)
}

func (b *breaker) admit(c *call) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.down != nil && time.Now().Before(b.until) {
		return b.down
	}
	c.witness = b.suspect && (c.witness || c.failures == 0)
	return nil
}

func (b *breaker) record(c *call, err error) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	f, ok := errors.AsType[*failure](err)
	switch {
	case err == nil || errors.Is(err, ErrRefused) || errors.Is(err, ErrTooLong):
		b.reset()
		return err
	case errors.Is(err, ErrUnavailable):
		return b.trip(err)
	case !ok || f.adapted:
		return err
	}
	last := c.endsWith(f)
	if last && f.unreachable {
		return b.trip(fmt.Errorf("%w: %w", ErrUnavailable, f.error))
	}
	b.failed++
	if c.witness && b.suspect && (last || c.failures >= 2) {
		c.witness = false
		b.witnesses++
	}
	b.suspect = b.suspect || last
	if f.timedOut && c.alone && c.timeouts == 0 {
		b.hung++
	}
	if b.witnesses >= deadWitnesses && b.failed >= deadAttempts || b.hung >= deadWitnesses {
		return b.trip(fmt.Errorf("%w: %d attempts in a row failed, for different requests; "+
			"check the server at OPENAI_BASE_URL. The last: %w", ErrUnavailable, b.failed, f.error))
	}
	return err
}

func (b *breaker) trip(err error) error {
	b.down, b.until = err, time.Now().Add(downTime)
	b.reset()
	return err
}

func (b *breaker) reset() { b.suspect, b.failed, b.witnesses, b.hung = false, 0, 0, 0 }
