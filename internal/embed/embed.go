// Package embed gives chunks, samples and queries their vectors.
package embed

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/store"
)

// Client turns texts into vectors. With an error come the vectors of the texts before the one that failed.
type Client interface {
	Embed(ctx context.Context, model string, texts []string) ([][]float32, graph.Usage, error)
}

// Model is an embedding model and what runs it.
type Model struct {
	Client Client
	Name   string
	// Notice is told what a person should know although nothing failed.
	Notice func(format string, args ...any)
}

// Vectors also returns what made the vectors. It adds what it spent to usage, even if it fails.
func (m Model) Vectors(ctx context.Context, usage *graph.Usage, texts ...string) ([][]float32, store.Embedding, error) {
	vectors, spent, err := m.Client.Embed(ctx, m.Name, texts)
	if usage.Add(spent); err != nil {
		return nil, store.Embedding{}, fmt.Errorf("embed with %s: %w", m.Name, err)
	}
	return vectors, store.Embedding{Model: m.Name, Size: len(vectors[0])}, nil
}

// Changed says that stored vectors were made by another model.
func Changed(old, now store.Embedding) string {
	return fmt.Sprintf("The chunks were embedded by %s (size %d), and the embedding model is now %s (size %d)",
		old.Model, old.Size, now.Model, now.Size)
}

// ErrStopped means that a job failed part-way, and that the vectors so far are kept.
var ErrStopped = errors.New("embedding stopped")

// Result is what a job did.
type Result struct {
	// Chunks counts those that got a vector.
	Chunks int
	Usage  graph.Usage
}

// Chunks makes the ledger's missing vectors. Without replace it leaves those of another embedding alone, and says so.
func (m Model) Chunks(ctx context.Context, l *ledger.Ledger, replace bool) (done Result, err error) {
	// One word shows a change of size before the corpus is paid for.
	_, now, err := m.Vectors(ctx, &done.Usage, "size")
	if err != nil {
		return done, err
	}
	if err := l.PutVectors(ctx, nil, nil, done.Usage); err != nil {
		return done, err
	}
	old, err := l.Embedding(ctx)
	switch {
	case err != nil:
		return done, err
	case old.Size > 0 && old != now && !replace:
		m.Notice("%s; `relata embed` makes their vectors again.", Changed(old, now))
		return done, nil
	case old.Size > 0 && old != now:
		m.Notice("%s, so all are embedded again.", Changed(old, now))
	}
	if err := l.SetEmbedding(ctx, now); err != nil {
		return done, err
	}
	err = m.fill(ctx, l, now.Size, &done)
	return done, err
}

// fill keeps each vector that it has paid for, and passes over the chunks that the server will not take.
func (m Model) fill(ctx context.Context, l *ledger.Ledger, size int, done *Result) error {
	const page = 256
	var refusals []error
	defer func() {
		if len(refusals) > 0 {
			m.Notice("Chunks that the embedding model refused are found by their words alone (%d): %v",
				len(refusals), refusals[0])
		}
	}()
	for after, told := graph.ChunkID(""), time.Now(); ; {
		ids, texts, err := l.Unembedded(ctx, after, page)
		if err != nil || len(ids) == 0 {
			return err
		}
		if time.Since(told) > 30*time.Second {
			told = time.Now()
			m.Notice("Embedded %d chunks so far.", done.Chunks)
		}
		vectors, usage, err := m.Client.Embed(ctx, m.Name, texts)
		if len(vectors) > 0 && len(vectors[0]) != size {
			vectors, err = nil, errors.New("the size of the embeddings changed during the run")
		}
		done.Usage.Add(usage)
		if err := l.PutVectors(context.WithoutCancel(ctx), ids[:len(vectors)], vectors, usage); err != nil {
			return err
		}
		done.Chunks += len(vectors)
		switch {
		case err == nil:
			after = ids[len(ids)-1]
		case llm.RejectsInput(err):
			after, refusals = ids[len(vectors)], append(refusals, err)
		default:
			return stopped{fmt.Errorf("embed with %s: %w", m.Name, err)}
		}
	}
}

// stopped is an ErrStopped that reads like its cause.
type stopped struct{ error }

func (s stopped) Unwrap() []error { return []error{ErrStopped, s.error} }
