//go:build !notemporal

package temporal

import (
	"context"
	"fmt"
	"slices"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/workflow"
)

// Shared bytes are cut into parts, and each is the input of a workflow that does nothing. It stays open for as long as
// the run, since Temporal deletes closed ones.
const (
	partSize = 256 << 10
	// forgotten ends the parts of a run that was killed and never continued.
	forgotten = 90 * 24 * time.Hour
)

type part struct {
	Data []byte `json:"data"`
	Of   int    `json:"of"`
}

func holdPart(ctx workflow.Context, _ part) error {
	return workflow.Await(ctx, func() bool { return false })
}

func (q *Queue) partID(name string, i int) string {
	return fmt.Sprintf("%s/snapshot/%s/%d", q.place.Queue, name, i)
}

// Share implements remote.Queue.
func (q *Queue) Share(ctx context.Context, name string, data []byte) (func(context.Context), error) {
	parts := slices.Collect(slices.Chunk(data, partSize))
	withdraw := func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), dialTimeout)
		defer cancel()
		for i := range parts {
			_ = q.client.TerminateWorkflow(ctx, q.partID(name, i), "", "the run has ended") // or else it times out
		}
	}
	for i, data := range parts {
		_, err := q.client.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
			ID: q.partID(name, i), TaskQueue: q.place.Queue, WorkflowExecutionTimeout: forgotten,
			WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING,
		}, partWorkflow, part{Data: data, Of: len(parts)})
		if err != nil {
			return withdraw, err
		}
	}
	return withdraw, nil
}

// fetch is a remote.Fetch. It reads each part from its workflow's first event, which takes no other worker's help.
func (q *Queue) fetch(ctx context.Context, name string) (data []byte, _ error) {
	for i, of := 0, 1; i < of; i++ {
		history := q.client.GetWorkflowHistory(ctx, q.partID(name, i), "", false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT)
		if !history.HasNext() {
			return nil, fmt.Errorf("part %d has no history", i)
		}
		started, err := history.Next()
		if err != nil {
			return nil, err
		}
		var p part
		input := started.GetWorkflowExecutionStartedEventAttributes().GetInput()
		if err := converter.GetDefaultDataConverter().FromPayloads(input, &p); err != nil {
			return nil, err
		}
		data, of = append(data, p.Data...), p.Of
	}
	return data, nil
}
