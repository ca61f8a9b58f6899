// Package pipeline is the part of Relata that reasons with a model. Its Extractor reads a chunk and returns the claims
// that the chunk's own words support.
package pipeline

import (
	"cmp"
	"context"
	"fmt"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/pipeline/internal/agent"
	"github.com/relata/relata/pipeline/internal/retrieve"
)

const (
	defaultStrategy    = "direct"
	defaultReplyTokens = 4096
)

// Options configure an Extractor.
type Options struct {
	// Model may be nil for an extractor that is asked only for Estimate, Fingerprint and Guidance.
	Model     llm.Model
	ModelName string
	// Strategy is "direct" or "react"; empty means the default.
	Strategy string
	// MaxReplyTokens caps each reply; 0 means 4096. Short passages get less.
	MaxReplyTokens int

	Schema     graph.Schema
	Samples    []graph.Sample
	Guidelines []graph.Guideline

	// Graph, if set, is consulted on the entities that a chunk names.
	Graph store.Reader
	// Known, if set, returns the user's own nodes that have one of the names.
	Known func(ctx context.Context, names []string) ([]graph.Entity, error)
}

// Extractor reads chunks. It writes nothing, and is safe for concurrent use.
type Extractor struct {
	agent       *agent.Agent
	annotation  *retrieve.Annotation
	fingerprint string
}

// NewExtractor checks the options. It is cheap: search indexes are built on first use.
func NewExtractor(o Options) (*Extractor, error) {
	if o.MaxReplyTokens < 0 {
		return nil, fmt.Errorf("model.max_reply_tokens is %d; it must be positive", o.MaxReplyTokens)
	}
	annotation := retrieve.NewAnnotation(o.Guidelines, o.Schema)
	a, err := agent.New(agent.Config{
		Model:          o.Model,
		Strategy:       cmp.Or(o.Strategy, defaultStrategy),
		MaxReplyTokens: cmp.Or(o.MaxReplyTokens, defaultReplyTokens),
		Schema:         o.Schema,
		Samples:        o.Samples,
		Annotation:     annotation,
		Knowledge:      &retrieve.Knowledge{Graph: o.Graph, Known: o.Known},
	})
	if err != nil {
		return nil, err
	}
	return &Extractor{agent: a, annotation: annotation, fingerprint: fingerprint(o.ModelName, o.Schema)}, nil
}

// Close frees the search indexes.
func (e *Extractor) Close() error { return e.agent.Close() }

// Extract reads a chunk. A reading without claims means that the model found none that passed the checks, or that the
// provider declined, which Refusal then says. Any failure is an error, and the reading still has its Usage.
func (e *Extractor) Extract(ctx context.Context, chunk graph.Chunk) (graph.Reading, error) {
	guidelines, err := e.annotation.For(chunk)
	if err != nil {
		return graph.Reading{}, fmt.Errorf("find guidelines: %w", err)
	}
	reading, err := e.agent.Read(ctx, chunk, guidelines)
	if err != nil {
		return reading, fmt.Errorf("extract: %w", err)
	}
	reading.Fingerprint, reading.Guidance = e.fingerprint, digest(guidelines)
	return reading, nil
}

// Estimate returns the tokens of the chunk's first prompt and a guess at the reply's. It calls no model.
func (e *Extractor) Estimate(ctx context.Context, chunk graph.Chunk) (graph.Usage, error) {
	guidelines, err := e.annotation.For(chunk)
	if err != nil {
		return graph.Usage{}, fmt.Errorf("find guidelines: %w", err)
	}
	return e.agent.Estimate(ctx, chunk, guidelines)
}

// Fingerprint identifies the model's name and the parts of the schema that bear on reading. Samples, strategy and the
// graph are left out: a change in them makes no reading stale.
func (e *Extractor) Fingerprint() string { return e.fingerprint }

// Guidance identifies the guideline passages that the chunk is shown, and is empty when there are none.
func (e *Extractor) Guidance(chunk graph.Chunk) (string, error) {
	guidelines, err := e.annotation.For(chunk)
	if err != nil {
		return "", fmt.Errorf("find guidelines: %w", err)
	}
	return digest(guidelines), nil
}

// Judge asks whether the two names of each pair are one entity, up to 100 pairs a call. Doubt means false. The usage
// is set even with an error.
func (e *Extractor) Judge(ctx context.Context, pairs [][2]graph.Mention) (same []bool, usage graph.Usage, err error) {
	if same, usage, err = e.agent.Judge(ctx, pairs); err != nil {
		err = fmt.Errorf("judge similar names: %w", err)
	}
	return same, usage, err
}
