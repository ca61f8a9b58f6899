package retrieve

import (
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/names"
)

// Bounds on the work for one passage.
const (
	maxQueries    = 12
	maxQueryTerms = 200
)

// Samples finds labelled texts that resemble a passage.
type Samples struct{ index index }

// NewSamples prepares a search that answers with positions in samples.
func NewSamples(samples []graph.Sample) *Samples {
	texts := make([]string, len(samples))
	for i, sample := range samples {
		texts[i] = sample.Text
	}
	return &Samples{index: index{texts: texts}}
}

// Similar returns the samples most like any one of the sentences, best first. One query for the whole passage would
// bury a close match under samples that share many common words.
func (s *Samples) Similar(sentences []string, limit int) ([]int, error) {
	if len(s.index.texts) == 0 {
		return nil, nil
	}
	var hits []hit
	queries := min(len(sentences), maxQueries)
	for i := range queries {
		terms := names.Terms(sentences[i*len(sentences)/queries])
		found, err := s.index.search(terms[:min(len(terms), maxQueryTerms)], 4*limit) // room for ties
		if err != nil {
			return nil, err
		}
		hits = append(hits, found...)
	}
	rank(hits)
	var positions []int
	for _, h := range hits {
		if len(positions) < limit && !slices.Contains(positions, h.position) {
			positions = append(positions, h.position)
		}
	}
	return positions, nil
}

// Close frees the index.
func (s *Samples) Close() error { return s.index.close() }
