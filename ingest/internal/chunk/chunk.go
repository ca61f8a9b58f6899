// Package chunk cuts a document into the pieces that the model reads.
package chunk

import (
	"cmp"
	"hash/fnv"
	"slices"
	"strings"
	"unicode"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/sentence"
)

// Piece is a run of whole sentences.
type Piece struct {
	graph.Span
	// Context is the headings and the table header that the piece's first sentence stands under, outermost first.
	// Each lies inside one earlier piece.
	Context []graph.Span
}

// Split cuts text into trimmed pieces of at most size bytes, in order.
//
// Every sentence starts as a piece of its own. The gaps between them are then closed, weakest first, wherever the
// joined piece still fits. A gap's strength comes from the layout and the words at it, never from its position, so
// an edit moves only the boundaries near it, and no two neighbouring pieces would have fitted into one.
//
// Chunks are stored under a hash of their text: a change to these rules makes users pay to read their corpus again.
func Split(text string, layout Layout, size int) []Piece {
	units := sentences(text, layout.Start, size)
	// At either end of a run of joined units, other holds the index of its other end.
	other := make([]int, len(units))
	for i := range other {
		other[i] = i
	}
	for _, g := range gaps(text, layout, units) {
		if first, last := other[g.next-1], other[g.next]; units[last].End-units[first].Start <= size {
			other[first], other[last] = last, first
		}
	}
	var pieces []Piece
	for i := 0; i < len(units); i = other[i] + 1 {
		pieces = append(pieces, Piece{Span: graph.Span{Start: units[i].Start, End: units[other[i]].End}})
	}
	layout.addContext(text, pieces)
	return pieces
}

// Keep returns the pieces of an earlier cut of the same text, unless Split could not have made them at this size under
// any rules for sentences. Better rules then cost nothing for a document that has not changed.
func Keep(text string, layout Layout, size int, cut []graph.Span) (pieces []Piece, ok bool) {
	at := layout.Start
	for i, span := range cut {
		if span.Start < at || span.End-span.Start > size || strings.TrimSpace(text[at:span.Start]) != "" ||
			i > 0 && span.End-cut[i-1].Start <= size {
			return nil, false
		}
		pieces, at = append(pieces, Piece{Span: span}), span.End
	}
	layout.addContext(text, pieces)
	return pieces, strings.TrimSpace(text[at:]) == ""
}

// sentences returns the sentences of text from start on, with those over size cut into parts.
func sentences(text string, start, size int) []graph.Span {
	found := sentence.Split(text[start:])
	units := make([]graph.Span, 0, len(found))
	for _, s := range found {
		end := start + s.End
		for rest := text[start+s.Start : end]; rest != ""; {
			part := strings.TrimRightFunc(rest[:sentence.Cut(rest, size)], unicode.IsSpace)
			units = append(units, graph.Span{Start: end - len(rest), End: end - len(rest) + len(part)})
			rest = strings.TrimLeftFunc(rest[len(part):], unicode.IsSpace)
		}
	}
	return units
}

// gap is the place between two units.
type gap struct {
	next int // index of the unit after it
	// strength is the gap's kind and then a hash of the next unit. Where sentences repeat, tieBreak, a hash of the
	// next sixteen, tells their gaps apart.
	strength, tieBreak uint64
}

// The kinds of gap, weakest first.
const (
	afterHeading = iota
	inParagraph
	afterParagraph
	beforeHeading // plus more for an outer heading
)

// gaps returns the gaps between units, weakest first.
func gaps(text string, layout Layout, units []graph.Span) []gap {
	levels, headingEnds := map[int]int{}, map[int]bool{}
	for _, h := range layout.Headings {
		levels[h.Start], headingEnds[h.End] = h.Level, true
	}
	headingEnds[layout.Lead.End] = true
	for _, t := range layout.Tables {
		headingEnds[t.Header.End] = true
	}
	all := make([]gap, 0, len(units))
	var window uint64
	for i := len(units) - 1; i > 0; i-- {
		kind := inParagraph
		if headingEnds[units[i-1].End] {
			kind = afterHeading
		} else if level, ok := levels[units[i].Start]; ok {
			kind = beforeHeading + max(0, 9-level)
		} else if strings.Count(text[units[i-1].End:units[i].Start], "\n") > 1 {
			kind = afterParagraph
		}
		next := text[units[i].Start:units[i].End]
		h := hash(next)
		window = window<<4 + h // the shift forgets older units
		g := gap{next: i, strength: uint64(kind)<<56 | h>>8}
		// A run of one sentence is filled from the left instead, which gives the same piece over and over.
		if next != text[units[i-1].Start:units[i-1].End] {
			g.tieBreak = mix(window)
		}
		all = append(all, g)
	}
	slices.SortFunc(all, func(a, b gap) int {
		return cmp.Or(cmp.Compare(a.strength, b.strength), cmp.Compare(a.tieBreak, b.tieBreak), a.next-b.next)
	})
	return all
}

func hash(s string) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(s))
	return mix(h.Sum64())
}

// mix spreads every bit of x over the result. FNV alone leaves numbered sentences almost in order.
func mix(x uint64) uint64 {
	x = (x ^ x>>32) * 0x9E3779B97F4A7C15
	return (x ^ x>>29) * 0xBF58476D1CE4E5B9
}
