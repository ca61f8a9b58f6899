// Package names decides when two spellings are the same name, and finds names in text.
package names

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Fold removes differences of case, Unicode form, quote style and spacing. Accents and punctuation stay: they tell
// C from C++.
func Fold(name string) string {
	if ascii(name) {
		if name = strings.ToLower(name); singleSpaced(name) {
			return name
		}
		return strings.Join(strings.Fields(name), " ")
	}
	// Word by word, since a long text may have only a few that need Unicode's tables.
	var folded strings.Builder
	folded.Grow(len(name))
	for word := range strings.SplitSeq(name, " ") {
		if ascii(word) {
			word = strings.ToLower(word)
		} else {
			// Invisible characters go first, so that an accent after one meets its letter.
			word = norm.NFKC.String(cases.Fold().String(norm.NFKC.String(strings.Map(plain, word))))
			word = strings.Map(plain, oneI(word))
		}
		for field := range strings.FieldsSeq(word) {
			if folded.Len() > 0 {
				folded.WriteByte(' ')
			}
			folded.WriteString(field)
		}
	}
	return folded.String()
}

var dots = strings.NewReplacer("ı", "i", "i\u0307", "i")

// oneI makes one letter of Turkish's dotted and dotless i, since I is the capital of either, by language.
func oneI(word string) string {
	for strings.Contains(word, "ı") || strings.Contains(word, "i\u0307") {
		word = norm.NFKC.String(dots.Replace(word))
	}
	return word
}

// singleSpaced reports whether ASCII text has no white space but single spaces between words.
func singleSpaced(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] == ' ' && (i == 0 || i == len(s)-1 || s[i-1] == ' ') {
			return false
		}
	}
	return true
}

// plain undoes what word processors do to typed text.
func plain(r rune) rune {
	switch r {
	case '‘', '’':
		return '\''
	case '“', '”':
		return '"'
	case '‐', '‑':
		return '-'
	case '\u00ad', '\u200b', '\u2060', '\ufeff':
		return -1
	}
	return r
}

func ascii(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// Unspaced reports whether r belongs to a script that does not set names off with spaces. Korean counts, because
// particles attach to the name.
func Unspaced(r rune) bool {
	return r >= 0xe00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

func wordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}
