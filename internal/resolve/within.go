package resolve

import (
	"slices"
	"strings"
)

// opens reports whether one name is the start of another, in the block of their first word.
func (b Block) opens(short, long *Profile) bool {
	n := len(short.words)
	return n > 0 && n < len(long.words) && slices.Equal(short.words, long.words[:n]) && b == block(byWord, short.words[0])
}

// within reports whether a name's words are some of a longer one's, in order. One word must be at either end, and
// is seldom what a long name is known by unless it opens it.
func within(short, long []string, family string) bool {
	const mostForOneWord = 3
	if len(short) >= len(long) || len(short) == 0 {
		return false
	}
	rest := long
	for _, word := range short {
		i := slices.IndexFunc(rest, func(full string) bool {
			return full == word || family == person && strings.HasPrefix(full, word) && full != long[len(long)-1]
		})
		if i < 0 {
			return false
		}
		rest = rest[i+1:]
	}
	if len(short) > 1 || short[0] == long[0] && family != place {
		return true
	}
	ends := short[0] == long[0] || len(rest) == 0 && family != ""
	return ends && (family == person || len(long) <= mostForOneWord)
}

// differByALetter is true of Plant A and Plant E.
func differByALetter(v, w []string) bool {
	return slices.Equal(v[:len(v)-1], w[:len(w)-1]) && len(v[len(v)-1]) == 1 && len(w[len(w)-1]) == 1
}
