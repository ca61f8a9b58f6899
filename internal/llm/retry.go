package llm

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/relata/relata/graph"
)

const (
	firstBackOff   = 100 * time.Millisecond
	longestBackOff = 30 * time.Second
	// maxTimeouts is lower than the attempts, since each takes minutes and may be charged for.
	maxTimeouts = 3
)

// retrying sends a call until it works or its attempts are used up.
type retrying struct{ next sender }

func (s retrying) send(ctx context.Context, c *call) (result, error) {
	var usage graph.Usage
	for {
		r, err := s.next.send(ctx, c)
		usage.Add(r.Usage)
		r.Usage = usage
		f, ok := errors.AsType[*failure](err)
		switch {
		case !ok:
			return r, err
		case f.adapted:
			continue
		case c.endsWith(f) && f.transient && c.failures > 0:
			return r, fmt.Errorf("after %d attempts: %w", c.failures+1, err)
		case c.endsWith(f):
			return r, err
		}
		backOff := min(firstBackOff<<min(c.failures, 16), longestBackOff)
		c.failures++
		if f.timedOut && c.alone {
			c.timeouts++
		}
		if err := sleep(ctx, max(f.wait, backOff/2)+rand.N(backOff/2)); err != nil {
			return r, err
		}
	}
}

// endsWith reports whether the attempt that failed with f is the call's last.
func (c *call) endsWith(f *failure) bool {
	return !f.transient || c.failures+1 >= c.attempts || f.timedOut && c.alone && c.timeouts+1 >= maxTimeouts
}

func sleep(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return ctx.Err()
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
