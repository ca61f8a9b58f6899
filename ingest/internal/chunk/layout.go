package chunk

import (
	"slices"
	"sort"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/sentence"
)

// Layout is the structure of a document's text. The zero Layout is plain text.
type Layout struct {
	// Start is where the body begins. What lies before it, such as front matter, is in no piece.
	Start int
	// Lead, such as the header of a mail, stands at Start and is context for every later piece.
	Lead graph.Span
	// Headings and Tables are in order, and their spans are trimmed.
	Headings []Heading
	Tables   []Table
}

// Heading is the title of a section.
type Heading struct {
	graph.Span
	Level int // 1 is outermost
}

// Table is a header and the rows after it, or a quotation under the line that says who wrote it.
type Table struct {
	Header graph.Span
	End    int
}

// Context is sent with every piece under it, so it is kept short.
const (
	maxHeadings     = 3
	maxHeadingBytes = 300
	maxHeaderBytes  = 1000
)

func (l Layout) addContext(text string, pieces []Piece) {
	lead := l.Lead
	lead.End = lead.Start + sentence.Cut(text[lead.Start:lead.End], maxHeaderBytes)
	var open []Heading
	headings, tables := l.Headings, l.Tables
	for i := range pieces {
		p := &pieces[i]
		for ; len(headings) > 0 && headings[0].Start <= p.Start; headings = headings[1:] {
			for len(open) > 0 && open[len(open)-1].Level >= headings[0].Level {
				open = open[:len(open)-1]
			}
			open = append(open, headings[0])
		}
		for _, h := range open {
			if span, ok := clip(h.Span, pieces[:i]); ok && h.End-h.Start <= maxHeadingBytes {
				p.Context = append(p.Context, span)
			}
		}
		if n := len(p.Context); n > maxHeadings {
			// The outermost heading often names the document's subject.
			p.Context = append(p.Context[:1], p.Context[n-maxHeadings+1:]...)
		}
		if span, ok := clip(lead, pieces[:i]); ok && lead.End > 0 {
			p.Context = slices.Insert(p.Context, 0, span)
		}
		for len(tables) > 0 && tables[0].End <= p.Start {
			tables = tables[1:]
		}
		if len(tables) > 0 && tables[0].Header.End-tables[0].Header.Start <= maxHeaderBytes {
			if span, ok := clip(tables[0].Header, pieces[:i]); ok {
				p.Context = append(p.Context, span)
			}
		}
	}
}

// clip returns the part of span that lies in the piece where it starts, if that is one of pieces.
func clip(span graph.Span, pieces []Piece) (graph.Span, bool) {
	i := sort.Search(len(pieces), func(i int) bool { return pieces[i].End > span.Start })
	if i == len(pieces) || pieces[i].Start > span.Start {
		return graph.Span{}, false
	}
	return graph.Span{Start: span.Start, End: min(span.End, pieces[i].End)}, true
}
