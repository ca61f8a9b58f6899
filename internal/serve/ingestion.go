package serve

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

// ingestion is the job that reads an upload, a file at a time.
type ingestion struct {
	workspace *relata.Workspace
	upload
	Spending
}

// run first makes a dry run of every file. That sizes the job, and keeps a file that cannot be read at all out of the
// workspace's list of failures, where nothing would ever retry it.
func (in *ingestion) run(ctx context.Context, update func(string, relata.Progress)) (total relata.Report, err error) {
	started := time.Now()
	defer func() {
		total.Seconds, err = time.Since(started).Seconds(), errors.Join(err, os.RemoveAll(in.folder))
	}()
	total, estimate := blankReport(), blankReport()
	var readable []int
	for i, name := range in.names {
		update("Checking "+name, relata.Progress{})
		report, err := in.read(ctx, i, relata.RunOptions{DryRun: true})
		add(&estimate, report)
		if len(report.Failures) > 0 && report.Added+report.Changed+report.Unchanged+report.Pending == 0 {
			total.Failures = append(total.Failures, report.Failures...)
		} else if readable = append(readable, i); ctx.Err() != nil || err != nil && len(report.Failures) == 0 {
			return total, errors.Join(err, ctx.Err())
		}
	}
	if in.DryRun {
		return estimate, nil // it foresees failures, and is none itself
	}

	for _, i := range readable {
		left := in.MaxTokens - total.InputTokens - total.OutputTokens
		if in.MaxTokens > 0 && left <= 0 {
			return total, fmt.Errorf(
				"%w: the cap on tokens was reached; upload the files again to continue",
				relata.ErrIncomplete,
			)
		}
		progress := func(p relata.Progress) {
			p.Usage.Add(total.Usage)
			p.Chunks += total.Chunks
			p.Claims += total.Claims
			p.Failures += len(total.Failures)
			p.Done, p.Total = int64(p.Chunks), int64(max(p.Chunks, estimate.Chunks))
			update("Reading "+in.names[i], p)
		}
		progress(relata.Progress{})
		report, err := in.read(ctx, i, relata.RunOptions{MaxTokens: max(0, left), Progress: progress})
		add(&total, report)
		// One file's failures do not stop the others. Whatever else went wrong would go wrong again.
		if err != nil && (report.Stopped != "" || len(report.Failures)+len(report.Refusals) == 0) {
			if !errors.Is(err, relata.ErrIncomplete) && total.Added+total.Changed > 0 {
				err = fmt.Errorf("%w: %w", relata.ErrIncomplete, err)
			}
			return total, err
		}
	}
	return total, verdict(total)
}

func (in *ingestion) read(ctx context.Context, i int, options relata.RunOptions) (relata.Report, error) {
	file, err := os.Open(in.path(i))
	if err != nil {
		return relata.Report{}, err
	}
	defer func() { _ = file.Close() }() // it was only read
	options.Stdin, options.StdinName = file, in.names[i]
	return in.workspace.Ingest(ctx, []string{"-"}, options)
}

// verdict is the error of a job that went through all its files.
func verdict(r relata.Report) error {
	switch failed := len(r.Failures) + len(r.Refusals); {
	case failed == 0:
		return nil
	case r.Added+r.Changed+r.Unchanged+r.Chunks == 0:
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
	if r.Store != "" {
		total.DryRun, total.Stopped = r.DryRun, r.Stopped
		total.Store, total.Entities, total.Facts, total.Stale = r.Store, r.Entities, r.Facts, r.Stale
	}
}

// blankReport has the empty lists that a run's own report has, so that none is null in JSON.
func blankReport() relata.Report {
	return relata.Report{
		Rejected: map[string]int{}, Failures: []graph.Failure{}, Refusals: []graph.Failure{},
		Unsupported: []string{}, Warnings: []string{},
	}
}
