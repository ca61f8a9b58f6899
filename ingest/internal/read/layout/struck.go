package layout

import (
	"math"
	"slices"
	"sort"
)

// withoutStruckWords drops the words that a rule runs through, if it starts and ends with them. One that goes further
// is part of a chart or a table.
func withoutStruckWords(lines []line, rules []rule) []line {
	for i, l := range lines {
		base, size := l.base(), l.size()
		first := sort.Search(len(rules), func(r int) bool { return rules[r].at > base-0.45*size })
		for _, r := range rules[first:min(len(rules), first+maxRules)] {
			if r.at > base-0.15*size {
				break
			}
			from := slices.IndexFunc(l, func(w word) bool { return math.Abs(w.left-r.from) < 0.4*size })
			to := slices.IndexFunc(l, func(w word) bool { return math.Abs(w.right-r.to) < 0.4*size })
			if from < 0 || to < from {
				continue
			}
			if to+1 < len(l) {
				// What is left keeps the width of the line, and has no gap that could be taken for a column's.
				l[to+1].left, l[to+1].glued = l[from].left, l[from].glued && l[to+1].glued
			} else if from > 0 {
				l[from-1].right = l[to].right
			}
			l = slices.Delete(l, from, to+1)
		}
		lines[i] = l
	}
	return slices.DeleteFunc(lines, func(l line) bool { return len(l) == 0 })
}
