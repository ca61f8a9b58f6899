package relata

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/journal"
	"github.com/relata/relata/internal/ask/search"
	"github.com/relata/relata/internal/ask/themes"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/store"
)

// ThemeOptions are the choices of one Themes.
type ThemeOptions struct {
	// Levels is how many are wanted, from the top; 0 means 2.
	Levels int
	// DryRun estimates what the missing summaries would cost, and calls no model.
	DryRun bool
	// MaxTokens and MaxCost cap the spending; 0 means no cap.
	MaxTokens int
	MaxCost   float64
}

// Outline is what a corpus is about.
type Outline struct {
	// Themes come each before those that it holds, and the larger first.
	Themes []graph.Theme `json:"themes"`
	// Kept counts the summaries from before, Written the new ones, and Missing the themes that have none.
	Kept    int  `json:"kept"`
	Written int  `json:"written"`
	Missing int  `json:"missing"`
	DryRun  bool `json:"dry_run"`
	// HasModel says that a model is set, and so that missing summaries can be written.
	HasModel bool `json:"has_model"`
	// Usage is what was spent, or in a dry run an estimate.
	Usage graph.Usage `json:"usage"`
}

// Themes clusters the passages, which needs no model and no facts. If a model is set, it writes the summaries that are
// missing; they are kept until what they were written from changes. If only some could be written, the outline comes
// with ErrIncomplete.
func (w *Workspace) Themes(ctx context.Context, options ThemeOptions) (Outline, error) {
	return w.In().Themes(ctx, options)
}

// Themes is Workspace.Themes within the scope.
func (s Scope) Themes(ctx context.Context, options ThemeOptions) (Outline, error) {
	w := s.workspace
	if options.Levels < 0 {
		return Outline{}, hint.Add(usagef("there must be at least one level"), "--levels takes a number above 0")
	}
	var model llm.Model
	capped, err := w.model(options.MaxTokens, options.MaxCost)
	if err != nil {
		return Outline{}, err
	} else if w.HasModel() && !options.DryRun {
		model = capped
	}
	patterns, err := s.resolve(ctx)
	if err != nil {
		return Outline{}, err
	}
	r, err := w.themes(ctx, patterns, cmp.Or(options.Levels, 2), model, w.keepThemeRecord)
	outline := Outline{Themes: orEmpty(r.Themes), Kept: r.Kept, Written: r.Written, Missing: r.Missing, DryRun: options.DryRun}
	if outline.HasModel = w.HasModel(); model != nil {
		outline.Usage = r.Usage
	} else if options.DryRun {
		outline.Usage = r.Usage
		outline.Usage.Cost = llm.Cost(w.config.Model.Prices, r.Usage)
	}
	if err != nil && (r.Kept+r.Written > 0 || errors.Is(err, llm.ErrBudget)) {
		err = fmt.Errorf("%w: %w; the summaries so far are kept, and running it again continues", ErrIncomplete, err)
	}
	return outline, err
}

// topThemes is how Ask consults the themes. What that costs is counted with the question.
func (w *Workspace) topThemes(ctx context.Context, patterns []string, model llm.Model) ([]graph.Theme, graph.Usage, error) {
	r, err := w.themes(ctx, patterns, 1, model, func(ctx context.Context, key string, record json.RawMessage, _ graph.Usage) error {
		return w.keepThemeRecord(ctx, key, record, graph.Usage{})
	})
	if errors.Is(err, ErrNoWorkspace) {
		err = nil
	}
	return r.Themes, r.Usage, err
}

// keepThemeRecord lets a workspace that cannot be written to have themes all the same.
func (w *Workspace) keepThemeRecord(ctx context.Context, key string, record json.RawMessage, usage graph.Usage) error {
	err := w.locked(ctx, ledger.Edit, func(s *writer) error { return s.ledger.KeepThemeRecord(ctx, key, record, usage) })
	if journal.Unwritable(err) {
		w.notice("The workspace cannot be written to, so its themes are not kept.")
		return nil
	}
	return err
}

// themes runs a job on the ledger's passages, whichever the store. The model may be nil.
func (w *Workspace) themes(
	ctx context.Context, patterns []string, levels int, model llm.Model, keep themes.Keeper,
) (themes.Result, error) {
	l, err := w.openLedger()
	if err != nil {
		return themes.Result{}, err
	}
	job := themes.Job{
		Corpus: new(themes.Corpus), Levels: levels, Model: model, Concurrency: w.config.Extract.Concurrency, Keep: keep,
	}
	err = l.Prose(ctx, func(id store.PassageID, p graph.Passage) {
		if len(patterns) == 0 || search.Matches(patterns, p.Document) {
			job.Corpus.Add(id, p)
		}
	})
	if err != nil {
		return themes.Result{}, err
	}
	if job.Stored, err = l.ThemeRecords(ctx); err != nil {
		return themes.Result{}, err
	}
	if job.Index, err = l.Graph().Index(ctx, nil); err != nil {
		return themes.Result{}, err
	}
	return job.Run(ctx)
}
