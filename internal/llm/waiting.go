package llm

import (
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/relata/relata/internal/hint"
)

// slowReply is how long there may be no reply before that is worth saying.
const slowReply = 3 * time.Second

// activity is what a client's calls are waiting for.
type activity struct {
	timeout time.Duration

	mu       sync.Mutex
	waits    map[*call]wait
	answered time.Time
	retried  *failure // the latest that is to be tried again, with no answer since
}

type waitKind int

// The kinds of wait, from the one that explains a standstill least.
const (
	forRate waitKind = iota
	forReply
	forRetry
	forPause
)

type wait struct {
	kind         waitKind
	since, until time.Time
}

// begin records a wait of some length, or of 0 if that is unknown, until the returned function is called.
func (a *activity) begin(c *call, kind waitKind, length time.Duration) (end func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	now := time.Now()
	a.waits[c] = wait{kind, now, now.Add(length)}
	return func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		delete(a.waits, c)
	}
}

// record notes how an attempt ended: with an answer, if f is nil.
func (a *activity) record(f *failure) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.retried = f; f == nil {
		a.answered = time.Now()
	}
}

// Waiting says what the client's calls are waiting for, as words to follow "waiting". It is empty while replies come.
func (c *Client) Waiting() string {
	a := c.activity
	a.mu.Lock()
	defer a.mu.Unlock()
	var longest wait
	for _, w := range a.waits {
		if longest.since.IsZero() || w.kind > longest.kind || w.kind == longest.kind && w.since.Before(longest.since) {
			longest = w
		}
	}
	past, left := time.Since(longest.since), max(time.Until(longest.until), time.Second).Round(time.Second)
	switch {
	case longest.since.IsZero():
		return ""
	case longest.kind == forPause:
		return fmt.Sprintf("%s more, since the model's server asked for a pause%s", left, a.cause(""))
	case time.Since(a.answered) < slowReply:
		return ""
	case longest.kind == forRetry:
		return fmt.Sprintf("%s to try the model again%s", left, a.cause("after "))
	case longest.kind == forRate:
		return fmt.Sprintf("%s more, to keep to the rate limit", left) +
			hint.Of("see model.requests_per_minute and tokens_per_minute")
	case past < slowReply && a.retried == nil:
		return ""
	}
	return fmt.Sprintf("for the model's reply, %s so far of at most %s%s",
		past.Round(time.Second), a.timeout, a.cause("after ")) + hint.Of("see model.timeout")
}

func (a *activity) cause(lead string) string {
	var cause string
	switch f := a.retried; {
	case f == nil:
		return ""
	case f.timedOut:
		cause = "a time-out"
	case f.status >= http.StatusBadRequest:
		cause = fmt.Sprint(f.status, " ", http.StatusText(f.status))
	case f.status == 0:
		cause = "a failed connection"
	default:
		cause = "a response with no result"
	}
	return " (" + lead + cause + ")"
}
