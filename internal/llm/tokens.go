package llm

import (
	"unicode"
	"unicode/utf8"
)

// EstimateTokens guesses how many tokens a model makes of text. It is close for English and JSON, and rough for
// other scripts, on which tokenizers differ severalfold. The ratios in docs/models.md are of totals, by SmolLM2's
// tokenizer.json and js-tiktoken, over the first 200 dev rows of CoNLL04 and of SciERC, 100 of Re-DocRED, 500 of DuIE,
// and the longer messages of Django's core translations.
func EstimateTokens(text string) int {
	ascii, other := weigh(text)
	return (ascii + other + token - 1) / token
}

// EstimateInput guesses a request's input tokens. It leaves out the schema, as servers that enforce one by grammar do.
func EstimateInput(r Request) int {
	const perRequest, perMessage = 4, 5 // the chat template's markers and role names
	n := perRequest
	for _, m := range r.Messages {
		n += perMessage + EstimateTokens(m.Content)
	}
	return n
}

// fewestTokens is a count that even a tokenizer which suits the text very well will reach.
func fewestTokens(text string) int {
	ascii, other := weigh(text)
	return (ascii*7/10 + other/4) / token
}

// token is the weight of one token.
const token = 100

// weigh follows the way that byte-pair tokenizers first split text: into words with the space before them, digits,
// runs of punctuation and runs of white space.
func weigh(text string) (ascii, other int) {
	for i := 0; i < len(text); {
		if text[i] >= utf8.RuneSelf {
			r, size := utf8.DecodeRuneInString(text[i:])
			other += runeWeight(r, size)
			i += size
			continue
		}
		start, kind := i, kinds[text[i]]
		for i < len(text) && kinds[text[i]] == kind {
			i++
		}
		switch n := i - start; kind {
		case letter:
			ascii += token + max(n-7, 0)*15
			if text[start] <= 'Z' { // names and capitals are rarer, so they break into more pieces
				ascii += max(n-4, 0) * 15
			}
		case digit:
			ascii += token + (n-1)*80
		case space:
			if n > 1 || text[start] != ' ' {
				ascii += token + n/32*token
			}
		default:
			ascii += token + min(max(n-3, 0), 3)*40 + n/16*token
		}
	}
	return ascii, other
}

func runeWeight(r rune, size int) int {
	switch {
	case size == 2:
		return 50
	case unicode.In(r, unicode.Han, unicode.Hangul):
		return 140
	case size == 4:
		return 200
	}
	return token
}

const (
	punctuation = iota
	letter
	digit
	space
	nonASCII
)

var kinds = func() (table [256]uint8) {
	for i := range table {
		switch r := rune(i); {
		case r >= utf8.RuneSelf:
			table[i] = nonASCII
		case unicode.IsLetter(r):
			table[i] = letter
		case unicode.IsDigit(r):
			table[i] = digit
		case unicode.IsSpace(r):
			table[i] = space
		}
	}
	return table
}()
