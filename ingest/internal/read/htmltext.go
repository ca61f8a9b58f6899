package read

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var blockTags = []atom.Atom{
	atom.P, atom.Div, atom.Li, atom.Ul, atom.Ol, atom.Dl, atom.Dt, atom.Dd, atom.Blockquote, atom.Pre, atom.Hr,
	atom.Section, atom.Article, atom.Main, atom.Header, atom.Footer, atom.Aside, atom.Figure, atom.Figcaption,
	atom.Address, atom.Details, atom.Summary, atom.Form, atom.Fieldset, atom.Legend, atom.Center, atom.Menu,
	atom.Table, atom.Caption, atom.Tr, atom.Td, atom.Th, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6,
}

// page writes elements as text.
type page struct {
	pageContents
	document *builder
	styles   *styles
	letters  int32 // outside links, in all
	hidden   int32 // letters that a style sheet hid
	// site is set for a web page, which has more around it than its text. In mail, quotations are marked.
	site, dropMenus, mail bool

	pageScope
	line   inline
	marker string // goes before the next paragraph
	// The block before was a heading of this level, or ended in a colon.
	lastHeading int
	afterColon  bool
}

// pageScope is what an element passes on to those inside it.
type pageScope struct {
	out              blocks
	at               lift
	font             string
	inCell, verbatim bool
	quotes           int
	list             *pageList
}

func newPage(b *builder, root *html.Node, s *styles) *page {
	p := &page{pageContents: pageContents{}, document: b, styles: s, pageScope: pageScope{out: b}}
	p.letters = p.add(root, 0, false).plain
	return p
}

// write adds all that an element holds to the document.
func (p *page) write(n *html.Node) {
	p.children(n)
	p.flush()
	const paragraph = 300
	if p.hidden > paragraph {
		p.document.warn(0, "text that a style sheet hides was left out; if tabs or buttons show it, print it to PDF")
	}
	if p.styles.steps > maxStyleSteps {
		p.document.warn(0, "the style sheets are too large to follow, so hidden text may have been read")
	}
}

func (p *page) flush() {
	if text := strings.TrimSpace(p.line.take()); text != "" {
		p.out.paragraph(p.marker + text)
		p.marker, p.lastHeading, p.afterColon = "", 0, strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
	}
}

func (p *page) children(parent *html.Node) {
	for n := range parent.ChildNodes() {
		switch {
		case n.Type == html.TextNode && p.verbatim:
			p.line.add(p.document.inFont(p.font, n.Data), p.at)
		case n.Type == html.TextNode:
			p.line.add(p.document.inFont(p.font, strings.ReplaceAll(n.Data, "\n", " ")), p.at)
		case n.Type == html.ElementNode && !isNeverText(n):
			p.element(n, p.style(n))
		}
	}
}

func (p *page) style(n *html.Node) properties {
	if n.DataAtom == atom.Html || n.DataAtom == atom.Body {
		return nil // hidden only until a script has run
	}
	sheets, own := p.styles.of(n), ownStyle(n)
	style := sheets.under(own)
	// An equation is often hidden beside a picture of itself.
	if style.on("gone") && n.DataAtom == atom.Span && n.FirstChild != nil && p.holds(n, atom.Math) {
		return nil
	}
	if style.on("gone") && !own.on("gone") && (!p.site || !p.isClutter(n)) {
		p.hidden += p.pageContents[n].plain
	}
	return style
}

func isShown(style properties) bool {
	return !style.on("gone") && !style.on("vanish") && !style.on("strike")
}

