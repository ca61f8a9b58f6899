package llm

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"github.com/relata/relata/config"
)

// limited holds each attempt back until the limits allow it.
type limited struct {
	next     sender
	limits   *limits
	activity *activity
}

func (s limited) send(ctx context.Context, c *call) (r result, err error) {
	l := s.limits
	if c.alone, err = l.enter(ctx); err != nil {
		return r, err
	}
	var sent time.Time
	defer func() { l.leave(sent, err) }()
	if err := s.await(ctx, c); err != nil {
		return r, err
	}
	sent = time.Now()
	defer s.activity.begin(c, forReply, 0)()
	return s.next.send(ctx, c)
}

// limits is the load that the user and the server allow, shared by all of a client's requests.
type limits struct {
	ceiling              float64
	perRequest, perToken time.Duration

	mu       sync.Mutex
	freed    signal
	active   int
	width    float64 // how many may be active
	wary     bool    // it narrowed for a time-out, which is too dear to risk again soon
	narrowed time.Time
	turn     time.Time     // when the rates allow the next request
	paused   time.Time     // until when the server wants none
	pause    time.Duration // the last one that we chose, with no answer since
}

func newLimits(settings config.Model, concurrency int) *limits {
	l := &limits{ceiling: float64(concurrency), width: float64(concurrency)}
	if n := settings.RequestsPerMinute; n > 0 {
		l.perRequest = time.Minute / time.Duration(n)
	}
	if n := settings.TokensPerMinute; n > 0 {
		l.perToken = time.Minute / time.Duration(n)
	}
	return l
}

func (l *limits) enter(ctx context.Context) (alone bool, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for l.active >= int(l.width) {
		if err := l.freed.wait(ctx, &l.mu); err != nil {
			return false, err
		}
	}
	l.active++
	return l.active == 1, nil
}

// await waits out any pause, and then for the request's turn. Turns are evenly spaced, because providers enforce a
// limit for the minute over much shorter periods.
func (s limited) await(ctx context.Context, c *call) error {
	// Providers count a reply's cap, not its length, against their limit on tokens.
	l, tokens := s.limits, c.input+c.MaxTokens
	for booked := false; ; {
		l.mu.Lock()
		wait, kind := time.Until(l.paused), forPause
		switch {
		case wait > 0:
			wait += rand.N(min(wait/4, time.Second) + 1)
			booked = false
		case booked:
			l.mu.Unlock()
			return nil
		default:
			now := time.Now()
			wait, kind, booked = max(l.turn.Sub(now), 0), forRate, true
			l.turn = now.Add(wait + max(l.perRequest, min(l.perToken*time.Duration(tokens), time.Minute)))
		}
		l.mu.Unlock()
		if err := s.activity.sleep(ctx, c, kind, wait); err != nil {
			return err
		}
	}
}

func (l *limits) leave(sent time.Time, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	defer l.freed.broadcast()
	l.active--
	if err == nil {
		step := 0.5
		if l.wary {
			step = 0.5 / l.width
		}
		l.width, l.pause = min(l.width+step, l.ceiling), 0
		l.wary = l.wary && l.width < l.ceiling
		return
	}
	f, ok := errors.AsType[*failure](err)
	if !ok || !f.transient {
		return
	}
	now := time.Now()
	tooMany := f.status == http.StatusTooManyRequests
	// Requests that were sent together and refused together are one piece of news.
	news := !sent.Before(l.narrowed)
	if f.timedOut || news && (tooMany || f.status == http.StatusServiceUnavailable) {
		l.width, l.narrowed, l.wary = max(l.width/2, 1), now, l.wary || f.timedOut
	}
	wait := f.wait
	if tooMany && wait == 0 && news {
		// It grows fast enough for the default attempts to outlast a limit by the minute.
		l.pause = min(max(3*l.pause, firstBackOff), time.Minute)
		wait = l.pause
	}
	if until := now.Add(wait); until.After(l.paused) {
		l.paused = until
	}
}

// signal is a condition variable whose wait can be cancelled. Its user's mutex guards it.
type signal struct{ changed chan struct{} }

func (s *signal) wait(ctx context.Context, mu *sync.Mutex) error {
	if s.changed == nil {
		s.changed = make(chan struct{})
	}
	changed := s.changed
	mu.Unlock()
	defer mu.Lock()
	select {
	case <-changed:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *signal) broadcast() {
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}
