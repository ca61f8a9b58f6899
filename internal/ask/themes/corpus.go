package themes

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/search"
)

// Corpus holds the terms of the passages that are to be clustered, without their texts.
type Corpus struct {
	leaves []leaf
	ids    map[string]int32
	terms  []string
	// holders counts the passages that have each term.
	holders []int32
}

// leaf is a passage.
type leaf struct {
	id store.PassageID
	// key depends on the passage's words alone, so that it outlasts a move.
	key         digest.Key
	document    graph.DocumentID
	start, page int
	vector      vector
}

// vector is sorted by weight, highest first.
type vector []entry

type entry struct {
	term   int32
	weight float32
}

// Add takes a passage. The order does not matter.
func (c *Corpus) Add(id store.PassageID, p graph.Passage) {
	counts := map[int32]float32{}
	for _, term := range names.SearchTerms(p.Text) {
		if telling(term) {
			counts[c.termID(term)]++
		}
	}
	l := leaf{id: id, key: digest.Of(p.Text), document: p.Document, start: p.Start, page: p.Page}
	l.vector = make(vector, 0, len(counts))
	for term, n := range counts {
		l.vector = append(l.vector, entry{term, n})
		c.holders[term]++
	}
	c.leaves = append(c.leaves, l)
}

// telling leaves out grammar, numbers, and single characters.
func telling(term string) bool {
	first, _ := utf8.DecodeRuneInString(term)
	length := utf8.RuneCountInString(term)
	return !unicode.IsDigit(first) && (length > 2 || length == 2 && names.Unspaced(first)) && !search.StopWord(term)
}

func (c *Corpus) termID(term string) int32 {
	id, known := c.ids[term]
	if !known {
		if c.ids == nil {
			c.ids = map[string]int32{}
		}
		// A term is a slice of its passage, which it would keep in memory.
		term, id = strings.Clone(term), int32(len(c.terms))
		c.ids[term], c.terms, c.holders = id, append(c.terms, term), append(c.holders, 0)
	}
	return id
}

// weigh turns counts into TF-IDF, and puts terms and passages in an order that does not depend on their arrival.
func (c *Corpus) weigh() {
	const termsEach = 64
	sorted, renumbered := slices.Sorted(maps.Keys(c.ids)), make([]int32, len(c.terms))
	for i, term := range sorted {
		renumbered[c.ids[term]] = int32(i)
	}
	for i := range c.leaves {
		v := c.leaves[i].vector
		// A term that no other passage has joins nothing, unless there is no other.
		v = slices.DeleteFunc(v, func(e entry) bool { return c.holders[e.term] < min(2, int32(len(c.leaves))) })
		for j, e := range v {
			rarity := math.Log(float64(1+len(c.leaves)) / float64(c.holders[e.term]))
			v[j] = entry{renumbered[e.term], float32((1 + math.Log(float64(e.weight))) * rarity)}
		}
		c.leaves[i].vector = v.strongest(termsEach)
	}
	c.terms, c.ids, c.holders = sorted, nil, nil
	slices.SortFunc(c.leaves, func(a, b leaf) int {
		return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.document, b.document), a.start-b.start)
	})
}

// strongest returns the n heaviest entries, scaled to unit length.
func (v vector) strongest(n int) vector {
	slices.SortFunc(v, func(a, b entry) int { return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.term, b.term)) })
	v = slices.Clone(v[:min(n, len(v))])
	squares := 0.0
	for _, e := range v {
		squares += float64(e.weight) * float64(e.weight)
	}
	for i := range v {
		v[i].weight /= float32(math.Sqrt(squares))
	}
	return v
}

func (v vector) weights() map[int32]float32 {
	weights := make(map[int32]float32, len(v))
	for _, e := range v {
		weights[e.term] = e.weight
	}
	return weights
}

func (v vector) dot(weights map[int32]float32) (sum float32) {
	for _, e := range v {
		sum += e.weight * weights[e.term]
	}
	return sum
}