func (p *page) element(n *html.Node, style properties) {
	isBlock := slices.Contains(blockTags, n.DataAtom)
	if isBlock && !style.on("gone") {
		p.flush()
	}
	if n.DataAtom == atom.Li && !style.on("gone") {
		p.marker = p.list.label(n, style["list"])
		defer func() { p.marker = "" }()
	}
	if !isShown(style) || p.site && p.isClutter(n) || p.isDrawnEquation(n) {
		return
	}
	outer := p.pageScope
	p.at, p.font = cmp.Or(style.lift(), p.at), cmp.Or(style["font"], p.font)
	if !isBlock && style.on("relative") && p.pageContents[n].plain <= longestMark {
		p.at = cmp.Or(properties{"vertAlign": style["shift"]}.lift(), p.at)
	}
	if n.DataAtom == atom.Ol || n.DataAtom == atom.Ul {
		p.list = newPageList(n, style["list"])
	}
	switch {
	case p.isNoteMark(n):
		p.line.note(strings.TrimSpace(p.cellOf(n, onLine).String()))
	case n.DataAtom == atom.Br:
		p.line.add("\n", onLine)
	case n.DataAtom == atom.Math || strings.HasSuffix(n.Data, ":math"):
		p.line.addMath(mathML(n))
	case isBlock:
		p.block(n)
		p.flush()
	case style.on("block"):
		p.line.add("\n", onLine)
		p.children(n)
		p.line.add("\n", onLine)
	default:
		p.children(n)
	}
	p.pageScope = outer
}

// isDrawnEquation knows the copy, for the eye, of an equation that was just read as MathML.
func (p *page) isDrawnEquation(n *html.Node) bool {
	return attribute(n, "aria-hidden") == "true" && n.PrevSibling != nil && p.holds(n.PrevSibling, atom.Math)
}

const longestMark = 6 // letters

// isNoteMark reports whether an element is a link that is raised, or says that it leads to a note, or is a number
// that leads into a page and touches a word.
func (p *page) isNoteMark(n *html.Node) bool {
	c := p.pageContents[n]
	if c.links == 0 || c.linked == 0 || c.linked > longestMark || c.plain > 0 {
		return false
	}
	if p.at == raised || slices.Contains(meanings(n), "noteref") {
		return true
	}
	if n.DataAtom != atom.A || n.FirstChild != n.LastChild {
		return false
	}
	isNumber := wholeNumber.MatchString(n.FirstChild.Data) && strings.Contains(attribute(n, "href"), "#")
	return n.FirstChild.DataAtom == atom.Sup || isNumber && p.touchesWord(n)
}

func (p *page) touchesWord(n *html.Node) bool {
	before, _ := utf8.DecodeLastRune(p.line.text)
	if len(p.line.text) > 0 || n.NextSibling == nil || n.NextSibling.Type != html.TextNode {
		return unicode.In(before, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Digit)
	}
	after, _ := utf8.DecodeRuneInString(n.NextSibling.Data)
	return unicode.IsUpper(after)
}

func (p *page) block(n *html.Node) {
	switch level := headingLevel(n); {
	case level > 0:
		p.out.heading(level, p.marker+strings.Join(p.cellOf(n, p.at).lines, " "))
		p.marker, p.lastHeading = "", level
		return
	case n.DataAtom == atom.Table && !p.holds(n, atom.H1, atom.H2) && (p.inCell || p.isData(n)):
		p.table(n)
		return
	case n.DataAtom == atom.Pre:
		p.verbatim = true
	case n.DataAtom == atom.Blockquote && p.mail && p.quotes < maxQuoteDepth:
		p.out, p.quotes = quotation{p.out}, p.quotes+1
	}
	p.children(n)
}

// isData reports whether a table holds data. Others only lay out the page.
func (p *page) isData(table *html.Node) bool {
	if attribute(table, "role") == "presentation" {
		return false
	}
	if !p.holds(table, atom.Table) {
		return true
	}
	for row := range rowsOf(table) {
		for c := range row.ChildNodes() {
			if c.DataAtom == atom.Th {
				return true
			}
		}
	}
	return false
}

// cellOf returns what an element holds, as lines.
func (p *page) cellOf(n *html.Node, at lift) *cell {
	text := new(cell)
	state, line, marker := p.pageScope, p.line, p.marker
	p.out, p.at, p.inCell, p.line, p.marker = text, at, true, inline{}, ""
	p.children(n)
	p.flush()
	p.pageScope, p.line, p.marker = state, line, marker
	return text
}
