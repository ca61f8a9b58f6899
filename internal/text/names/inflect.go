package names

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/relata/relata/graph"
)

// A name in its base form and in a text share a stem. These bound, in letters, what may differ.
const (
	minStem      = 3
	maxDropped   = 2
	maxEnding    = 3
	maxParticles = 3
	// particles are the letters that Arabic and Hebrew join to the front of a word.
	particles = "وفبكلاובכלמשה"
)

// word is a run of letters and digits, folded and without accents.
type word struct {
	graph.Span
	letters []rune
	capital bool
}

// Inflections locates names that grammar has changed in one text: by case endings, or by particles joined in front.
type Inflections struct {
	words []word
	// Rich is set if the text's letters suggest a language that does so. Elsewhere a changed ending makes another name,
	// and only a name of several words may gain a letter, as in "der Deutschen Bank".
	Rich bool
}

// NewInflections prepares text for any number of searches.
func NewInflections(text string) *Inflections {
	// A few loanwords and foreign names do not make English rich.
	const oneIn = 150
	letters, foreign := 0, 0
	for _, r := range text {
		if unicode.IsLetter(r) {
			if letters++; r > unicode.MaxASCII {
				foreign++
			}
		}
	}
	return &Inflections{words: splitWords(text), Rich: foreign*oneIn >= letters}
}

func splitWords(text string) (words []word) {
	start := -1
	for i, r := range text + " " {
		switch {
		case spacedWord(r) && start < 0:
			start = i
		case !spacedWord(r) && start >= 0:
			w := word{Span: graph.Span{Start: start, End: i}, capital: unicode.IsUpper([]rune(text[start:i])[0])}
			for _, letter := range norm.NFD.String(Fold(text[start:i])) {
				if !unicode.IsMark(letter) {
					w.letters = append(w.letters, letter)
				}
			}
			words, start = append(words, w), -1
		}
	}
	return words
}

// All returns the places where the text has a form of the name, in order.
func (f *Inflections) All(name string) (spans []graph.Span) {
	base := splitWords(name)
	if len(base) == 0 || !f.Rich && len(base) == 1 || strings.ContainsFunc(name, Unspaced) {
		return nil
	}
next:
	for at := 0; at+len(base) <= len(f.words); at++ {
		for i, want := range base {
			const widestGap = 3
			found := f.words[at+i]
			if !f.formOf(want, found, i == 0) || i > 0 && found.Start-f.words[at+i-1].End > widestGap {
				continue next
			}
		}
		spans = append(spans, graph.Span{Start: f.words[at].Start, End: f.words[at+len(base)-1].End})
	}
	return spans
}

func (f *Inflections) formOf(base, found word, first bool) bool {
	a, b := base.letters, found.letters
	stem := 0
	for stem < min(len(a), len(b)) && a[stem] == b[stem] {
		stem++
	}
	dropped, ending := len(a)-stem, len(b)-stem
	switch {
	case dropped+ending == 0:
		return true
	case len(a) < minStem || base.capital && !found.capital || strings.ContainsFunc(string(a)+string(b), unicode.IsDigit):
		return false
	case unicode.In(a[0], unicode.Arabic, unicode.Hebrew):
		return first && joined(string(a), string(b))
	case !f.Rich:
		return stem > minStem && dropped == 0 && ending == 1
	}
	return stem >= minStem && dropped <= maxDropped && ending <= maxEnding
}

// joined reports whether found is base with particles in front. Arabic's "li" takes the place of the article's alef.
func joined(base, found string) bool {
	front, ok := strings.CutSuffix(found, base)
	if rest, definite := strings.CutPrefix(base, "ال"); !ok && definite {
		front, ok = strings.CutSuffix(found, "لل"+rest)
	}
	return ok && len([]rune(front)) <= maxParticles && strings.Trim(front, particles) == ""
}
