package pipeline

import (
	"context"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask"
	"github.com/relata/relata/internal/ask/plan"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/llm"
)

// Oracle answers questions about a graph. It writes nothing, and is safe for concurrent use.
type Oracle struct {
	// Env is what programs can reach. Model may be nil.
	Env   program.Env
	Model llm.Model
	// MaxReplyTokens caps each reply; 0 means a few hundred.
	MaxReplyTokens int
	// Examples are the saved and learnt programs, oldest first.
	Examples []graph.Program
	// Cache is required by Ask and Evaluate.
	Cache *ExampleCache
}

// ExampleCache keeps what is derived from an Oracle's examples until they change. The zero value is ready.
type ExampleCache struct{ cache plan.Cache }

// ErrInput means that a question, statement, parameter or number of votes cannot be used.
var ErrInput = ask.ErrInput

func (o Oracle) inner() ask.Oracle {
	inner := ask.Oracle{Env: o.Env, Model: o.Model, MaxReplyTokens: o.MaxReplyTokens, Examples: o.Examples}
	if o.Cache != nil {
		inner.Cache = &o.Cache.cache
	}
	return inner
}

// Check returns a program's parameters, or what is wrong with it.
func (o Oracle) Check(ctx context.Context, text string) (map[string]string, error) {
	return o.inner().Check(ctx, text)
}

// Run checks and runs a program.
func (o Oracle) Run(ctx context.Context, text string, parameters map[string]string) (graph.Answer, error) {
	return o.inner().Run(ctx, text, parameters)
}

// Ask answers a number of times, and gives the result that most agree on.
func (o Oracle) Ask(ctx context.Context, question string, votes int) (graph.Answer, error) {
	return o.inner().Ask(ctx, ask.Question{Text: question, Votes: votes})
}

// Verify checks a statement against facts and passages.
func (o Oracle) Verify(ctx context.Context, statement string) (graph.Verification, error) {
	return o.inner().Verify(ctx, statement)
}

// Learn makes example programs of labelled questions, with no model.
func (o Oracle) Learn(ctx context.Context, questions []graph.Question) ([]graph.Program, graph.Lessons, error) {
	return o.inner().Learn(ctx, questions)
}

// Evaluate asks each question, and marks its answer. After an error the marks cover the questions before it.
// progress may be nil.
func (o Oracle) Evaluate(ctx context.Context, questions []graph.Question, votes int, progress func(graph.Marks)) (
	graph.Marks, error,
) {
	return o.inner().Evaluate(ctx, ask.Exam{Questions: questions, Votes: votes, Progress: progress})
}
