package sentence

import (
	"unicode"
	"unicode/utf8"
)

// Cut returns the length of the first part of a text that must be cut into parts of at most limit bytes (or one
// rune). It takes the strongest break in the second half. Equal breaks are ranked by the words before them and not
// by position, so that cuts fall back into step after an edit.
func Cut(text string, limit int) int {
	if len(text) <= limit {
		return len(text)
	}
	previous, best := utf8.DecodeRuneInString(text)
	var bestScore uint64
	var hash uint32
	for at, r := range text {
		if at > limit {
			break
		}
		if score := strength(previous, r)<<32 | uint64(hash*0x9E3779B1); at > limit/2 && score >= bestScore {
			best, bestScore = at, score
		}
		hash = hash<<2 + uint32(r)*0x85EBCA6B // the shift forgets all but the last 16 runes
		previous = r
	}
	return best
}

// strength ranks the break between two runes.
func strength(before, after rune) uint64 {
	spaced := unicode.IsSpace(after)
	switch {
	case spaced && isTerminal(before), before == '。':
		return 6
	case spaced && (before == ';' || before == '|'), before == '；':
		return 5
	case after == '\n':
		return 4
	case spaced && before == ',', before == '，', before == '、':
		return 3
	case spaced:
		return 2
	case !unicode.IsMark(after):
		return 1
	}
	return 0
}
