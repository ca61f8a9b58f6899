package read

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var metaCharset = regexp.MustCompile(`(?i)<meta[^>]+charset\s*=\s*["']?([\w-]+)`)

// declaredCharset returns the encoding that a page's meta element names, and a reader of the whole page.
func declaredCharset(in io.Reader) (io.Reader, string) {
	buffered := bufio.NewReader(in)
	head, _ := buffered.Peek(buffered.Size())
	// A declaration that can be read as ASCII is not in UTF-16, whatever it says.
	if match := metaCharset.FindSubmatch(head); match != nil && !strings.EqualFold(string(match[1]), "utf-16") {
		return buffered, string(match[1])
	}
	return buffered, ""
}

// readHTML keeps a page's main content. It drops only what the markup calls something else: scoring by text density,
// as reader modes do, also drops the short tables and lists that hold many facts.
func readHTML(source string) (Item, error) {
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return Item{}, fmt.Errorf("cannot parse the page: %w", err) // it refuses more than maxDepth open elements
	}
	var p page
	var metadata map[string]string
	var mains []*html.Node
	scripted := false
	for n := range root.Descendants() {
		switch {
		case n.Type != html.ElementNode || n.Namespace != "":
		case n.DataAtom == atom.Title && metadata["title"] == "" && n.FirstChild != nil:
			metadata = withField(metadata, "title", oneLine(n.FirstChild.Data))
		case n.DataAtom == atom.Meta && slices.Contains([]string{"author", "description"}, attribute(n, "name")):
			metadata = withField(metadata, attribute(n, "name"), oneLine(attribute(n, "content")))
		case n.DataAtom == atom.Script:
			scripted = true
		case isMain(n) && !within(n, isMain):
			mains = append(mains, n)
		}
	}
	for _, n := range mains {
		p.block(n)
	}
	if p.text.Len() == 0 {
		p.block(root)
	}
	if p.text.Len() == 0 && scripted {
		return Item{}, errors.New("the page has no text until its scripts run; save it from a browser, or print it to PDF")
	}
	return p.item(metadata)
}

func attribute(n *html.Node, name string) string {
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return n.Attr[i].Val
	}
	return ""
}

func isMain(n *html.Node) bool { return n.DataAtom == atom.Main || attribute(n, "role") == "main" }

func within(n *html.Node, is func(*html.Node) bool) bool {
	for ancestor := range n.Ancestors() {
		if is(ancestor) {
			return true
		}
	}
	return false
}

func holds(n *html.Node, tags ...atom.Atom) bool {
	for d := range n.Descendants() {
		if slices.Contains(tags, d.DataAtom) {
			return true
		}
	}
	return false
}

var (
	clutterRoles = strings.Fields("navigation banner contentinfo complementary search dialog menu")
	clutterNames = strings.Fields(`nav navbar navigation menu sidebar footer site-footer site-header breadcrumb
		breadcrumbs cookie-banner cookie-notice cookie-consent advert advertisement ads share toc skip-link sr-only
		navbox mw-editsection headerlink`)
)

// isClutter reports whether an element is hidden, or is part of the site and not of the page.
func isClutter(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Html, atom.Body:
		return false
	case atom.Head, atom.Title, atom.Script, atom.Style, atom.Noscript, atom.Template, atom.Svg, atom.Iframe, atom.Nav,
		atom.Button, atom.Select, atom.Textarea, atom.Dialog, atom.Noframes, atom.Noembed, atom.Rt, atom.Rp:
		return true
	case atom.Header, atom.Footer, atom.Aside:
		if !within(n, func(a *html.Node) bool { return a.DataAtom == atom.Article || isMain(a) }) {
			return n.DataAtom != atom.Header || holds(n, atom.Nav) || !holds(n, atom.H1)
		}
	}
	if slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "hidden" && a.Val != "until-found" }) ||
		strings.Contains(strings.ReplaceAll(attribute(n, "style"), " ", ""), "display:none") ||
		slices.Contains(clutterRoles, attribute(n, "role")) {
		return true
	}
	labels := strings.Fields(strings.ToLower(attribute(n, "class") + " " + attribute(n, "id")))
	// A section may be about a menu, and a wrapper may be named for the sidebar that it also holds.
	return slices.ContainsFunc(labels, func(label string) bool { return slices.Contains(clutterNames, label) }) &&
		n.DataAtom != atom.Section && headingLevel(n) == 0 && !holds(n, atom.H1, atom.Article)
}

func headingLevel(n *html.Node) int {
	return 1 + slices.Index([]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}, n.DataAtom)
}

var blockTags = []atom.Atom{
	atom.P, atom.Div, atom.Li, atom.Ul, atom.Ol, atom.Dl, atom.Dt, atom.Dd, atom.Blockquote, atom.Pre, atom.Hr,
	atom.Section, atom.Article, atom.Main, atom.Header, atom.Footer, atom.Aside, atom.Figure, atom.Figcaption,
	atom.Address, atom.Details, atom.Summary, atom.Form, atom.Fieldset, atom.Legend, atom.Center,
	atom.Table, atom.Caption, atom.Tr, atom.Td, atom.Th, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6,
}

// page writes elements as text.
type page struct {
	builder
	open   strings.Builder // the paragraph so far
	marker string          // goes before the next paragraph
	// flat is set inside a cell or a heading, which is one line; verbatim is set where line breaks count.
	flat, verbatim bool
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
		p.heading(level, flatText(n))
	case n.DataAtom == atom.Table && !holds(n, atom.Table, atom.H1, atom.H2): // others only lay out the page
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
		case n.Type != html.ElementNode || isClutter(n):
		case n.DataAtom == atom.Br:
			p.open.WriteByte('\n')
		case slices.Contains(blockTags, n.DataAtom):
			p.block(n)
		default:
			p.children(n)
		}
	}
}

func flatText(n *html.Node) string {
	p := page{flat: true}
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
			p.paragraph(flatText(n))
		}
		if n.DataAtom != atom.Tr || isClutter(n) || p.full() {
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
			text := flatText(cell)
			for range min(span(cell, "colspan"), maxSpan) {
				if len(above) == len(cells) {
					above = append(above, spanning{})
				}
				above[len(cells)] = spanning{text, span(cell, "rowspan") - 1}
				cells, text = append(cells, text), ""
			}
		}
		carry()
		p.row(cells)
	}
	p.endTable()
}
