package plan

import (
	"slices"
	"strings"
	"unicode"

	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/search"
)

// askingWords belong to the asking, not to what is asked.
var askingWords = strings.Fields("s whose name names list show tell give please many number much")

func stopWord(word string) bool {
	return slices.Contains(askingWords, word) || search.StopWord(word) && !slices.Contains(narrowing, word)
}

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
		word != "'s" && !stopWord(word) && !isSlot(word)
}

func meaningfulWords(text string) []string {
	return slices.DeleteFunc(wordsOf(text), func(word string) bool { return !meaningful(word) })
}

// akin reports whether two words are forms of one, as supplies and suppliers are.
func akin(a, b string) bool {
	if a == b {
		return true
	}
	a, b = search.Stem(a), search.Stem(b)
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

func keepDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}

// leastHops counts the possessives that follow the only entity, as in "e1's wife's shoe size".
func leastHops(words []string) (hops int) {
	sides, _ := around(words)
	for i, word := range sides.After {
		if word == "'s" && i+1 < len(sides.After) && meaningful(sides.After[i+1]) {
			hops++
		}
	}
	return hops
}
