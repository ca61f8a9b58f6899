// Package llm talks to OpenAI-compatible servers.
package llm

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/relata/relata/graph"
)

// Model completes a conversation. It is safe for concurrent use.
type Model interface {
	// Complete sets the reply's Usage even when it fails.
	Complete(ctx context.Context, request Request) (Reply, error)
}

// The roles of a conversation.
const (
	System    = "system"
	User      = "user"
	Assistant = "assistant"
)

// Message is one turn of a conversation.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// Request is one question to a model.
type Request struct {
	Messages []Message
	// Schema is a JSON Schema for the reply, enforced only where the server can. Property order is kept.
	Schema json.RawMessage
	// MaxTokens caps the reply at first. After a cut the cap is raised, and a reply that still does not fit is
	// ErrTruncated.
	MaxTokens int
	// FixedCap is for a caller with its own cure for a cut. The cap is never raised, and a cut reply is no error.
	FixedCap bool
	// Temperature, if above 0, replaces the configured one.
	Temperature float64
	// OnText, if set, has the reply streamed where the server can. It is given the content so far, which starts again
	// with each attempt.
	OnText func(soFar string)
}

// Reply is a model's unchecked answer.
type Reply struct {
	Content string
	// Reasoned is set when the answer was empty and Content is the model's reasoning instead.
	Reasoned bool
	// Truncated is set when the reply ran into a FixedCap.
	Truncated bool
	// Usage covers every attempt. WastedTokens covers the failed ones; a caller that discards Content adds the rest.
	Usage graph.Usage
}

// Errors that callers act on. Any other means that this request failed after its retries and may work later.
var (
	// ErrRefused means that the provider will never answer this request.
	ErrRefused = errors.New("the provider refused the request")
	// ErrTooLong means that the request does not fit the model's context.
	ErrTooLong = errors.New("the request is too long for the model")
	// ErrUnavailable means that no request will work until something changes: the address, key, model or quota.
	ErrUnavailable = errors.New("the model is unavailable")
	// ErrBudget means that the request might pass a cap on tokens or money, and was not sent.
	ErrBudget = errors.New("the budget is spent")
)
