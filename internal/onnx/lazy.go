package onnx

import (
	"context"
	"sync"
)

// Lazy opens a session when it is first wanted. Callers that waited for an attempt share its failure, and a later one
// tries again. The zero value is ready for use.
type Lazy struct {
	mu      sync.Mutex
	current *attempt
}

type attempt struct {
	done    chan struct{}
	session *Session
	err     error
	// abandoned means that the failure was the caller's leaving, which is none of the others' concern.
	abandoned bool
}

// Get returns the session, which it calls open for if need be.
func (l *Lazy) Get(ctx context.Context, open func() (*Session, error)) (*Session, error) {
	l.mu.Lock()
	a, first := l.current, l.current == nil
	if first {
		a = &attempt{done: make(chan struct{})}
		l.current = a
	}
	l.mu.Unlock()
	if first {
		defer close(a.done)
		if a.session, a.err = open(); a.err != nil {
			l.mu.Lock()
			l.current, a.abandoned = nil, ctx.Err() != nil
			l.mu.Unlock()
		}
		return a.session, a.err
	}
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-a.done:
	}
	if a.abandoned {
		return l.Get(ctx, open)
	}
	return a.session, a.err
}

// Close frees the session, if there is one. Get would then open another.
func (l *Lazy) Close() error {
	l.mu.Lock()
	a := l.current
	l.current = nil
	l.mu.Unlock()
	if a == nil {
		return nil
	}
	if <-a.done; a.session == nil {
		return nil
	}
	return a.session.Close()
}
