//go:build !notemporal

package temporal

import (
	"context"
	"errors"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/relata/relata/config"
	"github.com/relata/relata/internal/remote"
)

// The names that coordinators and workers of any release know each other by.
const (
	taskWorkflow = "RelataTask"
	partWorkflow = "RelataSnapshotPart"
	taskActivity = "RelataWork"
)

const (
	// A worker that is silent for this long has lost its tasks.
	silence = 10 * time.Second
	// longestTask is generous, since a local model may take minutes for each of a chunk's calls.
	longestTask = 2 * time.Hour
	attempts    = 5
	// drain is how long a worker that is told to stop may go on with the tasks in hand.
	drain = time.Minute
)

// Work does tasks until the context ends.
func (q *Queue) Work(ctx context.Context, settings config.Config, notice func(string)) error {
	doer := &remote.Worker{Config: settings, Fetch: q.fetch, Notice: notice}
	defer doer.Close()
	w := worker.New(q.client, q.place.Queue, worker.Options{
		MaxConcurrentActivityExecutionSize: settings.Extract.Concurrency, WorkerStopTimeout: drain,
		MaxConcurrentActivityTaskPollers: 4, MaxConcurrentWorkflowTaskPollers: 4,
		MaxHeartbeatThrottleInterval: silence / 4,
		// Tasks then go to whichever worker is free, not to the one that ran their workflow.
		DisableEagerActivities: true,
	})
	w.RegisterWorkflowWithOptions(runTask, workflow.RegisterOptions{Name: taskWorkflow})
	w.RegisterWorkflowWithOptions(holdPart, workflow.RegisterOptions{Name: partWorkflow})
	w.RegisterActivityWithOptions(func(ctx context.Context, task remote.Task) (remote.Result, error) {
		return work(ctx, doer, task)
	}, activity.RegisterOptions{Name: taskActivity})

	stop := make(chan any)
	defer context.AfterFunc(ctx, func() { close(stop) })()
	return w.Run(stop)
}

func runTask(ctx workflow.Context, task remote.Task) (result remote.Result, err error) {
	retries := &temporal.RetryPolicy{MaximumAttempts: attempts}
	if task.Once() {
		retries.MaximumAttempts = 1
	}
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: longestTask, HeartbeatTimeout: silence, RetryPolicy: retries,
	})
	err = workflow.ExecuteActivity(ctx, taskActivity, task).Get(ctx, &result)
	return result, err
}

func work(ctx context.Context, doer *remote.Worker, task remote.Task) (remote.Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		for beats := time.Tick(silence / 4); ; {
			select {
			case <-ctx.Done():
				return
			case <-beats:
				activity.RecordHeartbeat(ctx)
			}
		}
	}()
	result, err := doer.Do(ctx, task)
	if err == nil && oversize(result) {
		err = &remote.Failure{Usage: result.Reading.Usage, Spent: result.Spent,
			Message: "the chunk's facts are too many for Temporal; lower --chunk-size"}
	}
	if failure, ok := errors.AsType[*remote.Failure](err); ok {
		// The worker has already retried the model, so only a fault of its own is worth another's attempt.
		return remote.Result{}, temporal.NewApplicationErrorWithOptions(failure.Message, "Failure",
			temporal.ApplicationErrorOptions{NonRetryable: !failure.Unavailable && ctx.Err() == nil, Details: []any{failure}})
	}
	return result, err
}
