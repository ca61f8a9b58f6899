// Package boxes keeps where the words of a document's stored text are shown on its pages.
package boxes

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/relata/relata/graph"
)

// Word is a span of the stored text, and its place.
type Word struct {
	graph.Span
	graph.Box
}

// Map is a document's words in the order of its text, at about nine bytes each. A word is seven signed varints: its
// start, end, page, left, right, top and bottom. Start and left count from the end and right of the word before, end
// and right from its own start and left, and the others from their like in the word before.
type Map []byte

// units is the number of steps across and down a page.
const units = 10_000

// Encode packs words, which are in the order of the text.
func Encode(words []Word) Map {
	var m Map
	var end, page, right, top, bottom int
	put := func(last *int, value int) {
		m, *last = binary.AppendVarint(m, int64(value-*last)), value
	}
	for _, w := range words {
		put(&end, w.Start)
		put(&end, w.End)
		put(&page, w.Page)
		put(&right, steps(w.Left))
		put(&right, steps(w.Right))
		put(&top, steps(w.Top))
		put(&bottom, steps(w.Bottom))
	}
	return m
}

func steps(share float64) int {
	if math.IsNaN(share) {
		return 0
	}
	return int(math.Round(units * min(1, max(0, share))))
}

// Of returns the rectangles of the words that overlap span, in the order of the text: one for each line or cell.
func (m Map) Of(span graph.Span) ([]graph.Box, error) {
	found := []graph.Box{}
	var end, page, right, top, bottom int
	damaged := false
	get := func(last *int) int {
		step, size := binary.Varint(m)
		m, *last, damaged = m[max(0, size):], *last+int(step), damaged || size <= 0
		return *last
	}
	share := func(last *int) float64 { return float64(get(last)) / units }
	for len(m) > 0 && end < span.End {
		var w Word
		w.Start, w.End, w.Page = get(&end), get(&end), get(&page)
		w.Left, w.Right, w.Top, w.Bottom = share(&right), share(&right), share(&top), share(&bottom)
		switch last := len(found) - 1; {
		case damaged:
			return nil, errors.New("the stored boxes are damaged")
		case w.End <= span.Start || w.Start >= span.End:
		case last >= 0 && adjoin(found[last], w.Box):
			a := &found[last]
			a.Left, a.Right = min(a.Left, w.Left), max(a.Right, w.Right)
			a.Top, a.Bottom = min(a.Top, w.Top), max(a.Bottom, w.Bottom)
		default:
			found = append(found, w.Box)
		}
	}
	return found, nil
}

// adjoin reports whether b goes on along the line of a.
func adjoin(a, b graph.Box) bool {
	height := min(a.Bottom-a.Top, b.Bottom-b.Top)
	return a.Page == b.Page && min(a.Bottom, b.Bottom)-max(a.Top, b.Top) > height/2 &&
		max(a.Left, b.Left)-min(a.Right, b.Right) < 2*height
}
