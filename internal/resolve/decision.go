package resolve

import (
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
)

// Prefixes of the documents that people, not texts, are the source of.
const (
	ImportPrefix   = "import:"
	DecisionPrefix = "decision:"
)

// AddedDocument names the source of the fact that a decision added.
func AddedDocument(decision int) graph.DocumentID {
	return graph.DocumentID(fmt.Sprintf("%s%d", DecisionPrefix, decision))
}

// Stems returns the stems that a decision names, sorted.
func Stems(d graph.Decision) []string {
	var stems []string
	for _, m := range slices.Concat(d.Subject, d.Object) {
		stems = append(stems, StemOf(m.Name))
	}
	slices.Sort(stems)
	return slices.Compact(stems)
}

// Merged returns the stems that merges tie to this one.
func (r *Rules) Merged(stem string) []string {
	var stems []string
	for _, d := range r.decisions[stem] {
		if merges(d) {
			stems = append(stems, Stems(*d)...)
		}
	}
	return stems
}

// merges is true of a rename too: a document that uses the new name means the same entity.
func merges(d *graph.Decision) bool { return d.Action == graph.Merge || d.Action == graph.Rename }

// Reach adds to some stems all those that merges tie to them.
func (r *Rules) Reach(stems []string) []string {
	stems = slices.Clone(stems)
	for i := 0; i < len(stems); i++ {
		for _, stem := range r.Merged(stems[i]) {
			if !slices.Contains(stems, stem) {
				stems = append(stems, stem)
			}
		}
	}
	return stems
}

// widen drops undone decisions, and lets the rest follow their entities through later merges and changes of type,
// so that neither brings a rejected fact back.
func (r *Rules) widen(decisions []graph.Decision) []graph.Decision {
	var active []graph.Decision
	for _, d := range decisions {
		if d.Undone {
			continue
		}
		if d.Action == graph.Merge && d.Document == "" {
			merged := slices.Concat(d.Subject, d.Object)
			for i, earlier := range active {
				if rulesOnFact(earlier) {
					active[i].Subject, active[i].Object = extend(earlier.Subject, merged), extend(earlier.Object, merged)
				}
			}
		}
		if d.Action == graph.Retype {
			for i, earlier := range active {
				active[i].Subject, active[i].Object = r.retyped(earlier.Subject, d), r.retyped(earlier.Object, d)
			}
		}
		active = append(active, d)
	}
	return active
}

func (r *Rules) retyped(mentions []graph.Mention, retype graph.Decision) []graph.Mention {
	for _, m := range mentions {
		if id := r.identify(m); r.exactly(retype.Subject, id) && r.retypes(&retype, id) {
			if m = withType(m, retype); !slices.Contains(mentions, m) {
				mentions = append(slices.Clip(mentions), m)
			}
		}
	}
	return mentions
}

// retypes reports whether a change of type takes in a name.
func (r *Rules) retypes(d *graph.Decision, id NameID) bool {
	return r.covers(d.Subject, id) && (!d.Apart || slices.ContainsFunc(d.Subject, func(m graph.Mention) bool {
		return m.Document == id.Scope && r.family(m.Type) == id.Family
	}))
}

func extend(mentions, merged []graph.Mention) []graph.Mention {
	listed := func(m graph.Mention) bool { return slices.Contains(mentions, m) }
	if !slices.ContainsFunc(merged, listed) {
		return mentions
	}
	return slices.Concat(mentions, slices.DeleteFunc(slices.Clone(merged), listed))
}

// exactly reports whether one of the mentions is this very name.
func (r *Rules) exactly(mentions []graph.Mention, id NameID) bool {
	return slices.ContainsFunc(mentions, func(m graph.Mention) bool {
		named := r.identify(m)
		return named.Key == id.Key && named.Scope == id.Scope && compatible(named.Family, id.Family)
	})
}

// covers is like exactly, but also takes the name with or without a legal form, and wherever it was split off later.
func (r *Rules) covers(mentions []graph.Mention, id NameID) bool {
	return slices.ContainsFunc(mentions, func(m graph.Mention) bool {
		named := r.identify(m)
		return named.Stem == id.Stem && (named.Scope == "" || named.Scope == id.Scope) &&
			compatible(named.Family, id.Family) && (named.Key == id.Key || variants(named, id) && !r.parted(named, id))
	})
}

// parted reports whether the latest decision on two names keeps them apart.
func (r *Rules) parted(a, b NameID) bool {
	for _, d := range r.decisions[a.Stem] {
		if (d.Action == graph.Split || d.Action == graph.Merge) && d.Document == "" && r.pairs(d, a, b) {
			return d.Action == graph.Split
		}
	}
	return false
}

func (r *Rules) pairs(d *graph.Decision, a, b NameID) bool {
	return r.exactly(d.Subject, a) && r.exactly(d.Object, b) || r.exactly(d.Subject, b) && r.exactly(d.Object, a)
}

// correct applies the decisions after a given one that change what a name means in a document. It also returns the
// names that the mention had before each merge.
func (r *Rules) correct(m graph.Mention, document graph.DocumentID, after int) (_ graph.Mention, merged []string) {
	if len(r.decisions) == 0 {
		return m, nil
	}
	// Oldest first, because each decision saw the types and scopes that the earlier ones left.
	for _, d := range slices.Backward(r.decisions[StemOf(m.Name)]) {
		id := r.identify(m)
		switch {
		case d.ID <= after || d.Document != "" && d.Document != document:
		case d.Action == graph.Retype && r.retypes(d, id):
			m = withType(m, *d)
		case d.Document == "":
		case d.Action == graph.Split && r.covers(d.Object, id):
			m.Document = document
		case d.Action == graph.Merge && r.covers(d.Object, id):
			into, earlier := r.correct(d.Subject[0], document, d.ID)
			return into, append(earlier, m.Name)
		}
	}
	return m, nil
}

// forbids reports whether a person split an alias from the name that the document gives it to.
func (r *Rules) forbids(alias, full NameID, document graph.DocumentID) bool {
	return r.parted(alias, full) || slices.ContainsFunc(r.decisions[alias.Stem], func(d *graph.Decision) bool {
		return d.Action == graph.Split && d.Document == document && r.pairs(d, alias, full)
	})
}
