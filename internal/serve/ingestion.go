package serve

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/hint"
)

// shrinkage is an uploaded file that lacks most of the rows that it had.
type shrinkage struct {
	File    string `json:"file"`
	Rows    int    `json:"rows" doc:"How many it had"`
	Missing int    `json:"missing"`
}

// ingest reads an upload, a file at a time. A file is deleted when no more can come of it, so what is left of the
// upload is what is left of the job.
func (t *task) ingest(ctx context.Context) (total relata.Report, err error) {
	defer func(started time.Time) { total.Seconds = time.Since(started).Seconds() }(time.Now())
	total = blankReport()
	estimate, err := t.check(ctx, &total)
	if err != nil {
		return total, err
	} else if t.DryRun {
		return estimate, nil // it foresees failures, and is none itself
	}
	for _, i := range t.left() {
		left := t.MaxTokens - total.InputTokens - total.OutputTokens
		if err := t.finishing.Err(); err != nil {
			return total, err
		} else if t.MaxTokens > 0 && left <= 0 {
			return total, fmt.Errorf("%w: the cap on tokens was reached", relata.ErrIncomplete)
		}
		progress := func(p relata.Progress) {
			p.Usage.Add(total.Usage)
			p.Chunks += total.Chunks
			p.Claims += total.Claims
			p.Failures += len(total.Failures)
			p.Done, p.Total = int64(p.Chunks), int64(max(p.Chunks, estimate.Chunks))
			t.update(t.verb()+" "+t.Names[i], p)
		}
		progress(relata.Progress{})
		report, err := t.read(ctx, i, relata.RunOptions{MaxTokens: max(0, left), Progress: progress})
		add(&total, report)
		// One file's failures do not stop the others. Whatever else went wrong would go wrong again.
		if err != nil && (report.Stopped != "" || len(report.Failures)+len(report.Refusals) == 0) {
			if !errors.Is(err, relata.ErrIncomplete) && total.Added+total.Changed > 0 {
				err = fmt.Errorf("%w: %w", relata.ErrIncomplete, err)
			}
			return total, errors.Join(err, t.noteChanges(ctx))
		}
		if err = t.noteChanges(ctx); err == nil && report.Pending == 0 {
			err = os.Remove(t.path(i))
		}
		if err != nil {
			return total, err
		}
	}
	return total, verdict(total)
}

func (t *task) verb() string {
	if t.IndexOnly {
		return "Indexing"
	}
	return "Reading"
}

// check makes a dry run of every file. That sizes the job, finds what must be confirmed before anything is spent, and
// keeps a file that cannot be read at all out of the workspace's list of failures, where nothing would ever retry it.
func (t *task) check(ctx context.Context, total *relata.Report) (estimate relata.Report, unconfirmed error) {
	estimate = blankReport()
	for _, i := range t.left() {
		t.update("Checking "+t.Names[i], relata.Progress{})
		report, err := t.read(ctx, i, relata.RunOptions{DryRun: true})
		if errors.Is(err, relata.ErrUnconfirmed) {
			report, err = t.read(ctx, i, relata.RunOptions{DryRun: true, Yes: true})
			s := shrinkage{t.Names[i], report.Removed + report.Changed + report.Unchanged, report.Removed}
			t.unconfirmed = append(t.unconfirmed, s)
			unconfirmed = errors.Join(unconfirmed, fmt.Errorf("%s lacks %d of its %d rows", s.File, s.Missing, s.Rows))
		}
		add(&estimate, report)
		switch failed := len(report.Failures) > 0; {
		case t.finishing.Err() != nil:
			err = t.finishing.Err()
		case failed && report.Added+report.Changed+report.Unchanged+report.Pending == 0:
			total.Failures, err = append(total.Failures, report.Failures...), os.Remove(t.path(i))
		case failed:
			err = nil
		}
		if err != nil {
			t.unconfirmed = nil
			return estimate, err
		}
	}
	if unconfirmed != nil {
		unconfirmed = hint.Add(fmt.Errorf("%w, so nothing was read", unconfirmed), "add missing=remove or missing=keep")
	}
	return estimate, unconfirmed
}

func (t *task) read(ctx context.Context, i int, options relata.RunOptions) (relata.Report, error) {
	file, err := os.Open(t.path(i))
	if err != nil {
		return relata.Report{}, err
	}
	defer func() { _ = file.Close() }() // it was only read
	options.Stdin, options.StdinName, options.IndexOnly, options.Stop = file, t.Names[i], t.IndexOnly, t.finishing.Done()
	options.Yes, options.KeepMissing = options.Yes || t.Missing == "remove", t.Missing == "keep"
	return t.workspace.Ingest(ctx, []string{"-"}, options)
}

// verdict is the error of a job that went through all its files.
func verdict(r relata.Report) error {
	switch failed := len(r.Failures) + len(r.Refusals); {
	case failed == 0:
		return nil
	case r.Added+r.Changed+r.Unchanged+r.Removed+r.Chunks == 0:
		return errors.New("nothing could be read")
	}
	return fmt.Errorf("%w: some of the upload could not be read, and the rest is kept", relata.ErrIncomplete)
}

// add adds one file's report to the job's.
func add(total *relata.Report, r relata.Report) {
	total.Add(r.Usage)
	total.Added += r.Added
	total.Changed += r.Changed
	total.Unchanged += r.Unchanged
	total.Removed += r.Removed
	total.Pending += r.Pending
	total.Chunks += r.Chunks
	total.ReusedChunks += r.ReusedChunks
	total.Claims += r.Claims
	for reason, n := range r.Rejected {
		total.Rejected[reason] += n
	}
	total.Failures, total.Refusals = append(total.Failures, r.Failures...), append(total.Refusals, r.Refusals...)
	total.Warnings = append(total.Warnings, r.Warnings...)
	if r.Cascade != nil {
		latest := *r.Cascade // all but Sent is of the whole workspace
		if total.Cascade != nil {
			latest.Sent += total.Cascade.Sent
		}
		total.Cascade = &latest
	}
	if r.Store != "" {
		total.DryRun, total.Stopped = r.DryRun, r.Stopped
		total.Store, total.Entities, total.Facts, total.Stale = r.Store, r.Entities, r.Facts, r.Stale
		total.StaleVerdicts, total.Unread = r.StaleVerdicts, r.Unread
	}
}

// blankReport has the empty lists that a run's own report has, so that none is null in JSON.
func blankReport() relata.Report {
	return relata.Report{
		Rejected: map[string]int{}, Failures: []graph.Failure{}, Refusals: []graph.Failure{},
		Unsupported: []string{}, Warnings: []string{},
	}
}
