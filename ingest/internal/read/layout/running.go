package layout

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
)

// A running line is one of the first or last edgeLines of its page, and lies within margin of the top or the foot.
const (
	edgeLines = 3
	margin    = 0.12
	// maxPageOffset is how far a printed page number may run ahead of the page's place in the file.
	maxPageOffset = 2
)

var (
	digits     = regexp.MustCompile(`\d+`)
	pageNumber = regexp.MustCompile(`(?i)^[-–— ]*(page |第 ?)?\d{1,4}( ?页)?( ?(/|of) ?\d+)?[-–— ]*$`)
)

// withoutRunningLines drops the lines in the margins that recur: with the page's number, on two pages, since chapters
// have their own; without it, on a third of the pages and at least three, or on both of two.
func withoutRunningLines(sheets []Sheet) []Sheet {
	counts := map[string]int{}
	for _, sheet := range sheets {
		var keys []string
		for i := range sheet.body() {
			keys = append(keys, sheet.runningKeys(i)...)
		}
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			counts[key]++
		}
	}
	enough := max(2, min(3, len(sheets)), len(sheets)/3)
	var kept []Sheet
	for _, sheet := range sheets {
		var lines []line
		for i, l := range sheet.body() {
			keys := sheet.runningKeys(i)
			if len(keys) == 0 || counts[keys[0]] < enough &&
				!slices.ContainsFunc(keys[1:], func(key string) bool { return counts[key] >= 2 }) {
				lines = append(lines, l)
			}
		}
		if len(lines) > 0 {
			sheet.sides = slices.Clone(sheet.sides)
			sheet.sides[0].lines = lines
			kept = append(kept, sheet)
		}
	}
	if len(kept) == 0 {
		return sheets // all that it says, it says on every page
	}
	return kept
}

func (s Sheet) body() []line {
	if len(s.sides) == 0 {
		return nil
	}
	return s.sides[0].lines
}

// runningKeys returns what line i would share with the same running line on other pages: its place and size, and its
// text: first as it is, then with each possible page number counted from the page's own.
func (s Sheet) runningKeys(i int) []string {
	lines, height := s.body(), s.sides[0].height
	l := lines[i]
	atTop := i < edgeLines && l.base() < margin*height
	if !atTop && (i < len(lines)-edgeLines || l.base() < (1-margin)*height) || !standsApart(lines, i, atTop) {
		return nil
	}
	place := fmt.Sprintf("%t %.0f ", atTop, l.size())
	if s.scanned {
		place = fmt.Sprint(atTop)
	}
	text := l.String()
	keys := []string{place + text}
	if l.endsSentence() {
		return keys // a sentence that differs in a number says something else
	}
	for _, at := range digits.FindAllStringIndex(text, 8) {
		// In a batch of invoices, "Invoice 1041" counts up as well, but far from the page's number.
		n, err := strconv.Atoi(text[at[0]:at[1]])
		if err == nil && (n < s.number+maxPageOffset || pageNumber.MatchString(text)) {
			keys = append(keys, place+text[:at[0]]+"\x00"+strconv.Itoa(n-s.number)+"\x00"+text[at[1]:])
		}
	}
	return keys
}

// standsApart is false for a line that leads straight into rows or text of its own size, as the repeated header of a
// table does.
func standsApart(lines []line, i int, atTop bool) bool {
	way := -1
	if atTop {
		way = 1
	}
	previous := 0.0
	for range edgeLines {
		next := i + way
		if next < 0 || next >= len(lines) || !sameSize(lines[i].size(), lines[next].size()) {
			return true
		}
		distance := float64(way) * (lines[next].base() - lines[i].base()) / lines[i].size()
		inRows := len(lines[i].fragments()) > 1 && len(lines[next].fragments()) > 1
		if distance > 3 || distance > 1.8 && !inRows && distance > 1.2*previous {
			return true
		}
		i, previous = next, distance
	}
	return false
}

// OnlyMargins reports whether the pages have no text but in their top and bottom margins.
func OnlyMargins(sheets []Sheet) bool {
	return !slices.ContainsFunc(sheets, func(s Sheet) bool {
		return slices.ContainsFunc(s.body(), func(l line) bool {
			return span{margin, 1 - margin}.holds(l.base() / s.sides[0].height)
		})
	})
}
