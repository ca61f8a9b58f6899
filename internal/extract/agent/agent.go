// Package agent is the reader that asks a language model. It gathers advice, runs a strategy, and recovers from bad
// replies.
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
	"github.com/relata/relata/internal/extract/ground"
	"github.com/relata/relata/internal/extract/memory"
	"github.com/relata/relata/internal/extract/patterns"
	"github.com/relata/relata/internal/extract/prompt"
	"github.com/relata/relata/internal/extract/reader"
	"github.com/relata/relata/internal/extract/retrieve"
	"github.com/relata/relata/internal/extract/retry"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/text/names"
)

// Config is what an agent works with.
type Config struct {
	Caller     *retry.Caller
	ModelName  string
	Strategy   string
	Vocabulary *ground.Vocabulary

	Samples    *retrieve.Samples
	Relations  *retrieve.Relations
	Annotation *retrieve.Annotation
	Knowledge  *retrieve.Knowledge
	Memory     *memory.Bank
	// Encyclopedia may be nil.
	Encyclopedia *retrieve.Encyclopedia
	// Shortlist, if not nil, proposes the only triples that auto lets the model choose among.
	Shortlist *patterns.Reader
	// Predicates, if not nil, finds those that the graph has.
	Predicates *retrieve.Predicates
	// Blind keeps a chunk from being shown the samples that share a sentence with it.
	Blind bool
}

// Plain reports whether the model is asked only for triples, as it is too small for more.
func (c Config) Plain() bool { return c.Shortlist != nil || Small(c.ModelName) }

// Agent is a reader.Reader, and safe for concurrent use.
type Agent struct {
	config      Config
	caller      *retry.Caller
	fingerprint string
	strategy    strategy
	vocabulary  *ground.Vocabulary
	format      *prompt.Format
	examples    []func() prompt.Example // by position, rendered once

	// unbounded is set once a reply has shown that the server does not enforce the JSON Schema's bound on facts.
	unbounded atomic.Bool
}

// A strategy is one way of getting a part's facts out of the model.
type strategy interface {
	// open returns the first exchange.
	open(p part) exchange
	// run continues from there.
	run(ctx context.Context, e *episode, first exchange) ([]ground.Proposal, error)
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
	a := &Agent{config: c, caller: c.Caller, vocabulary: c.Vocabulary, fingerprint: c.fingerprint()}
	if c.Plain() {
		a.format = prompt.NewPlainFormat(a.vocabulary, c.Relations.Listed)
	} else {
		a.format = prompt.NewFormat(a.vocabulary, c.Relations.Listed)
	}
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

// Ready is always nil. Many runs turn out to need no call, so a missing model is an error only when it is called.
func (a *Agent) Ready() error { return nil }

// Propose implements reader.Reader. A model gives no confidence.
func (a *Agent) Propose(ctx context.Context, passage *ground.Passage) (reader.Result, error) {
	guidance, err := a.guidance(passage.Chunk)
	if err != nil {
		return reader.Result{}, err
	}
	e := a.begin(passage)
	whole, err := e.prepare(ctx, guidance, &e.usage)
	if err != nil {
		return reader.Result{Usage: e.usage}, err
	}
	proposals, err := e.read(ctx, whole)
	if err != nil {
		e.usage.WastedTokens = e.usage.InputTokens + e.usage.OutputTokens
		return reader.Result{Usage: e.usage}, err
	}
	return reader.Result{Proposals: proposals, Guidance: guidance.hash(), Refusal: e.refusal, Usage: e.usage,
		Trajectory: e.trajectory}, nil
}

func (a *Agent) begin(passage *ground.Passage) *episode {
	e := &episode{agent: a, passage: passage, trajectory: graph.Trajectory{Model: a.config.ModelName, Strategy: a.config.Strategy},
		excluded: func(int) bool { return false }}
	if a.config.Blind {
		own := retrieve.NewSentences(passage.Text)
		e.excluded = func(position int) bool { return own.Shared(a.config.Samples.All[position].Text) }
	}
	return e
}

// Estimate returns what Propose would use if nothing went wrong and no tool was called.
func (a *Agent) Estimate(ctx context.Context, passage *ground.Passage) (graph.Usage, error) {
	guidance, err := a.guidance(passage.Chunk)
	if err != nil {
		return graph.Usage{}, err
	}
	e := a.begin(passage)
	whole, err := e.prepare(ctx, guidance, nil)
	if err != nil {
		return graph.Usage{}, err
	}
	exchanges := []exchange{a.strategy.open(whole)}
	if u, ok := a.strategy.(*auto); ok && a.config.Shortlist != nil {
		exchanges[0] = u.narrowed(e, exchanges[0])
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
