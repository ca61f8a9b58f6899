// Package strictyaml reads the YAML that people write by hand. Whatever it does not understand is an error with the
// file, the line and, where there is one, a suggestion.
package strictyaml

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"
)

// MaxBytes is the size of the largest file that callers should read.
const MaxBytes = 4 << 20

// Parse hands read the one document in text, which starts on the given line of the file. The errors of read must come
// from its nodes.
func Parse[T any](file string, line int, text string, read func(Node) (T, error)) (value T, _ error) {
	root, err := parse(line-1, text)
	if err == nil {
		value, err = read(root)
	}
	if err != nil {
		return value, fmt.Errorf("%s:%w", file, err)
	}
	return value, nil
}

func parse(offset int, text string) (root Node, _ error) {
	// Text copied from a web page has no-break spaces, which YAML takes for letters.
	text = strings.ReplaceAll(text, "\u00a0", " ")
	if at := wideIndent.FindStringIndex(text); at != nil {
		return root, fmt.Errorf("%d: indented with a wide space; use plain spaces", offset+lineAt(text, at[0]))
	}
	decoder, e := yaml.NewDecoder(strings.NewReader(text)), expander{offset: offset}
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return root, explain(err, offset, text)
		}
		switch next, err := e.expand(document.Content[0], "the value", 1); {
		case err != nil:
			return root, err
		case next.Empty():
		case !root.Empty():
			return root, next.Errorf("a second YAML document starts here; remove the --- above it")
		default:
			root = next
		}
	}
}

const slashComment = "a // comment; start comments with #"

var (
	wideIndent = regexp.MustCompile(`(?m)^ *[\x{2003}\x{3000}].*\S`)
	fence      = regexp.MustCompile("(?m)^```")
	slashes    = regexp.MustCompile(`(?m)^ *//`)
	tabIndent  = regexp.MustCompile(`(?m)^ *\t`)
)

// explain adds the way out to the parser's account of a syntax error.
func explain(err error, offset int, text string) error {
	line, problem, hint := 1, err.Error(), ""
	if syntax, ok := errors.AsType[*yaml.LoadError](err); ok {
		line, problem = max(syntax.Mark.Line, 1), syntax.Message
		// A quote or bracket that is never closed is noticed far below its line.
		if syntax.ContextMsg != "" && !strings.Contains(syntax.ContextMsg, "block") {
			line = syntax.ContextMark.Line
		}
	}
	switch tab := tabIndent.FindStringIndex(text); {
	case strings.Contains(problem, "max depth"):
		problem = fmt.Sprintf("nested more than %d deep", maxDepth)
	case fence.MatchString(text):
		line, problem = lineAt(text, fence.FindStringIndex(text)[0]), "a Markdown fence; remove the lines with ```"
	case slashes.MatchString(text):
		line, problem = lineAt(text, slashes.FindStringIndex(text)[0]), slashComment
	case tab != nil && (strings.Contains(problem, "tab") || strings.Contains(problem, "cannot start")):
		line, hint = lineAt(text, tab[0]), "; indent with spaces, not tabs"
	case strings.Contains(problem, "escape") || strings.Contains(problem, "decimal"):
		hint = "; put text with backslashes in single quotes"
	case strings.Contains(problem, "alphabetic or numeric") || strings.Contains(problem, "unknown anchor"):
		hint = "; put text that starts with * or & in quotes"
	case strings.Contains(problem, "mapping values"):
		hint = `; check the indentation, put a space after each key's colon, and quote text that holds ": "`
	case strings.Contains(problem, "expected key") || strings.Contains(problem, "expected ':'"):
		hint = "; check the indentation and the colons from here on"
	}
	return fmt.Errorf("%d: %s%s", offset+line, problem, hint)
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }
