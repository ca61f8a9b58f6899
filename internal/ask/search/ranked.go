package search

import (
	"context"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/search/walk"
	"github.com/relata/relata/internal/embed"
	"github.com/relata/relata/internal/store"
)

// Ranked is a store whose passages are ranked through the graph of names.
type Ranked struct {
	store.Reader
	// Meaning is nil if no embedding model is set.
	Meaning *Meaning
}

// Passages implements store.Reader. Each passage says why it was found.
func (r Ranked) Passages(ctx context.Context, text string, limit int) ([]graph.Passage, error) {
	return r.passagesIn(ctx, nil, text, limit)
}

// passagesIn ranks as if the documents that match the patterns were the only ones.
func (r Ranked) passagesIn(ctx context.Context, patterns []string, text string, limit int) (_ []graph.Passage, err error) {
	if strings.TrimSpace(text) == "" || limit <= 0 {
		return nil, nil
	}
	part := Within(r.Reader, patterns)
	s := walk.Search{Graph: part, ByWords: part.Passages}
	if s.Index, err = part.Index(ctx, nil); err != nil {
		return nil, err
	}
	if r.Meaning != nil {
		const depth = 20
		if s.ByMeaning, err = r.Meaning.nearest(ctx, r.Reader, patterns, text, max(depth, limit)); err != nil {
			return nil, err
		}
	}
	return s.Passages(ctx, text, limit)
}

// Meaning finds passages by their embeddings.
type Meaning struct {
	// Vectors opens the chunks' vectors, for a store that does not hold them.
	Vectors func() (store.Vectors, error)
	// Model opens the embedding model, which is not needed until there are vectors.
	Model func() (embed.Model, error)
	// Notice is told why a search went by words alone.
	Notice func(format string, args ...any)
	// Spend is told what embedding a query cost.
	Spend func(graph.Usage)
}

// nearest finds nothing, and says so, while the chunks have no vectors to compare with.
func (m *Meaning) nearest(
	ctx context.Context, r store.Reader, patterns []string, text string, limit int,
) (_ []graph.Passage, err error) {
	vectors, own := r.(store.Vectors)
	if !own {
		if vectors, err = m.Vectors(); err != nil {
			return nil, err
		}
	}
	old, err := vectors.Embedding(ctx)
	if err != nil {
		return nil, err
	} else if old.Size == 0 {
		m.Notice("The chunks have no vectors yet, so this search goes by words alone; run `relata embed`.")
		return nil, nil
	}
	model, err := m.Model()
	if err != nil {
		return nil, err
	}
	var usage graph.Usage
	query, now, err := model.Vectors(ctx, &usage, text)
	if m.Spend(usage); err != nil {
		return nil, err
	} else if old != now {
		m.Notice("%s, so this search goes by words alone; run `relata embed`.", embed.Changed(old, now))
		return nil, nil
	}
	return passagesMatching(patterns, limit, func(limit int) ([]graph.Passage, error) {
		return vectors.Nearest(ctx, query[0], limit)
	})
}
