// Package retrieve finds the advice that goes with a passage: samples, guidelines and what the graph already holds.
package retrieve

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/search"
)

// Bounds on the work for one passage.
const (
	maxQueries    = 12
	maxQueryTerms = 200
)

// The ways to find samples.
const (
	Random    = "random"
	Lexical   = "lexical"
	Embedding = "embedding"
	Fused     = "fused"
)

// Samples finds labelled texts that resemble a passage.
type Samples struct {
	All     []graph.Sample
	method  string
	index   search.Index
	meaning *meaning // nil without embeddings
}

// NewSamples prepares a search that answers with positions in samples. An empty method is Fused if embed is set.
func NewSamples(samples []graph.Sample, method string, embed Embed) *Samples {
	texts := make([]string, len(samples))
	for i, sample := range samples {
		texts[i] = sample.Text
	}
	// Stop words stay: "born in" is what signals a relation.
	s := &Samples{All: samples, method: method, index: search.Index{Texts: texts}}
	if embed != nil && method != Lexical {
		s.meaning = &meaning{texts: texts, embed: embed}
	}
	return s
}

// Similar returns the samples most like any one of the sentences, best first. It adds what embedding costs to usage,
// and goes by words alone if that is nil.
func (s *Samples) Similar(
	ctx context.Context, sentences []string, limit int, excluded func(int) bool, usage *graph.Usage,
) ([]int, error) {
	if len(s.All) == 0 {
		return nil, nil
	}
	queries := make([]string, min(len(sentences), maxQueries))
	for i := range queries {
		queries[i] = sentences[i*len(sentences)/len(queries)]
	}
	depth := limit + 12 // room for ties, and for those that are excluded
	var rankings [][]search.Hit
	if s.method == Random {
		return top(s.draw(queries, depth), limit, excluded), nil
	}
	byMeaning := s.meaning != nil && usage != nil
	if byMeaning {
		hits, err := s.meaning.search(ctx, queries, depth, usage)
		if err != nil {
			return nil, err
		}
		rankings = append(rankings, hits)
	}
	if !byMeaning || s.method != Embedding {
		hits, err := s.byWords(queries, depth)
		if err != nil {
			return nil, err
		}
		rankings = append(rankings, hits)
	}
	return top(fuse(rankings), limit, excluded), nil
}

// byWords searches by sentence: one query for the whole passage would bury a close match under samples that share
// many common words.
func (s *Samples) byWords(queries []string, depth int) ([]search.Hit, error) {
	var hits []search.Hit
	for _, query := range queries {
		terms := names.Terms(query)
		found, err := s.index.Search(distinct(terms[:min(len(terms), maxQueryTerms)]), depth)
		if err != nil {
			return nil, err
		}
		hits = append(hits, found...)
	}
	search.Rank(hits)
	return hits, nil
}

// distinct sorts the terms, and drops repeats.
func distinct(terms []string) []string {
	slices.Sort(terms)
	return slices.Compact(terms)
}

// draw is seeded by the passage, so that a run can be repeated.
func (s *Samples) draw(queries []string, depth int) []search.Hit {
	random := rand.New(rand.NewPCG(uint64(digest.Of(queries...)), 0))
	hits := make([]search.Hit, 2*depth)
	for i := range hits {
		hits[i].Position = random.IntN(len(s.All))
	}
	return hits
}

// fuse merges rankings by reciprocal rank, as their scores have no common scale.
func fuse(rankings [][]search.Hit) []search.Hit {
	const damping = 10
	if len(rankings) == 1 {
		return rankings[0]
	}
	scores := map[int]float64{}
	for _, ranking := range rankings {
		for place, position := range top(ranking, len(ranking), func(int) bool { return false }) {
			scores[position] += 1 / float64(damping+place)
		}
	}
	return ranked(scores)
}

func ranked(scores map[int]float64) []search.Hit {
	hits := make([]search.Hit, 0, len(scores))
	for position, score := range scores {
		hits = append(hits, search.Hit{Position: position, Score: score})
	}
	search.Rank(hits)
	return hits
}

func top(hits []search.Hit, limit int, excluded func(int) bool) []int {
	var positions []int
	for _, h := range hits {
		if len(positions) < limit && !slices.Contains(positions, h.Position) && !excluded(h.Position) {
			positions = append(positions, h.Position)
		}
	}
	return positions
}

// Close frees the index.
func (s *Samples) Close() error { return s.index.Close() }
