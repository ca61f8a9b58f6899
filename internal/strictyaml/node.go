package strictyaml

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Node is a value and its place in a file. The zero Node is empty.
type Node struct {
	file   string
	offset int
	node   *yaml.Node
}

// Entry is a key of a mapping, and its value.
type Entry struct{ Key, Value Node }

func (n Node) at(node *yaml.Node) Node {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	n.node = node
	return n
}

// Line is where the value starts.
func (n Node) Line() int {
	if n.node == nil {
		return n.offset + 1
	}
	return n.offset + n.node.Line
}

// Errorf makes an error that starts with the value's file and line.
func (n Node) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", n.file, n.Line(), fmt.Errorf(format, args...))
}

// Empty reports whether the value is absent or null.
func (n Node) Empty() bool {
	return n.node == nil || (n.node.Kind == yaml.ScalarNode && n.node.Tag == "!!null")
}

// IsMapping reports whether the value has keys.
func (n Node) IsMapping() bool { return n.node != nil && n.node.Kind == yaml.MappingNode }

// IsList reports whether the value is a list.
func (n Node) IsList() bool { return n.node != nil && n.node.Kind == yaml.SequenceNode }

// Text is a single value as it was typed, without quotes or outer spaces: NO stays NO and 1.10 stays 1.10.
func (n Node) Text() string {
	if n.Empty() {
		return ""
	}
	return strings.TrimSpace(n.node.Value)
}

// Items lists a list. Any other value counts as a list of one.
func (n Node) Items() []Node {
	if n.Empty() {
		return nil
	}
	if !n.IsList() {
		return []Node{n}
	}
	items := make([]Node, len(n.node.Content))
	for i, item := range n.node.Content {
		items[i] = n.at(item)
	}
	return items
}

// Entries lists a mapping in order, followed by what it inherits through <<.
func (n Node) Entries() ([]Entry, error) {
	if n.Empty() {
		return nil, nil
	}
	if !n.IsMapping() {
		// The text is not shown, because it may be a mistyped secret.
		return nil, n.Errorf(`expected lines of "key: value" here, with a plain colon and a space after each key`)
	}
	var entries, inherited []Entry
	lines := map[string]int{}
	for pair := range slices.Chunk(n.node.Content, 2) {
		key, value := n.at(pair[0]), n.at(pair[1])
		switch {
		case key.Text() == "":
			return nil, key.Errorf("a key must be a name")
		case lines[key.Text()] != 0:
			return nil, key.Errorf("%q is already given on line %d; keep one", key.Text(), lines[key.Text()])
		case key.node.Tag == "!!merge":
			for _, base := range value.Items() {
				more, err := base.Entries()
				if err != nil {
					return nil, err
				}
				inherited = append(inherited, more...)
			}
		default:
			lines[key.Text()] = key.Line()
			entries = append(entries, Entry{key, value})
		}
	}
	for _, entry := range inherited {
		if lines[entry.Key.Text()] == 0 {
			lines[entry.Key.Text()] = entry.Key.Line()
			entries = append(entries, entry)
		}
	}
	return entries, nil
}
