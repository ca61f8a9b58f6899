package resolve

import (
	"cmp"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/occurrence"
	"github.com/relata/relata/internal/text/value"
)

// Steps takes apart the decisions that do several things. Each step keeps its decision's id, so all are undone at once.
//
// A correction rejects the old fact and adds the new. If only qualifiers change, its first step stays a correction,
// which puts them right in each document's statement, so that the fact keeps its quotes.
func Steps(decisions ...graph.Decision) []graph.Decision {
	steps := make([]graph.Decision, 0, len(decisions))
	for _, d := range decisions {
		switch {
		case d.Action == graph.Correct:
			steps = append(steps, correcting(d)...)
		case d.Action == graph.Rename && d.Type != "":
			retype := graph.Decision{ID: d.ID, Action: graph.Retype, Subject: d.Subject, To: d.Type, Apart: d.Apart, Undone: d.Undone}
			d.Subject = allWithType(retype)
			steps = append(append(steps, retyping(retype)...), d)
		case d.Action == graph.Retype:
			steps = append(steps, retyping(d)...)
		default:
			steps = append(steps, d)
		}
	}
	return steps
}

func correcting(d graph.Decision) []graph.Decision {
	r := d.Replacement
	add := graph.Decision{
		ID: d.ID, Action: graph.Add, Subject: r.Subject, Predicate: r.Predicate, Object: r.Object, Value: r.Value,
		Stance: r.Stance, Quote: r.Quote, Replacement: r, Undone: d.Undone,
	}
	if KeepsFact(d) {
		add.Document = AddedDocument(d.ID) // it brings back no source that was rejected
	} else {
		d.Action = graph.Reject
	}
	return []graph.Decision{d, add}
}

// retyping ties together the names of an entity that is set apart, since nothing else joins names in its new scope.
func retyping(d graph.Decision) []graph.Decision {
	if !d.Apart || len(d.Subject) == 1 {
		return []graph.Decision{d}
	}
	own := allWithType(d)
	return []graph.Decision{d, {ID: d.ID, Action: graph.Merge, Subject: own, Object: own, Undone: d.Undone}}
}

func allWithType(retype graph.Decision) (all []graph.Mention) {
	for _, m := range retype.Subject {
		all = append(all, withType(m, retype))
	}
	return all
}

func withType(m graph.Mention, retype graph.Decision) graph.Mention {
	if m.Type = retype.To; retype.Apart {
		m.Document = cmp.Or(m.Document, AddedDocument(retype.ID))
	}
	return m
}

// compareSteps puts the older first.
func compareSteps(a, b *graph.Decision) int {
	order := []graph.Action{graph.Reject, graph.Correct, graph.Add, graph.Retype, graph.Merge, graph.Rename}
	return cmp.Or(cmp.Compare(a.ID, b.ID), slices.Index(order, a.Action)-slices.Index(order, b.Action))
}

// RulingKey tells apart the two rulings of a correction: that on the new fact has the decision's id, negated.
func RulingKey(step graph.Decision) int {
	if step.Action == graph.Add && step.Replacement != nil {
		return -step.ID
	}
	return step.ID
}

// KeepsFact reports whether a correction changes only qualifiers.
func KeepsFact(d graph.Decision) bool {
	r := d.Replacement
	return slices.Equal(d.Subject, r.Subject) && d.Predicate == r.Predicate && slices.Equal(d.Object, r.Object) &&
		d.Stance == r.Stance && (d.Value == nil) == (r.Value == nil) && (d.Value == nil || value.Same(*d.Value, *r.Value))
}

// OnOccurrence reports whether a step is about one occurrence of a fact, and leaves the others as they are.
func OnOccurrence(step graph.Decision) bool {
	return step.Action == graph.Correct || step.Action == graph.Reject && len(step.Qualifiers) > 0
}

// tells reports whether a statement with these qualifiers is of the occurrence that a step is about.
func tells(qualifiers []graph.Qualifier, step graph.Decision) bool {
	amount := step.Value != nil && step.Value.Number != nil
	return slices.ContainsFunc(qualifiers, func(q graph.Qualifier) bool { return HasQualifier(step.Qualifiers, q) }) &&
		occurrence.Agree(qualifiers, step.Qualifiers, amount)
}

// amend replaces the qualifiers that a correction found wrong.
func amend(qualifiers []graph.Qualifier, step graph.Decision) (amended []graph.Qualifier) {
	right := slices.Concat(step.Replacement.Occurrences...)
	for _, q := range qualifiers {
		if !HasQualifier(step.Qualifiers, q) || HasQualifier(right, q) {
			amended = append(amended, q)
			continue
		}
		for _, other := range right {
			if other.Name == q.Name {
				amended = append(amended, other)
			}
		}
	}
	return amended
}

// HasQualifier reports whether one of the qualifiers means the same as q.
func HasQualifier(qualifiers []graph.Qualifier, q graph.Qualifier) bool {
	return slices.ContainsFunc(qualifiers, func(p graph.Qualifier) bool { return p.Name == q.Name && value.Same(p.Value, q.Value) })
}
