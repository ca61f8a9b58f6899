// Package judge decides whether two names are one entity, or two predicates one relation. It is a job apart from
// reading: any reader goes with any judge.
package judge

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract/prompt"
	"github.com/relata/relata/internal/extract/retry"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/verdict"
)

const (
	maxPairs = 100
	// An answer takes about answerTokens, and is allowed verdictTokens.
	answerTokens, verdictTokens = 12, 25
	spareTokens                 = 100
)

// Model asks a language model, up to 100 pairs a call.
type Model struct {
	Caller *retry.Caller
	Name   string
}

// ModelName says whose the verdicts are.
func (m Model) ModelName() string { return m.Name }

// Tokens estimates what Weigh would spend.
func (m Model) Tokens(questions []verdict.Question) (tokens int) {
	for batch := range slices.Chunk(questions, m.perCall()) {
		messages, schema := prompt.Judge(batch)
		tokens += answerTokens*(len(batch)+2) + llm.EstimateTokens(string(schema))
		for _, message := range messages {
			tokens += llm.EstimateTokens(message.Content)
		}
	}
	return tokens
}

func (m Model) perCall() int {
	return min(maxPairs, max(1, (m.Caller.MaxTokens-spareTokens)/verdictTokens))
}

// Weigh answers questions that are all on predicates or all on names. A failure or a refusal is an error, never a
// verdict, and the usage is set even then.
func (m Model) Weigh(ctx context.Context, questions []verdict.Question) ([]verdict.Answer, graph.Usage, error) {
	var all []verdict.Answer
	var usage graph.Usage
	for batch := range slices.Chunk(questions, m.perCall()) {
		answers, err := m.ask(ctx, batch, &usage)
		if err != nil {
			usage.WastedTokens = usage.InputTokens + usage.OutputTokens
			return nil, usage, fmt.Errorf("judge similar names: %w", err)
		}
		all = append(all, answers...)
	}
	return all, usage, nil
}

func (m Model) ask(ctx context.Context, questions []verdict.Question, usage *graph.Usage) ([]verdict.Answer, error) {
	request := llm.Request{MaxTokens: m.Caller.Cap(spareTokens + verdictTokens*(len(questions)+2))}
	request.Messages, request.Schema = prompt.Judge(questions)
	attempts := m.Caller.Start(usage)
	for !attempts.Exhausted() {
		reply, err := attempts.Complete(ctx, request)
		switch {
		case errors.Is(err, llm.ErrTooLong) && len(questions) > 1:
			return m.askHalves(ctx, questions, usage)
		case err != nil:
			return nil, err
		}
		answers, err := prompt.ReadVerdicts(reply, questions)
		if err == nil {
			return answers, nil
		}
		request.MaxTokens = attempts.Reject(reply, err, request.MaxTokens)
	}
	return nil, attempts.Err()
}

func (m Model) askHalves(ctx context.Context, questions []verdict.Question, usage *graph.Usage) ([]verdict.Answer, error) {
	first, err := m.ask(ctx, questions[:len(questions)/2], usage)
	if err != nil {
		return nil, err
	}
	second, err := m.ask(ctx, questions[len(questions)/2:], usage)
	return append(first, second...), err
}
