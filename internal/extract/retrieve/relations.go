package retrieve

import (
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract/ground"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/search"
)

const (
	// A schema of up to fewRelations is shown whole, and one of more than maxListed never is.
	fewRelations, maxListed = 20, 128
	// A relation with minSamples can be found through them. Words alone find too few to leave a relation unnamed.
	minSamples = 3
	// A passage has baseCandidates, and more for each sentence.
	baseCandidates, perSentence = 10, 2
)

// Relations finds the likely relations of a passage, so that a prompt need not describe all of a large schema.
type Relations struct {
	// Listed are the relations for the fixed part of the prompt. In a large schema they are bare names and types.
	Listed []graph.Relation

	all   []graph.Relation
	used  [][]int // by sample
	index search.Index
}

// NewRelations prepares a search of the relations by their own words and by the samples that use them. With
// nameAll, even a relation that its samples would find is listed.
func NewRelations(v *ground.Vocabulary, samples []graph.Sample, nameAll bool) *Relations {
	if len(v.Relations) <= fewRelations {
		return &Relations{Listed: v.Relations}
	}
	r := &Relations{all: v.Relations, used: make([][]int, len(samples)), index: search.Index{English: true}}
	positions, uses := map[string]int{}, make([]int, len(r.all))
	for i, relation := range r.all {
		positions[relation.Name] = i
		r.index.Texts = append(r.index.Texts, relation.Name+" "+relation.Definition)
	}
	for i, sample := range samples {
		for _, triple := range sample.Triples {
			relation, ok := v.Relation(triple.Predicate)
			if at := positions[relation.Name]; ok && !slices.Contains(r.used[i], at) {
				r.used[i] = append(r.used[i], at)
				uses[at]++
			}
		}
	}
	plain := true
	for i, relation := range r.all {
		if (uses[i] < minSamples || nameAll) && len(r.all) <= maxListed {
			r.Listed = append(r.Listed, graph.Relation{Name: relation.Name, Arguments: relation.Arguments})
		}
		plain = plain && relation.Definition == "" && len(relation.Qualifiers) == 0
	}
	if plain && len(r.Listed) == len(r.all) {
		return &Relations{Listed: v.Relations}
	}
	return r
}

// Selective reports whether there is anything to add to Listed.
func (r *Relations) Selective() bool { return r.all != nil }

// For returns the candidates for a passage, given the samples most like it. It also returns the names of those and of
// the listed relations, or nil if that is all or none of them.
func (r *Relations) For(sentences []string, similar []int) (candidates []graph.Relation, allowed []string, err error) {
	scores := map[int]float64{}
	for place, sample := range similar {
		for _, at := range r.used[sample] {
			scores[at] += 1 / float64(3+place)
		}
	}
	var terms []string
	for _, sentence := range sentences {
		terms = append(terms, names.Terms(sentence)...)
	}
	hits, err := r.index.Search(distinct(terms), len(r.all))
	for place, h := range hits {
		scores[h.Position] += 0.5 / float64(3+place)
	}
	best := top(ranked(scores), baseCandidates+perSentence*len(sentences), func(int) bool { return false })
	slices.Sort(best)
	for _, at := range best {
		candidates = append(candidates, r.all[at])
	}
	for _, relation := range slices.Concat(candidates, r.Listed) {
		allowed = append(allowed, relation.Name)
	}
	if len(r.Listed) == len(r.all) {
		allowed = nil
	}
	return candidates, allowed, err
}

// Close frees the index.
func (r *Relations) Close() error { return r.index.Close() }
