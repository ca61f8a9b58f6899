package store

import (
	"cmp"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
)

// SortEntities sorts by id and drops repeats.
func SortEntities(entities []graph.Entity) []graph.Entity {
	slices.SortFunc(entities, func(a, b graph.Entity) int { return cmp.Compare(a.ID, b.ID) })
	return slices.CompactFunc(entities, func(a, b graph.Entity) bool { return a.ID == b.ID })
}

// SortEvidence sorts by document, with the words that make a statement before those that only name, and then by offset.
// It drops repeats.
func SortEvidence(evidence []graph.Evidence) []graph.Evidence {
	naming := func(e graph.Evidence) int {
		if e.Naming {
			return 1
		}
		return 0
	}
	slices.SortFunc(evidence, func(a, b graph.Evidence) int {
		return cmp.Or(cmp.Compare(a.Document, b.Document), a.Start-b.Start, a.End-b.End, naming(a)-naming(b))
	})
	evidence = slices.CompactFunc(evidence, func(a, b graph.Evidence) bool {
		return a.Document == b.Document && a.Start == b.Start && a.End == b.End
	})
	slices.SortStableFunc(evidence, func(a, b graph.Evidence) int {
		return cmp.Or(cmp.Compare(a.Document, b.Document), naming(a)-naming(b))
	})
	return evidence
}

// FirstSources keeps the evidence from the first n documents in order of digest.Document; 0 means all.
func FirstSources(evidence []graph.Evidence, n int) []graph.Evidence {
	if n <= 0 || len(evidence) <= n {
		return evidence
	}
	keys := make([]digest.Key, len(evidence))
	for i, e := range evidence {
		keys[i] = digest.Document(e.Document)
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(keys)))
	last := distinct[min(n, len(distinct))-1]
	var first []graph.Evidence
	for i, e := range evidence {
		if keys[i] <= last {
			first = append(first, e)
		}
	}
	return first
}

// SortFacts puts facts in the order of a Neighbourhood.
func SortFacts(facts []graph.Fact) {
	slices.SortFunc(facts, func(a, b graph.Fact) int {
		return cmp.Or(cmp.Compare(b.Sources, a.Sources), cmp.Compare(a.ID, b.ID))
	})
}
