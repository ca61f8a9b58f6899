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
	"github.com/relata/relata/internal/llm"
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
	tasks    map[graph.ChunkID]*task
	report   Report
	progress Progress
	stopped  error
	streak   int             // chunks that have failed since the last success
	troubled map[string]bool // sources with failures from earlier runs

	committer
}

// task is a chunk from its dispatch until its reading is committed, or for the rest of the run if it fails.
type task struct {
	waiting []func(graph.Reading, error) // called under mu
	done    bool
	reading graph.Reading
	err     error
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
	for j.weight > maxWeight+min(j.report.Claims/10, maxSlack) && j.stopped == nil {
		j.room.Wait()
	}
	return j.stopped == nil
}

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
	t := &task{waiting: []func(graph.Reading, error){then}}
	j.change(func() { j.tasks[id] = t })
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
		if j.Config.Extract.Concurrency == 1 {
			// Reading in sequence, each chunk sees the graph that the ones before it made.
			j.flush(ctx)
			j.tryCatchUp(ctx)
		}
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
