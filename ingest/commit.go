package ingest

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
)

const (
	// A batch is weighed in claims, or their like in text. One of fullWeight is committed at once, and past maxWeight
	// and its slack no more work starts. That bounds memory, and how long a decision waits for a transaction.
	fullWeight, maxWeight = 3000, 6000
	maxSlack              = 10_000
	bytesPerClaim         = 100
	// gather is how long a batch may grow: many small transactions cost far more than one large.
	gather = 500 * time.Millisecond
	// storePoll is how often the store is brought up to date without a commit, for decisions made meanwhile.
	storePoll = 400 * time.Millisecond
	// storeRest is the pause after the store fails.
	storeRest = time.Second
)

// batch is what has gathered for the next commit. Whatever is put in it adds to its weight.
type batch struct {
	ledger.Batch
	weight int
}

func newBatch() batch {
	return batch{Batch: ledger.Batch{Readings: map[graph.ChunkID]graph.Reading{}, Stamps: map[string]string{}}}
}

// overfull allows more as a run goes on. A transaction writes each page of an index once however often it changed it,
// and in a large graph even a small one changes most of them.
func (j *run) overfull() bool { return j.batch.weight > maxWeight+min(j.report.Claims/30, maxSlack) }

func (b *batch) write(ctx context.Context, l *ledger.Ledger) (err error) {
	began := time.Now()
	err = l.Commit(ctx, b.Batch)
	slog.DebugContext(ctx, "commit", "readings", len(b.Readings), "documents", len(b.Documents),
		"removed", len(b.Removed), "verdicts", len(b.Judged.Verdicts), "took", time.Since(began), "ok", err == nil)
	return err
}

func inBackground(do func() error) <-chan error {
	done := make(chan error, 1)
	go func() { done <- do() }()
	return done
}

// commitState follows the one commit that may be under way.
type commitState struct {
	done   <-chan error // nil while there is none
	chunks []graph.ChunkID
	began  time.Time
	err    error // after which nothing more is written
}

func (j *run) startCommit(ctx context.Context, hurry bool) {
	due := hurry || j.batch.weight >= fullWeight || time.Since(j.commit.began) >= gather
	if j.commit.done != nil || j.batch.weight == 0 || !due {
		return
	}
	b, l := j.batch, j.Ledger
	b.Diff, j.batch = j.diff, newBatch()
	if j.options.DryRun || j.commit.err != nil {
		return
	}
	j.commit = commitState{
		// What has been paid for is committed even after Ctrl-C.
		done:   inBackground(func() error { return b.write(context.WithoutCancel(ctx), l) }),
		chunks: slices.Collect(maps.Keys(b.Readings)), began: time.Now(),
	}
}

func (j *run) endCommit(err error) {
	if j.commit.done, j.commit.err = nil, err; err != nil {
		j.stop(err)
		return
	}
	for _, id := range j.commit.chunks {
		// The chunk may since have been read again, for another document.
		if _, newer := j.batch.Readings[id]; !newer && j.tasks[id] != nil && j.tasks[id].done {
			delete(j.tasks, id)
		}
	}
	j.store.behind = true
}

// storeState follows the one copy to the store that may be under way. It runs beside the next commits.
type storeState struct {
	done   <-chan error // nil while there is none
	behind bool         // a commit has ended since the last copy began
	down   bool         // the last copy failed
	ended  time.Time
}

func (j *run) copies() bool { return j.CatchUp != nil && !j.options.DryRun }

// awaitsStore reports whether the store is about to get what has been committed.
func (j *run) awaitsStore() bool {
	return j.copies() && !j.store.down && (j.store.behind || j.store.done != nil)
}

func (j *run) startCopy(ctx context.Context) {
	s := &j.store
	if !j.copies() || s.done != nil || ctx.Err() != nil {
		return
	}
	due := s.behind || time.Since(s.ended) >= storePoll
	if s.down {
		due = time.Since(s.ended) >= storeRest
	}
	if catchUp := j.CatchUp; due {
		s.behind, s.done = false, inBackground(func() error { return catchUp(ctx) })
	}
}

func (j *run) endCopy(ctx context.Context, err error) {
	if j.store.done, j.store.down, j.store.ended = nil, err != nil, time.Now(); err != nil {
		slog.DebugContext(ctx, "the copy to the store failed, and will be tried again", "error", err)
	}
}

// finishCopy returns the reason if the store is left behind.
func (j *run) finishCopy(ctx context.Context) error {
	if !j.copies() {
		return nil
	}
	if j.store.done != nil {
		j.endCopy(ctx, <-j.store.done)
	}
	return j.CatchUp(ctx)
}
