package retrieve

import (
	"strings"

	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/sentence"
)

// Sentences is a set of sentences, whatever their case, spacing and punctuation.
type Sentences map[string]bool

// NewSentences returns the sentences of the texts.
func NewSentences(texts ...string) Sentences {
	set := Sentences{}
	for _, text := range texts {
		for _, key := range keys(text) {
			set[key] = true
		}
	}
	return set
}

// Shared reports whether the text has one of the sentences.
func (s Sentences) Shared(text string) bool {
	if len(s) == 0 {
		return false
	}
	for _, key := range keys(text) {
		if s[key] {
			return true
		}
	}
	return false
}

// keys has the whole text too, as spacing can change where sentences end. It leaves out scraps, such as "Yes."
func keys(text string) []string {
	const scrap = 8
	key := func(text string) string { return strings.Join(names.Terms(text), "") }
	all := []string{key(text)}
	for _, span := range sentence.Split(text) {
		if k := key(text[span.Start:span.End]); len(k) > scrap {
			all = append(all, k)
		}
	}
	return all
}
