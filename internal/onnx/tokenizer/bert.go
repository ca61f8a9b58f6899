package tokenizer

import (
	"encoding/json"
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"
)

// classified is the characters that the library's tables of categories know. To it, later ones are in none.
var classified = rangetable.Assigned("8.0.0")

func in(r rune, categories ...*unicode.RangeTable) bool {
	return unicode.In(r, categories...) && unicode.Is(classified, r)
}

func bertNormalizer(s step) (steps []func([]char) []char) {
	if s.CleanText {
		steps = append(steps, clean)
	}
	if s.Chinese {
		steps = append(steps, spaceHan)
	}
	if s.StripAccents == nil && s.Lowercase || s.StripAccents != nil && *s.StripAccents {
		steps = append(steps, stripAccents)
	}
	if s.Lowercase {
		steps = append(steps, lowercase)
	}
	return steps
}

func clean(chars []char) []char {
	kept := chars[:0]
	for _, c := range chars {
		switch {
		case c.r == '\t' || c.r == '\n' || c.r == '\r':
			kept = append(kept, c.as(' '))
		case c.r == utf8.RuneError || in(c.r, unicode.Cc, unicode.Cf, unicode.Co):
		case unicode.IsSpace(c.r):
			kept = append(kept, c.as(' '))
		default:
			kept = append(kept, c)
		}
	}
	return kept
}

// han is BERT's idea of a Chinese character, which is narrower than Unicode's.
var han = &unicode.RangeTable{
	R16: []unicode.Range16{{Lo: 0x3400, Hi: 0x4DBF, Stride: 1}, {Lo: 0x4E00, Hi: 0x9FFF, Stride: 1}, {Lo: 0xF900, Hi: 0xFAFF, Stride: 1}},
	R32: []unicode.Range32{{Lo: 0x20000, Hi: 0x2A6DF, Stride: 1}, {Lo: 0x2A700, Hi: 0x2B81F, Stride: 1},
		{Lo: 0x2B920, Hi: 0x2CEAF, Stride: 1}, {Lo: 0x2F800, Hi: 0x2FA1F, Stride: 1}},
}

func spaceHan(chars []char) []char {
	spaced := make([]char, 0, len(chars))
	for _, c := range chars {
		if unicode.Is(han, c.r) {
			spaced = append(spaced, c.as(' '), c, c.as(' '))
		} else {
			spaced = append(spaced, c)
		}
	}
	return spaced
}

func stripAccents(chars []char) []char {
	bare := make([]char, 0, len(chars))
	for _, c := range chars {
		if c.r < utf8.RuneSelf {
			bare = append(bare, c)
			continue
		}
		for _, r := range norm.NFD.String(string(c.r)) {
			if !in(r, unicode.Mn) {
				bare = append(bare, c.as(r))
			}
		}
	}
	return bare
}

func lowercase(chars []char) []char {
	lower := make([]char, 0, len(chars))
	for _, c := range chars {
		if lower = append(lower, c.as(unicode.ToLower(c.r))); c.r == 'İ' { // the one letter that becomes two
			lower = append(lower, c.as('\u0307'))
		}
	}
	return lower
}

func isPunctuation(r rune) bool {
	return in(r, unicode.P) || r < utf8.RuneSelf && unicode.IsSymbol(r)
}

// splitter cuts at the characters to drop, and around those that stand alone.
func splitter(drop, alone func(rune) bool) func([]char) [][]char {
	return func(chars []char) (words [][]char) {
		for len(chars) > 0 {
			n := slices.IndexFunc(chars, func(c char) bool { return drop(c.r) || alone(c.r) })
			if n < 0 {
				n = len(chars)
			}
			if n = max(n, 1); !drop(chars[0].r) {
				words = append(words, chars[:n])
			}
			chars = chars[n:]
		}
		return words
	}
}

// wordPiece takes the longest piece that it knows, again and again.
type wordPiece struct {
	modelFile
	ids map[string]int64
}

func newWordPiece(m modelFile) (func([]Token, []char) []Token, error) {
	w := &wordPiece{modelFile: m}
	if err := json.Unmarshal(m.Vocab, &w.ids); err != nil {
		return nil, err
	}
	if _, ok := w.ids[m.Unknown]; !ok {
		return nil, fmt.Errorf("its vocabulary lacks the unknown token %q", m.Unknown)
	}
	w.Vocab = nil
	return w.encode, nil
}

func (w *wordPiece) encode(tokens []Token, word []char) []Token {
	unknown, before := Token{w.ids[w.Unknown], word[0].start, word[len(word)-1].end}, len(tokens)
	if len(word) > w.LongestWord {
		return append(tokens, unknown)
	}
	for prefix := ""; len(word) > 0; prefix = w.Prefix {
		id, n := w.longest(prefix, word)
		if n == 0 {
			return append(tokens[:before], unknown)
		}
		tokens, word = append(tokens, Token{id, word[0].start, word[n-1].end}), word[n:]
	}
	return tokens
}

func (w *wordPiece) longest(prefix string, word []char) (id int64, n int) {
	piece := append(make([]byte, 0, 64), prefix...)
	for _, c := range word {
		piece = utf8.AppendRune(piece, c.r)
	}
	for n = len(word); n > 0; n-- {
		if id, ok := w.ids[string(piece)]; ok {
			return id, n
		}
		piece = piece[:len(piece)-utf8.RuneLen(word[n-1].r)]
	}
	return 0, 0
}
