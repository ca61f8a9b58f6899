// Package remote has chunks read by processes that share nothing with the run but a queue. A Coordinator stands in for
// the run's extractor, and a Worker does what it asks.
package remote

import (
	"context"
	"errors"
	"os"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/verdict"
)

// Queue is the coordinator's end. It is safe for concurrent use.
type Queue interface {
	// Share makes bytes of any size available to the workers, until withdraw is called.
	Share(ctx context.Context, name string, data []byte) (withdraw func(context.Context), err error)
	// Do has a worker do a task, unless one has done or is doing a task of that id, and returns that one's result.
	// A task that a worker failed at is a *Failure, and may be done again.
	Do(ctx context.Context, id string, task Task) (Result, error)
}

// Fetch returns what was shared under a name.
type Fetch func(ctx context.Context, name string) ([]byte, error)

// Task is a chunk to read, or else pairs of names to judge.
type Task struct {
	// Snapshot names the settings to work under.
	Snapshot  string             `json:"snapshot"`
	Chunk     graph.Chunk        `json:"chunk,omitzero"`
	Questions []verdict.Question `json:"questions,omitempty"`
	Reserved  llm.Reservation    `json:"loan,omitzero"`
	// Again is set for a chunk that has facts. A refusal is then a failure, since it is not kept.
	Again bool `json:"again,omitempty"`
}

// Once reports whether a task must not be tried again. Under a budget, a second attempt could spend the reservation twice.
func (t Task) Once() bool { return t.Reserved != llm.Reservation{} }

// Result answers a task. Of a judgement's Reading, only the Usage is set.
type Result struct {
	Reading graph.Reading    `json:"reading"`
	Answers []verdict.Answer `json:"answers,omitempty"`
	// Spent is how much of the reservation is gone.
	Spent llm.Reservation `json:"spent,omitzero"`
	// StepDowns says how the worker has had to weaken its requests.
	StepDowns []string `json:"step_downs,omitempty"`
}

// Failure is an error in a form that crosses the queue.
type Failure struct {
	Message string          `json:"message"`
	Usage   graph.Usage     `json:"usage"`
	Spent   llm.Reservation `json:"spent,omitzero"`
	// Unavailable says that the fault is the worker's, and that another may do better.
	Unavailable bool `json:"unavailable,omitempty"`
	OverBudget  bool `json:"over_budget,omitempty"`
	Refused     bool `json:"refused,omitempty"`
}

func newFailure(err error, partial Result) *Failure {
	f := &Failure{Message: err.Error(), Usage: partial.Reading.Usage, Spent: partial.Spent,
		Unavailable: errors.Is(err, llm.ErrUnavailable), OverBudget: errors.Is(err, llm.ErrBudget),
		Refused: errors.Is(err, llm.ErrRefused)}
	if host, err := os.Hostname(); err == nil && f.Unavailable {
		f.Message = "the worker on " + host + ": " + f.Message
	}
	return f
}

func (f *Failure) Error() string { return f.Message }

// Is lets a run stop on a worker's failure as it would on its own.
func (f *Failure) Is(target error) bool {
	return f.Unavailable && target == llm.ErrUnavailable || f.OverBudget && target == llm.ErrBudget ||
		f.Refused && target == llm.ErrRefused
}
