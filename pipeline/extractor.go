// Package pipeline is the part of Relata that reasons with a model. Its Extractor reads a chunk and returns the claims
// that the chunk's own words support.
package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/pipeline/internal/agent"
	"github.com/relata/relata/pipeline/internal/ground"
	"github.com/relata/relata/pipeline/internal/memory"
	"github.com/relata/relata/pipeline/internal/retrieve"
	"github.com/relata/relata/pipeline/internal/shortlist"
)

const (
	defaultReplyTokens = 4096
	// studentMark in a model's name says that it was fine-tuned on what Distill writes.
	studentMark = "relata-student"
)

// Options configure an Extractor.
type Options struct {
	// Model may be nil for an extractor that is asked only for Estimate, Fingerprint and Guidance.
	Model     llm.Model
	ModelName string
	// Strategy is auto, direct, staged, cot, react or student; empty means auto.
	Strategy string
	// Shortlist is auto, always or never; empty means auto.
	Shortlist string
	// MaxReplyTokens caps each reply; 0 means 4096. Short passages get less.
	MaxReplyTokens int

	Schema     graph.Schema
	Samples    []graph.Sample
	Guidelines []graph.Guideline
	Memories   []graph.Memory

	// Graph, if set, is consulted on the entities that a chunk names.
	Graph store.Reader
	// ProfileFacts tells first prompts a few facts of each of those entities, and not only its names and type.
	ProfileFacts bool
	// Copy, if set, is a nearer copy of Graph for what every first prompt is told. SearchKG still asks Graph.
	Copy store.Reader
	// Known, if set, returns the user's own nodes that have one of the names.
	Known func(ctx context.Context, names []string) ([]graph.Entity, error)
	// Embed, if set, lets samples be found by meaning too. It is told to keep the vectors that will be asked for again.
	Embed func(ctx context.Context, texts []string, keep bool) ([][]float32, graph.Usage, error)
	// Encyclopedia, if set, is the address of a MediaWiki API.
	Encyclopedia string

	ablation graph.Ablation
	// unseen is the texts under test.
	unseen retrieve.Sentences
	// like, if set, hands on its shortlist and what it has learnt of the model, so that the two can be compared.
	like *Extractor
}

// Extractor reads chunks. It writes nothing, and is safe for concurrent use.
type Extractor struct {
	agent       *agent.Agent
	parts       agent.Config
	modelName   string
	fingerprint string
}

// NewExtractor checks the options. It is cheap: search indexes are built on first use.
func NewExtractor(o Options) (*Extractor, error) {
	if o.MaxReplyTokens < 0 {
		return nil, fmt.Errorf("model.max_reply_tokens is %d; it must be positive", o.MaxReplyTokens)
	}
	if err := oneOf("extract.shortlist", o.Shortlist, "auto", "always", "never"); err != nil {
		return nil, err
	}
	o.Strategy = cmp.Or(o.Strategy, agent.Auto)
	if o.Strategy == agent.Auto && strings.Contains(strings.ToLower(o.ModelName), studentMark) {
		o.Strategy = agent.Student
	}
	if o.Strategy == agent.Student {
		o.ablation.Without = []string{withoutRetrieval, withoutMemory, withoutShortlist}
	}
	parts := o.ablated().parts()
	a, err := agent.New(parts)
	if err != nil {
		return nil, err
	}
	return &Extractor{agent: a, parts: parts, modelName: o.ModelName, fingerprint: fingerprint(o.ModelName, o.Schema)}, nil
}

