package read

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/relata/relata/internal/text/tabular"
)

// blocks takes the paragraphs, headings and tables of a document, or of one cell.
type blocks interface {
	paragraph(text string)
	heading(level int, text string)
	row(cells []string)
	endTable()
}

// cell gathers blocks into the one line of a table's cell.
type cell struct{ lines []string }

func (c *cell) paragraph(text string) {
	for line := range strings.Lines(text) {
		if line = oneLine(line); line != "" {
			c.lines = append(c.lines, line)
		}
	}
}

func (c *cell) heading(_ int, text string) { c.paragraph(text) }
func (c *cell) row(cells []string)         { c.paragraph(strings.Join(tabular.Trim(cells), ", ")) }
func (c *cell) endTable()                  {}

// String puts a semicolon between lines, unless they are parted already or one only continues the other.
func (c *cell) String() string {
	var text strings.Builder
	for i, line := range c.lines {
		if i > 0 {
			previous := c.lines[i-1]
			last, _ := utf8.DecodeLastRuneInString(previous)
			first, _ := utf8.DecodeRuneInString(line)
			// A full stop after a short line is likelier to end "Ltd." than a sentence.
			parted := strings.ContainsRune(",;:!?&/-，；：。", last) || last == '.' && strings.Count(previous, " ") > 3
			opening, _ := utf8.DecodeRuneInString(previous)
			continues := first == '(' || unicode.IsLower(first) && !unicode.IsLower(opening)
			if !parted && !continues {
				text.WriteByte(';')
			}
			text.WriteByte(' ')
		}
		text.WriteString(strings.TrimPrefix(line, bullet))
	}
	return text.String()
}

// bullet starts an item of a list without numbers.
const bullet = "- "

// maxSpan bounds the columns that one cell may cover.
const maxSpan = 64

// grid writes a table. It repeats a cell in each row that it spans, so that every row can be read alone.
type grid struct {
	document *builder
	out      blocks
	above    []spanning // by column
	cells    []string
}

type spanning struct {
	text string
	rows int // that it has yet to cover
}

func (g *grid) add(text string, columns, rows int) {
	g.carry()
	for range min(max(columns, 1), maxSpan, maxColumns-len(g.cells)) {
		if len(g.above) == len(g.cells) {
			g.above = append(g.above, spanning{})
		}
		g.above[len(g.cells)] = spanning{text, rows - 1}
		g.cells, text = append(g.cells, text), ""
	}
}

// textAbove returns the text over the next cell.
func (g *grid) textAbove() string {
	if len(g.cells) < len(g.above) {
		return g.above[len(g.cells)].text
	}
	return ""
}

func (g *grid) carry() {
	for i := len(g.cells); i < len(g.above) && g.above[i].rows > 0; i++ {
		g.cells = append(g.cells, g.above[i].text)
		g.above[i].rows--
	}
}

func (g *grid) endRow() {
	for g.carry(); len(g.cells) < len(g.above) && !g.document.full(); g.carry() {
		g.add("", 1, 1)
	}
	for _, text := range g.cells {
		g.document.copied += 1 + len(text)
	}
	if !g.document.full() {
		g.out.row(g.cells)
	}
	g.cells = nil
}

// skipRow passes a row that is not shown, which the cells above still span.
func (g *grid) skipRow() {
	g.document.copied += len(g.above)
	for i := range g.above {
		g.above[i].rows--
	}
}

// include adds another document's text.
func (b *builder) include(item Item, out blocks) {
	for _, w := range item.Warnings {
		b.warn(0, "%s", w.Text)
	}
	if out != blocks(b) {
		out.paragraph(item.Document.Text)
		return
	}
	if isBlank(item.Document.Text) || b.full() {
		return
	}
	shift := b.write("\n\n", item.Document.Text).Start
	for _, h := range item.Layout.Headings {
		h.Start, h.End = h.Start+shift, h.End+shift
		b.layout.Headings = append(b.layout.Headings, h)
	}
	for _, t := range item.Layout.Tables {
		t.Header.Start, t.Header.End, t.End = t.Header.Start+shift, t.Header.End+shift, t.End+shift
		b.layout.Tables = append(b.layout.Tables, t)
	}
	b.endTable()
}
