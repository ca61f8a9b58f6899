package strictyaml

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Node is a value and its line. The zero Node is empty. Decode leaves a field of this type for the caller to interpret.
type Node struct{ node *yaml.Node }

// Entry is a key of a mapping, and its value.
type Entry struct{ Key, Value Node }

// UnmarshalYAML implements yaml.Unmarshaler.
func (n *Node) UnmarshalYAML(node *yaml.Node) error {
	n.node = node
	return nil
}

// Line is where the value starts.
func (n Node) Line() int {
	if n.node == nil {
		return 1
	}
	return n.node.Line
}

// Errorf makes an error that starts with the value's line. Parse puts the file's name before it.
func (n Node) Errorf(format string, args ...any) error {
	return fmt.Errorf("%d: %w", n.Line(), fmt.Errorf(format, args...))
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
	return n.node.Value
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
		items[i] = Node{item}
	}
	return items
}

// List is Items for the value of a key that takes a list, and allows no empty item.
func (n Node) List(key string) ([]Node, error) {
	// Commas within braces belong to a glob pattern.
	if text := n.Text(); strings.Contains(text, ",") && !strings.Contains(text, "{") {
		return nil, n.Errorf("%s takes a list; write it in square brackets, as in [a, b]", key)
	}
	items := n.Items()
	if i := slices.IndexFunc(items, Node.Empty); i >= 0 {
		return nil, items[i].Errorf("%s has an empty item; fill it in or remove it", key)
	}
	return items, nil
}

// Entries lists a mapping in order, followed by what it inherits through <<. Any other value has none.
func (n Node) Entries() (entries []Entry) {
	if n.IsMapping() {
		for pair := range slices.Chunk(n.node.Content, 2) {
			entries = append(entries, Entry{Node{pair[0]}, Node{pair[1]}})
		}
	}
	return entries
}
