package read

import (
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest/internal/read/layout"
	"github.com/relata/relata/internal/boxes"
	"github.com/relata/relata/internal/text/tabular"
)

// pageWriter writes the blocks of a document that has pages, and notes where each word is shown.
type pageWriter struct {
	builder
	pages []*pageState
	words []boxes.Word
}

func (w *pageWriter) blocks(blocks []layout.Block) {
	for _, b := range blocks {
		start := w.text.Len()
		switch w.endTable(); b.Kind {
		case layout.Heading:
			w.heading(b.Level, b.Text.String)
		case layout.Paragraph:
			w.paragraph(b.Text.String)
		}
		w.place(start, b.Text)
		for _, row := range b.Rows {
			start = w.text.Len()
			cells := make([]string, len(row))
			for i, cell := range row {
				cells[i] = cell.String
			}
			if w.inTable {
				// Empty cells at the end stay too, as they do on the page.
				w.layout.Tables[len(w.layout.Tables)-1].End = w.write("\n", rowLine(cells)).End
			} else if len(tabular.Trim(cells)) > 1 {
				w.header(cells)
			} else {
				w.row(cells)
			}
			w.place(start, row...)
		}
	}
}

// place finds the words of texts in what has been written since start.
func (w *pageWriter) place(start int, texts ...layout.Text) {
	const reach = 1 << 10 // past the bars of empty cells
	written := w.text.String()
	for _, text := range texts {
		for _, word := range text.Words {
			letters := strings.TrimSpace(text.String[word.Start:word.End])
			at := strings.Index(written[start:min(len(written), start+len(letters)+reach)], letters)
			if at < 0 || letters == "" || strings.Contains(letters, "|") {
				continue
			}
			span := graph.Span{Start: start + at, End: start + at + len(letters)}
			page := w.pages[word.Page-1]
			w.words = append(w.words, boxes.Word{Span: span, Box: graph.Box{
				Page: word.Page, Left: word.Box.Left / page.Width, Top: word.Box.Top / page.Height,
				Right: word.Box.Right / page.Width, Bottom: word.Box.Bottom / page.Height,
			}})
			start = span.End
		}
	}
}

// starts returns the offset at which each page starts. A page without text starts where the next does.
func (w *pageWriter) starts() []int {
	starts := []int{0}
	for _, word := range w.words {
		for len(starts) < word.Page {
			// The mark of a heading or a row is on the page of its first word.
			before := w.text.String()[:word.Start]
			if bare := strings.TrimRight(before, "#| "); bare == "" || strings.HasSuffix(bare, "\n") {
				before = bare
			}
			starts = append(starts, len(before))
		}
	}
	for len(starts) < len(w.pages) {
		starts = append(starts, w.text.Len())
	}
	return starts
}
