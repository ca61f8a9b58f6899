package walk

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/relata/relata/internal/text/names"
)

// word is a search term. A lexicon has one for each, so words compare by address.
type word struct {
	term string
	// asked is the word's place among the question's terms, and form the place of one that it is a form of, or -1.
	asked, form int
}

// token is a word at its place. In an unspaced script each character is one.
type token struct {
	*word
	start, end int
	letters    letters
	before     separator
}

type letters uint8

const (
	lower letters = iota
	capital
	digits
	caseless
	unspaced
)

// separator is the strongest thing between a token and the one before.
type separator uint8

const (
	space separator = iota
	comma           // or other punctuation that ends a name
	stop
	line
)

// lexicon splits texts into tokens. It folds each spelling once.
type lexicon struct {
	bySpelling map[string]*word
	byTerm     map[string]*word
	asked      []*word
}

func newLexicon() *lexicon {
	const usualWords = 3000

	return &lexicon{bySpelling: make(map[string]*word, usualWords), byTerm: make(map[string]*word, usualWords)}
}

func (l *lexicon) word(spelling string) *word {
	if w := l.bySpelling[spelling]; w != nil {
		return w
	}
	term := names.Unaccented(names.Fold(spelling))
	w := l.byTerm[term]
	if w == nil {
		w = &word{term: term, asked: -1, form: -1}
		for i, asked := range l.asked {
			if sameRoot(term, asked.term) {
				w.form = i
			}
		}
		l.byTerm[term] = w
	}
	l.bySpelling[spelling] = w
	return w
}

// sameRoot reports whether two words differ only in their last few letters, which in most languages are an ending.
func sameRoot(a, b string) bool {
	const shortestRoot, longestEnding = 4, 3
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	return shared >= shortestRoot && utf8.RuneCountInString(a[:shared]) >= shortestRoot && !unicode.IsDigit(rune(a[0])) &&
		max(utf8.RuneCountInString(a[shared:]), utf8.RuneCountInString(b[shared:])) <= longestEnding
}

func (l *lexicon) tokens(text string) phrase {
	tokens := make([]token, 0, len(text)/6)
	before := line
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		if !wordRune(r) {
			before, at = max(before, separatorOf(r, tokens)), at+size
			continue
		}
		t := token{start: at, letters: lettersOf(r), before: before}
		for at += size; at < len(text) && t.letters != unspaced; at += size {
			if r, size = utf8.DecodeRuneInString(text[at:]); !wordRune(r) || names.Unspaced(r) {
				break
			}
		}
		t.word, t.end = l.word(text[t.start:at]), at
		tokens, before = append(tokens, t), space
	}
	return tokens
}

func wordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

func lettersOf(first rune) letters {
	switch {
	case unicode.IsLower(first):
		return lower
	case unicode.IsUpper(first) || unicode.IsTitle(first):
		return capital
	case unicode.IsDigit(first):
		return digits
	case names.Unspaced(first):
		return unspaced
	}
	return caseless
}

func separatorOf(r rune, before []token) separator {
	switch {
	case r == '\n':
		return line
	case unicode.IsSpace(r) || strings.ContainsRune("-‐‑'’&·・", r):
		return space
	case r == '.' && len(before) > 0 && before[len(before)-1].initial():
		return space
	case unicode.Is(unicode.Sentence_Terminal, r):
		return stop
	}
	return comma
}

// initial reports whether a full stop after the token is likelier to end an abbreviation than a sentence.
func (t token) initial() bool { return t.letters == capital && utf8.RuneCountInString(t.term) <= 2 }

// phrase is consecutive tokens of one text.
type phrase []token

func (p phrase) in(text string) string { return text[p[0].start:p[len(p)-1].end] }

func (p phrase) key() string {
	var b strings.Builder
	for _, t := range p {
		b.WriteString(t.term + " ")
	}
	return b.String()
}

func (p phrase) startsWith(other phrase) bool {
	if len(other) > len(p) {
		return false
	}
	for i := range other {
		if p[i].word != other[i].word {
			return false
		}
	}
	return true
}

// index returns where another phrase first stands in p, or -1.
func (p phrase) index(other phrase) int {
	for i := range p {
		if p[i].word == other[0].word && p[i:].startsWith(other) {
			return i
		}
	}
	return -1
}

func (p phrase) has(w *word) bool {
	for _, t := range p {
		if t.word == w {
			return true
		}
	}
	return false
}

// shared counts the tokens of p whose words the other has.
func (p phrase) shared(other phrase) (n int) {
	for _, t := range p {
		if other.has(t.word) {
			n++
		}
	}
	return n
}
