package remote

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/verdict"
	"github.com/relata/relata/pipeline"
)

// A worker must hold back a token for each byte of a prompt, and the whole cap of its reply. This many times the
// estimate leaves room for that and for some bad replies.
const reserveFactor = 12

// A broken worker takes tasks faster than a sound one. So while some worker has finished one this lately, a task that
// met only broken ones is queued again.
const lately = 5 * time.Minute

// Coordinator reads chunks through a queue. It is safe for concurrent use.
type Coordinator struct {
	queue    Queue
	snapshot Snapshot
	local    *pipeline.Extractor
	ledger   *ledger.Ledger
	budget   *llm.Budget
	finished atomic.Int64 // when a task last did, in Unix seconds
	weakened sync.Map     // the workers' step downs, as keys

	sharing  sync.Once
	name     string
	withdraw func(context.Context)
	err      error
}

// NewCoordinator shares the snapshot only once there is a task. Local makes the estimates, and budget may be nil.
func NewCoordinator(q Queue, s Snapshot, local *pipeline.Extractor, l *ledger.Ledger, budget *llm.Budget) *Coordinator {
	return &Coordinator{queue: q, snapshot: s, local: local, ledger: l, budget: budget}
}

// Close withdraws the snapshot.
func (c *Coordinator) Close(ctx context.Context) {
	if c.withdraw != nil {
		c.withdraw(ctx)
	}
}

// StepDowns says how the workers have had to weaken their requests.
func (c *Coordinator) StepDowns() (all []string) {
	for message := range c.weakened.Range {
		all = append(all, message.(string))
	}
	return all
}

// Estimate calls no model, so it is done here.
func (c *Coordinator) Estimate(ctx context.Context, chunk graph.Chunk) (graph.Usage, error) {
	return c.local.Estimate(ctx, chunk)
}

// Extract has a worker read a chunk.
func (c *Coordinator) Extract(ctx context.Context, chunk graph.Chunk) (graph.Reading, error) {
	var guess graph.Usage
	revision, refusal, err := c.ledger.Revision(chunk.ID())
	if err == nil && c.budget != nil {
		guess, err = c.Estimate(ctx, chunk)
	}
	if err != nil {
		return graph.Reading{}, err
	}
	// A rerun finds what a killed run asked for under the same id, while a refresh asks anew.
	task := Task{Chunk: chunk, Again: revision > 0 && refusal == ""}
	id := fmt.Sprint(chunk.ID(), "/", revision)
	if chunk.Brief != nil {
		told, _ := json.Marshal(chunk.Brief) // strings always encode
		id += "/" + hash(told)
	}
	result, err := c.do(ctx, id, task, guess)
	return result.Reading, err
}

// ModelName says whose the workers' verdicts are.
func (c *Coordinator) ModelName() string { return c.snapshot.Model }

// Tokens calls no model, so it is done here.
func (c *Coordinator) Tokens(questions []verdict.Question) int {
	return extract.Judge(c.local).Tokens(questions)
}

// Weigh has a worker judge pairs of names or predicates.
func (c *Coordinator) Weigh(ctx context.Context, questions []verdict.Question) ([]verdict.Answer, graph.Usage, error) {
	encoded, _ := json.Marshal(questions) // strings always encode
	guess := graph.Usage{InputTokens: c.Tokens(questions), OutputTokens: 20 * len(questions)}
	result, err := c.do(ctx, hash(encoded), Task{Questions: questions}, guess)
	if err == nil && len(result.Answers) != len(questions) {
		err = fmt.Errorf("a worker judged %d pairs of %d", len(result.Answers), len(questions))
	}
	return result.Answers, result.Reading.Usage, err
}

// do sets the result's Usage even with an error.
func (c *Coordinator) do(ctx context.Context, id string, task Task, guess graph.Usage) (result Result, err error) {
	c.sharing.Do(func() {
		var data []byte
		if c.name, data, c.err = c.snapshot.pack(); c.err == nil {
			c.withdraw, c.err = c.queue.Share(ctx, c.name, data)
		}
	})
	if c.err != nil {
		return result, &Failure{Message: "share the settings with the workers: " + c.err.Error(), Unavailable: true}
	}
	task.Snapshot = c.name
	var total graph.Usage
	for again := true; again; {
		result, again, err = c.try(ctx, c.name+"/"+id, task, &guess)
		total.Add(result.Reading.Usage)
	}
	result.Reading.Usage = total
	return result, err
}

// try queues a task once, and reports whether it is worth queueing again. It raises a guess that proves too low.
func (c *Coordinator) try(ctx context.Context, id string, task Task, guess *graph.Usage) (r Result, again bool, err error) {
	if c.budget != nil {
		wanted := graph.Usage{InputTokens: reserveFactor * guess.InputTokens, OutputTokens: reserveFactor * guess.OutputTokens}
		if task.Reserved, err = c.budget.Reserve(ctx, wanted); err != nil {
			return r, false, err
		}
	}
	r, err = c.queue.Do(ctx, id, task)
	failure, failed := errors.AsType[*Failure](err)
	switch {
	case err == nil:
		c.finished.Store(time.Now().Unix())
		for _, message := range r.StepDowns {
			c.weakened.Store(message, true)
		}
	case failed:
		r.Reading.Usage, r.Spent = failure.Usage, failure.Spent
	default:
		r.Spent = task.Reserved // nobody knows
	}
	if used := r.Reading.Usage; c.budget != nil {
		// A result that a run without a budget asked for has only its usage.
		c.budget.Settle(task.Reserved, llm.Reservation{
			Tokens: max(r.Spent.Tokens, used.InputTokens+used.OutputTokens), Cost: max(r.Spent.Cost, used.Cost),
		})
	}
	switch {
	case !failed:
		return r, false, err
	case failure.OverBudget && task.Reserved.Last:
		return r, false, fmt.Errorf("%w: what is left of it is too little for the next call", llm.ErrBudget)
	case failure.OverBudget:
		guess.InputTokens, guess.OutputTokens = 4*guess.InputTokens, 4*guess.OutputTokens
		return r, true, err
	}
	return r, failure.Unavailable && !task.Once() && time.Since(time.Unix(c.finished.Load(), 0)) < lately, err
}
