package teach

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract"
	"github.com/relata/relata/internal/extract/prompt"
	"github.com/relata/relata/internal/extract/retry"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/teach/draft"
)

// shownPassages is the most that the designer sees. It learns of the others through the relations found in them.
const shownPassages = 30

// Propose reads n varied texts of the pool with no schema, and returns the schema file and the guidelines file that
// the model designs from them.
func (t Trial) Propose(ctx context.Context, pool []graph.Sample, n int) (
	schema, guidelines string, _ graph.Usage, _ error,
) {
	return t.design(ctx, pool, n, "")
}

func (t Trial) design(ctx context.Context, pool []graph.Sample, n int, goal string) (
	schema, guidelines string, _ graph.Usage, _ error,
) {
	t.Schema, t.Samples, t.Guidelines, t.Memories = graph.Schema{}, nil, nil, nil
	read, usage, err := t.draft(ctx, pool, n)
	if err != nil {
		return "", "", usage, err
	}
	var passages []string
	for _, sample := range read[:min(len(read), shownPassages)] {
		passages = append(passages, sample.Text)
	}
	found := draft.Found(read)
	caller := retry.Caller{Model: t.Model, MaxTokens: cmp.Or(t.MaxReplyTokens, extract.DefaultReplyTokens)}
	attempts := caller.Start(&usage)
	for !attempts.Exhausted() {
		request := prompt.Design(goal, passages, found)
		request.MaxTokens = caller.MaxTokens
		reply, err := attempts.Complete(ctx, request)
		if errors.Is(err, llm.ErrTooLong) && len(passages) > 1 {
			passages, found = passages[:len(passages)/2], found[:len(found)/2]
			continue
		} else if err != nil {
			return "", "", usage, fmt.Errorf("design a schema: %w", err)
		}
		designed, err := prompt.ReadDesign(reply)
		if err == nil {
			schema, guidelines = draft.Files(designed)
			return schema, guidelines, usage, nil
		}
		attempts.Reject(reply, err, request.MaxTokens)
	}
	return "", "", usage, fmt.Errorf("design a schema: %w; use a stronger model, or `relata init` without a path",
		attempts.Err())
}
