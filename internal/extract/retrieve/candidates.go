package retrieve

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/relata/relata/internal/text/names"
)

const (
	maxCandidates = 600
	maxWords      = 6
	maxRunes      = 8
)

// Small words that stand inside names, and particles that seldom do.
var (
	connectors = []string{"of", "the", "and", "for", "&", "de", "la", "van", "von", "der"}
	particles  = "的了是在与及はがをにで"
)

// candidates guesses at the names in a text, so that one query can ask which of them the graph knows.
func candidates(text string) []string {
	var list []string
	seen := map[string]bool{}
	add := func(name string) {
		if len(list) < maxCandidates && len(name) > 1 && len(name) <= 200 && !seen[name] {
			list, seen[name] = append(list, name), true
		}
	}
	capitalised(text, add)
	ngrams(text, add)
	return list
}

// capitalised yields every stretch of a run of capitalised words: "The Orlo Mills board" has Orlo Mills in it.
func capitalised(text string, add func(string)) {
	var run []string
	words := strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || names.Unspaced(r) })
	for token := range words {
		word := strings.TrimFunc(token, func(r rune) bool { return unicode.IsPunct(r) && r != '&' && r != '#' })
		word = strings.TrimSuffix(strings.TrimSuffix(word, "'s"), "’s")
		first, _ := utf8.DecodeRuneInString(word)
		switch {
		case strings.ContainsFunc(word, unicode.IsUpper) || len(run) > 0 && unicode.IsDigit(first):
			run = append(run[max(0, len(run)-maxWords+1):], word)
			for i := range run {
				if i == len(run)-1 || !slices.Contains(connectors, run[i]) {
					add(strings.Join(run[i:], " "))
				}
			}
			if strings.Contains(token, word+".") && len(word) <= 4 {
				// An initial, or an abbreviation that may end a name: J. K. Roth, Orlo Inc.
				word += "."
				run[len(run)-1] = word
				add(strings.Join(run, " "))
			}
			if !strings.HasSuffix(token, word) {
				run = run[:0]
			}
		case len(run) > 0 && slices.Contains(connectors, token):
			run = append(run, token)
		default:
			run = run[:0]
		}
	}
}

// ngrams yields the stretches of unspaced script, short ones first, as most names are short.
func ngrams(text string, add func(string)) {
	var runs [][]rune
	breaks := func(r rune) bool { return !names.Unspaced(r) || strings.ContainsRune(particles, r) }
	for run := range strings.FieldsFuncSeq(text, breaks) {
		runs = append(runs, []rune(run))
	}
	for n := 2; n <= maxRunes; n++ {
		for _, run := range runs {
			for i := 0; i+n <= len(run); i++ {
				add(string(run[i : i+n]))
			}
		}
	}
}
