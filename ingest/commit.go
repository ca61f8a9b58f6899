package ingest

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
)

const (
	// A batch is weighed in claims, or their like in text. One of fullWeight is committed at once, and past maxWeight
	// the workers wait for the committer.
	fullWeight, maxWeight = 3000, 4000
	// Commits take longer as a run goes on, so a tenth of what it has read, up to maxSlack, may wait beyond that.
	maxSlack = 8000
	// gather is how long the committer lets a batch grow: many small transactions cost far more than one large.
	gather = 500 * time.Millisecond
	// storeRest is the pause after the store fails, before it is tried again.
	storeRest = time.Second
)

// committer is the part of a run that writes.
type committer struct {
	work, full, landed chan struct{} // each holds at most one nudge
	quit               chan struct{}
	loops              sync.WaitGroup

	committing sync.Mutex
	broken     error // set under both locks when a commit fails
	draining   bool  // under mu

	catching  sync.Mutex
	storeDown atomic.Bool
}

func nudge(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// wake is called under mu.
func (j *run) wake() {
	if nudge(j.work); j.weight >= fullWeight || j.draining {
		nudge(j.full)
	}
}

// drain waits for the workers, and meanwhile commits without gathering, so that little is left for after the last.
func (j *run) drain() {
	j.change(func() { j.draining = true })
	_ = j.workers.Wait() // they report through the run
}

func (j *run) start(ctx context.Context) {
	j.work, j.full, j.landed = make(chan struct{}, 1), make(chan struct{}, 1), make(chan struct{}, 1)
	j.quit = make(chan struct{})
	j.loop(j.work, j.full, func() time.Duration {
		began := time.Now()
		j.flush(ctx)
		return gather - time.Since(began)
	})
	j.loop(j.landed, nil, func() time.Duration {
		if j.catchUp(ctx) == nil {
			return 0
		}
		nudge(j.landed)
		return storeRest
	})
	nudge(j.landed)
}

// loop runs step after each nudge, and rests for as long as step says or until it is hurried.
func (j *run) loop(nudges, hurry chan struct{}, step func() time.Duration) {
	j.loops.Go(func() {
		for {
			select {
			case <-j.quit:
				return
			case <-nudges:
			}
			select {
			case <-j.quit:
				return
			case <-time.After(step()):
			case <-hurry:
			}
		}
	})
}

func newBatch() ledger.Batch {
	return ledger.Batch{Readings: map[graph.ChunkID]graph.Reading{}, Stamps: map[string]string{}}
}

// take hands over what has been gathered.
func (j *run) take() ledger.Batch {
	j.mu.Lock()
	defer j.mu.Unlock()
	b := j.batch
	j.pacer.batchTaken(len(b.Readings), j.overweight())
	j.batch, j.weight = newBatch(), 0
	j.room.Broadcast()
	select {
	case <-j.full: // it was about this batch
	default:
	}
	b.Diff = j.diff
	return b
}

// applied lets go of a batch's claims, and reports whether the workers are so far ahead that its transaction should
// take the next batch too.
func (j *run) applied(b ledger.Batch) (behind bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for id := range b.Readings {
		if t := j.tasks[id]; t != nil {
			t.reading.Claims = nil
		}
	}
	return j.weight >= fullWeight/3 && !j.draining
}

// flush commits what has been gathered.
func (j *run) flush(ctx context.Context) {
	j.committing.Lock()
	defer j.committing.Unlock()
	b := j.take()
	size := len(b.Readings) + len(b.Documents) + len(b.Removed) + len(b.Retried) + len(b.Failures) + len(b.Stamps)
	if j.broken != nil || j.options.DryRun || size == 0 && b.Usage == (graph.Usage{}) {
		return
	}
	var read []graph.ChunkID
	// What has been paid for is committed even after Ctrl-C.
	err := j.Ledger.CommitAll(context.WithoutCancel(ctx), func(yield func(ledger.Batch) bool) {
		for ; ; b = j.take() {
			read = slices.AppendSeq(read, maps.Keys(b.Readings))
			if !yield(b) || !j.applied(b) {
				return
			}
		}
	})
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.broken = err; err != nil {
		j.stopLocked(err)
		return
	}
	for _, id := range read {
		delete(j.tasks, id)
	}
	nudge(j.landed)
}

func (j *run) catchUp(ctx context.Context) error {
	if j.CatchUp == nil || j.options.DryRun {
		return nil
	}
	j.catching.Lock()
	defer j.catching.Unlock()
	err := j.CatchUp(ctx)
	j.storeDown.Store(err != nil)
	return err
}

// tryCatchUp is catchUp for a caller that should not wait on a store which is down.
func (j *run) tryCatchUp(ctx context.Context) {
	if !j.storeDown.Load() {
		_ = j.catchUp(ctx) // finish reports it
	}
}

// finish ends the loops, commits the rest, and returns the reason if the store is still behind.
func (j *run) finish(ctx context.Context) error {
	close(j.quit)
	j.loops.Wait()
	j.flush(ctx)
	return j.catchUp(ctx)
}
