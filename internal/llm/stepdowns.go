package llm

import (
	"slices"
	"sync"
)

// stepDowns are the ways in which requests had to be weakened, each said once.
type stepDowns struct {
	first func(message string) // is told of each new one

	mu   sync.Mutex
	said []string
}

func (s *stepDowns) add(message string) {
	s.mu.Lock()
	known := slices.Contains(s.said, message)
	if !known {
		s.said = append(s.said, message)
	}
	s.mu.Unlock()
	if !known && s.first != nil {
		s.first(message)
	}
}

// StepDowns says, in sentences, how the requests of this client's run had to be weakened for the server.
func (c *Client) StepDowns() []string {
	c.stepDowns.mu.Lock()
	defer c.stepDowns.mu.Unlock()
	return slices.Sorted(slices.Values(c.stepDowns.said))
}

// OnStepDown has notice told of each of the StepDowns as it first happens. Call it before the first request.
func (c *Client) OnStepDown(notice func(message string)) { c.stepDowns.first = notice }
