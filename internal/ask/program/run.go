package program

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/geo"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/store"
)

// Limits on a step.
const (
	maxItems    = 100_000
	storeTime   = 30 * time.Second
	serviceTime = 10 * time.Minute
)

// maxHeld limits the items and facts of all a program's steps together, since each is kept to the end.
const maxHeld = 2_000_000

// Env is all that a program can reach. Only Store is required.
type Env struct {
	Store store.Reader
	// Places defaults to the built-in countries.
	Places geo.Source
	Web    Searcher
	Writer Writer
	// StepTime, if set, replaces the time limit on each step.
	StepTime time.Duration
}

// Searcher finds passages outside the corpus.
type Searcher interface {
	Search(ctx context.Context, words string, limit int) ([]graph.Passage, error)
}

// Writer is a model. The interpreter checks all that it returns.
type Writer interface {
	// Places lists the names of places in a text.
	Places(ctx context.Context, text string) ([]string, error)
	// Report writes about a topic from sources, which it cites from 1. It may try again while check fails.
	Report(ctx context.Context, topic string, sources []string, check func([]Sentence) error) ([]Sentence, error)
}

// Lacks names what the function needs and env does not have, or returns "".
func (e Env) Lacks(f Function) string {
	switch {
	case f.Needs == ModelService && e.Writer == nil:
		return "a model" + hint.Of("set OPENAI_BASE_URL and RELATA_MODEL")
	case f.Needs == WebService && e.Web == nil:
		return "a SearXNG server" + hint.Of("set web_search.url")
	}
	return ""
}

// Result is an answer, and what a planner needs to repair its program.
type Result struct {
	graph.Answer
	// Empty is the first step that gave nothing, if the answer rests on nothing.
	Empty *graph.Step
}

// call is one step being run.
type call struct {
	step
	env       Env
	schema    graph.Schema
	variables map[string]*value
	notes     []string
	cut       bool
	// read counts the facts that the step has read.
	read int
}

func (c *call) input(name string) *value { return c.variables[c.inputs[name]] }
func (c *call) text(name string) string  { return c.constants[name] }

func (c *call) number(name string) float64 {
	n, _ := parseNumber(c.constants[name]) // the checker has read it
	return n
}

func (c *call) whole(name string) int { return int(c.number(name)) }

func (c *call) notef(format string, args ...any) {
	c.notes = append(c.notes, fmt.Sprintf(format, args...))
}

func (c *call) cutf(format string, args ...any) {
	c.cut = true
	c.notef("cut: "+format, args...)
}

// unclear stops a program with a question back.
type unclear struct{ graph.Clarification }

func (u unclear) Error() string { return u.Question }

// Run runs the program. A fault that shows only now, such as a sum of mixed currencies, is reported as Problems.
func (p *Checked) Run(ctx context.Context) (Result, error) {
	result := Result{Answer: graph.Answer{
		Outcome: graph.NotInGraph, Program: p.source.String(), Evidence: []graph.Citation{}, Steps: []graph.Step{},
	}}
	variables, held := map[string]*value{}, 0
	for _, s := range p.steps {
		c := &call{step: s, env: p.env, schema: p.schema, variables: variables}
		v, err := c.run(ctx)
		if question, ok := errors.AsType[unclear](err); ok {
			result.Outcome, result.Clarification = graph.Unclear, &question.Clarification
			return result, nil
		} else if err != nil {
			return Result{}, err
		}
		if held += c.read + len(v.items); held > maxHeld {
			return Result{}, c.faultf("the steps so far hold over %d items and facts; narrow the first ones", maxHeld)
		}
		variables[s.Variable] = v
		shown := graph.Step{
			Line: s.Number, Variable: s.Variable, Value: v.plain(shownItems), Size: len(v.items), Cut: v.cut,
			Notes: c.notes,
		}
		result.Steps = append(result.Steps, shown)
		for _, note := range c.notes {
			result.Notes = append(result.Notes, fmt.Sprintf("line %d: %s", s.Number, note))
		}
		if result.Empty == nil && len(v.items) == 0 {
			result.Empty = &shown
		}
	}
	answer := variables[p.answer]
	if len(answer.items) > 0 {
		result.Empty = nil
	}
	ctx, cancel := context.WithTimeout(ctx, storeTime)
	defer cancel()
	return result, answer.fill(ctx, p.env.Store, &result.Answer)
}

func (c *call) run(ctx context.Context) (*value, error) {
	limit := storeTime
	if c.env.StepTime > 0 {
		limit = c.env.StepTime
	} else if c.function.Needs != NoService || c.Function == "search" {
		limit = serviceTime
	}
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	v, err := c.function.run(limited, c)
	if _, faulty := errors.AsType[Problems](err); faulty {
		return nil, err
	} else if err != nil && limited.Err() != nil && ctx.Err() == nil {
		return nil, c.faultf("%s took over %v; narrow what it starts from", c.Function, limit)
	} else if err != nil {
		return nil, fmt.Errorf("line %d: %s: %w", c.Number, c.Function, err)
	}
	if len(v.items) > maxItems {
		v.items = v.items[:maxItems]
		c.cutf("only the first %d are kept", maxItems)
	}
	v.kind, v.cut = c.gives, c.cut
	for name := range c.inputs {
		v.cut = v.cut || c.input(name).cut && !v.exact
	}
	return v, nil
}

func (c *call) faultf(format string, args ...any) error {
	return Problems{{c.Number, fmt.Sprintf(format, args...)}}
}
