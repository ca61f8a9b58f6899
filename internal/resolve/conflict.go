package resolve

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/relata/relata/graph"
)

// Period is when a fact holds. An empty end is open.
type Period struct{ From, Until string }

// PeriodOf spans all that the sources say, so that a doubt shows as a conflict instead of hiding one.
func PeriodOf(qualifiers []graph.Qualifier) Period {
	var p Period
	lastFrom := ""
	for _, q := range qualifiers {
		switch date := q.Value.Date; {
		case date == "":
		case q.Name == graph.From:
			if p.From == "" || date < p.From {
				p.From = date
			}
			lastFrom = max(lastFrom, date)
		case q.Name == graph.Until:
			p.Until = max(p.Until, date)
		}
	}
	if lastFrom > p.Until && !strings.HasPrefix(lastFrom, p.Until) {
		p.Until = ""
	}
	return p
}

// Bounds is a period in a form that compares as text. A handover within one year, month or day is no overlap, so First
// sorts after all the dates within the period's start.
type Bounds struct{ First, Last string }

// afterDates sorts after every character of a date.
const afterDates = "~"

// Bounds returns the period's bounds.
func (p Period) Bounds() Bounds {
	b := Bounds{Last: cmp.Or(p.Until, afterDates)}
	if p.From != "" {
		b.First = p.From + afterDates
	}
	return b
}

// Overlaps reports whether both may hold at once.
func (b Bounds) Overlaps(other Bounds) bool { return b.Last >= other.First && other.Last >= b.First }

// Union returns bounds that overlap both, and all that either overlaps.
func (b Bounds) Union(other Bounds) Bounds {
	return Bounds{min(b.First, b.Last, other.First, other.Last), max(b.First, b.Last, other.First, other.Last)}
}

// Rivalled reports, for each period, whether another overlaps it.
func Rivalled(periods []Bounds) []bool {
	order := make([]int, len(periods))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(periods[a].First, periods[b].First) })
	// latest[n] is the two that end latest among the n that start first. One of them is not the period in question.
	latest := append(make([][2]int, 0, len(periods)+1), [2]int{-1, -1})
	for n, i := range order {
		two := latest[n]
		if two[0] < 0 || periods[i].Last > periods[two[0]].Last {
			two = [2]int{i, two[0]}
		} else if two[1] < 0 || periods[i].Last > periods[two[1]].Last {
			two[1] = i
		}
		latest = append(latest, two)
	}
	rivalled := make([]bool, len(periods))
	for i, p := range periods {
		begun := sort.Search(len(order), func(n int) bool { return periods[order[n]].First > p.Last })
		rivalled[i] = slices.ContainsFunc(latest[begun][:], func(o int) bool { return o >= 0 && o != i && p.Overlaps(periods[o]) })
	}
	return rivalled
}
