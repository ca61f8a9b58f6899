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

var metaCharset = regexp.MustCompile(`(?i)(?:<meta[^>]+charset|<\?xml[^>]+encoding)\s*=\s*["']?([\w-]+)`)

// declaredCharset returns a reader of a whole page, and the encoding that the page names.
func declaredCharset(in io.Reader) (io.Reader, string) {
	buffered := bufio.NewReader(in)
	head, _ := buffered.Peek(buffered.Size())
	// A declaration that can be read as ASCII is not in UTF-16, whatever it says.
	if match := metaCharset.FindSubmatch(head); match != nil && !strings.EqualFold(string(match[1]), "utf-16") {
		return buffered, string(match[1])
	}
	return buffered, ""
}

// readHTML keeps a page's main content. It drops only what the markup calls something else, and menus: scoring by text
// density, as reader modes do, also drops the short tables and lists that hold many facts.
func readHTML(source string) (Item, error) {
	if head := source[:min(len(source), 1024)]; strings.Contains(head, "<?xml") || strings.Contains(head, "/xhtml") {
		source = closeTags(source)
	}
	root, err := parsePage(source)
	if err != nil {
		return Item{}, err
	}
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
	var b builder
	p := newPage(&b, root, styleSheets(root, nil))
	p.site, p.dropMenus = true, true
	for _, n := range mains {
		p.write(n)
	}
	if b.text.Len() == 0 {
		p.write(root)
	}
	if p.dropMenus = false; b.text.Len() == 0 {
		p.write(root) // a list of links is all that the page is
	}
	if b.text.Len() == 0 && scripted {
		return Item{}, errors.New("the page has no text until its scripts run; save or print it from a browser")
	}
	return b.item(metadata)
}

func readXHTML(source string) (Item, error) { return readHTML(closeTags(source)) }

func parsePage(source string) (*html.Node, error) {
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return nil, fmt.Errorf("cannot parse the page: %w", err) // it refuses more than maxDepth open elements
	}
	return root, nil
}

// closeTags turns XHTML into HTML, where <title/> would take in the rest of the page and CDATA is a comment.
func closeTags(source string) string {
	var page strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(source))
	tokens.AllowCDATA(true)
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		raw := string(tokens.Raw())
		switch {
		case kind == html.SelfClosingTagToken:
			tokens.NextIsNotRawText()
			page.WriteString(raw[:len(raw)-len("/>")] + ">")
			if name, _ := tokens.TagName(); string(name) != "br" { // </br> is a second break
				page.WriteString("</" + string(name) + ">")
			}
		case kind == html.TextToken && strings.HasPrefix(raw, "<![CDATA["):
			page.WriteString(html.EscapeString(strings.TrimSuffix(raw[len("<![CDATA["):], "]]>")))
		default:
			page.WriteString(raw)
		}
	}
	return page.String()
}

func attribute(n *html.Node, name string) string {
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return n.Attr[i].Val
	}
	return ""
}

// meanings returns what an element says that it is, in the terms of ARIA and of EPUB.
func meanings(n *html.Node) []string {
	return strings.Fields(strings.ReplaceAll(attribute(n, "role"), "doc-", "") + " " + attribute(n, "epub:type"))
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

func headingLevel(n *html.Node) int {
	return 1 + slices.Index([]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}, n.DataAtom)
}
