package agent

import (
	"context"
	"errors"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/pipeline/internal/prompt"
)

const (
	maxPairs      = 100
	verdictTokens = 25
)

// Judge says of each pair whether its names are one entity.
func (a *Agent) Judge(ctx context.Context, pairs [][2]graph.Mention) ([]bool, graph.Usage, error) {
	var same []bool
	var usage graph.Usage
	perCall := min(maxPairs, max(1, (a.maxReply-spareTokens)/verdictTokens))
	for batch := range slices.Chunk(pairs, perCall) {
		verdicts, err := a.judge(ctx, batch, &usage)
		if err != nil {
			usage.WastedTokens = usage.InputTokens + usage.OutputTokens
			return nil, usage, err
		}
		same = append(same, verdicts...)
	}
	return same, usage, nil
}

func (a *Agent) judge(ctx context.Context, pairs [][2]graph.Mention, usage *graph.Usage) ([]bool, error) {
	messages, schema := prompt.Judge(pairs)
	limit := allowance{tokens: min(a.maxReply, spareTokens+verdictTokens*(len(pairs)+2))}
	if a.reasons.Load() {
		limit.tokens = a.maxReply
	}
	var first error
	for attempt, left := 0, patience; ; attempt++ {
		request := llm.Request{Messages: messages, Schema: schema, MaxTokens: limit.tokens,
			Temperature: retryTemperature(attempt)}
		reply, err := a.complete(ctx, request, usage)
		switch {
		case errors.Is(err, llm.ErrRefused):
			return make([]bool, len(pairs)), nil
		case errors.Is(err, llm.ErrTooLong) && len(pairs) > 1:
			return a.judgeHalves(ctx, pairs, usage)
		case err != nil:
			return nil, err
		}
		same, err := prompt.ReadVerdicts(reply, len(pairs))
		if err == nil {
			return same, nil
		}
		waste(usage, reply)
		if errors.Is(err, llm.ErrTruncated) {
			left -= a.afterCut(reply, &limit)
		} else {
			left -= unusable
		}
		if first == nil {
			first = err
		}
		if left <= 0 {
			return nil, giveUp(attempt+1, first, err)
		}
	}
}

func (a *Agent) judgeHalves(ctx context.Context, pairs [][2]graph.Mention, usage *graph.Usage) ([]bool, error) {
	first, err := a.judge(ctx, pairs[:len(pairs)/2], usage)
	if err != nil {
		return nil, err
	}
	second, err := a.judge(ctx, pairs[len(pairs)/2:], usage)
	return append(first, second...), err
}
