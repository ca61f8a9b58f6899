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
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/pipeline/internal/ground"
	"github.com/relata/relata/pipeline/internal/memory"
	"github.com/relata/relata/pipeline/internal/prompt"
	"github.com/relata/relata/pipeline/internal/retrieve"
	"github.com/relata/relata/pipeline/internal/shortlist"
)

// Config is what an agent works with.
type Config struct {
	Model          llm.Model
	Strategy       string
	MaxReplyTokens int
	Vocabulary     *ground.Vocabulary

	Samples    *retrieve.Samples
	Relations  *retrieve.Relations
	Annotation *retrieve.Annotation
	Knowledge  *retrieve.Knowledge
	Memory     *memory.Bank
	// Encyclopedia may be nil.
	Encyclopedia *retrieve.Encyclopedia
	// Shortlist, if not nil, is what auto lets a model that invents names choose from, or with Narrow any model.
	Shortlist *shortlist.List
	Narrow    bool
	// Blind keeps a chunk from being shown the samples that share a sentence with it.
	Blind bool
}

// Agent is safe for concurrent use.
type Agent struct {
	config     Config
	model      llm.Model
	maxReply   int
	strategy   strategy
	vocabulary *ground.Vocabulary
	format     *prompt.Format
	examples   []func() prompt.Example // by position, rendered once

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

// The strategies that others name. Student is for a fine-tuned model, which is shown nothing but the passage.
const (
	Auto    = "auto"
	Student = "student"
)

var strategies = map[string]func(*Agent) strategy{
	Auto: newAuto, "direct": single(prompt.Bare), "staged": newStaged, "cot": single(prompt.Reasoned),
	"react": newReact, Student: single(prompt.Student),
}

// New prepares an agent. It builds no index and calls no model.
func New(c Config) (*Agent, error) {
	newStrategy, ok := strategies[c.Strategy]
	if !ok {
		known := slices.Sorted(maps.Keys(strategies))
		return nil, fmt.Errorf("unknown strategy %q (there are %s)%s",
			c.Strategy, strings.Join(known, ", "), names.Suggest(c.Strategy, known))
	}
	a := &Agent{config: c, model: c.Model, maxReply: c.MaxReplyTokens, vocabulary: c.Vocabulary}
	a.format = prompt.NewFormat(a.vocabulary, c.Relations.Listed)
	for _, sample := range c.Samples.All {
		a.examples = append(a.examples, sync.OnceValue(func() prompt.Example { return a.format.Example(sample) }))
	}
	a.strategy = newStrategy(a)
	return a, nil
}

// Close frees the indexes.
func (a *Agent) Close() error {
	return errors.Join(a.config.Samples.Close(), a.config.Annotation.Close(), a.config.Relations.Close())
}

// Guidance is the advice whose change makes a reading stale, and memories of accepted facts.
type Guidance struct {
	Guidelines []string
	Memories   []graph.Memory
}

// Read returns a chunk's claims, with the guidance in the prompt. It calls turn before the model. With an error the
// reading has only its Usage.
func (a *Agent) Read(ctx context.Context, chunk graph.Chunk, guidance Guidance, turn func() error) (graph.Reading, error) {
	passage := ground.NewPassage(chunk)
	if len(passage.Sentences) == 0 {
		return graph.Reading{Claims: []graph.Claim{}}, nil
	}
	s := a.begin(passage)
	whole, err := s.prepare(ctx, guidance, &s.usage)
	if err == nil {
		err = turn()
	}
	if err != nil {
		return graph.Reading{Usage: s.usage}, err
	}
	proposals, err := s.read(ctx, whole)
	if err != nil {
		s.usage.WastedTokens = s.usage.InputTokens + s.usage.OutputTokens
		return graph.Reading{Usage: s.usage}, err
	}
	reading := graph.Reading{Refusal: s.refusal, Usage: s.usage, Trajectory: s.trail}
	reading.Claims, reading.Rejected = a.vocabulary.Check(passage, proposals)
	return reading, nil
}

func (a *Agent) begin(passage *ground.Passage) *session {
	s := &session{agent: a, passage: passage, trail: graph.Trajectory{Strategy: a.config.Strategy},
		excluded: func(int) bool { return false }}
	if a.config.Blind {
		own := retrieve.NewSentences(passage.Text)
		s.excluded = func(position int) bool { return own.Shared(a.config.Samples.All[position].Text) }
	}
	return s
}

// Estimate returns what Read would use if nothing went wrong and no tool was called.
func (a *Agent) Estimate(ctx context.Context, chunk graph.Chunk, guidance Guidance) (graph.Usage, error) {
	passage := ground.NewPassage(chunk)
	if len(passage.Sentences) == 0 {
		return graph.Usage{}, nil
	}
	s := a.begin(passage)
	whole, err := s.prepare(ctx, guidance, nil)
	if err != nil {
		return graph.Usage{}, err
	}
	exchanges := []exchange{a.strategy.open(whole)}
	if u, ok := a.strategy.(*auto); ok && u.narrow() {
		exchanges[0] = u.narrowed(s, exchanges[0])
	}
	if staged, ok := a.strategy.(staged); ok {
		exchanges = append(exchanges, staged.facts.open(whole))
	}
	// A guess: how many facts a passage holds is not known until it is read.
	usage := graph.Usage{OutputTokens: min(a.allow(whole).tokens, 10+2*whole.tokens())}
	for _, x := range exchanges {
		usage.Add(graph.Usage{Calls: 1, InputTokens: llm.EstimateInput(a.request(x, a.allow(whole)))})
	}
	return usage, nil
}
