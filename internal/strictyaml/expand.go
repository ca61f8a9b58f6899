package strictyaml

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

const (
	maxDepth = 32
	// These count an anchor's content once for each alias of it.
	maxNodes         = 500_000
	maxExpandedBytes = 4 * MaxBytes
)

var (
	curlyQuoted = regexp.MustCompile(`^[“‘„][^“”‘]*[”’“]$`)
	// notDecimal is what YAML takes for a number, but people and JSON do not: 010, 0x1f, .inf.
	notDecimal = regexp.MustCompile(`^[-+]?(?:0[0-9_]*[0-9]$|0[box]|\.[a-zA-Z])`)
)

// expander copies a document with its aliases and merges written out, within limits.
type expander struct{ offset, nodes, bytes int }

func (e *expander) expand(source *yaml.Node, key string, depth int) (Node, error) {
	if source.Kind == yaml.AliasNode {
		source = source.Alias
	}
	e.nodes, e.bytes = e.nodes+1, e.bytes+len(source.Value)
	// The decoder's errors give a position, and copies of an anchor would share theirs. So the column is a serial number.
	n := Node{&yaml.Node{Kind: source.Kind, Tag: source.Tag, Value: strings.TrimSpace(source.Value),
		Line: e.offset + source.Line, Column: e.nodes}}
	switch {
	case depth > maxDepth:
		return n, n.Errorf("nested more than %d deep", maxDepth)
	case e.nodes > maxNodes || e.bytes > maxExpandedBytes:
		return n, n.Errorf("more than %d values or %d MiB once aliases are expanded", maxNodes, maxExpandedBytes>>20)
	case source.Style == 0 && curlyQuoted.MatchString(n.Text()):
		return n, n.Errorf("%s is in curly quotes; use straight ones, or none", key)
	case source.Kind == yaml.ScalarNode:
		if !slices.Contains([]string{"!!null", "!!bool", "!!int", "!!float"}, source.Tag) ||
			notDecimal.MatchString(source.Value) {
			n.node.Tag = "!!str"
		}
	case n.IsMapping():
		return n, e.addEntries(n, source, depth)
	}
	for _, item := range source.Content {
		child, err := e.expand(item, key, depth+1)
		if err != nil {
			return n, err
		}
		n.node.Content = append(n.node.Content, child.node)
	}
	return n, nil
}

func (e *expander) addEntries(mapping Node, source *yaml.Node, depth int) error {
	var inherited []Entry
	lines := map[string]int{}
	add := func(key, value Node) {
		key.node.Tag, lines[key.Text()] = "!!str", key.Line()
		mapping.node.Content = append(mapping.node.Content, key.node, value.node)
	}
	for pair := range slices.Chunk(source.Content, 2) {
		key, err := e.expand(pair[0], "a key", depth+1)
		if err != nil {
			return err
		}
		// In {password:x} the missing space makes a secret a part of the key.
		name, _, _ := strings.Cut(key.Text(), ":")
		value, err := e.expand(pair[1], name, depth+1)
		switch {
		case err != nil:
			return err
		case key.Text() == "":
			return key.Errorf("a key must be a name")
		case pair[0].Style == 0 && strings.HasPrefix(key.Text(), "//"):
			return key.Errorf(slashComment)
		case lines[key.Text()] != 0:
			return key.Errorf("%q is already given on line %d; keep one", key.Text(), lines[key.Text()])
		case pair[0].Tag != "!!merge":
			add(key, value)
			continue
		}
		for _, base := range value.Items() {
			if !base.IsMapping() && !base.Empty() {
				return base.Errorf(wantKeys)
			}
			inherited = append(inherited, base.Entries()...)
		}
	}
	for _, entry := range inherited {
		if lines[entry.Key.Text()] == 0 {
			add(entry.Key, entry.Value)
		}
	}
	return nil
}
