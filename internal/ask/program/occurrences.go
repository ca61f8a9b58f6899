package program

import (
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/occurrence"
)

// Split returns a copy of a fact for each of its occurrences, with that one's qualifiers and quotes alone. Steps see
// facts only in this form, so two equal payments are counted twice, and each is cited with its own words.
func Split(f graph.Fact) []graph.Fact {
	if len(f.Occurrences) < 2 {
		return []graph.Fact{f}
	}
	all := make([]graph.Fact, len(f.Occurrences))
	for i, o := range f.Occurrences {
		all[i] = f
		all[i].Qualifiers, all[i].Occurrences, all[i].Evidence = o.Qualifiers, []graph.Occurrence{o}, o.Evidence
		all[i].Confidence = o.Confidence
	}
	return all
}

// Key tells apart the results of Split.
func Key(f *graph.Fact) string {
	if len(f.Occurrences) == 1 {
		return string(f.ID) + string(f.Occurrences[0].ID)
	}
	return string(f.ID)
}

// Held says whether one occurrence held, or happened, at some time from start to end.
func Held(f graph.Fact, start, end string) occurrence.Certainty {
	return occurrence.At(f.Qualifiers, graph.Value{Date: start, End: end})
}

// stances returns those that a step asks for.
func (c *call) stances() []graph.Stance {
	switch stance := c.text("stance"); stance {
	case "", string(graph.Asserted):
		return nil
	case anyStance:
		return append(graph.Unasserted(), graph.Asserted)
	default:
		return []graph.Stance{graph.Stance(stance)}
	}
}

const anyStance = "any"
