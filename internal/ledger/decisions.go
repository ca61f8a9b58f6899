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
		decision = t.number(decision)
		t.putDecision(decision, diff)
	})
	return decision, err
}

// number gives a decision its id and, if it is about a fact that documents state, their words.
func (t *tx) number(d graph.Decision) graph.Decision {
	t.query("SELECT coalesce(max(id), 0) + 1 FROM decisions").one(&d.ID)
	if (d.Action == graph.Accept || d.Action == graph.Reject || d.Action == graph.Correct) && d.Stated == nil {
		d.Stated = t.derivation().wordings(d)
	}
	return d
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

func (t *tx) putDecision(decision graph.Decision, diff *Diff) *derivation {
	synonyms := t.rules().Synonyms()
	t.exec("INSERT OR REPLACE INTO decisions VALUES (?, ?)", decision.ID, t.encode(decision))
	var steps []resolve.Ruling
	for _, step := range resolve.Steps(decision) {
		u := resolve.Ruling{Decision: &step}
		t.query("DELETE FROM followed WHERE decision = ? RETURNING names", resolve.RulingKey(step)).one(decoded(&u.Followed))
		steps = append(steps, u)
	}
	t.ledger.rules = nil
	d := t.derivation()
	for _, step := range steps {
		d.queueStep(step, synonyms)
	}
	// A run that is under way pairs its own stems, which may be very many.
	var running bool
	t.query("SELECT EXISTS (SELECT 1 FROM unpaired)").one(&running)
	if d.run(); !running {
		t.pairAll()
	}
	d.report(diff)
	t.ledger.journal.decision = decision
	return d
}

// queueStep queues what one step of a decision may change. The synonyms are those before it.
func (d *derivation) queueStep(step resolve.Ruling, synonyms map[string]resolve.Synonym) {
	if step.Action == graph.Add {
		d.apply(added(*step.Decision))
	}
	reach := d.rules().Reach(resolve.Stems(*step.Decision))
	for _, stem := range reach {
		d.seeds.add(stemKey(stem))
		d.watch(stem)
	}
	switch {
	case resolve.OnRelations(step.Action):
		d.remerge(synonyms)
	case step.Predicate == "":
		d.queue.add(d.mentioning(reach)...)
	default:
		d.queue.add(d.stating(step)...)
	}
}

// added gives a person's fact a document of its own, with a statement for each occurrence.
func added(d graph.Decision) Batch {
	id := resolve.AddedDocument(d.ID)
	if d.Undone {
		return Batch{Removed: []graph.DocumentID{id}}
	}
	claim := graph.Claim{
		Subject: d.Subject[0].Name, SubjectType: d.Subject[0].Type, Predicate: d.Predicate,
		Value: d.Value, Qualifiers: d.Qualifiers, Stance: d.Stance,
	}
	if d.Value != nil {
		claim.Object, claim.ObjectType = d.Value.Text, string(d.Value.Kind)
	} else {
		claim.Object, claim.ObjectType = d.Object[0].Name, d.Object[0].Type
	}
	if d.Replacement == nil || len(d.Replacement.Occurrences) == 0 {
		return Given(id, string(id), []graph.Claim{claim})
	}
	var claims []graph.Claim
	for _, claim.Qualifiers = range d.Replacement.Occurrences {
		claims = append(claims, claim)
	}
	return Given(id, string(id), claims)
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
