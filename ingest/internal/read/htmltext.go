package read

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var blockTags = []atom.Atom{
	atom.P, atom.Div, atom.Li, atom.Ul, atom.Ol, atom.Dl, atom.Dt, atom.Dd, atom.Blockquote, atom.Pre, atom.Hr,
	atom.Section, atom.Article, atom.Main, atom.Header, atom.Footer, atom.Aside, atom.Figure, atom.Figcaption,
	atom.Address, atom.Details, atom.Summary, atom.Form, atom.Fieldset, atom.Legend, atom.Center,
	atom.Table, atom.Caption, atom.Tr, atom.Td, atom.Th, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6,
}

// page writes elements as text.
type page struct {
	builder
	landmarks
	open   strings.Builder // the paragraph so far
	marker string          // goes before the next paragraph
	// flat is set inside a cell or a heading, which is one line; verbatim is set where line breaks count.
	flat, verbatim bool
	cells          int // with spans counted out, which a small page can multiply
}

func (p *page) flush() {
	if p.flat {
		p.open.WriteByte(' ')
		return
	}
	if text := strings.TrimSpace(p.open.String()); text != "" {
		p.paragraph(p.marker + text)
		p.marker = ""
	}
	p.open.Reset()
}

func (p *page) block(n *html.Node) {
	p.flush()
	switch level := headingLevel(n); {
	case p.flat:
		p.children(n)
	case level > 0:
		p.heading(level, p.flatText(n))
	case n.DataAtom == atom.Table && !p.holds(n, atom.Table, atom.H1, atom.H2): // others only lay out the page
		p.table(n)
	case n.DataAtom == atom.Li:
		p.marker = "- "
		p.children(n)
		p.flush()
		p.marker = ""
	default:
		outer := p.verbatim
		p.verbatim = outer || n.DataAtom == atom.Pre
		p.children(n)
		p.verbatim = outer
	}
	p.flush()
}

func (p *page) children(parent *html.Node) {
	for n := range parent.ChildNodes() {
		switch {
		case n.Type == html.TextNode && p.verbatim:
			p.open.WriteString(n.Data)
		case n.Type == html.TextNode:
			p.open.WriteString(strings.ReplaceAll(n.Data, "\n", " "))
		case n.Type != html.ElementNode || p.isClutter(n):
		case n.DataAtom == atom.Br:
			p.open.WriteByte('\n')
		case slices.Contains(blockTags, n.DataAtom):
			p.block(n)
		default:
			p.children(n)
		}
	}
}

func (l landmarks) flatText(n *html.Node) string {
	p := page{landmarks: l, flat: true}
	p.children(n)
	return p.open.String()
}

// maxSpan bounds the columns that one cell may cover.
const maxSpan = 64

// table repeats a cell in each row that it spans, so that every row can be read alone.
func (p *page) table(table *html.Node) {
	type spanning struct {
		text string
		rows int // that it has yet to cover
	}
	var above []spanning // by column
	span := func(n *html.Node, name string) int {
		count, _ := strconv.Atoi(attribute(n, name))
		return max(1, count)
	}
	for n := range table.Descendants() {
		if n.DataAtom == atom.Caption {
			p.paragraph(p.flatText(n))
		}
		if n.DataAtom != atom.Tr || p.isClutter(n) || p.full() || p.cells > maxText {
			continue
		}
		var cells []string
		carry := func() {
			for i := len(cells); i < len(above) && above[i].rows > 0; i++ {
				cells = append(cells, above[i].text)
				above[i].rows--
			}
		}
		for cell := range n.ChildNodes() {
			if cell.DataAtom != atom.Td && cell.DataAtom != atom.Th {
				continue
			}
			carry()
			text := p.flatText(cell)
			for range min(span(cell, "colspan"), maxSpan, max(1, maxColumns-len(cells))) {
				if len(above) == len(cells) {
					above = append(above, spanning{})
				}
				above[len(cells)] = spanning{text, span(cell, "rowspan") - 1}
				cells, text = append(cells, text), ""
			}
		}
		carry()
		p.cells += len(cells)
		p.row(cells)
	}
	p.endTable()
}
