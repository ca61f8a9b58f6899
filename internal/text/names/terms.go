package names

import "strings"

// Terms splits text into folded search terms, in order and with repeats: words, and for unspaced scripts every
// character and every pair of neighbours. A term holds only letters, digits and marks.
func Terms(text string) []string {
	terms := make([]string, 0, 1+strings.Count(text, " "))
	for run := range strings.FieldsFuncSeq(Fold(text), func(r rune) bool { return !wordRune(r) }) {
		word, previous := 0, -1
		for i, r := range run {
			if !Unspaced(r) {
				previous = -1
				continue
			}
			if word < i {
				terms = append(terms, run[word:i])
			}
			word = i + len(string(r))
			terms = append(terms, run[i:word])
			if previous >= 0 {
				terms = append(terms, run[previous:word])
			}
			previous = i
		}
		if word < len(run) {
			terms = append(terms, run[word:])
		}
	}
	return terms
}

// RootLetters is how much of a word Roots keeps.
const RootLetters = 4

// Roots returns the start of each term, so that "acquired" finds "acquires".
func Roots(text string) []string {
	terms := Terms(text)
	for i, term := range terms {
		if letters := []rune(term); len(letters) > RootLetters {
			terms[i] = string(letters[:RootLetters])
		}
	}
	return terms
}
