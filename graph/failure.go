package graph

import "errors"

// ErrNotFound means that the graph has no such entity, fact, document or decision.
var ErrNotFound = errors.New("not found")

// Failure is something that could not be read.
type Failure struct {
	// Source is a file's path from the corpus root, or a URL.
	Source string `json:"source"`
	// Place is the row or chunk, and empty for the whole source.
	Place string `json:"place,omitempty"`
	Cause string `json:"cause"`
}
