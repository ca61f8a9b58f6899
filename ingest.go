package relata

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest"
	"github.com/relata/relata/internal/ask/lookup"
	"github.com/relata/relata/internal/hint"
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

// extract runs a job that reads chunks, here or on the queue's workers, under the run's caps.
func (w *Workspace) extract(
	ctx context.Context, options RunOptions, job func(*writer, *ingest.Runner, provider) error,
) error {
	if options.Sample < 0 || options.Sample > 0 && options.DryRun {
		return hint.Add(usagef("a sample takes a number above 0, and calls the model"), "--sample cannot go with --dry-run")
	}
	if options.IndexOnly {
		return w.indexOnly(ctx, options, job)
	}
	budget, err := w.budget(options.MaxTokens, options.MaxCost)
	if err != nil {
		return err
	}
	model, hold := w.modelWithin(budget), w.runWithInputs
	if options.DryRun {
		hold = w.dryRun
	}
	return hold(ctx, model, func(s *writer) error {
		runner := s.runner()
		s.callers = []caller{model}
		if options.DryRun {
			s.noticeDownloads()
		}
		dismiss, err := s.staff(ctx, runner, budget, options)
		defer dismiss()
		if err != nil {
			return err
		}
		return job(s, runner, model)
	})
}

// indexOnly is extract for a job that has no reader.
func (w *Workspace) indexOnly(
	ctx context.Context, options RunOptions, job func(*writer, *ingest.Runner, provider) error,
) error {
	if options.Sample > 0 {
		return hint.Add(usagef("indexing reads no chunk"), "--index-only cannot go with --sample")
	}
	hold := w.runWithInputs
	if options.DryRun {
		hold = w.dryRun
	}
	return hold(ctx, nil, func(s *writer) error { return job(s, s.runner(), nil) })
}

// Ingest makes the graph hold the current documents under the paths: files, folders, URLs, or "-" for
// RunOptions.Stdin. Only chunks that were never read reach the model, and documents that are gone leave the graph.
//
// When the context ends, or a file or chunk fails, the rest is kept and the error is ErrIncomplete.
func (w *Workspace) Ingest(ctx context.Context, paths []string, options RunOptions) (Report, error) {
	switch {
	case len(paths) == 0:
		return Report{}, usagef("name at least one file, folder or URL")
	case slices.Contains(paths, "-") && options.Stdin == nil:
		return Report{}, usagef(`the path "-" needs standard input`)
	}
	var report Report
	err := w.extract(ctx, options, func(s *writer, runner *ingest.Runner, model provider) (err error) {
		report, err = runner.Sync(ctx, paths, w.explainingWaits(options))
		if !options.DryRun {
			s.ledger.MergeIndex(ctx)
		}
		whole := report.Stopped == "" && !options.DryRun && options.Sample == 0
		if whole && report.Added+report.Changed+report.Unchanged > 0 {
			err = errors.Join(err, w.embedNew(ctx, s, model, &report))
		}
		return errors.Join(err, s.sumUp(ctx, &report, nil))
	})
	return report, err
}

