package search

import (
	"sync"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/analysis/lang/en"
	porterstemmer "github.com/blevesearch/go-porterstemmer"
)

var stopWords = sync.OnceValue(func() analysis.TokenMap {
	words := analysis.NewTokenMap()
	_ = words.LoadBytes(en.EnglishStopWords) // reading from memory cannot fail
	return words
})

// StopWord reports whether a folded word is English grammar.
func StopWord(word string) bool { return stopWords()[word] }

// Stem returns a word without its English ending.
func Stem(word string) string { return porterstemmer.StemString(word) }
