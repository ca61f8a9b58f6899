package relata

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/store"
)

// Embedded is what an Embed did.
type Embedded struct {
	// Chunks counts those that got a vector.
	Chunks int         `json:"chunks"`
	Usage  graph.Usage `json:"usage"`
}

// Embed gives a vector to each chunk that lacks one, so that passages are also found by their meaning. If the
// embedding model or its size has changed, all lack one. It extracts nothing. If it is stopped, the vectors so far
// are kept and the error is ErrIncomplete.
func (w *Workspace) Embed(ctx context.Context) (done Embedded, err error) {
	if w.config.Model.Embedding == "" {
		return done, usagef("no embedding model is set; set RELATA_EMBEDDING_MODEL, or model.embedding in relata.yaml")
	}
	client, err := w.client()
	if err != nil {
		return done, err
	}
	err = w.write(ctx, need{}, func(s *session) error { return w.embed(ctx, s, client, &done, true) })
	return done, err
}

// embedNew follows an ingest with the vectors that it left missing, under the run's own caps.
func (w *Workspace) embedNew(ctx context.Context, s *session, model llm.Model, report *Report) error {
	client, ok := model.(*llm.Client)
	if !ok || w.config.Model.Embedding == "" {
		return nil
	}
	missing, _, err := s.ledger.Unembedded(ctx, "", 1)
	if err != nil || len(missing)+report.Added+report.Changed == 0 {
		return err
	}
	var done Embedded
	err = w.embed(ctx, s, client, &done, false)
	if report.Add(done.Usage); err != nil && !errors.Is(err, ErrIncomplete) {
		return fmt.Errorf("%w: the facts are in, but not the chunks' vectors: %w", ErrIncomplete, err)
	}
	return err
}

// vectorize also returns what made the vectors.
func (w *Workspace) vectorize(ctx context.Context, client *llm.Client, usage *graph.Usage, texts ...string) (
	[][]float32, store.Embedding, error,
) {
	vectors, spent, err := client.Embed(ctx, w.config.Model.Embedding, texts)
	if usage.Add(spent); err != nil {
		return nil, store.Embedding{}, fmt.Errorf("embed with %s: %w", w.config.Model.Embedding, err)
	}
	return vectors, store.Embedding{Model: w.config.Model.Embedding, Size: len(vectors[0])}, nil
}

func changedEmbedding(old, now store.Embedding) string {
	return fmt.Sprintf("The chunks were embedded by %s (size %d), and the embedding model is now %s (size %d)",
		old.Model, old.Size, now.Model, now.Size)
}

// embed makes the missing vectors. Without replace it leaves those of another embedding alone, and says so.
func (w *Workspace) embed(ctx context.Context, s *session, client *llm.Client, done *Embedded, replace bool) error {
	const page = 256
	// One word shows a change of size before the corpus is paid for.
	var usage graph.Usage
	_, now, err := w.vectorize(ctx, client, &usage, "size")
	if done.Usage.Add(usage); err != nil {
		return err
	}
	old, err := s.ledger.Embedding(ctx)
	switch {
	case err != nil:
		return err
	case old.Size > 0 && old != now && !replace:
		w.notice("%s; `relata embed` makes their vectors again.", changedEmbedding(old, now))
		return nil
	case old.Size > 0 && old != now:
		w.notice("%s, so all are embedded again.", changedEmbedding(old, now))
	}
	if err := errors.Join(s.ledger.SetEmbedding(ctx, now), s.ledger.PutVectors(ctx, nil, nil, usage)); err != nil {
		return err
	}
	for after := graph.ChunkID(""); ; {
		ids, texts, err := s.ledger.Unembedded(ctx, after, page)
		if err != nil {
			return err
		} else if len(ids) == 0 {
			break
		}
		var usage graph.Usage
		vectors, made, err := w.vectorize(ctx, client, &usage, texts...)
		if done.Usage.Add(usage); err == nil && made != now {
			err = errors.New("the size of the embeddings changed during the run")
		}
		if err != nil {
			return fmt.Errorf("%w: %w", ErrIncomplete, err)
		}
		if err := s.ledger.PutVectors(context.WithoutCancel(ctx), ids, vectors, usage); err != nil {
			return err
		}
		after, done.Chunks = ids[len(ids)-1], done.Chunks+len(ids)
	}
	if err := s.catchUp(ctx); err != nil || s.mirror == nil {
		return err
	}
	return s.mirror.SyncVectors(ctx)
}

// hybrid is a store whose passages are ranked by meaning as well as by words.
type hybrid struct {
	store.Reader
	workspace *Workspace
}

// byMeaning returns the store as it is, if no embedding model is set.
func (w *Workspace) byMeaning(r store.Reader) store.Reader {
	if w.config.Model.Embedding == "" {
		return r
	}
	return hybrid{r, w}
}

// Passages goes by words alone, and says so, while the chunks have no vectors to compare with.
func (h hybrid) Passages(ctx context.Context, words string, limit int) ([]graph.Passage, error) {
	w, depth := h.workspace, max(50, limit)
	byWords, err := h.Reader.Passages(ctx, words, depth)
	if err != nil || strings.TrimSpace(words) == "" {
		return nil, err
	}
	vectors, own := h.Reader.(store.Vectors)
	if !own {
		if vectors, err = w.openLedger(); err != nil {
			return nil, err
		}
	}
	old, err := vectors.Embedding(ctx)
	if err != nil {
		return nil, err
	} else if old.Size == 0 {
		w.notice("The chunks have no vectors yet, so this search goes by words alone; run `relata embed`.")
		return store.Fuse(limit, byWords), nil
	}
	client, err := w.client()
	if err != nil {
		return nil, err
	}
	query, now, err := w.vectorize(ctx, client, new(graph.Usage), words)
	if err != nil {
		return nil, err
	} else if old != now {
		w.notice("%s, so this search goes by words alone; run `relata embed`.", changedEmbedding(old, now))
		return store.Fuse(limit, byWords), nil
	}
	byMeaning, err := vectors.Nearest(ctx, query[0], depth)
	return store.Fuse(limit, byWords, byMeaning), err
}
