package ingest

import (
	"context"
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
)

// An event is what the feed or a worker tells the run. It is applied on the run's own goroutine.
type event interface {
	apply(ctx context.Context, j *run)
}

// feed is all that the goroutine which finds the work has of the run.
type feed struct {
	events  chan<- event
	running context.Context
	failed  map[string]bool
}

// send waits while the workers or the batch are full.
func (f feed) send(e event) { f.events <- e }

func (f feed) going() bool { return f.running.Err() == nil }

func (f feed) warn(format string, args ...any) { f.send(warning(fmt.Sprintf(format, args...))) }

func (f feed) fail(source string, cause error) { f.send(failure{Source: source, Cause: cause.Error()}) }

// retry clears a source's recorded failures, now that it is being tried again.
func (f feed) retry(source string) {
	if f.failed[source] {
		f.send(retried(source))
	}
}

func (f feed) remove(entries []ledger.Entry) {
	for _, e := range entries {
		if f.going() {
			f.send(removal(e.ID))
		}
	}
}

// total is the size of the work, in the unit of Progress.Done.
type total int64

func (n total) apply(_ context.Context, j *run) { j.progress.Total = int64(n) }

type warning string

func (w warning) apply(_ context.Context, j *run) {
	j.report.Warnings = append(j.report.Warnings, string(w))
}

// unsupported is a file whose format has no parser.
type unsupported string

func (name unsupported) apply(_ context.Context, j *run) {
	j.report.Unsupported = append(j.report.Unsupported, string(name))
}

// failure is reported, and remembered until its source is tried again.
type failure graph.Failure

func (f failure) apply(_ context.Context, j *run) {
	j.report.Failures = append(j.report.Failures, graph.Failure(f))
	j.batch.Failures = append(j.batch.Failures, graph.Failure(f))
	j.batch.weight++
}

// retried is a source whose failures so far are out of date.
type retried string

func (source retried) apply(_ context.Context, j *run) {
	b := &j.batch
	b.Failures = slices.DeleteFunc(b.Failures, func(f graph.Failure) bool { return f.Source == string(source) })
	b.Retried = append(b.Retried, string(source))
	b.weight++
}

type removal graph.DocumentID

// removalWeight is the weight of a document that leaves, whose size is unknown.
const removalWeight = 30

func (id removal) apply(_ context.Context, j *run) {
	j.batch.Removed = append(j.batch.Removed, graph.DocumentID(id))
	j.batch.weight += removalWeight
	j.report.Removed++
}
