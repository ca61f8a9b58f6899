package resolve

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"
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

// blocks returns the keys under which a stem meets its near matches. One is its set of consonants, which survives most
// typing slips and any order of words; a person also has their initial and surname.
func (a Shape) blocks(isPerson bool) []Block {
	words := a.words
	var skeleton []rune
	for _, word := range words {
		skeleton = append(skeleton, slices.Compact([]rune(strings.Map(consonant, word)))...)
	}
	// A short name is allowed no slip, and would share its few consonants with thousands.
	if letters := []rune(strings.Join(words, "")); len(letters) < shortestName {
		skeleton = letters
	}
	slices.Sort(skeleton)
	blocks := []Block{block(bySpelling, string(skeleton), strings.Join(a.numbers, " "))}
	if len(words) > 1 && isPerson {
		blocks = append(blocks, block(bySpelling, person, words[0][:1], words[len(words)-1]))
	}
	return blocks
}

// A typing slip is looked for only in words and names of these lengths or more.
const shortestWord, shortestName = 4, 8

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

// Shape is a stem, ready to be compared with many.
type Shape struct {
	words, sorted, numbers []string
	joined                 string
}

// ShapeOf takes a stem apart.
func ShapeOf(stem string) Shape {
	words := plainWords(stem)
	return Shape{words, slices.Sorted(slices.Values(words)), numbers(stem), strings.Join(words, "")}
}

// Like reports whether two stems are spelt alike. Those that differ in a number, a symbol or a short word, such as
// Plant A and Plant E, are never alike. Persons may also be alike by their initials.
func (a Shape) Like(b Shape, persons bool) bool {
	x, y := a.words, b.words
	switch {
	case !slices.Equal(a.numbers, b.numbers):
		return false
	case a.joined == b.joined:
		return len(a.joined) > 3
	case len(x) > 1 && len(a.numbers) == 0 && slices.Equal(a.sorted, b.sorted):
		return true
	case persons && len(x) > 1 && len(y) > 1 && (personShortens(x, y) || personShortens(y, x)):
		return true
	case len(x) != len(y):
		return false
	}
	if min(utf8.RuneCountInString(a.joined), utf8.RuneCountInString(b.joined)) < shortestName {
		return false
	}
	slips := 0
	for i := 0; i < len(x) && slips < 2; i++ {
		if x[i] != y[i] {
			if min(len(x[i]), len(y[i])) < shortestWord || strings.ContainsFunc(x[i]+y[i], unicode.IsNumber) {
				return false
			}
			slips += levenshtein.ComputeDistance(x[i], y[i])
		}
	}
	return slips == 1
}
