// Package ask answers questions and checks statements from a graph's facts and its documents' passages. The model
// judges meaning, and code checks what code can know: that a citation exists, and that a number is in it or computed.
package ask

import (
	"context"
	"errors"
	"fmt"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/plan"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/ask/search"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/internal/store"
)

// ErrInput means that a question, statement, parameter or number of votes cannot be used.
var ErrInput = plan.ErrInput

var errNoModel = hint.Add(fmt.Errorf("%w: this needs one, and none is set up", llm.ErrUnavailable),
	"set OPENAI_BASE_URL and RELATA_MODEL")

// Oracle answers questions about a graph. It writes nothing itself, and is safe for concurrent use.
type Oracle struct {
	// Env is what programs can reach. Its Writer is supplied from Model.
	Env program.Env
	// Evidence defaults to a search.Plain of Env's Store.
	Evidence search.Source
	// Themes and Texts may be nil.
	Themes Themes
	Texts  Texts
	// In, if not empty, holds patterns of the only documents to draw on.
	In []string
	// Model may be nil.
	Model llm.Model
	// Tiny lets the question's wording choose the program, and gives the model only short, simple tasks.
	Tiny bool
	// MaxReplyTokens caps each reply; 0 leaves that to the model's client.
	MaxReplyTokens int
	// Examples are the saved and learnt programs, oldest first.
	Examples []graph.Program
	// Cache is required by Ask and Evaluate.
	Cache *plan.Cache
}

// job is one call of an Oracle.
type job struct {
	Oracle
	// env is limited to the documents In.
	env    program.Env
	schema graph.Schema
	usage  graph.Usage
}

func (o Oracle) open(ctx context.Context) (*job, error) {
	if o.Evidence == nil {
		o.Evidence = search.Plain{Store: o.Env.Store}
	}
	j := &job{Oracle: o, env: o.Env}
	if o.Model != nil {
		j.env.Writer = j
	}
	if len(o.In) > 0 {
		j.env.Store, j.env.Web = search.Within(o.Env.Store, o.In), nil
	}
	var err error
	j.schema, err = o.Env.Store.Schema(ctx)
	return j, err
}

// Run checks and runs a program, with other values for some of its parameters.
func (o Oracle) Run(ctx context.Context, text string, parameters map[string]string) (graph.Answer, error) {
	j, err := o.open(ctx)
	if err != nil {
		return graph.Answer{}, err
	}
	parsed, err := program.Parse(text)
	if err != nil {
		return graph.Answer{}, err
	}
	if parsed, err = parsed.With(parameters); err != nil {
		return graph.Answer{}, mark.As(ErrInput, err)
	}
	result, err := j.run(ctx, parsed)
	if err == nil && len(parameters) == 0 {
		result.Program = text // the steps' line numbers are its own
	}
	if result.Usage = j.usage; err == nil {
		err = store.MarkCitedOCR(ctx, j.env.Store.Metadata, result.Evidence)
	}
	return result.Answer, err
}

func (j *job) run(ctx context.Context, p program.Program) (program.Result, error) {
	checked, err := program.Check(p, j.schema, j.env)
	if err != nil {
		return program.Result{}, err
	}
	return checked.Run(ctx)
}

func isProblem(err error) bool {
	_, is := errors.AsType[program.Problems](err)
	return is
}

// Check returns what is wrong with a program, or else its parameters.
func (o Oracle) Check(ctx context.Context, text string) (parameters map[string]string, err error) {
	j, err := o.open(ctx)
	if err != nil {
		return nil, err
	}
	parsed, err := program.Parse(text)
	if err == nil {
		_, err = program.Check(parsed, j.schema, j.env)
	}
	return parsed.Parameters(), err
}

// Learn makes example programs of labelled questions, with no model.
func (o Oracle) Learn(ctx context.Context, questions []graph.Question) ([]graph.Program, graph.Lessons, error) {
	return plan.Learn(ctx, o.Env, questions)
}
