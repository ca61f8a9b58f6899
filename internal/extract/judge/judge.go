// Package judge decides whether two names are one entity. It is a job apart from reading: any reader goes with any
// judge.
package judge

import (
	"context"
	"errors"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract/prompt"
	"github.com/relata/relata/internal/extract/retry"
	"github.com/relata/relata/internal/llm"
)

const (
	maxPairs      = 100
	verdictTokens = 25
	spareTokens   = 100
)

// Judge says of each pair whether its names are one entity. Doubt means false. A failure is an error, never a verdict,
// and the usage is set even then.
type Judge interface {
	Judge(ctx context.Context, pairs [][2]graph.Mention) (same []bool, usage graph.Usage, err error)
}

// Model is a Judge that asks a language model, up to 100 pairs a call.
type Model struct{ Caller *retry.Caller }

// Judge implements Judge.
func (m Model) Judge(ctx context.Context, pairs [][2]graph.Mention) ([]bool, graph.Usage, error) {
	var same []bool
	var usage graph.Usage
	perCall := min(maxPairs, max(1, (m.Caller.MaxTokens-spareTokens)/verdictTokens))
	for batch := range slices.Chunk(pairs, perCall) {
		verdicts, err := m.ask(ctx, batch, &usage)
		if err != nil {
			usage.WastedTokens = usage.InputTokens + usage.OutputTokens
			return nil, usage, err
		}
		same = append(same, verdicts...)
	}
	return same, usage, nil
}

func (m Model) ask(ctx context.Context, pairs [][2]graph.Mention, usage *graph.Usage) ([]bool, error) {
	request := llm.Request{MaxTokens: m.Caller.Cap(spareTokens + verdictTokens*(len(pairs)+2))}
	request.Messages, request.Schema = prompt.Judge(pairs)
	attempts := m.Caller.Start(usage)
	for !attempts.Exhausted() {
		reply, err := attempts.Complete(ctx, request)
		switch {
		case errors.Is(err, llm.ErrTooLong) && len(pairs) > 1:
			return m.askHalves(ctx, pairs, usage)
		case err != nil:
			return nil, err
		}
		same, err := prompt.ReadVerdicts(reply, len(pairs))
		if err == nil {
			return same, nil
		}
		request.MaxTokens = attempts.Reject(reply, err, request.MaxTokens)
	}
	return nil, attempts.Err()
}

func (m Model) askHalves(ctx context.Context, pairs [][2]graph.Mention, usage *graph.Usage) ([]bool, error) {
	first, err := m.ask(ctx, pairs[:len(pairs)/2], usage)
	if err != nil {
		return nil, err
	}
	second, err := m.ask(ctx, pairs[len(pairs)/2:], usage)
	return append(first, second...), err
}