// Watch ingests the paths now and whenever they change, and hands each run's result to done. It returns nil when the
// context ends. It returns an error if the first run cannot begin, or when the caps, which cover all its runs, are spent.
func (w *Workspace) Watch(ctx context.Context, paths []string, options RunOptions, done func(Report, error)) error {
	if options.DryRun || options.Sample > 0 || slices.Contains(paths, "-") {
		return hint.Add(usagef("only a whole run over files can be repeated"),
			"--watch cannot go with --dry-run, --sample or standard input")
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
	// Stale selects the chunks that were read under another reader, model, schema or guideline, and has
	// the stale verdicts asked again.
	Stale bool
	// Unread selects the chunks that are only indexed.
	Unread bool
}

// Refresh reads chunks again with today's graph and settings. Its report lists the facts gained and lost.
func (w *Workspace) Refresh(ctx context.Context, selection Selection, options RunOptions) (Report, error) {
	if len(selection.Entities)+len(selection.Documents) == 0 && !selection.Stale && !selection.Unread {
		return Report{}, hint.Add(usagef("nothing is selected"), "name an entity, or pass --stale or --document")
	} else if options.IndexOnly {
		return Report{}, usagef("a refresh reads chunks, so it cannot be index-only")
	}
	if _, err := w.openLedger(); err != nil {
		return Report{}, err
	}
	var report Report
	err := w.extract(ctx, options, func(s *writer, runner *ingest.Runner, _ provider) error {
		chunks, err := s.selected(ctx, selection)
		if err != nil {
			return err
		}
		diff := new(ledger.Diff)
		runner.Rejudge = selection.Stale
		report, err = runner.Refresh(ctx, chunks, w.explainingWaits(options), diff)
		return errors.Join(err, s.sumUp(ctx, &report, diff))
	})
	return report, err
}

func (s *writer) selected(ctx context.Context, selection Selection) (chunks []graph.ChunkID, err error) {
	if selection.Stale {
		if chunks, err = staleChunks(ctx, s.ledger, s.extractor, s.inputs, s.settings); err != nil {
			return nil, err
		}
	}
	if selection.Unread {
		unread, err := s.ledger.UnreadChunks(ctx)
		if err != nil {
			return nil, err
		}
		chunks = append(chunks, unread...)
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
		ids, err := s.runner().Documents(ctx, name)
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
	lost := []graph.Fact{}
	report, err := w.RemoveEach(ctx, documents, func(f graph.Fact) error {
		lost = append(lost, f)
		return nil
	})
	if report.Gained != nil {
		report.Lost = lost
	}
	return report, err
}

// RemoveEach is Remove for more facts than fit in memory. It hands each lost fact to a function, and lists none.
func (w *Workspace) RemoveEach(ctx context.Context, documents []string, lost func(graph.Fact) error) (Report, error) {
	var report Report
	err := w.run(ctx, func(s *writer) (err error) {
		diff := new(ledger.Diff)
		report, err = s.runner().Remove(ctx, documents, diff)
		if err = errors.Join(err, s.sumUp(ctx, &report, nil)); report.Store == "" {
			return err
		}
		ctx := context.WithoutCancel(ctx)
		gained, gainedErr := s.ledger.Gained(ctx, diff)
		lookup.SortFacts(gained)
		report.Gained = gained
		return errors.Join(err, gainedErr, s.ledger.EachLost(ctx, diff, lost))
	})
	return report, err
}

// Import loads a CSV, TSV, XLSX or JSONL file of triples as they are, in place of that file's last import. It folds
// case and Unicode, infers nothing and calls no model. A file with a bad row changes nothing.
func (w *Workspace) Import(ctx context.Context, path string) (Report, error) {
	var report Report
	err := w.runWithInputs(ctx, nil, func(s *writer) (err error) {
		report, err = s.runner().Import(ctx, path)
		return errors.Join(err, s.sumUp(ctx, &report, nil))
	})
	return report, err
}

// sumUp adds the state of the graph to a run's report, even if the run was interrupted.
func (s *writer) sumUp(ctx context.Context, report *Report, diff *ledger.Diff) error {
	if report.Rejected == nil {
		return nil // it never began
	}
	report.Warnings = append(report.Warnings, s.stepDowns()...)
	ctx = context.WithoutCancel(ctx)
	entities, facts, err := s.ledger.Size(ctx)
	report.Store, report.Entities, report.Facts = s.settings.Store, entities, facts
	if err == nil {
		report.Unread, err = s.ledger.Unread(ctx)
	}
	if err == nil && diff != nil {
		report.Gained, report.Lost, err = s.ledger.Difference(ctx, diff)
		lookup.SortFacts(report.Gained)
		lookup.SortFacts(report.Lost)
	}
	if err == nil && s.extractor != nil {
		var stale []graph.ChunkID
		stale, err = staleChunks(ctx, s.ledger, s.extractor, s.inputs, s.settings)
		report.Stale = len(stale)
	}
	if err == nil {
		report.StaleVerdicts, err = s.ledger.StaleVerdicts(ctx, s.inputs.model)
	}
	return err
}
