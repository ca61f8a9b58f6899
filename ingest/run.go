package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/verdict"
)

var errInterrupted = errors.New("interrupted")

// tick is how often a run looks at the clock while nothing else happens.
const tick = 250 * time.Millisecond

// run is one job in progress. It belongs to the goroutine that called the Runner. The other stages, which are the feed,
// the workers, the commit and the copy to the store, only send it their results.
type run struct {
	*Runner
	options Options
	diff    *ledger.Diff
	// running ends when no more work may start. Calls in flight go on, unless the caller's context has ended.
	running context.Context
	stop    context.CancelCauseFunc

	report   Report
	progress Progress
	estimate *estimate       // set in a dry run and a sample
	failed   map[string]bool // sources with failures from earlier runs; it never changes
	streak   int             // jobs that have failed since the last success
	judging
	cascading

	tasks    map[graph.ChunkID]*task
	queue    []job // not yet handed to the workers
	inFlight int
	ready    []*briefing // documents that can go on asking for chunks

	batch  batch
	commit commitState
	store  storeState
}

// do sees a job through to a committed ledger and a store that has caught up, whatever stops it.
func (r *Runner) do(ctx context.Context, options Options, diff *ledger.Diff, work func(*run) error) (Report, error) {
	started := time.Now()
	j := &run{
		Runner: r, options: options, diff: diff, report: newReport(), batch: newBatch(),
		tasks: map[graph.ChunkID]*task{}, failed: map[string]bool{}, store: storeState{behind: true},
		judging: judging{passed: map[verdict.Pair]bool{}, refusedBefore: map[string]bool{}},
	}
	j.running, j.stop = context.WithCancelCause(ctx)
	defer j.stop(nil)
	go func() {
		select {
		case <-options.Stop:
			j.stop(errInterrupted)
		case <-j.running.Done():
		}
	}()
	j.report.DryRun = options.DryRun
	if options.DryRun || options.Sample > 0 {
		j.estimate = newEstimate(options.Sample)
	}
	failures, err := r.Ledger.Failures(ctx)
	if err != nil {
		return j.report, err
	}
	for _, f := range failures {
		if j.failed[f.Source] = true; f.Source == nearMatches {
			j.refusedBefore[f.Place] = true
		}
	}

	if err = work(j); err == nil {
		j.abort(j.escalate(ctx))
	}
	j.abort(j.judge(ctx))
	stopped := context.Cause(j.running)
	if j.capped {
		stopped = nil
	}
	err = cmp.Or(err, j.reportCascade(context.WithoutCancel(ctx)))
	if ctx.Err() != nil {
		if err = nil; errors.Is(stopped, context.Cause(ctx)) {
			stopped = errInterrupted
		}
	}
	behind := j.finishCopy(ctx)
	if !options.DryRun {
		if left := r.dropOriginals(context.WithoutCancel(ctx)); left != nil {
			j.report.Warnings = append(j.report.Warnings, left.Error())
		}
	}
	j.report.Seconds = time.Since(started).Seconds()

	switch outcome := j.report.outcome(stopped); {
	case j.commit.err != nil:
		return j.report, j.commit.err
	case err != nil:
		return j.report, err
	case outcome == nil && behind != nil:
		j.report.Stopped = behind.Error()
		return j.report, fmt.Errorf("%w: %w; everything is in the workspace, "+
			"and the next run copies it with no model call", ErrIncomplete, behind)
	default:
		return j.report, outcome
	}
}

// phase runs a feed, and returns its error once all that it sent has been done and committed.
func (j *run) phase(ctx context.Context, name string, produce func(feed) error) (err error) {
	defer func(began time.Time) {
		slog.DebugContext(ctx, "phase ended", "phase", name, "took", time.Since(began))
	}(time.Now())
	slog.DebugContext(ctx, "phase began", "phase", name)

	events := make(chan event)
	go func(f feed) {
		defer close(events)
		err = produce(f)
	}(feed{events, j.running, j.failed})
	jobs, results := worker{j.Runner, j.running, j.stop}.start(ctx)
	defer close(jobs)
	ticker := time.NewTicker(tick)
	defer ticker.Stop()

	for feeding := true; ; j.showProgress() {
		j.proceed(ctx)
		// Near the end, and in sequence, nothing is gained by letting a batch grow.
		j.startCommit(ctx, !feeding && len(j.queue) == 0 || j.sequential() && len(j.queue) > 0)
		j.startCopy(ctx)
		if !feeding && len(j.queue) == 0 && j.settled() {
			return err
		}

		// A nil channel is never ready, which is how a full batch holds back the feed and the workers.
		var intake <-chan event
		if feeding && len(j.queue) == 0 && !j.overfull() {
			intake = events
		}
		var handOut chan<- job
		var next job
		if len(j.queue) > 0 && j.mayStart() {
			handOut, next = jobs, j.queue[0]
		}

		select {
		case e, open := <-intake:
			if feeding = open; open {
				e.apply(ctx, j)
			}
		case handOut <- next:
			j.queue[0], j.queue = nil, j.queue[1:]
			j.inFlight++
		case result := <-results:
			j.inFlight--
			result.apply(ctx, j)
		case err := <-j.commit.done:
			j.endCommit(err)
		case err := <-j.store.done:
			j.endCopy(ctx, err)
		case <-ticker.C:
		}
	}
}

func (j *run) going() bool { return j.running.Err() == nil }

// abort stops the run if there is an error.
func (j *run) abort(err error) {
	if err != nil {
		j.stop(err)
	}
}

// sequential reports whether each chunk is to see the graph that the ones before it made.
func (r *Runner) sequential() bool { return r.Config.Extract.Concurrency == 1 }

// settled reports whether all that was started is in the ledger.
func (j *run) settled() bool { return j.inFlight == 0 && j.batch.weight == 0 && j.commit.done == nil }

func (j *run) mayStart() bool {
	if j.sequential() && j.going() {
		return j.settled() && !j.awaitsStore()
	}
	return !j.overfull()
}

func (j *run) showProgress() {
	if j.options.Progress != nil {
		p := j.progress
		p.Chunks, p.Claims, p.Usage = j.report.Chunks+j.sent, j.report.Claims, j.report.Usage
		p.Failures = len(j.report.Failures) + len(j.report.Refusals)
		j.options.Progress(p)
	}
}
