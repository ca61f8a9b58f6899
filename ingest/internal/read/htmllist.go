package read

import (
	"cmp"
	"slices"
	"strconv"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

type pageList struct {
	first      string // how it writes 1
	next, step int
}

func newPageList(n *html.Node, style string) *pageList {
	if n.DataAtom == atom.Ul {
		return nil
	}
	list := &pageList{first: cmp.Or(style, attribute(n, "type")), next: 1, step: 1}
	if slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "reversed" }) {
		list.next, list.step = 0, -1
		for item := range n.ChildNodes() {
			if item.DataAtom == atom.Li {
				list.next++
			}
		}
	}
	if start, err := strconv.Atoi(attribute(n, "start")); err == nil {
		list.next = start
	}
	return list
}

// label counts an item. A nil list has bullets.
func (l *pageList) label(item *html.Node, style string) string {
	if l == nil {
		return bullet
	}
	if value, err := strconv.Atoi(attribute(item, "value")); err == nil {
		l.next = value
	}
	l.next += l.step
	if style = cmp.Or(style, l.first); style == "none" {
		return ""
	}
	return itemNumber(l.next-l.step, style) + ". "
}
