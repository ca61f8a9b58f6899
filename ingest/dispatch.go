package ingest

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/llm"
)

// task is a chunk from its dispatch until its reading is committed, or for the rest of the run if it fails.
type task struct {
	waiting []func(graph.Reading, error) // called under mu
	done    bool
	reading graph.Reading
	err     error
}

// join has then called with the result for a chunk that this run has already dispatched, and reports whether it has.
func (j *run) join(id graph.ChunkID, then func(graph.Reading, error)) (joined bool) {
	j.change(func() {
		var t *task
		if t, joined = j.tasks[id]; joined && t.done {
			then(t.reading, t.err)
		} else if joined {
			t.waiting = append(t.waiting, then)
		}
	})
	return joined
}

// errSkipped is the result of a chunk that the run stopped before. It is no failure of the chunk's.
var errSkipped = errors.New("not read")

// dispatch has a worker read a chunk. Then is called with the result under mu, once that is safe from a crash.
func (j *run) dispatch(ctx context.Context, id graph.ChunkID, chunk graph.Chunk, source string, then func(graph.Reading, error)) {
	if j.Config.Extract.Concurrency == 1 {
		// Reading in sequence, each chunk sees the graph that the ones before it made.
		_ = j.workers.Wait() // they report through the run
		j.flush(ctx)
		j.tryCatchUp(ctx)
	}
	t := &task{waiting: []func(graph.Reading, error){then}}
	var delay time.Duration
	j.change(func() { j.tasks[id], delay = t, j.pacer.delay() })
	time.Sleep(delay)
	j.workers.Go(func() error {
		reading, err := graph.Reading{}, errSkipped
		if j.going() {
			reading, err = j.extract(ctx, id, chunk)
		}
		j.change(func() {
			j.spend(reading.Usage)
			t.done, t.reading, t.err = true, reading, j.classify(ctx, err, source)
			if t.err == nil {
				j.keep(id, reading)
			}
			for _, then := range t.waiting {
				then(t.reading, t.err)
			}
		})
		return nil
	})
}

func (j *run) extract(ctx context.Context, id graph.ChunkID, chunk graph.Chunk) (graph.Reading, error) {
	inTurn := false
	reading, err := j.Extractor.ExtractInTurn(ctx, chunk, func() error {
		if j.turns <- struct{}{}; !j.going() {
			<-j.turns
			return errSkipped
		}
		inTurn = true
		return nil
	})
	if inTurn {
		defer func() { <-j.turns }()
	}
	if err != nil {
		return reading, err
	}
	if reading.Refusal != "" {
		if seen, refusal, err := j.Ledger.Seen(id); err != nil || seen && refusal == "" {
			return reading, errors.Join(err, fmt.Errorf("%s; its earlier facts are kept", reading.Refusal))
		}
	}
	if err := j.Ledger.Spool(id, reading); err != nil {
		j.stop(fmt.Errorf("write to the workspace: %w", err))
		return reading, errSkipped
	}
	return reading, nil
}

// maxStreak is how many new chunks may fail in a row before the fault is taken to be the model's.
const maxStreak = 25

// classify stops the run on an error that any further call would meet too. The caller holds mu.
func (j *run) classify(ctx context.Context, err error, source string) error {
	switch {
	case err == nil:
		j.streak = 0
	case errors.Is(err, errSkipped) || ctx.Err() != nil:
		return errSkipped
	case errors.Is(err, llm.ErrBudget) || errors.Is(err, llm.ErrUnavailable):
		j.stopLocked(err)
		return errSkipped
	case !j.troubled[source]:
		if j.streak++; j.streak == maxStreak {
			j.stopLocked(fmt.Errorf("%d chunks in a row failed, the last with: %w", maxStreak, err))
		}
	}
	return err
}

func (j *run) keep(id graph.ChunkID, reading graph.Reading) {
	j.batch.Readings[id] = reading
	j.weight += 1 + len(reading.Claims)
	j.report.Chunks++
	j.report.Claims += len(reading.Claims)
	for reason, n := range reading.Rejected {
		j.report.Rejected[reason] += n
	}
}

// note lists a chunk's failure or refusal at one of its places. The caller holds mu.
func (j *run) note(source, place string, reading graph.Reading, err error) {
	switch {
	case errors.Is(err, errSkipped):
	case err != nil:
		j.fail(source, place, err)
	case reading.Refusal != "":
		j.report.Refusals = append(j.report.Refusals, graph.Failure{Source: source, Place: place, Cause: reading.Refusal})
	}
}
