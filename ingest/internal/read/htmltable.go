package read

import (
	"iter"
	"strconv"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// rowsOf yields a table's own rows, each of which the parser has put into a head, a body or a foot.
func rowsOf(table *html.Node) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		for group := range table.ChildNodes() {
			for row := range group.ChildNodes() {
				if row.DataAtom == atom.Tr && !yield(row) {
					return
				}
			}
		}
	}
}

func (p *page) table(table *html.Node) {
	for n := range table.ChildNodes() {
		if n.DataAtom == atom.Caption {
			p.element(n, p.style(n))
		}
	}
	g := grid{document: p.document, out: p.out}
	var group *html.Node
	groupShown := false
	for row := range rowsOf(table) {
		if row.Parent != group {
			group, groupShown, g.above = row.Parent, isShown(p.style(row.Parent)), nil // no cell spans two groups
		}
		if !groupShown || p.document.full() {
			continue
		}
		if !isShown(p.style(row)) || p.site && p.isClutter(row) {
			g.skipRow()
			continue
		}
		for n := range row.ChildNodes() {
			if n.DataAtom == atom.Td || n.DataAtom == atom.Th {
				p.tableCell(n, &g)
			}
		}
		g.endRow()
	}
	p.out.endTable()
	p.lastHeading, p.afterColon = 0, false
}

// tableCell keeps the place of a cell that is invisible or struck, but not of one that is gone.
func (p *page) tableCell(n *html.Node, g *grid) {
	style := p.style(n)
	if style.on("gone") {
		return
	}
	text := ""
	if isShown(style) {
		text = p.cellOf(n, onLine).String()
	}
	columns, _ := strconv.Atoi(attribute(n, "colspan"))
	rows, _ := strconv.Atoi(attribute(n, "rowspan"))
	g.add(text, columns, rows)
}
