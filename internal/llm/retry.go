package llm

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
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
type retrying struct {
	next     sender
	activity *activity
}

func (s retrying) send(ctx context.Context, c *call) (result, error) {
	var usage graph.Usage
	for {
		r, err := s.next.send(ctx, c)
		usage.Add(r.Usage)
		r.Usage = usage
		f, ok := errors.AsType[*failure](err)
		if err == nil || ok && f.transient {
			s.activity.record(f)
		}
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
		if f.generated {
			c.Temperature = max(c.Temperature, min(c.Temperature+0.3, 0.8)) // or the same reply would come again
		}
		kind, delay := forRetry, max(f.wait, backOff/2)+rand.N(backOff/2)
		if f.wait > 0 || f.status == http.StatusTooManyRequests {
			kind = forPause
		}
		if err := s.activity.sleep(ctx, c, kind, delay); err != nil {
			return r, err
		}
	}
}

// endsWith reports whether the attempt that failed with f is the call's last.
func (c *call) endsWith(f *failure) bool {
	return !f.transient || c.failures+1 >= c.attempts || f.timedOut && c.alone && c.timeouts+1 >= maxTimeouts
}

func (a *activity) sleep(ctx context.Context, c *call, kind waitKind, d time.Duration) error {
	if d <= 0 {
		return ctx.Err()
	}
	defer a.begin(c, kind, d)()
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
