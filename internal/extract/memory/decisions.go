package memory

import (
	"slices"
	"strconv"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/text/names"
)

// Taught returns the memories that the decisions in force make. Nothing is stored, so an undo needs no bookkeeping.
func Taught(decisions []graph.Decision) []graph.Memory {
	var memories []graph.Memory
	ruled := map[[4]string]bool{}
	for _, d := range slices.Backward(resolve.Steps(decisions...)) {
		if d.Undone || d.Predicate == "" || resolve.OnRelations(d.Action) || d.Stance != "" || resolve.OnOccurrence(d) {
			continue
		}
		subjects, objects := sides(d)
		key := [4]string{resolve.StemOf(subjects[0]), resolve.PredicateKey(d.Predicate), resolve.StemOf(objects[0])}
		overruled := ruled[key]
		key[3] = string(d.Document)
		overruled = overruled || ruled[key]
		if ruled[key] = true; overruled || d.Quote == "" {
			continue
		}
		finder := names.NewFinder(d.Quote)
		written := func(spellings []string) string {
			return spellings[max(0, slices.IndexFunc(spellings, func(s string) bool { return len(finder.All(s)) > 0 }))]
		}
		triple := []graph.Triple{{Subject: written(subjects), Predicate: d.Predicate, Object: written(objects)}}
		m := graph.Memory{ID: "d" + strconv.Itoa(d.ID), Kind: graph.MemoryWrong, Decision: d.ID, Text: d.Quote}
		switch d.Action {
		case graph.Reject:
			m.Wrong = triple
		case graph.Accept:
			m.Kind, m.Right = graph.MemoryCorrect, triple
		default: // the model missed it
			if m.Right = triple; d.Replacement != nil {
				m.ID += "+"
			}
		}
		memories = append(memories, m)
	}
	slices.Reverse(memories)
	return withFixes(memories)
}

// withFixes puts what a person added or accepted beside what they rejected in the same words.
func withFixes(memories []graph.Memory) []graph.Memory {
	right := map[string][]graph.Triple{}
	for _, m := range memories {
		right[m.Text] = append(right[m.Text], m.Right...)
	}
	for i, m := range memories {
		if len(m.Wrong) > 0 {
			memories[i].Right = right[m.Text]
		}
	}
	return memories
}

// sides returns the names at each end of a decision on a fact.
func sides(d graph.Decision) (subjects, objects []string) {
	for _, m := range d.Subject {
		subjects = append(subjects, m.Name)
	}
	for _, m := range d.Object {
		objects = append(objects, m.Name)
	}
	if d.Value != nil {
		objects = []string{d.Value.Text}
	}
	return subjects, objects
}

// Rulings finds the decisions on claims.
type Rulings map[[3]string][]graph.Decision

// NewRulings indexes the decisions in force on facts, which are oldest first.
func NewRulings(decisions []graph.Decision, schema graph.Schema) Rulings {
	rulings := Rulings{}
	for _, d := range resolve.Steps(decisions...) {
		if d.Undone || d.Predicate == "" || resolve.OnRelations(d.Action) {
			continue
		}
		symmetric := slices.ContainsFunc(schema.Relations, func(r graph.Relation) bool {
			return r.Symmetric && r.Name == d.Predicate
		})
		subjects, objects := sides(d)
		for _, s := range subjects {
			for _, o := range objects {
				key := rulingKey(s, d.Predicate, o)
				if rulings[key] = append(rulings[key], d); symmetric {
					key[0], key[2] = key[2], key[0]
					rulings[key] = append(rulings[key], d)
				}
			}
		}
	}
	return rulings
}

func rulingKey(subject, predicate, object string) [3]string {
	return [3]string{resolve.StemOf(subject), resolve.PredicateKey(predicate), resolve.StemOf(object)}
}

// On returns the latest ruling on a claim in a document, or "".
func (r Rulings) On(claim graph.Claim, document graph.DocumentID) graph.Action {
	for _, d := range slices.Backward(r[rulingKey(claim.Subject, claim.Predicate, claim.Object)]) {
		if resolve.OnOccurrence(d) {
			return "" // some claims of the fact have a mistake, so none is an example
		} else if d.Document == "" || d.Document == document {
			return d.Action
		}
	}
	return ""
}
