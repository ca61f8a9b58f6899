package sentence

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	ordinalNumber = regexp.MustCompile(`^(?:\d{1,3}|\d\d?\.\d\d?|[IVX]{2,5})$`)
	// restOfDate follows the day in "3. 6. 1998", or the first of two ordinals.
	restOfDate = regexp.MustCompile(`^(?:\d\d?\. ?\d{4}|[-–/] ?\d\d?\.)`)
	dayBefore  = regexp.MustCompile(`(?:^|\D)\d\d?\. ?$`)
	// ordinalBefore leads to the second of two ordinals.
	ordinalBefore = regexp.MustCompile(`\d\. ?(?:und|oder|bis|[-–/])\s*$`)
	year          = regexp.MustCompile(`^\s?\d{4}`)
	// label is all that stands before the full stop of a lettered or roman list item.
	label = regexp.MustCompile(`^\s*(?:[a-zA-Z]|[ivx]{1,5}|[IVX]{1,5})$`)
)

// isOrdinal reports whether a full stop between before and following makes an ordinal, as in "am 3. Juni".
func isOrdinal(before, following string) bool {
	number := lastWord(before)
	if !ordinalNumber.MatchString(number) || !strings.HasSuffix(before, number) {
		return false
	}
	before = strings.TrimSuffix(before[max(0, len(before)-lookAround):], number)
	next, rest := firstWord(following)
	switch {
	case restOfDate.MatchString(following), dayBefore.MatchString(before) && year.MatchString(following):
		return true
	case afterOrdinals[next], sharedMonths[next] && year.MatchString(rest):
		return true
	}
	article := lastWord(strings.TrimRightFunc(before, unicode.IsSpace))
	led := beforeOrdinals[strings.ToLower(article)] && article != "AM" || ordinalBefore.MatchString(before)
	return led && !openers[next]
}

// firstWord parts the letters that start text from a little of what follows them.
func firstWord(text string) (word, rest string) {
	text = text[:min(len(text), lookAround)]
	rest = strings.TrimLeftFunc(text, unicode.IsLetter)
	return text[:len(text)-len(rest)], rest
}
