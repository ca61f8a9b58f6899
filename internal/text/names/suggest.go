package names

import (
	"fmt"
	"slices"
	"strings"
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

// OneOf returns an error, with a suggestion, unless a setting's value is empty or among the choices.
func OneOf(setting, value string, choices ...string) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("%s must be one of %s, not %q%s", setting, strings.Join(choices, ", "), value,
		Suggest(value, choices))
}
