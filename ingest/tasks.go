package ingest

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/llm"
)

// task is a chunk from when it is queued until its reading is committed, or for the rest of the run if it fails.
type task struct {
	waiting []use
	done    bool
	reading graph.Reading
	err     error
}

// use is a place where a chunk stands, and which waits for its reading.
type use struct {
	document graph.DocumentID
	source   string
	position int
	version  *version // nil in a refresh
	share    int64    // of the progress
	briefing *briefing
	awaited  bool // the document's later chunks wait for this one
}

// want has a chunk read, unless it has been or is being.
func (j *run) want(ctx context.Context, u use) {
	if !j.going() {
		j.settle(u, "", errSkipped)
		return
	}
	// A task ends only after its commit, so a chunk that is in neither place is unknown.
	if j.tasks[u.id()] == nil {
		seen, _, err := j.Ledger.Seen(u.id())
		if j.abort(err); !seen {
			j.read(ctx, u.extraction(graph.Reading{}), u)
			return
		}
	}
	j.reuse(ctx, u)
}

// reuse gives a place the reading that its chunk has or is about to have. If that borrows what the place's document
// cannot supply, the chunk is read again.
func (j *run) reuse(ctx context.Context, u use) {
	t := j.tasks[u.id()]
	var earlier graph.Reading
	switch {
	case t == nil:
		var err error
		earlier, err = j.Ledger.Borrowing(u.id(), u.alone())
		j.abort(err)
		t = &task{}
	case t.done:
		earlier = t.reading
	default:
		t.waiting = append(t.waiting, u)
		return
	}
	if t.err == nil && !u.servedBy(earlier) {
		j.read(ctx, u.extraction(earlier), u)
		return
	}
	if u.version != nil {
		j.report.ReusedChunks++
	}
	j.settle(u, t.reading.Refusal, t.err)
}

// read queues a chunk, or in a dry run or a sample counts it.
func (j *run) read(ctx context.Context, x extraction, u use) {
	if j.estimate != nil {
		j.count(ctx, x, u)
	} else {
		j.enqueue(x, u)
	}
}

func (j *run) enqueue(x extraction, u use) {
	j.tasks[x.id] = &task{waiting: []use{u}}
	j.queue = append(j.queue, x)
}

// extracted is a worker's result. Without an error its reading is safe from a kill.
type extracted struct {
	id      graph.ChunkID
	reading graph.Reading
	err     error
}

func (x extracted) apply(ctx context.Context, j *run) {
	t := j.tasks[x.id]
	j.spend(x.reading.Usage)
	t.done, t.reading, t.err = true, x.reading, j.classify(ctx, x.err, t.waiting[0].source)
	if t.err == nil {
		j.keep(x.id, x.reading)
	}
	waiting := t.waiting
	t.waiting = nil
	j.settle(waiting[0], t.reading.Refusal, t.err)
	for _, u := range waiting[1:] {
		j.reuse(ctx, u)
	}
}

// maxStreak is how many new chunks may fail in a row before the fault is taken to be the model's.
const maxStreak = 25

// classify stops the run on an error that any further call would meet too.
func (j *run) classify(ctx context.Context, err error, source string) error {
	switch {
	case err == nil:
		j.streak = 0
	case errors.Is(err, errSkipped) || ctx.Err() != nil:
		return errSkipped
	case errors.Is(err, llm.ErrBudget) || errors.Is(err, llm.ErrUnavailable):
		j.stop(err)
		return errSkipped
	case !j.failed[source]:
		if j.streak++; j.streak == maxStreak {
			j.stop(fmt.Errorf("%d chunks in a row failed, the last with: %w", maxStreak, err))
		}
	}
	return err
}

func (j *run) spend(usage graph.Usage) {
	if usage != (graph.Usage{}) {
		j.report.Add(usage)
		j.batch.Usage.Add(usage)
		j.batch.weight++
	}
}

var shortlisted = "the model's name says that it is very small, so it could only choose among triples that the " +
	"samples' patterns proposed" +
	hint.Of("to let it read freely, set extract.shortlist to never and run `relata refresh --stale`")

func (j *run) keep(id graph.ChunkID, reading graph.Reading) {
	j.batch.Readings[id] = reading
	j.batch.weight += 1 + len(reading.Claims)
	if reading.Escalated {
		j.sent++
	} else {
		j.report.Chunks++
	}
	j.report.Claims += len(reading.Claims)
	for reason, n := range reading.Rejected {
		j.report.Rejected[reason] += n
	}
	if reading.Trajectory.Shortlisted && j.Config.Extract.Shortlist != "always" &&
		!slices.Contains(j.report.Warnings, shortlisted) {
		j.report.Warnings = append(j.report.Warnings, shortlisted)
	}
	if j.estimate != nil {
		j.estimate.observe(id, reading)
	}
}

// settle gives one place its chunk's result.
func (j *run) settle(u use, refusal string, err error) {
	at := func(cause string) graph.Failure {
		return graph.Failure{Source: u.source, Place: ledger.ChunkPlace(u.document, u.source, u.position), Cause: cause}
	}
	switch {
	case errors.Is(err, errSkipped):
	case err != nil:
		j.report.Failures = append(j.report.Failures, at(err.Error()))
		// In a refresh the chunk keeps its old reading, so the workspace has no failure to remember.
		if u.version != nil {
			j.batch.Failures = append(j.batch.Failures, at(err.Error()))
			j.batch.weight++
		}
	case refusal != "":
		j.report.Refusals = append(j.report.Refusals, at(refusal))
	}
	if u.awaited {
		j.ready = append(j.ready, u.briefing)
	}
	if u.version == nil {
		j.progress.Done += u.share
		return
	}
	j.advance(u.version.src, u.share)
	j.arrive(u.version, err == nil)
}