func (o Options) parts() agent.Config {
	vocabulary := ground.NewVocabulary(o.Schema)
	samples := slices.Concat(o.Samples, memory.Samples(o.Memories, o.Samples))
	c := agent.Config{
		Model: o.Model, Strategy: o.Strategy, MaxReplyTokens: cmp.Or(o.MaxReplyTokens, defaultReplyTokens),
		Vocabulary: vocabulary,
		Samples:    retrieve.NewSamples(samples, o.ablation.Retrieval, o.Embed),
		Relations:  &retrieve.Relations{Listed: o.Schema.Relations},
		Annotation: retrieve.NewAnnotation(o.Guidelines, o.Schema),
		Knowledge: &retrieve.Knowledge{Graph: o.Graph, Copy: cmp.Or(o.Copy, o.Graph), Known: o.Known,
			Profiles: o.ProfileFacts},
		Memory: memory.NewBank(o.Memories, o.unseen != nil),
		Narrow: o.Shortlist == "always" || small(o.ModelName), Blind: o.unseen != nil,
	}
	if !o.without(withoutRetrieval) {
		c.Relations = retrieve.NewRelations(vocabulary, samples)
	}
	if o.unseen != nil {
		c.Knowledge.Hidden = o.unseen.Shared
	}
	if o.Encyclopedia != "" {
		c.Encyclopedia = &retrieve.Encyclopedia{URL: o.Encyclopedia}
	}
	if o.like != nil {
		c.Shortlist, c.Narrow = o.like.parts.Shortlist, o.like.agent.Narrows()
	} else if o.Shortlist != "never" {
		c.Shortlist = shortlist.New(vocabulary, samples, o.unseen.Shared)
	}
	return c
}

// Close frees the search indexes.
func (e *Extractor) Close() error { return e.agent.Close() }

// Extract reads a chunk. A reading without claims means that the model found none that passed the checks, or that the
// provider declined, which Refusal then says. Any failure is an error, and the reading still has its Usage.
func (e *Extractor) Extract(ctx context.Context, chunk graph.Chunk) (graph.Reading, error) {
	return e.ExtractInTurn(ctx, chunk, func() error { return nil })
}

// ExtractInTurn is Extract, but between gathering its advice and asking the model it waits for turn.
func (e *Extractor) ExtractInTurn(ctx context.Context, chunk graph.Chunk, turn func() error) (graph.Reading, error) {
	guidance, err := e.guidance(chunk)
	if err != nil {
		return graph.Reading{}, err
	}
	reading, err := e.agent.Read(ctx, chunk, guidance, turn)
	if err != nil {
		return reading, fmt.Errorf("extract: %w", err)
	}
	reading.Fingerprint, reading.Guidance, reading.Trajectory.Model = e.fingerprint, identify(guidance), e.modelName
	return reading, nil
}

// Estimate returns the tokens of the chunk's first prompt and a guess at the reply's. It calls no model.
func (e *Extractor) Estimate(ctx context.Context, chunk graph.Chunk) (graph.Usage, error) {
	guidance, err := e.guidance(chunk)
	if err != nil {
		return graph.Usage{}, err
	}
	return e.agent.Estimate(ctx, chunk, guidance)
}

// Fingerprint identifies the model's name and the parts of the schema that bear on reading. Samples, strategy and the
// graph are left out: a change in them makes no reading stale.
func (e *Extractor) Fingerprint() string { return e.fingerprint }

// Guidance identifies the guideline passages, corrections and lessons that the chunk is shown, and is empty when
// there are none.
func (e *Extractor) Guidance(chunk graph.Chunk) (string, error) {
	guidance, err := e.guidance(chunk)
	return identify(guidance), err
}

func (e *Extractor) guidance(chunk graph.Chunk) (agent.Guidance, error) {
	guidelines, err := e.parts.Annotation.For(chunk)
	if err != nil {
		return agent.Guidance{}, fmt.Errorf("find guidelines: %w", err)
	}
	return agent.Guidance{Guidelines: guidelines, Memories: e.parts.Memory.Recall(chunk.Text, chunk.Text)}, nil
}

// Judge asks whether the two names of each pair are one entity, up to 100 pairs a call. Doubt means false. The usage
// is set even with an error.
func (e *Extractor) Judge(ctx context.Context, pairs [][2]graph.Mention) (same []bool, usage graph.Usage, err error) {
	if same, usage, err = e.agent.Judge(ctx, pairs); err != nil {
		err = fmt.Errorf("judge similar names: %w", err)
	}
	return same, usage, err
}
