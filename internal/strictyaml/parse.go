// Package strictyaml reads the YAML that people write by hand. Whatever it does not understand is an error with the
// file, the line and, where there is one, a suggestion.
package strictyaml

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	// MaxBytes is the size of the largest file that callers should read.
	MaxBytes = 4 << 20
	maxDepth = 32
	// These count an anchor's content once for each alias of it.
	maxNodes         = 500_000
	maxExpandedBytes = 4 * MaxBytes
)

// Parse reads one document from text, which starts on the given line of the file.
func Parse(file string, line int, text string) (Node, error) {
	root := Node{file: file, offset: line - 1}
	// Text copied from a web page has no-break spaces, which YAML takes for letters.
	text = strings.ReplaceAll(text, "\u00a0", " ")
	if at := wideIndent.FindStringIndex(text); at != nil {
		return Node{}, fmt.Errorf("%s:%d: indented with a wide space; use plain spaces", file, line-1+lineAt(text, at[0]))
	}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return Node{}, root.explain(err, text)
		}
		switch next := root.at(document.Content[0]); {
		case next.Empty():
		case !root.Empty():
			return Node{}, next.Errorf("a second YAML document starts here; remove the --- above it")
		default:
			root = next
		}
	}
	if root.Empty() {
		return root, nil
	}
	return root, (&budget{}).spend(root, 1)
}

var (
	wideIndent = regexp.MustCompile(`(?m)^ *[\x{2003}\x{3000}].*\S`)
	fence      = regexp.MustCompile("(?m)^```")
	slashes    = regexp.MustCompile(`(?m)^ *//`)
	parseError = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?((?s).*)`)
	tabIndent  = regexp.MustCompile(`(?m)^ *\t`)
)

// explain adds the way out to the parser's account of a syntax error.
func (n Node) explain(err error, text string) error {
	m := parseError.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(m[1])
	problem, hint := m[2], ""
	switch tab := tabIndent.FindStringIndex(text); {
	case strings.Contains(problem, "max depth"):
		problem = fmt.Sprintf("nested more than %d deep", maxDepth)
	case fence.MatchString(text):
		line, problem = lineAt(text, fence.FindStringIndex(text)[0]), "a Markdown fence; remove the lines with ```"
	case slashes.MatchString(text):
		line, problem = lineAt(text, slashes.FindStringIndex(text)[0]), "a // comment; start comments with #"
	case tab != nil && (strings.Contains(problem, "tab") || strings.Contains(problem, "cannot start")):
		line, hint = lineAt(text, tab[0]), "; indent with spaces, not tabs"
	case strings.Contains(problem, "escape") || strings.Contains(problem, "hexdecimal"):
		hint = "; put text with backslashes in single quotes"
	case strings.Contains(problem, "alphabetic or numeric") || strings.Contains(problem, "unknown anchor"):
		hint = "; put text that starts with * or & in quotes"
	case strings.Contains(problem, "mapping values"):
		hint = `; check the indentation, put a space after each key's colon, and quote text that holds ": "`
	case strings.Contains(problem, "expected key") || strings.Contains(problem, "expected ':'"):
		hint = "; check the indentation and the colons from here on"
	}
	if line == 0 {
		return fmt.Errorf("%s: %s%s", n.file, problem, hint)
	}
	return fmt.Errorf("%s:%d: %s%s", n.file, n.offset+line, problem, hint)
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }

// budget measures a document as if its aliases were written out.
type budget struct{ nodes, bytes int }

func (b *budget) spend(n Node, depth int) error {
	b.nodes, b.bytes = b.nodes+1, b.bytes+len(n.node.Value)
	switch {
	case depth > maxDepth:
		return n.Errorf("nested more than %d deep", maxDepth)
	case b.nodes > maxNodes || b.bytes > maxExpandedBytes:
		return n.Errorf("more than %d values or %d MiB once aliases are expanded", maxNodes, maxExpandedBytes>>20)
	}
	for _, child := range n.node.Content {
		if err := b.spend(n.at(child), depth+1); err != nil {
			return err
		}
	}
	return nil
}
