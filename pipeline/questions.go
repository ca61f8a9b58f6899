package pipeline

import (
	"context"

	"github.com/relata/relata/graph"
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
type ExampleCache struct{ planner plan.Planner }

// ErrInput means that a question, statement, parameter or number of votes cannot be used.
var ErrInput = plan.ErrInput

func (o Oracle) setting() plan.Setting {
	return plan.Setting{Env: o.Env, Model: o.Model, MaxReplyTokens: o.MaxReplyTokens, Examples: o.Examples}
}

// Check returns a program's parameters, or what is wrong with it.
func (o Oracle) Check(ctx context.Context, text string) (map[string]string, error) {
	return plan.Check(ctx, o.setting(), text)
}

// Run checks and runs a program.
func (o Oracle) Run(ctx context.Context, text string, parameters map[string]string) (graph.Answer, error) {
	return plan.Run(ctx, o.setting(), text, parameters)
}

// Ask plans a number of programs, and answers with the result that most agree on.
func (o Oracle) Ask(ctx context.Context, question string, votes int) (graph.Answer, error) {
	return o.Cache.planner.Ask(ctx, o.setting(), question, votes)
}

// Verify checks a statement's triples against the graph.
func (o Oracle) Verify(ctx context.Context, statement string) (graph.Verification, error) {
	return plan.Verify(ctx, o.setting(), statement)
}

// Learn makes example programs of labelled questions, with no model.
func (o Oracle) Learn(ctx context.Context, questions []graph.Question) ([]graph.Program, graph.Lessons, error) {
	return plan.Learn(ctx, o.setting(), questions)
}

// Evaluate asks each question, and marks its answer. After an error the marks cover the questions before it.
// progress may be nil.
func (o Oracle) Evaluate(ctx context.Context, questions []graph.Question, votes int, progress func(graph.Marks)) (
	graph.Marks, error,
) {
	marks := graph.Marks{Misses: []graph.Miss{}}
	for _, q := range questions {
		answer, err := o.Ask(ctx, q.Question, votes)
		if marks.Usage.Add(answer.Usage); err != nil {
			return marks, err
		}
		if marks.Questions++; answer.Usage.Calls == 0 {
			marks.Recalled++
		}
		if plan.Correct(answer, q.Answers) {
			marks.Correct++
		} else {
			marks.Misses = append(marks.Misses, graph.Miss{
				Question: q.Question, Wanted: q.Answers, Got: plan.Texts(answer), Outcome: answer.Outcome,
				Program: answer.Program,
			})
		}
		if marks.Accuracy = float64(marks.Correct) / float64(marks.Questions); progress != nil {
			progress(marks)
		}
	}
	return marks, nil
}
