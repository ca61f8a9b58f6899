package resolve

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/relata/relata/graph"
)

// Bounds is a period in a form that compares as text. A handover within one year, month or day is no overlap, so First
// sorts after all the dates within the period's start.
type Bounds struct{ First, Last string }

// afterDates sorts after every character of a date.
const afterDates = "~"

// BoundsOf returns when an occurrence with these qualifiers holds. A missing start or end is open. A reporting period
// is a rival only of itself: a quarter's figure does not contradict the year's.
func BoundsOf(qualifiers []graph.Qualifier) Bounds {
	var from, until, period string
	for _, q := range qualifiers {
		switch date := q.Value.Date; {
		case date == "":
		case q.Name == graph.From && len(date) > len(from):
			from = date
		case q.Name == graph.Until && len(date) > len(until):
			until = cmp.Or(q.Value.End, date)
		case q.Name == graph.Period:
			period = date + "/" + q.Value.End
		}
	}
	if period != "" && from+until == "" {
		return Bounds{period, period}
	} else if from != "" {
		from += afterDates
	}
	return Bounds{from, cmp.Or(until, afterDates)}
}

// From is the date on which the period starts.
func (b Bounds) From() string { return strings.TrimSuffix(b.First, afterDates) }

// Open reports whether the period has a start and no end, so that a later one can end it.
func (b Bounds) Open() bool { return b.First != "" && b.Last == afterDates }

// EndedBy returns an open period that lasts until the next, given by its First, or for good if that is empty.
func (b Bounds) EndedBy(next string) Bounds {
	return Bounds{b.First, cmp.Or(Bounds{First: next}.From(), afterDates)}
}

// Touching returns bounds that also overlap the periods which hand over to these.
func (b Bounds) Touching() Bounds { return Bounds{b.From(), b.Last} }

// Overlaps reports whether both may hold at once.
func (b Bounds) Overlaps(other Bounds) bool { return b.Last >= other.First && other.Last >= b.First }

// Union returns bounds that overlap both, and all that either overlaps.
func (b Bounds) Union(other Bounds) Bounds {
	return Bounds{min(b.First, b.Last, other.First, other.Last), max(b.First, b.Last, other.First, other.Last)}
}

// Rivalled reports, for each period, whether one of another fact overlaps it.
func Rivalled(periods []Bounds, facts []int64) []bool {
	order := make([]int, len(periods))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(periods[a].First, periods[b].First) })
	// latest[n] is the two periods, of different facts, that end latest among the n that start first.
	latest := append(make([][2]int, 0, len(periods)+1), [2]int{-1, -1})
	for n, i := range order {
		two := latest[n]
		later := func(other int) bool { return other < 0 || periods[i].Last > periods[other].Last }
		switch same := two[0] >= 0 && facts[two[0]] == facts[i]; {
		case later(two[0]) && same:
			two[0] = i
		case later(two[0]):
			two = [2]int{i, two[0]}
		case later(two[1]) && !same:
			two[1] = i
		}
		latest = append(latest, two)
	}
	rivalled := make([]bool, len(periods))
	for i, p := range periods {
		begun := sort.Search(len(order), func(n int) bool { return periods[order[n]].First > p.Last })
		rivalled[i] = slices.ContainsFunc(latest[begun][:], func(o int) bool {
			return o >= 0 && facts[o] != facts[i] && p.Overlaps(periods[o])
		})
	}
	return rivalled
}
