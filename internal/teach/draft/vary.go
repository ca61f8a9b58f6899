// Package draft helps a person who has no labels yet: it picks passages, proposes a schema, and writes and reads the
// file in which they correct the model's drafts.
package draft

import (
	"math"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
)

// minTerms passes over headings and scraps, unless there is nothing else.
const minTerms = 4

// Varied picks n of the texts: each time the one with most wording that is common in the pool, and not yet covered.
func Varied(pool []graph.Sample, n int) (picked []graph.Sample) {
	terms, holders := make([][]string, len(pool)), map[string]float64{}
	for i, sample := range pool {
		terms[i] = slices.Compact(slices.Sorted(slices.Values(names.Terms(sample.Text))))
		for _, term := range terms[i] {
			holders[term]++
		}
	}
	weights := make(map[string]float64, len(holders))
	for term, count := range holders {
		weights[term] = 1 + math.Log(count)
	}
	taken := make([]bool, len(pool))
	for len(picked) < min(n, len(pool)) {
		best, most := 0, math.Inf(-1)
		for i := range pool {
			gain := 0.0
			for _, term := range terms[i] {
				gain += weights[term]
			}
			if gain /= math.Sqrt(float64(1 + len(terms[i]))); len(terms[i]) < minTerms {
				gain = -1
			}
			if !taken[i] && gain > most {
				best, most = i, gain
			}
		}
		for _, term := range terms[best] {
			weights[term] /= 4
		}
		picked, taken[best] = append(picked, pool[best]), true
	}
	return picked
}
