// Package tokenizer gives the tokens and offsets that Hugging Face's tokenizers library gives for a tokenizer.json. It
// refuses a file that asks for anything which it cannot match.
//
// Special tokens that a text spells out, such as [SEP], are ordinary text.
package tokenizer

import "unicode/utf8"

// Token is a piece of a text.
type Token struct {
	ID int64
	// Start and End are byte offsets in the text. The tokens that share a character each have all of it.
	Start, End int
}

// Tokenizer is safe for concurrent use.
type Tokenizer struct {
	normalize []func([]char) []char
	split     []func([]char) [][]char
	// model appends the tokens of a word, which is never empty.
	model func(tokens []Token, word []char) []Token
	// first and last are the special tokens around a model's input.
	first, last int64
}

// char is a character on its way, with the bytes of the text that it comes from.
type char struct {
	r          rune
	start, end int
}

func (c char) as(r rune) char { return char{r, c.start, c.end} }

// spell returns the bytes of characters, and the index of the character that each byte belongs to.
func spell(chars []char) (text []byte, owners []int) {
	for i, c := range chars {
		for text = utf8.AppendRune(text, c.r); len(owners) < len(text); {
			owners = append(owners, i)
		}
	}
	return text, owners
}

// Encode returns the tokens of a text, without special ones.
func (t *Tokenizer) Encode(text string) (tokens []Token) {
	chars := make([]char, 0, len(text))
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		chars, i = append(chars, char{r, i, i + size}), i+size
	}
	for _, normalize := range t.normalize {
		chars = normalize(chars)
	}
	if len(chars) == 0 {
		return nil
	}
	words := [][]char{chars}
	for _, split := range t.split {
		var parts [][]char
		for _, word := range words {
			parts = append(parts, split(word)...)
		}
		words = parts
	}
	for _, word := range words {
		tokens = t.model(tokens, word)
	}
	return tokens
}

// Specials is how many tokens Input adds.
const Specials = 2

// Input returns the ids of tokens between the special ones that a model expects.
func (t *Tokenizer) Input(tokens []Token) []int64 {
	ids := append(make([]int64, 0, len(tokens)+Specials), t.first)
	for _, token := range tokens {
		ids = append(ids, token.ID)
	}
	return append(ids, t.last)
}
