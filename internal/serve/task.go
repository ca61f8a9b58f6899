package serve

import (
	"context"
	"errors"
	"fmt"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

// plan is the work of a job: an upload or, with none, the stale chunks.
type plan struct {
	upload
	// Unread takes the chunks that are only indexed, in place of the stale ones.
	Unread    bool   `json:"unread,omitempty"`
	DryRun    bool   `json:"dry_run,omitempty"`
	IndexOnly bool   `json:"index_only,omitempty"`
	MaxTokens int    `json:"max_tokens,omitempty"`
	Missing   string `json:"missing,omitempty"`
}

func (p plan) title() string {
	switch left := p.left(); {
	case len(left) == 1:
		return p.Names[left[0]]
	case len(left) > 1:
		return fmt.Sprintf("%s and %d more", p.Names[left[0]], len(left)-1)
	case p.Unread:
		return "Unread chunks"
	}
	return "Stale chunks"
}

// hasWork reports whether a job that did not end well could go further.
func (p plan) hasWork() bool { return !p.DryRun && (p.Folder == "" || len(p.left()) > 0) }

// changed counts the facts that a job changed.
type changed struct {
	Gained int `json:"gained"`
	Lost   int `json:"lost"`
	Ended  int `json:"ended"`
	First  int `json:"first" doc:"The job's entries in /changes have the ids from first to last"`
	Last   int `json:"last"`
}

// task is a job at work.
type task struct {
	workspace *relata.Workspace
	plan
	// finishing ends when no further chunk may be begun.
	finishing context.Context
	update    func(step string, p relata.Progress)

	// seen is the latest entry of the workspace's history that has been looked at.
	seen        int
	changes     graph.Changes
	changed     *changed
	unconfirmed []shrinkage
}

func (t *task) run(ctx context.Context) (relata.Report, error) {
	latest, err := orBlank(t.workspace.Changes(ctx, 1))
	if err != nil {
		return blankReport(), err
	} else if len(latest) > 0 {
		t.seen = latest[0].ID
	}
	if t.Folder != "" {
		return t.ingest(ctx)
	}
	report, err := t.workspace.Refresh(ctx, relata.Selection{Stale: !t.Unread, Unread: t.Unread}, relata.RunOptions{
		DryRun: t.DryRun, MaxTokens: t.MaxTokens, Stop: t.finishing.Done(),
		Progress: func(p relata.Progress) { t.update("Reading", p) },
	})
	// These can be as large as the graph, and the job is sent with every poll.
	report.Gained, report.Lost = nil, nil
	return report, errors.Join(err, t.noteChanges(ctx))
}

// noteChanges adds to the job what its last run put in the workspace's history.
func (t *task) noteChanges(ctx context.Context) error {
	// Decisions may have been recorded since the run ended.
	const recent, listed = 4, 200
	latest, err := orBlank(t.workspace.Changes(context.WithoutCancel(ctx), recent))
	for _, c := range latest {
		if t.DryRun || c.ID <= t.seen || c.Decision != 0 {
			continue
		} else if t.changed == nil {
			t.changed = &changed{First: c.ID}
		}
		all := &t.changes
		all.ID, all.At, t.seen = c.ID, c.At, c.ID
		all.Gained, all.GainedCount = upTo(listed, all.Gained, c.Gained), all.GainedCount+c.GainedCount
		all.Lost, all.LostCount = upTo(listed, all.Lost, c.Lost), all.LostCount+c.LostCount
		all.Ended, all.EndedCount = upTo(listed, all.Ended, c.Ended), all.EndedCount+c.EndedCount
		*t.changed = changed{all.GainedCount, all.LostCount, all.EndedCount, t.changed.First, c.ID}
	}
	return err
}

func upTo[T any](most int, first, more []T) []T {
	return append(first, more[:min(len(more), most-len(first))]...)
}
