package plan

import (
	"slices"

	"github.com/relata/relata/internal/ask/program"
)

// significant words are stop words that change what is asked.
var significant = []string{"by", "where", "when", "how", "why"}

// adapt returns an example's steps with the question's numbers, if the two differ in nothing else that has meaning.
func (e example) adapt(q *Question) (steps, bool) {
	if slices.Equal(e.words, q.words) {
		return e.steps, true
	}
	parts := func(words []string) (others, numbers []string) {
		for _, word := range words {
			if keepDigits(word) == word {
				numbers = append(numbers, word)
			} else if meaningful(word) || isSlot(word) || slices.Contains(significant, word) {
				others = append(others, word)
			}
		}
		return others, numbers
	}
	own, ownNumbers := parts(e.words)
	asked, numbers := parts(q.words)
	if !slices.EqualFunc(own, asked, akin) || len(ownNumbers) != len(numbers) || !slices.ContainsFunc(own, meaningful) {
		return nil, false
	}
	adapted := slices.Clone(e.steps)
	for i, line := range adapted {
		adapted[i].Args = slices.Clone(line.Args)
		for n, arg := range line.Args {
			if at := slices.Index(ownNumbers, arg.Constant); at >= 0 {
				adapted[i].Args[n] = program.Arg{Name: arg.Name, Constant: numbers[at]}
			}
		}
	}
	return adapted, true
}
