package store

import (
	"context"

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
