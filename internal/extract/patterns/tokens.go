package patterns

import (
	"strings"
	"unicode"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
)

// token is a word, a mark, or one character of a script without spaces.
type token struct {
	graph.Span
	word, shape string
}

// line is a sentence in tokens.
type line struct {
	text   string
	tokens []token
}

// maxTokens bounds the work on one line.
const maxTokens = 250

func tokenize(text string) line {
	l := line{text: text}
	inWord := false
	for i, r := range text {
		isWord := (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) && !names.Unspaced(r)
		switch end := min(len(text), i+len(string(r))); {
		case isWord && inWord:
			l.tokens[len(l.tokens)-1].End = end
		case !unicode.IsSpace(r):
			l.tokens = append(l.tokens, token{Span: graph.Span{Start: i, End: end}})
		}
		inWord = isWord
	}
	l.tokens = l.tokens[:min(len(l.tokens), maxTokens)]
	for i, t := range l.tokens {
		written := text[t.Start:t.End]
		l.tokens[i].word, l.tokens[i].shape = strings.ToLower(written), shape(written)
	}
	return l
}

// shape keeps the kinds of a token's characters: Orlo is Xx, and KT310 is Xd.
func shape(written string) string {
	var kinds []rune
	for _, r := range written {
		switch {
		case names.Unspaced(r):
			r = 'u'
		case unicode.IsUpper(r):
			r = 'X'
		case unicode.IsLetter(r):
			r = 'x'
		case unicode.IsDigit(r):
			r = 'd'
		}
		if len(kinds) == 0 || kinds[len(kinds)-1] != r {
			kinds = append(kinds, r)
		}
	}
	return string(kinds)
}

// at returns a token, or a blank past either end.
func (l line) at(i int) token {
	if i < 0 || i >= len(l.tokens) {
		return token{}
	}
	return l.tokens[i]
}

// span is the tokens first to last.
type span struct{ first, last int }

func (s span) overlaps(o span) bool { return s.first <= o.last && o.first <= s.last }

func (l line) written(s span) string { return l.text[l.tokens[s.first].Start:l.tokens[s.last].End] }

func (l line) words(s span) string {
	var b strings.Builder
	for i := s.first; i <= s.last; i++ {
		b.WriteString(l.tokens[i].word + " ")
	}
	return b.String()
}

func (l line) shapes(s span) string {
	var b strings.Builder
	for i := s.first; i <= s.last; i++ {
		if i == s.first || l.tokens[i].shape != l.tokens[i-1].shape {
			b.WriteString(l.tokens[i].shape + " ")
		}
	}
	return b.String()
}

// find returns the places of a name.
func (l line) find(name string) (found []span) {
	wanted := tokenize(name).tokens
	for i := 0; len(wanted) > 0 && i+len(wanted) <= len(l.tokens); i++ {
		n := 0
		for n < len(wanted) && l.tokens[i+n].word == wanted[n].word {
			n++
		}
		if n == len(wanted) {
			found = append(found, span{i, i + n - 1})
		}
	}
	return found
}

func prefix(word string, n int) string { return word[:min(len(word), n)] }
func suffix(word string, n int) string { return word[max(0, len(word)-n):] }
