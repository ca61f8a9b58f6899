package search

import (
	"context"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/embed"
	"github.com/relata/relata/internal/store"
)

// Hybrid is a store whose passages are ranked by meaning as well as by words.
type Hybrid struct {
	store.Reader
	// Vectors opens the chunks' vectors, for a store that does not hold them.
	Vectors func() (store.Vectors, error)
	// Model opens the embedding model, which is not needed until there are vectors.
	Model func() (embed.Model, error)
	// Notice is told why a search went by words alone.
	Notice func(format string, args ...any)
	// Spend is told what embedding a query cost.
	Spend func(graph.Usage)
}

// Passages goes by words alone, and says so, while the chunks have no vectors to compare with.
func (h Hybrid) Passages(ctx context.Context, words string, limit int) ([]graph.Passage, error) {
	depth := max(50, limit)
	byWords, err := h.Reader.Passages(ctx, words, depth)
	if err != nil || strings.TrimSpace(words) == "" {
		return nil, err
	}
	vectors, own := h.Reader.(store.Vectors)
	if !own {
		if vectors, err = h.Vectors(); err != nil {
			return nil, err
		}
	}
	old, err := vectors.Embedding(ctx)
	if err != nil {
		return nil, err
	} else if old.Size == 0 {
		h.Notice("The chunks have no vectors yet, so this search goes by words alone; run `relata embed`.")
		return store.Fuse(limit, byWords), nil
	}
	model, err := h.Model()
	if err != nil {
		return nil, err
	}
	var usage graph.Usage
	query, now, err := model.Vectors(ctx, &usage, words)
	if h.Spend(usage); err != nil {
		return nil, err
	} else if old != now {
		h.Notice("%s, so this search goes by words alone; run `relata embed`.", embed.Changed(old, now))
		return store.Fuse(limit, byWords), nil
	}
	byMeaning, err := vectors.Nearest(ctx, query[0], depth)
	return store.Fuse(limit, byWords, byMeaning), err
}
