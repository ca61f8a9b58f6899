package llm

import (
	"context"
	"log/slog"
	"time"
)

// logged notes each attempt. It leaves out the request and the reply, which hold the user's documents.
type logged struct{ next sender }

func (s logged) send(ctx context.Context, c *call) (result, error) {
	began := time.Now()
	r, err := s.next.send(ctx, c)
	slog.DebugContext(ctx, "model call", "model", c.model, "attempt", c.failures+1, "input_tokens", r.Usage.InputTokens,
		"output_tokens", r.Usage.OutputTokens, "took", time.Since(began), "error", err)
	return r, err
}
