package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/relata/relata/graph"
)

// Embedding identifies what made the chunks' vectors. Vectors of different embeddings cannot be compared.
type Embedding struct {
	Model string `json:"model"`
	Size  int    `json:"size"`
}

// Vectors finds passages by their meaning.
type Vectors interface {
	// Embedding is zero if the chunks have no vectors.
	Embedding(ctx context.Context) (Embedding, error)
	// Nearest returns the passages whose vectors are most like one, best first.
	Nearest(ctx context.Context, vector []float32, limit int) ([]graph.Passage, error)
}

// Fuse merges rankings by reciprocal rank, which needs no common scale. Of equals, the first ranking's goes first.
func Fuse(limit int, rankings ...[]graph.Passage) []graph.Passage {
	const damping = 60
	var all []graph.Passage
	scores := map[graph.Passage]float64{}
	for _, ranking := range rankings {
		for rank, p := range ranking {
			if scores[p] == 0 {
				all = append(all, p)
			}
			scores[p] += 1 / float64(damping+rank+1)
		}
	}
	slices.SortStableFunc(all, func(a, b graph.Passage) int { return cmp.Compare(scores[b], scores[a]) })
	return all[:min(len(all), limit)]
}
