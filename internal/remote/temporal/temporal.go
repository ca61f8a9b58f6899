//go:build !notemporal

package temporal

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/temporal"

	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/internal/remote"
)

const (
	dialTimeout = 10 * time.Second
	// maxPayload is under Temporal's limit of 2 MB, with room for the envelope.
	maxPayload = 1_900_000
	// abandoned is when a task that no worker has finished is dropped.
	abandoned = 24 * time.Hour
)

// Queue is a connection to one task queue.
type Queue struct {
	client client.Client
	place  Place
}

var _ remote.Queue = (*Queue)(nil)

// Dial connects, with the credentials in Temporal's own environment variables. The client's troubles go to logs.
func Dial(ctx context.Context, place Place, logs slog.Handler) (*Queue, error) {
	options, err := envconfig.LoadClientOptions(envconfig.LoadClientOptionsRequest{DisableFile: true})
	if err != nil {
		return nil, fmt.Errorf("the TEMPORAL_ variables: %w", err)
	}
	place.Namespace = cmp.Or(place.Namespace, options.Namespace, client.DefaultNamespace)
	options.HostPort, options.Namespace = place.Address, place.Namespace
	options.Logger = log.NewStructuredLogger(slog.New(logs))
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	c, err := client.DialContext(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("cannot reach Temporal at %s; check --temporal: %w", place.Address, err)
	}
	return &Queue{client: c, place: place}, nil
}

// Close ends the connection.
func (q *Queue) Close() { q.client.Close() }

// Workers counts those that have asked for a task in the last few minutes.
func (q *Queue) Workers(ctx context.Context) (int, error) {
	described, err := q.client.DescribeTaskQueue(ctx, q.place.Queue, enums.TASK_QUEUE_TYPE_ACTIVITY)
	if err != nil {
		return 0, fmt.Errorf("ask Temporal at %s about namespace %q: %w", q.place.Address, q.place.Namespace, err)
	}
	return len(described.GetPollers()), nil
}

// Do implements remote.Queue.
func (q *Queue) Do(ctx context.Context, id string, task remote.Task) (result remote.Result, err error) {
	if oversize(task) {
		return result, &remote.Failure{Message: "the chunk is too large for Temporal; lower --chunk-size"}
	}
	// With these policies, starting a workflow that is running or has succeeded gives that one.
	run, err := q.client.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: q.place.Queue + "/task/" + id, TaskQueue: q.place.Queue, WorkflowExecutionTimeout: abandoned,
		WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING,
		WorkflowIDReusePolicy:    enums.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE_FAILED_ONLY,
	}, taskWorkflow, task)
	if err == nil {
		err = run.Get(ctx, &result)
	}
	return result, q.explain(err)
}

func oversize(payload any) bool {
	encoded, _ := json.Marshal(payload) // what cannot be encoded fails when it is sent
	return len(encoded) > maxPayload
}

func (q *Queue) explain(err error) error {
	failure := new(remote.Failure)
	if app, ok := errors.AsType[*temporal.ApplicationError](err); ok && app.Details(failure) == nil {
		return failure
	}
	if timeout, ok := errors.AsType[*temporal.TimeoutError](err); ok {
		return fmt.Errorf("no worker finished the task: %w", timeout)
	}
	if _, ended := errors.AsType[*temporal.WorkflowExecutionError](err); ended || err == nil {
		return err
	}
	// The task may still be under way, so this stops the run without passing for a Failure, whose cost is known.
	return mark.As(llm.ErrUnavailable, fmt.Errorf("lost Temporal at %s: %w", q.place.Address, err))
}
