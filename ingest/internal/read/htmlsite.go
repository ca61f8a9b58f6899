package read

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// contents sums up what an element holds. Searching each in turn would take quadratic time.
type contents struct {
	tags int32 // a bit for each of the landmarks
	// Letters outside links: in the element, and before it in the page. Then those in its links.
	plain, before, linked int32
	// links counts all, anchors those within the page, and absolute those with a host.
	links, anchors, absolute, rows int32
}

var landmarks = []atom.Atom{atom.H1, atom.H2, atom.Article, atom.Nav, atom.Table, atom.Math}

type pageContents map[*html.Node]contents

func (all pageContents) add(n *html.Node, before int32, inLink bool) contents {
	c := contents{before: before}
	if n.Type == html.TextNode {
		for _, r := range n.Data {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				c.plain++
			}
		}
		if inLink {
			c.plain, c.linked = 0, c.plain
		}
		return c
	}
	if isNeverText(n) {
		return c
	}
	if link := attribute(n, "href"); n.DataAtom == atom.A && link != "" {
		inLink, c.links = true, 1
		if link[0] == '#' {
			c.anchors = 1
		} else if strings.Contains(link, "//") {
			c.absolute = 1
		}
	} else if n.DataAtom == atom.Tr {
		c.rows = 1
	}
	for child := range n.ChildNodes() {
		inner := all.add(child, before+c.plain, inLink)
		if c.tags |= inner.tags; slices.Contains(landmarks, child.DataAtom) {
			c.tags |= 1 << slices.Index(landmarks, child.DataAtom)
		}
		c.plain, c.linked, c.rows = c.plain+inner.plain, c.linked+inner.linked, c.rows+inner.rows
		c.links, c.anchors, c.absolute = c.links+inner.links, c.anchors+inner.anchors, c.absolute+inner.absolute
	}
	all[n] = c
	return c
}

func (all pageContents) holds(n *html.Node, tags ...atom.Atom) bool {
	held := all[n].tags
	return slices.ContainsFunc(tags, func(tag atom.Atom) bool { return held>>slices.Index(landmarks, tag)&1 == 1 })
}

func isNeverText(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Head, atom.Title, atom.Script, atom.Style, atom.Noscript, atom.Template, atom.Svg, atom.Iframe, atom.Nav,
		atom.Button, atom.Select, atom.Textarea, atom.Dialog, atom.Noframes, atom.Noembed, atom.Rt, atom.Rp:
		return true
	}
	return slices.Contains(meanings(n), "pagebreak")
}

var (
	clutterRoles = strings.Fields("navigation banner contentinfo complementary search dialog menu menubar")
	clutterNames = strings.Fields(`nav navbar navigation sidebar footer site-footer site-header breadcrumb
		breadcrumbs cookie-banner cookie-notice cookie-consent advert advertisement ads share toc skip-link sr-only
		navbox mw-editsection headerlink`)
	menuName = regexp.MustCompile(`nav(?:bar|i|links|[^a-z]|$)|menu|breadcrumb|pagination|pager`)
	menuTags = []atom.Atom{atom.Ul, atom.Ol, atom.Menu, atom.Div, atom.P, atom.Table, atom.Td, atom.Center}
)

func isContent(n *html.Node) bool { return n.DataAtom == atom.Article || isMain(n) }

// isClutter reports whether an element is part of the site and not of the page.
func (p *page) isClutter(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Html, atom.Body:
		return false
	case atom.Header, atom.Footer, atom.Aside:
		isNote := strings.Contains(strings.Join(meanings(n), " ")+attribute(n, "class"), "note")
		if !isNote && !within(n, isContent) {
			return n.DataAtom != atom.Header || p.holds(n, atom.Nav) || !p.holds(n, atom.H1)
		}
	}
	if slices.Contains(clutterRoles, attribute(n, "role")) {
		return true
	}
	// A section may be about a menu, and a wrapper may be named for the sidebar that it also holds.
	if n.DataAtom == atom.Section || headingLevel(n) > 0 || p.holds(n, atom.H1, atom.Article) {
		return false
	}
	labels := strings.ToLower(attribute(n, "class") + " " + attribute(n, "id"))
	if slices.ContainsFunc(strings.Fields(labels), func(l string) bool { return slices.Contains(clutterNames, l) }) {
		return true
	}
	c := p.pageContents[n]
	return p.dropMenus && c.linked > c.plain && (menuName.MatchString(labels) || p.isUnnamedMenu(n, c))
}

// isUnnamedMenu knows a menu by its being all links, at either end of the page, with nothing to introduce it. Other
// lists of links may name a firm's subsidiaries.
func (p *page) isUnnamedMenu(n *html.Node, c contents) bool {
	const edge = 80 // letters, as in a site's name or its copyright line
	if c.links < 3 || c.linked < 9*c.plain || c.rows > 1 || !slices.Contains(menuTags, n.DataAtom) || p.inCell {
		return false
	}
	if c.anchors == c.links {
		return true
	}
	// The first heading may be the site's name, under which come the links to its other pages.
	introduced := p.lastHeading > 1 || p.lastHeading == 1 && 2*c.absolute > c.links || p.afterColon
	atEdge := c.before < edge || p.letters-c.before-c.plain < edge
	return atEdge && !introduced && !p.holds(n, atom.H2) && !isContent(n) && !within(n, isContent)
}
