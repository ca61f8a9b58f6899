package program

import (
	"errors"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/relata/relata/graph"
)

// CheckPattern refuses a pattern whose alternatives multiply, since the matcher cannot be interrupted.
func CheckPattern(pattern string) error {
	if strings.Count(pattern, "{") > 4 || len(pattern) > 1000 {
		return errors.New("the pattern for document is too intricate")
	}
	return nil
}

// Matches reports whether a pattern is a document's id, its folder or its file of rows, or a glob that fits it.
func Matches(pattern string, id graph.DocumentID) bool {
	pattern = strings.TrimSuffix(pattern, "/")
	rest, prefixed := strings.CutPrefix(string(id), pattern)
	if prefixed && (rest == "" || rest[0] == '/' || rest[0] == '#') {
		return true
	}
	file, _, _ := strings.Cut(string(id), "#")
	// A malformed pattern matches nothing.
	return doublestar.MatchUnvalidated(pattern, string(id)) || doublestar.MatchUnvalidated(pattern, file)
}
