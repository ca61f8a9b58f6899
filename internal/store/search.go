package store

import (
	"cmp"
	"math"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
)

const (
	// Lucene cuts longer terms and takes 1,024 clauses at most. Both stores keep to its limits, so that they agree.
	maxTermBytes    = 200
	maxPassageTerms = 500

	maxSearchTerms = 48
	minCandidates  = 100
)

// Lookup returns, for each group, the first entities by id that are indexed under all of the group's terms. An entity
// may come more than once.
type Lookup func(groups [][]string, limit int) ([]graph.Entity, error)

// PassageTerms returns the distinct terms to search passages for.
func PassageTerms(words string) []string { return distinct(names.SearchTerms(words), maxPassageTerms) }

// PassageSpellings gives each word as PassageTerms does, and also with any accents that it was typed with. A graph of
// format 1 in Neo4j has only the latter.
func PassageSpellings(words string) (spellings [][]string) {
	for _, term := range distinct(names.Terms(words), maxPassageTerms) {
		spellings = append(spellings, slices.Compact([]string{names.Unaccented(term), term}))
	}
	return spellings
}

func distinct(all []string, limit int) []string {
	var terms []string
	for _, term := range all {
		if len(terms) < limit && len(term) <= maxTermBytes && !slices.Contains(terms, term) {
			terms = append(terms, term)
		}
	}
	return terms
}

// NameTerms returns the distinct NameTerm of each name.
func NameTerms(list []string) []string {
	terms := make([]string, len(list))
	for i, name := range list {
		terms[i] = NameTerm(name)
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// Search is Reader.Search over a store's index. An exact name comes first, then an exact alias, then the names that
// share most of the rarer words.
func Search(words string, limit int, lookup Lookup) ([]graph.Entity, error) {
	if limit <= 0 {
		return nil, nil
	}
	terms := distinct(names.SearchTerms(words), maxSearchTerms)
	groups := [][]string{{NameTerm(words)}}
	if len(terms) > 1 {
		groups = append(groups, terms) // finds a rare combination of common words
	}
	// A graph of format 1 in Neo4j has words only with their accents.
	for _, term := range distinct(slices.Concat(terms, names.Terms(words)), 2*maxSearchTerms) {
		groups = append(groups, []string{term})
	}
	candidates, err := lookup(groups, max(limit, minCandidates))
	if err != nil {
		return nil, err
	}
	candidates = SortEntities(candidates)

	weights := weigh(terms, candidates)
	folded := names.Fold(words)
	matches := make(map[graph.EntityID]match, len(candidates))
	for _, e := range candidates {
		matches[e.ID] = matchEntity(e, folded, weights)
	}
	slices.SortStableFunc(candidates, func(a, b graph.Entity) int {
		return cmp.Or(matches[b.ID].compare(matches[a.ID]), cmp.Compare(a.Name, b.Name))
	})
	return candidates[:min(limit, len(candidates))], nil
}

// weigh gives each term more weight the fewer candidates have it.
func weigh(terms []string, candidates []graph.Entity) map[string]float64 {
	holders := map[string]int{}
	for _, e := range candidates {
		for _, term := range Words(e) {
			holders[term]++
		}
	}
	weights := make(map[string]float64, len(terms))
	for _, term := range terms {
		weights[term] = math.Log(1 + float64(len(candidates))/float64(max(1, holders[term])))
	}
	return weights
}

type match struct {
	exact  int     // 2 for the name, 1 for an alias
	weight float64 // of the terms that the name shares with the query
	spare  int     // the name's other terms
}

func (m match) compare(other match) int {
	return cmp.Or(cmp.Compare(m.exact, other.exact), cmp.Compare(m.weight, other.weight),
		cmp.Compare(other.spare, m.spare))
}

func matchEntity(e graph.Entity, folded string, weights map[string]float64) match {
	matchName := func(name string, exact int) (m match) {
		if names.Fold(name) == folded {
			m.exact = exact
		}
		terms := names.SearchTerms(name)
		slices.Sort(terms)
		for _, term := range slices.Compact(terms) {
			weight, shared := weights[term]
			if m.weight += weight; !shared {
				m.spare++
			}
		}
		return m
	}
	best := matchName(e.Name, 2)
	for _, alias := range e.Aliases {
		if m := matchName(alias.Name, 1); m.compare(best) > 0 {
			best = m
		}
	}
	return best
}
