// Package temporal is package remote's queue, on a Temporal server. Each task is a workflow of one activity, so no
// history grows with the corpus.
package temporal

import (
	"errors"
	"net"
)

// Place says where tasks are queued.
type Place struct{ Address, Namespace, Queue string }

// Check reports whether the address has the form HOST:PORT.
func (p Place) Check() error {
	if host, port, err := net.SplitHostPort(p.Address); err != nil || host == "" || port == "" {
		return errors.New("--temporal takes HOST:PORT, such as localhost:7233")
	}
	return nil
}
