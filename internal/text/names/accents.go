package names

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// SearchTerms is Terms without accents, as the full-text indexes hold them.
func SearchTerms(text string) []string {
	terms := Terms(text)
	for i, term := range terms {
		terms[i] = Unaccented(term)
	}
	return terms
}

// Unaccented takes from a folded word the marks that people leave out when they type: accents in Latin, Greek and
// Cyrillic, and the vowel points of Hebrew and Arabic. Marks that spell a word, as in Hindi or Japanese, stay.
func Unaccented(word string) string {
	if ascii(word) {
		return word
	}
	bare := strings.Map(func(r rune) rune {
		if unicode.Is(optionalMarks, r) {
			return -1
		}
		return r
	}, norm.NFD.String(word))
	if bare == "" {
		return word
	}
	return norm.NFC.String(barredLetters.Replace(bare))
}

var optionalMarks = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x0300, Hi: 0x036f, Stride: 1}, {Lo: 0x0591, Hi: 0x05bd, Stride: 1}, {Lo: 0x05bf, Hi: 0x05bf, Stride: 1},
	{Lo: 0x05c1, Hi: 0x05c2, Stride: 1}, {Lo: 0x064b, Hi: 0x065f, Stride: 1}, {Lo: 0x0670, Hi: 0x0670, Stride: 1},
}}

// barredLetters are those that Unicode does not take apart.
var barredLetters = strings.NewReplacer(
	"ø", "o", "ł", "l", "đ", "d", "ð", "d", "ħ", "h", "ı", "i", "æ", "ae", "œ", "oe", "þ", "th")
