package relata

import (
	"context"
	"log/slog"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/lookup"
	"github.com/relata/relata/internal/curate"
	"github.com/relata/relata/internal/teach"
)

// Correction is a decision as a person gives it. Entities are names, aliases or ids.
//
//	Accept, Reject  Fact; or Subject, Predicate and Object
//	Add             Subject, Predicate and Object; optionally SubjectType, ObjectType, From and Until
//	Correct         Fact, and what changes: Subject, Predicate, Object, their types, Stance, From, Until, Qualifiers
//	Merge           Subject, whose name is kept, and Object
//	Split           Subject and Object; or Subject and the Document in which it is another entity
//	Rename, Retype  Subject and To
//
// Document narrows any of those but Add, Correct and Rename to one source, and Occurrence narrows Correct. Rename may
// also give a Type. With Apart, a new name or type joins no other entity. MergeRelations, InvertRelations and
// SplitRelations take Predicate, whose name is kept, and To.
//
// By is kept with the decision. Version is that of a ReviewItem or from FactVersion, and Confirm that of a Preview: if
// either is out of date, the error is ErrChanged.
type Correction = curate.Correction

// Outcome is a Decision and the facts that making or undoing it Gained and Lost.
type Outcome = curate.Outcome

// Decide records a correction and applies it. It outlasts every later ingest, until it is undone.
func (w *Workspace) Decide(ctx context.Context, c Correction) (Outcome, error) {
	return w.curating(ctx, c.Action == graph.Add, func(k curate.Curator) (Outcome, error) { return k.Decide(ctx, c) })
}

// Preview is what a merge, split, rename or retype would do: the entities Before and After it, and the facts that would
// be Removed, Combined, or Looped from an entity to itself.
type Preview = curate.Preview

// Preview tries a correction of entities, and changes nothing.
func (w *Workspace) Preview(ctx context.Context, c Correction) (p Preview, err error) {
	err = w.edit(ctx, func(s *writer) (err error) {
		p, err = s.curator().Preview(ctx, c)
		return err
	})
	return p, err
}

// FactVersion names a fact as it was read, together with its rivals, for a Correction that must hold only for that.
func (w *Workspace) FactVersion(ctx context.Context, f graph.Fact) (string, error) {
	l, err := w.openLedger()
	if err != nil {
		return "", err
	}
	return curate.FactVersion(ctx, l, f)
}

func (s *writer) curator() curate.Curator {
	return curate.Curator{Ledger: s.ledger, Document: func(ctx context.Context, name string) (graph.DocumentID, error) {
		return oneDocument(ctx, s.runner(), name)
	}}
}

// Undo takes back a decision, or with 0 the latest that is in force.
func (w *Workspace) Undo(ctx context.Context, id int) (Outcome, error) {
	return w.curating(ctx, false, func(k curate.Curator) (Outcome, error) { return k.Undo(ctx, id) })
}

func (w *Workspace) curating(ctx context.Context, adds bool, do func(curate.Curator) (Outcome, error)) (Outcome, error) {
	var o Outcome
	if adds {
		if err := w.configure(ctx); err != nil {
			return Outcome{}, err
		}
	}
	err := w.edit(ctx, func(s *writer) (err error) {
		before, err := teach.Memories(ctx, s.ledger)
		if err != nil {
			return err
		}
		if o, err = do(s.curator()); err != nil {
			return err
		}
		if err := s.markTaught(ctx, before); err != nil {
			slog.DebugContext(ctx, "stale chunks are left to be found later", "error", err)
		}
		return s.catchUp(ctx)
	})
	return o, err
}

// Decisions returns every decision, undone ones too, oldest first.
func (w *Workspace) Decisions(ctx context.Context) ([]graph.Decision, error) {
	l, err := w.openLedger()
	if err != nil {
		return nil, err
	}
	decisions, err := l.Decisions(ctx)
	return orEmpty(decisions), err
}

// ReviewOptions pick a page of the review queue: its Kind, if only one, its Offset and its Limit (20). With Near, a
// list of item ids separated by commas, the page is that around the first of them that still waits, if any does.
type ReviewOptions = curate.ReviewOptions

// Review is a page of the Items that no person has ruled on. Kinds counts the whole queue, and Offset is where the
// page starts.
type Review = curate.Review

// ReviewItem is a Fact with its Rivals, or a pair of similar Names with their Entities.
type ReviewItem = curate.ReviewItem

// Review pages through the queue for a person: conflicts, likely duplicates, doubtful facts, and then the other facts
// that a model read. An item leaves the queue when a decision settles it.
func (w *Workspace) Review(ctx context.Context, options ReviewOptions) (Review, error) {
	l, err := w.openLedger()
	if err != nil {
		return Review{}, err
	}
	return curate.Queue(ctx, l, options)
}

// Conflicts returns the facts that have a rival where the schema allows one object, with rivals together.
func (w *Workspace) Conflicts(ctx context.Context) ([]graph.Fact, error) {
	l, err := w.openLedger()
	if err != nil {
		return nil, err
	}
	facts, err := l.Conflicts(ctx, lookup.DefaultSources)
	lookup.SortFacts(facts)
	return orEmpty(facts), err
}
