package ingest

import (
	"context"
	"errors"
	"fmt"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/brief"
)

// errSkipped is the result of a job that the run stopped before. It is no failure of the job's.
var errSkipped = errors.New("not read")

// A job is work for the model. It is done by a worker, which touches nothing of the run's.
type job interface {
	do(ctx context.Context, w worker) event
}

type worker struct {
	*Runner
	running context.Context
	stop    context.CancelCauseFunc
}

// start runs as many workers as there may be calls, until jobs is closed. As many jobs again may wait in it, so that
// the model does not wait for the run.
func (w worker) start(ctx context.Context) (jobs chan job, results chan event) {
	n := w.Config.Extract.Concurrency
	jobs, results = make(chan job, n), make(chan event, n)
	for range n {
		go func() {
			for next := range jobs {
				results <- next.do(ctx, w)
			}
		}()
	}
	return jobs, results
}

// extraction is a chunk to read.
type extraction struct {
	id    graph.ChunkID
	chunk graph.Chunk
	told  brief.Placed
	// earlier is the reading that is being replaced, if that borrows from a brief. Other documents may still need it.
	earlier graph.Reading
	// escalate hands the chunk from the local reader to the agent.
	escalate bool
}

// do spools the reading before the worker takes another job, so a kill costs only the calls in flight.
func (x extraction) do(ctx context.Context, w worker) event {
	if w.running.Err() != nil {
		return extracted{id: x.id, err: errSkipped}
	}
	reading, err := w.extract(ctx, x)
	if err == nil {
		reading = x.told.Carry(x.earlier, reading, x.chunk.Text)
		err = w.spool(x.id, reading)
	}
	return extracted{x.id, reading, err}
}

func (w worker) spool(id graph.ChunkID, reading graph.Reading) error {
	if reading.Refusal != "" {
		if seen, refusal, err := w.Ledger.Seen(id); err != nil || seen && refusal == "" {
			return errors.Join(err, fmt.Errorf("%s; its earlier facts are kept", reading.Refusal))
		}
	}
	if err := w.Ledger.Spool(id, reading); err != nil {
		w.stop(fmt.Errorf("write to the workspace: %w", err))
		return errSkipped
	}
	return nil
}
