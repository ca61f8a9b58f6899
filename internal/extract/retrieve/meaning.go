package retrieve

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/text/search"
	"github.com/relata/relata/internal/text/sentence"
)

// maxEmbedded is the most bytes of a text that are embedded. Small models take 256 to 512 tokens.
const maxEmbedded = 1000

// Embed returns a vector for each text. With keep, the texts will be asked for again.
type Embed func(ctx context.Context, texts []string, keep bool) ([][]float32, graph.Usage, error)

// meaning ranks a fixed list of texts by the cosine of their embeddings.
type meaning struct {
	texts []string
	embed Embed

	mu      sync.Mutex
	vectors [][]float32
}

func (m *meaning) vectorsOf(ctx context.Context, texts []string, keep bool, usage *graph.Usage) ([][]float32, error) {
	starts := make([]string, len(texts))
	for i, text := range texts {
		starts[i] = text[:sentence.Cut(text, maxEmbedded)]
	}
	vectors, used, err := m.embed(ctx, starts, keep)
	if usage.Add(used); errors.Is(err, llm.ErrRefused) || errors.Is(err, llm.ErrTooLong) {
		// These would be taken for the chat model's answer on the chunk.
		err = errors.New(err.Error())
	}
	if err != nil {
		return nil, fmt.Errorf("embed: %w", err)
	}
	for _, vector := range vectors {
		if length := float32(math.Sqrt(float64(dot(vector, vector)))); length > 0 {
			for i := range vector {
				vector[i] /= length
			}
		}
	}
	return vectors, nil
}

// all embeds the texts once. A failure is not kept, so the next chunk tries again.
func (m *meaning) all(ctx context.Context, usage *graph.Usage) (_ [][]float32, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.vectors == nil {
		m.vectors, err = m.vectorsOf(ctx, m.texts, true, usage)
	}
	return m.vectors, err
}

func (m *meaning) search(ctx context.Context, queries []string, limit int, usage *graph.Usage) ([]search.Hit, error) {
	// The queries go first: their size tells a cache of vectors that the model behind a name has changed.
	asked, err := m.vectorsOf(ctx, queries, false, usage)
	if err != nil {
		return nil, err
	}
	vectors, err := m.all(ctx, usage)
	if err != nil {
		return nil, err
	}
	hits := make([]search.Hit, len(vectors))
	for position, vector := range vectors {
		hits[position] = search.Hit{Position: position, Score: -1}
		for _, query := range asked {
			if len(query) != len(vector) {
				return nil, fmt.Errorf("%w: the size of its embeddings changed from %d to %d; run again",
					llm.ErrUnavailable, len(vector), len(query))
			}
			hits[position].Score = max(hits[position].Score, float64(dot(query, vector)))
		}
	}
	search.Rank(hits)
	return hits[:min(len(hits), limit)], nil
}

func dot(a, b []float32) (sum float32) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}
