package names

import (
	"fmt"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Suggest returns `; did you mean "x"?` for the choice nearest to a misspelt word, or "" if none is near.
func Suggest(word string, choices []string) string {
	word = Fold(word)
	length := utf8.RuneCountInString(word)
	if length > 200 {
		return ""
	}
	best, limit := "", max(2, length/3)+1
	for _, choice := range choices {
		if d := levenshtein.ComputeDistance(word, Fold(choice)); d < limit {
			best, limit = choice, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}
