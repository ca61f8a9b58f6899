package names

import (
	"strings"
	"unicode"
)

// Legal forms as they read once dots are gone, longest first where one ends another.
var (
	legalWords = []string{
		"gmbh&co kg", "pty ltd", "pvt ltd", "pte ltd", "co,ltd", "co ltd", "&co", "and company",
		"ltd", "limited", "inc", "incorporated", "corp", "corporation", "co", "company", "llc", "l l c", "llp", "plc",
		"gmbh", "ag", "kg", "sa", "s a", "sas", "sarl", "srl", "s r l", "s p a", "bv", "b v", "nv", "n v", "oy", "oyj",
		"ab", "a/s", "k k", "ltda",
	}
	legalUnspaced = []string{"股份有限公司", "有限责任公司", "有限公司", "株式会社", "有限会社", "合同会社", "(株)", "주식회사"}
	legalSynonyms = map[string]string{
		"limited": "ltd", "incorporated": "inc", "corporation": "corp", "company": "co", "co,ltd": "co ltd",
		"and company": "&co", "l l c": "llc", "s a": "sa", "s r l": "srl", "b v": "bv", "n v": "nv", "(株)": "株式会社",
		"有限责任公司": "有限公司",
	}
)

// Stem strips a folded name of what never tells two things apart: abbreviation dots, and spacing beside punctuation.
// It returns a firm's legal form separately, in one spelling for each form.
func Stem(folded string) (stem, legalForm string) {
	stem, legalForm = cutLegalForm(tighten(folded))
	if last := strings.LastIndexByte(stem, ' '); legalForm == "" && last == len(stem)-2 && strings.HasSuffix(folded, ".") {
		// "Henry I." may be an initial where "Henry I" is a numeral.
		stem += "."
	}
	if synonym, ok := legalSynonyms[legalForm]; ok {
		legalForm = synonym
	}
	return stem, legalForm
}

func cutLegalForm(name string) (rest, form string) {
	for _, form := range legalWords {
		rest, ok := strings.CutSuffix(name, form)
		if stem := strings.TrimRight(rest, " ,"); ok && stem != "" && stem != "the" && (stem != rest || form[0] == '&') {
			return stem, form
		}
	}
	if ascii(name) {
		return name, ""
	}
	for _, form := range legalUnspaced {
		if rest := strings.TrimPrefix(strings.TrimSuffix(name, form), form); rest != name && rest != "" {
			return strings.TrimSpace(rest), form
		}
	}
	return name, ""
}

func tighten(name string) string {
	runes := []rune(name)
	for i := 1; i < len(runes); i++ {
		// The dot of "inc." or "j.k." goes; that of "node.js" or "3.5" stays.
		initial := i == 1 || runes[i-2] == ' '
		closes := i+1 == len(runes) || !wordRune(runes[i+1])
		if runes[i] == '.' && unicode.IsLetter(runes[i-1]) && (initial || closes) {
			runes[i] = ' '
		}
	}
	out := make([]rune, 0, len(runes))
	spaced := false
	for _, r := range runes {
		if r == ' ' {
			spaced = true
			continue
		}
		if spaced && len(out) > 0 && spacedWord(out[len(out)-1]) && spacedWord(r) {
			out = append(out, ' ')
		}
		out, spaced = append(out, r), false
	}
	return string(out)
}
