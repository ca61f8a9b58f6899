package search

import (
	"cmp"
	"math"
	"slices"
	"strings"

	porter "github.com/blevesearch/go-porterstemmer"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/sentence"
)

// Stems returns a text's distinct search terms, without their endings.
func Stems(text string) []string {
	terms := names.SearchTerms(text)
	for i, term := range terms {
		terms[i] = porter.StemString(term)
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// Scores says how much of a query each text has. A word counts for more the fewer of the texts have it.
func Scores(query string, texts []string) []float64 {
	stems := make([][]string, len(texts))
	for i, text := range texts {
		stems[i] = Stems(text)
	}
	scores := make([]float64, len(texts))
	for _, wanted := range Stems(query) {
		var holders []int
		for i := range texts {
			if _, has := slices.BinarySearch(stems[i], wanted); has {
				holders = append(holders, i)
			}
		}
		for _, i := range holders {
			scores[i] += math.Log(float64(1+len(texts)) / float64(len(holders)))
		}
	}
	return scores
}

// Excerpt picks about size bytes of a text's sentences, in order: those that match the query best, their neighbours,
// the opening, and the heading row of any table that they are in. It leaves out those that skip, if not nil, says.
func Excerpt(text, query string, size int, skip func(graph.Span) bool) []graph.Span {
	spans := sentence.Split(text)
	texts, order := make([]string, len(spans)), make([]int, len(spans))
	for i, span := range spans {
		texts[i], order[i] = text[span.Start:span.End], i
	}
	own := Scores(query, texts)
	worth := slices.Clone(own)
	for i := range own {
		for distance, share := range []float64{0.45, 0.2} {
			// What follows a match often says "it" or "she" of the same thing, and a heading bears on what follows.
			if after := i + distance + 1; after < len(own) {
				worth[after] += share * own[i]
			}
			if before := i - distance - 1; before >= 0 {
				worth[before] += share * own[i] / 2
			}
		}
	}
	if len(own) > 0 && len(texts[0]) < size/4 {
		worth[0] += slices.Max(worth) / 2
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(worth[b], worth[a]) })
	taken, used := make([]bool, len(spans)), 0
	for _, i := range order {
		wanted := slices.DeleteFunc(withHeading(texts, i), func(n int) bool {
			return taken[n] || skip != nil && skip(spans[n])
		})
		cost := 0
		for _, n := range wanted {
			cost += len(texts[n]) + 1
		}
		if used > 0 && used+cost > size+1 {
			continue
		}
		for _, n := range wanted {
			taken[n] = true
		}
		used += cost
	}
	var picked []graph.Span
	for i, span := range spans {
		if taken[i] {
			picked = append(picked, span)
		}
	}
	return picked
}

// withHeading returns a sentence and, for a row of a table, the first row and the caption above that.
func withHeading(texts []string, i int) []int {
	first := i
	for first > 0 && strings.HasPrefix(texts[first], "|") && strings.HasPrefix(texts[first-1], "|") {
		first--
	}
	if first == i {
		return []int{i}
	}
	return slices.Compact([]int{max(0, first-1), first, i})
}

// Join merges the spans that only white space parts.
func Join(text string, spans []graph.Span) (joined []graph.Span) {
	for _, span := range spans {
		if n := len(joined) - 1; n >= 0 && strings.TrimSpace(text[joined[n].End:span.Start]) == "" {
			joined[n].End = span.End
		} else {
			joined = append(joined, span)
		}
	}
	return joined
}

// Show writes out spans of a text, with an ellipsis for each part that is left out.
func Show(text string, spans []graph.Span) string {
	var b strings.Builder
	at := 0
	for _, span := range Join(text, spans) {
		if strings.TrimSpace(text[at:span.Start]) != "" {
			b.WriteString(" … ")
		}
		b.WriteString(text[span.Start:span.End])
		at = span.End
	}
	if strings.TrimSpace(text[at:]) != "" {
		b.WriteString(" …")
	}
	return strings.TrimSpace(b.String())
}
