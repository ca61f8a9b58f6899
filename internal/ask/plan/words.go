package plan

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/analysis/lang/en"
	porter "github.com/blevesearch/go-porterstemmer"

	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/text/names"
)

var stopWords = sync.OnceValue(func() analysis.TokenMap {
	words := analysis.NewTokenMap()
	if err := words.LoadBytes(en.EnglishStopWords); err != nil {
		panic(err) // the list is compiled in
	}
	// These belong to the asking, not to what is asked.
	for word := range strings.FieldsSeq("s whose name names list show tell give please many number much") {
		words.AddToken(word)
	}
	for _, word := range narrowing {
		delete(words, word)
	}
	return words
})

// narrowing words ask for more than a path.
var narrowing = strings.Fields(
	"not no never except only both each most least more fewer less before after until during")

// wordsOf returns a text's folded words and signs, without those that end a sentence. A possessive is one word, 's.
func wordsOf(text string) []string {
	text = names.Fold(text)
	var words []string
	for _, token := range program.Tokens(text) {
		word := text[token.Start:token.End]
		switch {
		case strings.Contains("?!.。¿", word):
		case word == "s" && len(words) > 0 && words[len(words)-1] == "'":
			words[len(words)-1] = "'s"
		default:
			words = append(words, word)
		}
	}
	return words
}

// meaningful reports whether a word is more than grammar.
func meaningful(word string) bool {
	return strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) &&
		word != "'s" && !stopWords()[word] && !isSlot(word)
}

func meaningfulWords(text string) []string {
	return slices.DeleteFunc(wordsOf(text), func(word string) bool { return !meaningful(word) })
}

// akin reports whether two words are forms of one, as supplies and suppliers are.
func akin(a, b string) bool {
	if a == b {
		return true
	}
	a, b = porter.StemString(a), porter.StemString(b)
	if len(a) > len(b) {
		a, b = b, a
	}
	rest, prefixed := strings.CutPrefix(b, a)
	if !prefixed || len(a) < 3 {
		return a == b
	}
	return slices.Contains([]string{"", "er", "or", "ren"}, strings.TrimPrefix(rest, a[len(a)-1:]))
}

// wordFor returns the position of the first of the words that is akin to one of a text's, or -1.
func wordFor(words []string, text string) int {
	own := meaningfulWords(text)
	return slices.IndexFunc(words, func(word string) bool {
		return meaningful(word) && slices.ContainsFunc(own, func(other string) bool { return akin(word, other) })
	})
}
