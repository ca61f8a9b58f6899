// Package extract turns a chunk into claims. A reader proposes triples, and grounding keeps those that the chunk's own
// words support. Package pipeline is its public face.
package extract

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract/agent"
	"github.com/relata/relata/internal/extract/encoder"
	"github.com/relata/relata/internal/extract/ground"
	"github.com/relata/relata/internal/extract/judge"
	"github.com/relata/relata/internal/extract/patterns"
	"github.com/relata/relata/internal/extract/reader"
	"github.com/relata/relata/internal/extract/retry"
	"github.com/relata/relata/internal/verdict"
)

// Extractor reads chunks. It writes nothing, and is safe for concurrent use.
//
// It is also pipeline.Extractor, so every exported method is a promise. What only Relata needs is a function.
type Extractor struct {
	reader     reader.Reader
	vocabulary *ground.Vocabulary
	judge      judge.Model
	// agent is nil unless it is the reader.
	agent *agent.Agent
	// behind is a local reader's extractor with the agent in its place.
	behind *Extractor
}

// New checks the options. It is cheap: indexes are built, patterns learnt and weights loaded on first use.
func New(o Options) (*Extractor, error) { return NewVariant(o, Variant{}) }

// NewVariant is New for an extractor that is being measured.
func NewVariant(o Options, v Variant) (*Extractor, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	caller := &retry.Caller{Model: o.Model, MaxTokens: cmp.Or(o.MaxReplyTokens, DefaultReplyTokens)}
	e := &Extractor{vocabulary: ground.NewVocabulary(o.Schema), judge: judge.Model{Caller: caller, Name: o.ModelName}}
	a, err := agent.New(o.agentConfig(v, e.vocabulary, caller))
	if err != nil {
		return nil, err
	}
	e.reader, e.agent = a, a
	if NeedsModel(o.Reader) {
		return e, nil
	}
	local := &Extractor{vocabulary: e.vocabulary, judge: e.judge, behind: e}
	if o.Reader == Patterns {
		local.reader = patterns.New(e.vocabulary, o.samples(), v.Unseen.Shared)
	} else {
		local.reader = encoder.New(o.Reader, e.vocabulary, o.Notice)
	}
	return local, nil
}

// AgentOf returns the extractor with the agent as its reader. Closing e closes that too.
func AgentOf(e *Extractor) *Extractor { return cmp.Or(e.behind, e) }

// Ready says what the extractor's reader lacks, so that a run can be refused before it begins.
func Ready(e *Extractor) error { return e.reader.Ready() }

// Close frees the search indexes and weights.
func (e *Extractor) Close() error {
	if e.behind != nil {
		return errors.Join(e.reader.Close(), e.behind.Close())
	}
	return e.reader.Close()
}

// Extract reads a chunk. A reading without claims means that the reader found none that passed the checks, or that a
// provider declined, which Refusal then says. Any failure is an error, and the reading still has its Usage.
func (e *Extractor) Extract(ctx context.Context, chunk graph.Chunk) (graph.Reading, error) {
	passage := ground.NewPassage(chunk)
	result, err := e.propose(ctx, passage)
	if err != nil {
		return graph.Reading{Usage: result.Usage}, fmt.Errorf("extract: %w", err)
	}
	reading := e.vocabulary.Ground(passage, result.Proposals)
	reading.Fingerprint, reading.Guidance, reading.Refusal = e.reader.Fingerprint(), result.Guidance, result.Refusal
	reading.Usage, reading.Trajectory = result.Usage, result.Trajectory
	if e.agent == nil {
		reading.Doubt = max(1, math.Round(1000*result.Doubt)) / 1000 // never 0, which is for the agent
	}
	return reading, nil
}

func (e *Extractor) propose(ctx context.Context, passage *ground.Passage) (reader.Result, error) {
	if len(passage.Sentences) == 0 {
		guidance, err := e.reader.Guidance(passage.Chunk)
		return reader.Result{Guidance: guidance}, err
	}
	return e.reader.Propose(ctx, passage)
}

// ExtractInTurn waits for turn, and unless that fails calls Extract.
func (e *Extractor) ExtractInTurn(ctx context.Context, chunk graph.Chunk, turn func() error) (graph.Reading, error) {
	if err := turn(); err != nil {
		return graph.Reading{}, fmt.Errorf("extract: %w", err)
	}
	return e.Extract(ctx, chunk)
}

// Estimate returns the tokens of the chunk's first prompt and a guess at the reply's. It calls no model.
func (e *Extractor) Estimate(ctx context.Context, chunk graph.Chunk) (graph.Usage, error) {
	passage := ground.NewPassage(chunk)
	if len(passage.Sentences) == 0 {
		return graph.Usage{}, nil
	}
	return e.reader.Estimate(ctx, passage)
}

// Fingerprint identifies the reader and the parts of the schema that bear on reading: for the agent, with the model's
// name, for patterns, with the samples, and for a trained reader, with its weights.
func (e *Extractor) Fingerprint() string { return e.reader.Fingerprint() }

// Guidance identifies the guideline passages, corrections and lessons that the chunk is shown, and is empty when
// there are none.
func (e *Extractor) Guidance(chunk graph.Chunk) (string, error) { return e.reader.Guidance(chunk) }

// Recall returns the corrections, lessons and entity profiles that the agent has on a text.
func (e *Extractor) Recall(ctx context.Context, text string) []graph.Memory {
	if e.agent == nil {
		return nil
	}
	return e.agent.Recall(ctx, text)
}

// Judge asks the model whether the two names of each pair are one entity, up to 100 pairs a call. Doubt means false.
// The usage is set even with an error.
func (e *Extractor) Judge(ctx context.Context, pairs [][2]graph.Mention) (same []bool, usage graph.Usage, err error) {
	questions := make([]verdict.Question, len(pairs))
	for i, p := range pairs {
		questions[i].Sides = [2]verdict.Side{{Name: p[0].Name, Type: p[0].Type}, {Name: p[1].Name, Type: p[1].Type}}
	}
	answers, usage, err := e.judge.Weigh(ctx, questions)
	for _, answer := range answers {
		same = append(same, answer == verdict.Same)
	}
	return same, usage, err
}

// Judge returns the extractor's judge, which also takes evidence.
func Judge(e *Extractor) judge.Model { return e.judge }
