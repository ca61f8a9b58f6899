package read

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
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
	p := page{landmarks: findLandmarks(root)}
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
	if p.cells > maxText {
		return Item{}, errTooLong
	}
	if p.text.Len() == 0 && scripted {
		return Item{}, errors.New("the page has no text until its scripts run; save or print it from a browser")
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

// landmarks says which elements hold which of a few tags. Searching each in turn would take quadratic time.
type landmarks map[landmark]bool

type landmark struct {
	holder *html.Node
	tag    atom.Atom
}

func findLandmarks(root *html.Node) landmarks {
	l := landmarks{}
	for n := range root.Descendants() {
		switch n.DataAtom {
		case atom.H1, atom.H2, atom.Article, atom.Nav, atom.Table:
			for a := n.Parent; a != nil && !l[landmark{a, n.DataAtom}]; a = a.Parent {
				l[landmark{a, n.DataAtom}] = true
			}
		}
	}
	return l
}

func (l landmarks) holds(n *html.Node, tags ...atom.Atom) bool {
	return slices.ContainsFunc(tags, func(tag atom.Atom) bool { return l[landmark{n, tag}] })
}

var (
	clutterRoles = strings.Fields("navigation banner contentinfo complementary search dialog menu")
	clutterNames = strings.Fields(`nav navbar navigation menu sidebar footer site-footer site-header breadcrumb
		breadcrumbs cookie-banner cookie-notice cookie-consent advert advertisement ads share toc skip-link sr-only
		navbox mw-editsection headerlink`)
)

// isClutter reports whether an element is hidden, or is part of the site and not of the page.
func (l landmarks) isClutter(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Html, atom.Body:
		return false
	case atom.Head, atom.Title, atom.Script, atom.Style, atom.Noscript, atom.Template, atom.Svg, atom.Iframe, atom.Nav,
		atom.Button, atom.Select, atom.Textarea, atom.Dialog, atom.Noframes, atom.Noembed, atom.Rt, atom.Rp:
		return true
	case atom.Header, atom.Footer, atom.Aside:
		if !within(n, func(a *html.Node) bool { return a.DataAtom == atom.Article || isMain(a) }) {
			return n.DataAtom != atom.Header || l.holds(n, atom.Nav) || !l.holds(n, atom.H1)
		}
	}
	hides := func(a html.Attribute) bool { return a.Key == "hidden" && a.Val != "until-found" }
	if slices.ContainsFunc(n.Attr, hides) ||
		strings.Contains(strings.ReplaceAll(attribute(n, "style"), " ", ""), "display:none") ||
		slices.Contains(clutterRoles, attribute(n, "role")) {
		return true
	}
	labels := strings.Fields(strings.ToLower(attribute(n, "class") + " " + attribute(n, "id")))
	// A section may be about a menu, and a wrapper may be named for the sidebar that it also holds.
	return slices.ContainsFunc(labels, func(label string) bool { return slices.Contains(clutterNames, label) }) &&
		n.DataAtom != atom.Section && headingLevel(n) == 0 && !l.holds(n, atom.H1, atom.Article)
}

func headingLevel(n *html.Node) int {
	return 1 + slices.Index([]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}, n.DataAtom)
}
