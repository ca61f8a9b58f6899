package ingest

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
)

var errInterrupted = errors.New("interrupted")

// run is one job in progress. One goroutine feeds it; workers read chunks; one goroutine commits what they gather,
// and another carries that to the store.
type run struct {
	*Runner
	options Options
	started time.Time
	workers errgroup.Group
	// turns holds a token for each chunk from its first call until it is spooled, which bounds what a kill can cost.
	turns chan struct{}
	diff  *ledger.Diff
	plan  *plan // set while chunks are only being counted

	mu       sync.Mutex
	room     *sync.Cond // signalled when the batch is taken, or the run stops
	batch    ledger.Batch
	weight   int // of the batch
	pacer    pacer
	tasks    map[graph.ChunkID]*task
	report   Report
	progress Progress
	stopped  error
	streak   int             // chunks that have failed since the last success
	troubled map[string]bool // sources with failures from earlier runs

	committer
}

// do feeds a run, and sees it through to a committed ledger and a store that has caught up, whatever stops it.
func (r *Runner) do(ctx context.Context, options Options, diff *ledger.Diff, feed func(*run) error) (Report, error) {
	j := &run{
		Runner: r, options: options, diff: diff, started: time.Now(), report: newReport(), batch: newBatch(),
		tasks: map[graph.ChunkID]*task{}, troubled: map[string]bool{},
		turns: make(chan struct{}, r.Config.Extract.Concurrency),
	}
	j.room = sync.NewCond(&j.mu)
	// The spare workers have the next prompts ready, so that the model never waits.
	j.workers.SetLimit(r.Config.Extract.Concurrency * 3 / 2)
	j.report.DryRun = options.DryRun
	if options.DryRun || options.Sample > 0 {
		j.plan = newPlan(options.Sample)
	}
	failures, err := r.Ledger.Failures(ctx)
	if err != nil {
		return j.report, err
	}
	for _, f := range failures {
		j.troubled[f.Source] = true
	}
	defer context.AfterFunc(ctx, func() { j.stop(errInterrupted) })()

	j.start(ctx)
	err = feed(j)
	j.drain()
	j.flush(ctx)
	if j.plan == nil && r.Extractor != nil && !r.Config.Extract.SkipNearMatches {
		j.judge(ctx)
	}
	if ctx.Err() != nil {
		j.stop(errInterrupted)
		err = nil
	}
	behind := j.finish(ctx)

	j.mu.Lock()
	defer j.mu.Unlock()
	j.report.Seconds = time.Since(j.started).Seconds()
	switch outcome := j.report.outcome(j.stopped); {
	case j.broken != nil:
		return j.report, j.broken
	case err != nil:
		return j.report, err
	case outcome == nil && behind != nil:
		j.report.Stopped = behind.Error()
		return j.report, fmt.Errorf("%w: %w; everything is in the workspace, and the next run copies it with no model call",
			ErrIncomplete, behind)
	default:
		return j.report, outcome
	}
}

func (j *run) stop(reason error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.stopLocked(reason)
}

func (j *run) stopLocked(reason error) {
	if j.stopped == nil {
		j.stopped = reason
	}
	j.room.Broadcast()
}

// going waits for room in the batch, and reports whether the run may start more work.
func (j *run) going() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	for j.overweight() && j.stopped == nil {
		j.room.Wait()
	}
	return j.stopped == nil
}

// overweight is called under mu.
func (j *run) overweight() bool { return j.weight > maxWeight+min(j.report.Claims/10, maxSlack) }

// change edits the run's state, and lets the committer and the caller know.
func (j *run) change(edit func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	edit()
	j.wake()
	if j.options.Progress != nil {
		p := &j.progress
		p.Chunks, p.Claims, p.Usage = j.report.Chunks, j.report.Claims, j.report.Usage
		p.Failures = len(j.report.Failures) + len(j.report.Refusals)
		j.options.Progress(*p)
	}
}

// fail records a failure. The caller holds mu.
func (j *run) fail(source, place string, cause error) {
	f := graph.Failure{Source: source, Place: place, Cause: cause.Error()}
	j.report.Failures, j.batch.Failures = append(j.report.Failures, f), append(j.batch.Failures, f)
}

func (j *run) spend(usage graph.Usage) {
	j.report.Add(usage)
	j.batch.Usage.Add(usage)
}
