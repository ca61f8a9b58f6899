package resolve

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"

	"github.com/relata/relata/internal/store"
)

// plainWords splits a stem into words without accents or article. Digits and the symbols of C++ and C# stay.
func plainWords(stem string) []string {
	for _, suffix := range []string{"公司", "集团", "市", "省", "県"} {
		if rest, ok := strings.CutSuffix(stem, suffix); ok && utf8.RuneCountInString(rest) > 1 {
			stem = rest
		}
	}
	words := strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case r >= 0x300 && r <= 0x36f:
			return -1
		case unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) || unicode.IsSymbol(r) || r == '#':
			return r
		}
		return ' '
	}, norm.NFD.String(strings.TrimPrefix(stem, "the "))))
	return slices.DeleteFunc(words, func(word string) bool { return word == "and" })
}

func numbers(stem string) []string {
	return strings.FieldsFunc(stem, func(r rune) bool { return !unicode.IsNumber(r) })
}

// Blocks returns the keys under which the names of one stem meet their near matches, so that no other pair is ever
// compared. One is the stem's set of consonants, which survives most typing slips and any order of words; a person
// also has their initial and surname.
func Blocks(group []*Name) []store.Key {
	if !slices.ContainsFunc(group, func(n *Name) bool { return !n.Literal() }) {
		return nil
	}
	stem := group[0].Stem
	words := plainWords(stem)
	if len(words) == 0 {
		return nil
	}
	var skeleton []rune
	for _, word := range words {
		skeleton = append(skeleton, slices.Compact([]rune(strings.Map(consonant, word)))...)
	}
	slices.Sort(skeleton)
	blocks := []store.Key{store.Hash(string(skeleton), strings.Join(numbers(stem), " "))}
	if len(words) > 1 && slices.ContainsFunc(group, func(n *Name) bool { return n.Family == person }) {
		blocks = append(blocks, store.Hash(person, words[0][:1], words[len(words)-1]))
	}
	return blocks
}

func consonant(r rune) rune {
	switch r {
	case 'a', 'e', 'i', 'o', 'u', 'y', 'h':
		return -1
	case 'z':
		return 's'
	case 'c':
		return 'k'
	}
	return r
}

// Near reports whether two names of different stems are alike enough to ask the model about. Names that differ in
// a number, a symbol or a short word, such as Plant A and Plant E, never are.
func Near(a, b *Name) bool {
	if !compatible(a.Family, b.Family) || a.Scope != "" || b.Scope != "" || a.Literal() || b.Literal() ||
		!slices.Equal(numbers(a.Stem), numbers(b.Stem)) {
		return false
	}
	x, y := plainWords(a.Stem), plainWords(b.Stem)
	joined := strings.Join(x, "")
	switch {
	case joined == strings.Join(y, ""):
		return len(joined) > 3
	case len(x) > 1 && len(numbers(a.Stem)) == 0 && slices.Equal(slices.Sorted(slices.Values(x)), slices.Sorted(slices.Values(y))):
		return true
	case a.Family == person && b.Family == person && len(x) > 1 && len(y) > 1 && (personShortens(x, y) || personShortens(y, x)):
		return true
	case len(x) != len(y):
		return false
	}
	const shortestWord, shortestName = 4, 8
	slips := 0
	for i := range x {
		if x[i] != y[i] {
			if min(len(x[i]), len(y[i])) < shortestWord || strings.ContainsFunc(x[i]+y[i], unicode.IsNumber) {
				return false
			}
			slips += levenshtein.ComputeDistance(x[i], y[i])
		}
	}
	return slips == 1 && min(utf8.RuneCountInString(joined), utf8.RuneCountInString(strings.Join(y, ""))) >= shortestName
}
