package ledger

import (
	"context"
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/resolve"
)

// Decisions returns every decision, oldest first.
func (l *Ledger) Decisions(ctx context.Context) (all []graph.Decision, err error) {
	err = l.read(ctx, func(t *tx) { all = t.decisions() })
	return all, err
}

func (t *tx) decisions() []graph.Decision {
	var all []graph.Decision
	var d graph.Decision
	t.query("SELECT decision FROM decisions ORDER BY id").each(func() { all = append(all, d) }, decoded(&d))
	return all
}

// Decide records a decision, which it numbers, and applies it.
func (l *Ledger) Decide(ctx context.Context, decision graph.Decision, diff *Diff) (graph.Decision, error) {
	err := l.write(ctx, func(t *tx) {
		t.query("SELECT coalesce(max(id), 0) + 1 FROM decisions").one(&decision.ID)
		if (decision.Action == graph.Accept || decision.Action == graph.Reject) && decision.Stated == nil {
			decision.Stated = t.derivation().wordings(decision)
		}
		t.putDecision(decision, diff)
	})
	return decision, err
}

// Undo takes back a decision that is in force, or with 0 the latest such.
func (l *Ledger) Undo(ctx context.Context, id int, diff *Diff) (graph.Decision, error) {
	all, err := l.Decisions(ctx)
	if err != nil {
		return graph.Decision{}, err
	}
	for _, decision := range slices.Backward(all) {
		if decision.ID == id && decision.Undone {
			return decision, fmt.Errorf("decision %d is already undone", id)
		}
		if !decision.Undone && (id == 0 || decision.ID == id) {
			decision.Undone = true
			return decision, l.write(ctx, func(t *tx) { t.putDecision(decision, diff) })
		}
	}
	if id == 0 {
		return graph.Decision{}, fmt.Errorf("a decision to undo: %w", graph.ErrNotFound)
	}
	return graph.Decision{}, hint.Add(fmt.Errorf("decision %d: %w", id, graph.ErrNotFound), "`relata decisions` lists them")
}

func (t *tx) putDecision(decision graph.Decision, diff *Diff) {
	synonyms := t.rules().Synonyms()
	ruling := resolve.Ruling{Decision: &decision}
	t.query("DELETE FROM followed WHERE decision = ? RETURNING names", decision.ID).one(decoded(&ruling.Followed))
	t.exec("INSERT OR REPLACE INTO decisions VALUES (?, ?)", decision.ID, t.encode(decision))
	t.ledger.rules = nil
	d := t.derivation()
	if decision.Action == graph.Add {
		d.apply(added(decision))
	}
	reach := t.rules().Reach(resolve.Stems(decision))
	for _, stem := range reach {
		d.seeds.add(stemKey(stem))
		d.watch(stem)
	}
	switch {
	case resolve.OnRelations(decision.Action):
		d.remerge(synonyms)
	case decision.Predicate == "":
		d.queue.add(t.mentioning(reach)...)
	default:
		d.queue.add(t.stating(ruling)...)
	}
	// A run that is under way pairs its own stems, which may be very many.
	var running bool
	t.query("SELECT EXISTS (SELECT 1 FROM unpaired)").one(&running)
	if d.run(); !running {
		t.pairAll()
	}
	d.report(diff)
	t.ledger.journal.decision = decision
}

// added makes a person's fact the one statement of a document of its own.
func added(d graph.Decision) Batch {
	id := resolve.AddedDocument(d.ID)
	if d.Undone {
		return Batch{Removed: []graph.DocumentID{id}}
	}
	claim := graph.Claim{
		Subject: d.Subject[0].Name, SubjectType: d.Subject[0].Type, Predicate: d.Predicate,
		Value: d.Value, Qualifiers: d.Qualifiers,
	}
	if d.Value != nil {
		claim.Object, claim.ObjectType = d.Value.Text, string(d.Value.Kind)
	} else {
		claim.Object, claim.ObjectType = d.Object[0].Name, d.Object[0].Type
	}
	return Given(id, string(id), []graph.Claim{claim})
}

// Mentions returns the names of an entity in the form that a decision holds, its main name first.
func (l *Ledger) Mentions(ctx context.Context, e graph.Entity) (mentions []graph.Mention, err error) {
	err = l.read(ctx, func(t *tx) {
		for _, n := range t.namesOf(e) {
			if mentions = append(mentions, n.Mention()); n.Mention().Name == e.Name {
				mentions[0], mentions[len(mentions)-1] = mentions[len(mentions)-1], mentions[0]
			}
		}
	})
	return mentions, err
}

// Uses reports whether a document has a fact about an entity.
func (l *Ledger) Uses(ctx context.Context, document graph.DocumentID, e graph.Entity) (uses bool, err error) {
	err = l.read(ctx, func(t *tx) {
		var share resolve.Share
		own := t.namesOf(e)
		t.query("SELECT names FROM parts WHERE document = "+documentID, digest.Document(document)).each(func() {
			for _, n := range own {
				uses = uses || slices.ContainsFunc(share.Uses, func(use resolve.Use) bool {
					return use.NameID == n.NameID && !use.Rejected
				})
			}
		}, unpacked(&share))
	})
	return uses, err
}

func (t *tx) namesOf(e graph.Entity) []*resolve.Name {
	stems := set[string]{}
	stems.add(resolve.StemOf(e.Name))
	for _, alias := range e.Aliases {
		stems.add(resolve.StemOf(alias.Name))
	}
	var all []*resolve.Name
	for _, stem := range sortedKeys(stems) {
		for _, n := range t.names(stem) {
			if n.Entity == digest.Parse(e.ID) && n.Shown() {
				all = append(all, n)
			}
		}
	}
	return all
}
