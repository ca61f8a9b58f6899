package store

import (
	"cmp"
	"slices"

	"github.com/relata/relata/graph"
)

// Tags says which accounts make each of a fact's occurrences.
type Tags map[graph.OccurrenceID][]Tag

// Edge is a fact as one store hands it to another.
type Edge struct {
	graph.Fact
	Tags Tags
}

// Tagged is a quote, and the account that it was cited for.
type Tagged struct {
	graph.Evidence
	Tag Tag
}

// Mark is a quote's tag and whether it only names, as one number to store.
func Mark(tag Tag, naming bool) int64 {
	if naming {
		return int64(tag)<<1 | 1
	}
	return int64(tag) << 1
}

// Unmark undoes Mark.
func Unmark(mark int64) (tag Tag, naming bool) { return Tag(mark >> 1), mark&1 != 0 }

// Occurrence returns a fact's occurrence with these qualifiers, which are sorted.
func Occurrence(f graph.Fact, qualifiers []graph.Qualifier) graph.Occurrence {
	return graph.Occurrence{
		ID:     graph.OccurrenceID(meaning(qualifiers, "occurrence", string(f.ID)).String()),
		Stance: cmp.Or(f.Stance, graph.Asserted), Qualifiers: qualifiers, Confidence: f.Confidence,
	}
}

// Occurrences returns a fact's occurrences, and for a fact without qualifiers the one that it leaves out.
func Occurrences(f graph.Fact) []graph.Occurrence {
	if len(f.Occurrences) > 0 {
		return f.Occurrences
	}
	o := Occurrence(f, f.Qualifiers)
	o.Evidence = f.Evidence
	return []graph.Occurrence{o}
}

// Attach gives a fact and each of its occurrences the quotes from their first sources; 0 means all. Without tags there
// is one occurrence, which has every quote. A fact that was narrowed to some occurrences gets only theirs.
func Attach(f *graph.Fact, quotes []Tagged, tags Tags, sources int) {
	f.Occurrences = slices.Clone(f.Occurrences) // copies of the fact keep their own
	var all []graph.Evidence
	byTag := map[Tag][]graph.Evidence{}
	for _, q := range quotes {
		if all = append(all, q.Evidence); len(tags) > 1 {
			byTag[q.Tag] = append(byTag[q.Tag], q.Evidence)
		}
	}
	var kept []graph.Evidence
	for i, o := range f.Occurrences {
		var own []graph.Evidence
		for _, tag := range tags[o.ID] {
			own = append(own, byTag[tag]...)
		}
		if len(tags) <= 1 {
			own = slices.Clone(all)
		}
		f.Occurrences[i].Evidence, kept = FirstSources(SortEvidence(own), sources), append(kept, own...)
	}
	if 0 < len(f.Occurrences) && len(f.Occurrences) < len(tags) {
		all = kept
	}
	f.Evidence = FirstSources(SortEvidence(all), sources)
}

// Wanted says whether a hop asks for asserted facts, and for which others.
func (h Hop) Wanted() (asserted bool, others []graph.Stance) {
	others = slices.DeleteFunc(slices.Clone(h.Stances), func(s graph.Stance) bool { return s == graph.Asserted })
	return len(others) == 0 || len(others) < len(h.Stances), others
}
