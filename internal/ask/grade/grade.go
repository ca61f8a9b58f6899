// Package grade marks answers against their labels.
package grade

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
)

// MaxWords is the longest answer that can hold an accepted one. A longer one could list every guess.
const MaxWords = 15

// Texts lists an answer's value as a file of questions would.
func Texts(answer graph.Answer) []string {
	texts := []string{}
	switch v := answer.Value.(type) {
	case []string:
		return v
	case []graph.Measure:
		for _, m := range v {
			texts = append(texts, m.Name)
		}
	case []graph.Triple:
		for _, t := range v {
			texts = append(texts, t.Subject+" | "+t.Predicate+" | "+t.Object)
		}
	case float64:
		texts = append(texts, strconv.FormatFloat(v, 'f', -1, 64))
	case bool, string:
		texts = append(texts, fmt.Sprint(v))
	}
	return texts
}

// Exact reports whether an answer is exactly the set wanted, case and spacing aside. If none is wanted, only "not in
// the graph" is correct.
func Exact(answer graph.Answer, wanted []string) bool {
	set := func(texts []string) []string {
		folded := make([]string, len(texts))
		for i, text := range texts {
			folded[i] = names.Fold(text)
		}
		slices.Sort(folded)
		return slices.Compact(folded)
	}
	return slices.Equal(set(Texts(answer)), set(wanted)) && (len(wanted) > 0 || answer.Outcome == graph.NotInGraph)
}

// Accepted reports whether a short answer holds one of the accepted ones, as whole words.
func Accepted(answer graph.Answer, accepted []string) bool {
	texts := Texts(answer)
	if truth, ok := answer.Value.(bool); ok {
		texts = append(texts, map[bool]string{true: "yes", false: "no"}[truth])
	}
	text := strings.Join(texts, "; ")
	finder := names.NewFinder(text)
	return len(strings.Fields(text)) <= MaxWords &&
		slices.ContainsFunc(accepted, func(one string) bool { return finder.All(one) != nil })
}

// Correct marks an answer by the question's Accepted, or if it has none by its Answers.
func Correct(answer graph.Answer, q graph.Question) bool {
	if len(q.Accepted) > 0 {
		return Accepted(answer, q.Accepted)
	}
	return Exact(answer, q.Answers)
}
