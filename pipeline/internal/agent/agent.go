// Package agent reads chunks with a model. It gathers advice, runs a strategy, and recovers from bad replies.
package agent

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/names"
	"github.com/relata/relata/pipeline/internal/ground"
	"github.com/relata/relata/pipeline/internal/prompt"
	"github.com/relata/relata/pipeline/internal/retrieve"
)

// Config is what an agent works with.
type Config struct {
	Model          llm.Model
	Strategy       string
	MaxReplyTokens int
	Schema         graph.Schema
	Samples        []graph.Sample
	Annotation     *retrieve.Annotation
	Knowledge      *retrieve.Knowledge
}

// Agent is safe for concurrent use.
type Agent struct {
	model      llm.Model
	maxReply   int
	strategy   strategy
	vocabulary *ground.Vocabulary
	format     *prompt.Format

	samples    *retrieve.Samples
	examples   []func() prompt.Example // by position, rendered once
	annotation *retrieve.Annotation
	knowledge  *retrieve.Knowledge

	// reasons is set once the model has spent a reply's tokens on thinking. From then on it gets the whole cap.
	reasons atomic.Bool
	// unbounded is set once a reply has shown that the server does not enforce the JSON Schema's bound on facts.
	unbounded atomic.Bool
}

// A strategy is one way of getting a part's facts out of the model.
type strategy interface {
	// open returns the first exchange.
	open(p part) exchange
	// run continues from there.
	run(ctx context.Context, s *session, first exchange) ([]ground.Proposal, error)
}

var strategies = map[string]func(*Agent) strategy{"direct": newDirect, "react": newReact}

// New prepares an agent. It builds no index and calls no model.
func New(c Config) (*Agent, error) {
	newStrategy, ok := strategies[c.Strategy]
	if !ok {
		known := slices.Sorted(maps.Keys(strategies))
		return nil, fmt.Errorf("unknown strategy %q (there are %s)%s",
			c.Strategy, strings.Join(known, ", "), names.Suggest(c.Strategy, known))
	}
	a := &Agent{model: c.Model, maxReply: c.MaxReplyTokens, vocabulary: ground.NewVocabulary(c.Schema),
		samples: retrieve.NewSamples(c.Samples), annotation: c.Annotation, knowledge: c.Knowledge}
	a.format = prompt.NewFormat(a.vocabulary)
	for _, sample := range c.Samples {
		a.examples = append(a.examples, sync.OnceValue(func() prompt.Example { return a.format.Example(sample) }))
	}
	a.strategy = newStrategy(a)
	return a, nil
}

// Close frees the indexes.
func (a *Agent) Close() error { return errors.Join(a.samples.Close(), a.annotation.Close()) }

// Read returns a chunk's claims, with the guidelines in the prompt. With an error the reading has only its Usage.
func (a *Agent) Read(ctx context.Context, chunk graph.Chunk, guidelines []string) (graph.Reading, error) {
	passage := ground.NewPassage(chunk)
	if len(passage.Sentences) == 0 {
		return graph.Reading{Claims: []graph.Claim{}}, nil
	}
	whole, err := a.prepare(ctx, passage, guidelines)
	if err != nil {
		return graph.Reading{}, err
	}
	s := &session{agent: a, passage: passage}
	proposals, err := s.read(ctx, whole)
	if err != nil {
		s.usage.WastedTokens = s.usage.InputTokens + s.usage.OutputTokens
		return graph.Reading{Usage: s.usage}, err
	}
	reading := graph.Reading{Refusal: s.refusal, Usage: s.usage}
	reading.Claims, reading.Rejected = a.vocabulary.Check(passage, proposals)
	return reading, nil
}

// Estimate returns what Read would use if its first call sufficed.
func (a *Agent) Estimate(ctx context.Context, chunk graph.Chunk, guidelines []string) (graph.Usage, error) {
	passage := ground.NewPassage(chunk)
	if len(passage.Sentences) == 0 {
		return graph.Usage{}, nil
	}
	whole, err := a.prepare(ctx, passage, guidelines)
	if err != nil {
		return graph.Usage{}, err
	}
	request := a.request(a.strategy.open(whole), a.allow(whole))
	// A guess: how many facts a passage holds is not known until it is read.
	output := min(request.MaxTokens, 10+2*whole.tokens())
	return graph.Usage{Calls: 1, InputTokens: llm.EstimateInput(request), OutputTokens: output}, nil
}

const (
	maxExamples     = 4
	maxExampleBytes = 8000
)

// prepare gathers the advice for the first prompt, so that most chunks need no second.
func (a *Agent) prepare(ctx context.Context, passage *ground.Passage, guidelines []string) (part, error) {
	positions, err := a.samples.Similar(passage.Texts(), maxExamples)
	if err != nil {
		return part{}, err
	}
	// Any sample shows what a reply looks like.
	for i := 0; i < len(a.examples) && len(positions) < maxExamples; i++ {
		if !slices.Contains(positions, i) {
			positions = append(positions, i)
		}
	}
	positions = a.fit(positions)
	if len(positions) == len(a.examples) {
		slices.Sort(positions) // every prompt has them all, so one order makes them part of the cached prefix
	} else {
		slices.Reverse(positions) // the best goes next to the passage
	}
	p := part{Question: prompt.Question{Guidelines: guidelines, Known: a.knowledge.For(ctx, passage.Chunk),
		Context: passage.Context, Lines: prompt.Lines(passage)}}
	for _, position := range positions {
		p.examples = append(p.examples, a.examples[position]())
	}
	return p, nil
}

// fit drops the samples that would make a prompt too long.
func (a *Agent) fit(positions []int) []int {
	var fitting []int
	room := maxExampleBytes
	for _, position := range positions {
		example := a.examples[position]()
		if size := len(example.Question) + len(example.Facts); size <= room {
			fitting, room = append(fitting, position), room-size
		}
	}
	return fitting
}
