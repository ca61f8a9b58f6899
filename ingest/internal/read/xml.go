package read

import (
	"bufio"
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/charset"
)

// element is a node of XML, known by its local name. Text has no name. A nil element is an empty one.
type element struct {
	name     string
	attrs    []xml.Attr
	children []*element
	text     string
}

func (e *element) attr(name string) string {
	if e != nil {
		for _, a := range e.attrs {
			if a.Name.Local == name {
				return a.Value
			}
		}
	}
	return ""
}

// link returns an attribute such as r:id, beside which there may be a plain id.
func (e *element) link(name string) string {
	if e != nil {
		for _, a := range e.attrs {
			if a.Name.Local == name && a.Name.Space != "" {
				return a.Value
			}
		}
	}
	return ""
}

// number returns an attribute as a whole number, or 0.
func (e *element) number(name string) int {
	n, _ := strconv.ParseInt(e.attr(name), 10, 32)
	return int(n)
}

// flag reports whether an attribute is true.
func (e *element) flag(name string) bool { return e.attr(name) == "1" || e.attr(name) == "true" }

func (e *element) nodes() []*element {
	if e == nil {
		return nil
	}
	return e.children
}

// child follows names down, taking the first child of each.
func (e *element) child(names ...string) *element {
	for _, name := range names {
		i := slices.IndexFunc(e.nodes(), func(c *element) bool { return c.name == name })
		if i < 0 {
			return nil
		}
		e = e.children[i]
	}
	return e
}

// all yields the descendants with one of the names, but not those inside another that it yields.
func (e *element) all(names ...string) iter.Seq[*element] {
	return func(yield func(*element) bool) { e.search(names, yield) }
}

func (e *element) search(names []string, yield func(*element) bool) bool {
	for _, c := range e.nodes() {
		if found := slices.Contains(names, c.name); found && !yield(c) || !found && !c.search(names, yield) {
			return false
		}
	}
	return true
}

func (e *element) first(names ...string) *element {
	for found := range e.all(names...) {
		return found
	}
	return nil
}

// content returns all the text inside an element.
func (e *element) content() string {
	var text strings.Builder
	for node := range e.all("") {
		text.WriteString(node.text)
	}
	return text.String()
}

// tree returns a whole part, under an element without a name.
func (a *archive) tree(part string) (*element, error) {
	root := &element{}
	return root, a.each(part, nil, func(e *element) { root.children = append(root.children, e) })
}

// optionalTree is tree for a part that may be missing.
func (a *archive) optionalTree(part string) (*element, error) {
	if !a.has(part) {
		return nil, nil
	}
	return a.tree(part)
}

// each visits the children of the elements named as parents, or the root if there are none. It holds one at a time.
func (a *archive) each(part string, parents []string, visit func(*element)) error {
	in, err := a.open(part)
	if err != nil {
		return err
	}
	defer func() { _ = in.Close() }()
	// The limit is set anew for each token, which the decoder holds whole.
	limited := &io.LimitedReader{R: in}
	decoder := xml.NewDecoder(bufio.NewReader(limited))
	decoder.CharsetReader, decoder.Entity = charset.NewReaderLabel, xml.HTMLEntity
	t := treeBuilder{parents: parents, visit: visit}
	for a.ctx.Err() == nil {
		limited.N = maxText
		token, err := decoder.Token()
		t.add(token)
		switch {
		case limited.N == 0 || t.bytes > 2*maxText:
			return errTooLong
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return errDamaged(err)
		case len(t.outside)+len(t.open) > maxDepth:
			return errTooDeep
		case t.nodes > maxElements:
			return errTooManyElements
		}
	}
	return a.ctx.Err()
}

type treeBuilder struct {
	parents []string
	visit   func(*element)
	// outside names the open elements above the tree, and open holds those in it.
	outside      []string
	open         []*element
	nodes, bytes int
}

func (t *treeBuilder) add(token xml.Token) {
	switch token := token.(type) {
	case xml.StartElement:
		n := len(t.outside)
		if len(t.open) == 0 && t.parents != nil && (n == 0 || !slices.Contains(t.parents, t.outside[n-1])) {
			t.outside = append(t.outside, token.Name.Local)
			return
		}
		e := &element{name: token.Name.Local, attrs: token.Attr}
		t.attach(e)
		t.open = append(t.open, e)
	case xml.CharData:
		if len(t.open) > 0 {
			t.attach(&element{text: string(token)})
		}
	case xml.EndElement:
		if len(t.open) == 0 {
			t.outside = t.outside[:len(t.outside)-1]
			return
		}
		if len(t.open) == 1 {
			t.visit(t.open[0])
			t.nodes, t.bytes = 0, 0
		}
		t.open = t.open[:len(t.open)-1]
	}
}

func (t *treeBuilder) attach(e *element) {
	t.nodes, t.bytes = t.nodes+1, t.bytes+len(e.text)
	for _, a := range e.attrs {
		t.bytes += len(a.Value) + 16
	}
	if n := len(t.open); n > 0 {
		t.open[n-1].children = append(t.open[n-1].children, e)
	}
}
