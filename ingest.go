package relata

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest"
	"github.com/relata/relata/internal/ask/lookup"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/llm"
)

type (
	// RunOptions are the choices of one Ingest, Watch or Refresh.
	RunOptions = ingest.Options
	// Progress is how far a run has come.
	Progress = ingest.Progress
	// Report is what a run did. It is worth reading even beside an error; its Store is empty if the run never began.
	Report = ingest.Report
)

// job sets up a write, runs a job in it and completes the job's report.
func (w *Workspace) job(ctx context.Context, n need, diff *ledger.Diff, do func(*session) (Report, error)) (report Report, err error) {
	err = w.write(ctx, n, func(s *session) (err error) {
		if report, err = do(s); report.Rejected == nil {
			return err
		}
		return errors.Join(err, s.sumUp(ctx, &report, diff))
	})
	return report, err
}

// reading is the need of a job that calls the model.
func (w *Workspace) reading(options RunOptions) (need, error) {
	if options.Sample < 0 || options.Sample > 0 && options.DryRun {
		return need{}, usagef("--sample takes a number above 0, and calls the model, so it cannot go with --dry-run")
	}
	budget, err := w.budget(options.MaxTokens, options.MaxCost)
	return need{inputs: true, model: w.modelWithin(budget), budget: budget, dryRun: options.DryRun}, err
}

// Ingest makes the graph hold the current documents under the paths: files, folders, URLs, or "-" for
// RunOptions.Stdin. Only chunks that were never read reach the model, and documents that are gone leave the graph.
//
// When the context ends, or a file or chunk fails, the rest is kept and the error is ErrIncomplete.
func (w *Workspace) Ingest(ctx context.Context, paths []string, options RunOptions) (Report, error) {
	n, err := w.reading(options)
	switch {
	case err != nil:
		return Report{}, err
	case len(paths) == 0:
		return Report{}, usagef("name at least one file, folder or URL")
	case slices.Contains(paths, "-") && options.Stdin == nil:
		return Report{}, usagef(`the path "-" needs standard input`)
	}
	n.create = true
	return w.job(ctx, n, nil, func(s *session) (Report, error) {
		report, err := s.runner(true).Sync(ctx, paths, options)
		if report.Added+report.Changed+report.Unchanged > 0 && report.Stopped == "" && !options.DryRun && options.Sample == 0 {
			err = errors.Join(err, w.embedNew(ctx, s, n.model, &report))
		}
		return report, err
	})
}

// Watch ingests the paths now and whenever they change, and hands each run's result to done. It returns nil when the
// context ends. It returns an error if the first run cannot begin, or when the caps, which cover all its runs, are spent.
func (w *Workspace) Watch(ctx context.Context, paths []string, options RunOptions, done func(Report, error)) error {
	if options.DryRun || options.Sample > 0 || slices.Contains(paths, "-") {
		return usagef("--watch cannot go with --dry-run, --sample or standard input")
	}
	first := true
	return ingest.Watch(ctx, w.config, paths, func() (again bool, err error) {
		report, err := w.Ingest(ctx, paths, options)
		if first && report.Store == "" && ctx.Err() == nil {
			return false, err
		}
		first = false
		done(report, err)
		tokens := report.InputTokens + report.OutputTokens
		if errors.Is(err, llm.ErrBudget) || tokens > 0 && tokens == options.MaxTokens ||
			options.MaxCost > 0 && report.Cost >= options.MaxCost {
			return false, fmt.Errorf("%w: stopped watching because %w", ErrIncomplete, llm.ErrBudget)
		}
		options.MaxTokens, options.MaxCost = max(0, options.MaxTokens-tokens), max(0, options.MaxCost-report.Cost)
		return report.Stopped != "" || report.Store == "", nil
	})
}

// Selection says which chunks to read again. Its parts add up.
type Selection struct {
	// Entities are names or ids. Every chunk that mentions one, by any of its names, is selected.
	Entities []string
	// Documents are ids, files or folders.
	Documents []string
	// Stale selects the chunks that were read under another model, schema or guideline.
	Stale bool
}

// Refresh reads chunks again with today's graph and settings. Its report lists the facts gained and lost.
func (w *Workspace) Refresh(ctx context.Context, selection Selection, options RunOptions) (Report, error) {
	n, err := w.reading(options)
	if err != nil {
		return Report{}, err
	}
	if len(selection.Entities)+len(selection.Documents) == 0 && !selection.Stale {
		return Report{}, usagef("name an entity, or pass --stale or --document")
	}
	diff := new(ledger.Diff)
	return w.job(ctx, n, diff, func(s *session) (Report, error) {
		chunks, err := s.selected(ctx, selection)
		if err != nil {
			return Report{}, err
		}
		return s.runner(true).Refresh(ctx, chunks, options, diff)
	})
}

func (s *session) selected(ctx context.Context, selection Selection) (chunks []graph.ChunkID, err error) {
	if selection.Stale {
		if chunks, err = staleChunks(ctx, s.ledger, s.extractor, s.inputs, s.settings); err != nil {
			return nil, err
		}
	}
	for _, name := range selection.Entities {
		// A name that is in the text but not yet in the graph is the very case for a refresh.
		entities, unknown := lookup.Entities(ctx, s.ledger.Graph(), name)
		if unknown != nil && !errors.Is(unknown, graph.ErrNotFound) {
			return nil, unknown
		}
		found, err := s.ledger.Mentioning(ctx, name, entities)
		if err != nil || len(found) == 0 && unknown != nil {
			return nil, errors.Join(err, unknown)
		}
		chunks = append(chunks, found...)
	}
	for _, name := range selection.Documents {
		ids, err := s.runner(false).Documents(ctx, name)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			found, err := s.ledger.ChunksOf(ctx, id)
			if err != nil {
				return nil, err
			}
			chunks = append(chunks, found...)
		}
	}
	return s.ledger.LongestUnread(ctx, chunks)
}

// Remove takes documents, named by id, file or folder, out of the graph. Its report lists the facts lost. The next
// Ingest brings back any that are still in the corpus, with no model call.
func (w *Workspace) Remove(ctx context.Context, documents []string) (Report, error) {
	diff := new(ledger.Diff)
	return w.job(ctx, need{}, diff, func(s *session) (Report, error) { return s.runner(false).Remove(ctx, documents, diff) })
}

// Import loads a CSV, TSV, XLSX or JSONL file of triples as they are, in place of that file's last import. It folds
// case and Unicode, infers nothing and calls no model. A file with a bad row changes nothing.
func (w *Workspace) Import(ctx context.Context, path string) (Report, error) {
	return w.job(ctx, need{create: true, inputs: true}, nil, func(s *session) (Report, error) {
		return s.runner(false).Import(ctx, path)
	})
}
