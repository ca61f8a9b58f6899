package search

import (
	"cmp"
	"math"
	"slices"
	"strings"

	porter "github.com/blevesearch/go-porterstemmer"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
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
func Scores(query string, texts []string) []float64 { return score(Stems(query), stemsOf(texts)) }

// Cover returns a few texts that between them have what they can of a query, the best first. Each is scored by the
// words that those before it lack.
func Cover(query string, texts []string) (picked []int) {
	const most, worthwhile = 4, 0.3
	wanted, stems, least := Stems(query), stemsOf(texts), 0.0
	for len(picked) < min(most, len(texts)) {
		scores := score(wanted, stems)
		best := slices.Index(scores, slices.Max(scores))
		if picked == nil {
			least = worthwhile * scores[best]
		} else if scores[best] <= least {
			break
		}
		picked = append(picked, best)
		wanted = slices.DeleteFunc(wanted, func(stem string) bool { return slices.Contains(stems[best], stem) })
	}
	return picked
}

func stemsOf(texts []string) [][]string {
	stems := make([][]string, len(texts))
	for i, text := range texts {
		stems[i] = Stems(text)
	}
	return stems
}

func score(query []string, stems [][]string) []float64 {
	scores := make([]float64, len(stems))
	for _, wanted := range query {
		var holders []int
		for i := range stems {
			if _, has := slices.BinarySearch(stems[i], wanted); has {
				holders = append(holders, i)
			}
		}
		for _, i := range holders {
			scores[i] += math.Log(float64(1+len(stems)) / float64(len(holders)))
		}
	}
	return scores
}

// Excerpt picks about size bytes of a text's sentences, in order. First come those that between them have all of the
// query that the text has, and then the paragraphs of the best matches, of their neighbours and of the opening. A row
// comes with its table's caption and header. It leaves out the sentences that skip, if not nil, says.
func Excerpt(text, query string, size int, skip func(graph.Span) bool) []graph.Span {
	e := excerpt{sentences: split(text), size: size, skip: skip}
	e.taken = make([]bool, len(e.spans))
	own := Scores(query, e.texts)
	uncovered := Stems(query)
	for _, i := range descending(own) {
		stems := Stems(e.texts[i])
		rest := slices.DeleteFunc(slices.Clone(uncovered), func(stem string) bool { return slices.Contains(stems, stem) })
		if len(rest) < len(uncovered) && e.take(i) {
			uncovered = rest
		}
	}
	for _, i := range descending(e.worth(own)) {
		if !e.takeAll(e.paragraph(i), e.room()) && !e.take(i) {
			break // only stray short sentences would still fit
		}
	}
	var picked []graph.Span
	for i, span := range e.spans {
		if e.taken[i] {
			picked = append(picked, span)
		}
	}
	return picked
}

// excerpt is the sentences picked so far.
type excerpt struct {
	sentences
	skip       func(graph.Span) bool
	taken      []bool
	used, size int
}

// descending returns the indexes of scores, highest first.
func descending(scores []float64) []int {
	order := make([]int, len(scores))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return order
}

// worth adds to each sentence's own score a share of its neighbours'.
func (e *excerpt) worth(own []float64) []float64 {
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
	if len(own) > 0 && len(e.texts[0]) < e.size/4 {
		worth[0] += slices.Max(worth) / 2
	}
	return worth
}

// needed returns those of some sentences that are not yet picked, with their frames, and the bytes of them all.
func (e *excerpt) needed(wanted []int) (all []int, cost int) {
	for _, i := range wanted {
		if !e.taken[i] && (e.skip == nil || !e.skip(e.spans[i])) {
			all = append(all, i)
		}
	}
	if len(all) > 0 {
		all = slices.Concat(all, e.frame(all[0]), e.frame(all[len(all)-1]))
	}
	slices.Sort(all)
	all = slices.DeleteFunc(slices.Compact(all), func(i int) bool { return e.taken[i] })
	for _, i := range all {
		cost += len(e.texts[i]) + 1
	}
	return all, cost
}

// takeAll picks sentences if they fit.
func (e *excerpt) takeAll(wanted []int, room int) bool {
	all, cost := e.needed(wanted)
	if cost > room {
		return false
	}
	for _, i := range all {
		e.taken[i] = true
	}
	e.used += cost
	return true
}

func (e *excerpt) room() int { return max(0, e.size+1-e.used) }

// take picks a sentence if it fits, or is the first.
func (e *excerpt) take(i int) bool {
	if e.used == 0 {
		return e.takeAll([]int{i}, math.MaxInt)
	}
	return e.takeAll([]int{i}, e.room())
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
