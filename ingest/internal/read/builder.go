package read

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest/internal/chunk"
	"github.com/relata/relata/internal/text/tabular"
)

// builder writes the stored text of a format that is not itself text. It marks headings and table rows as Markdown
// does, which models and the sentence splitter both know.
type builder struct {
	text   strings.Builder
	layout chunk.Layout
	// inTable is set while the last thing written is a row.
	inTable  bool
	warnings []Warning
	// copied counts the bytes of cells, which spans and nesting let a small file multiply.
	copied int
}

// maxWarnings is how many of one document's warnings are kept.
const maxWarnings = 20

// warn notes what may be missing or misread, on a page, or on none if page is 0.
func (b *builder) warn(page int, format string, args ...any) {
	switch w := (Warning{Page: page, Text: fmt.Sprintf(format, args...)}); {
	case len(b.warnings) > maxWarnings || slices.Contains(b.warnings, w):
	case len(b.warnings) == maxWarnings:
		b.warnings = append(b.warnings, Warning{Text: "further warnings are left out"})
	default:
		b.warnings = append(b.warnings, w)
	}
}

func (b *builder) write(separator, text string) graph.Span {
	if b.full() {
		return graph.Span{}
	}
	if b.text.Len() > 0 {
		b.text.WriteString(separator)
	}
	b.text.WriteString(text)
	return graph.Span{Start: b.text.Len() - len(text), End: b.text.Len()}
}

func (b *builder) full() bool { return b.text.Len() > maxText || b.copied > 2*maxText }

// paragraph keeps the line breaks in text, and folds its other white space.
func (b *builder) paragraph(text string) {
	separator := "\n\n"
	for line := range strings.Lines(text) {
		if line = oneLine(line); line == "" {
			separator = "\n\n"
			continue
		}
		b.write(separator, line)
		separator, b.inTable = "\n", false
	}
}

func (b *builder) heading(level int, text string) {
	if text = oneLine(text); text != "" {
		span := b.write("\n\n", strings.Repeat("#", level)+" "+text)
		b.layout.Headings = append(b.layout.Headings, chunk.Heading{Span: span, Level: level})
		b.inTable = false
	}
}

// row writes a row of a table. The first with more than one cell is its header: one with less is a title.
func (b *builder) row(cells []string) {
	switch cells = tabular.Trim(cells); {
	case len(cells) == 0:
	case b.inTable:
		b.layout.Tables[len(b.layout.Tables)-1].End = b.write("\n", rowLine(cells)).End
	case len(cells) == 1:
		b.paragraph(cells[0])
	default:
		b.header(cells)
	}
}

// header starts a table.
func (b *builder) header(cells []string) {
	span := b.write("\n\n", rowLine(cells))
	b.layout.Tables = append(b.layout.Tables, chunk.Table{Header: span, End: span.End})
	b.inTable = true
}

func rowLine(cells []string) string {
	var line strings.Builder
	for _, cell := range cells {
		line.WriteString("| " + strings.ReplaceAll(oneLine(cell), "|", `\|`) + " ")
	}
	return line.String() + "|"
}

func (b *builder) endTable() { b.inTable = false }

func (b *builder) item(metadata map[string]string) (Item, error) {
	if b.full() {
		return Item{}, errTooLong
	}
	document := graph.Document{Text: b.text.String(), Metadata: metadata}
	return Item{Document: document, Layout: b.layout, Warnings: b.warnings}, nil
}

// oneLine folds white space, and drops the invisible characters that would hide a name from a search.
func oneLine(text string) string {
	text = strings.Map(func(r rune) rune {
		if r == '\u00ad' || r == '\u200b' || r == '\ufeff' || unicode.IsControl(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, text)
	return strings.Join(strings.Fields(text), " ")
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
