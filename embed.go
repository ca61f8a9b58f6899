package relata

import (
	"context"
	"errors"
	"fmt"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/search"
	"github.com/relata/relata/internal/embed"
	"github.com/relata/relata/internal/hint"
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
		return done, hint.Add(usagef("no embedding model is set"),
			"set RELATA_EMBEDDING_MODEL, or model.embedding in relata.yaml, to a model on your server, or to local, which needs none")
	}
	client, err := w.embeddingClient()
	if err != nil {
		return done, err
	}
	err = w.run(ctx, func(s *writer) (err error) {
		done, err = w.embed(ctx, s, client, true)
		return err
	})
	return done, err
}

// embedNew follows an ingest with the vectors that it left missing, under the run's own caps.
func (w *Workspace) embedNew(ctx context.Context, s *writer, client embed.Client, report *Report) error {
	if !w.canEmbed(client) {
		return nil
	}
	missing, _, err := s.ledger.Unembedded(ctx, "", 1)
	if err != nil || len(missing)+report.Added+report.Changed == 0 {
		return err
	}
	done, err := w.embed(ctx, s, client, false)
	if report.Add(done.Usage); err != nil && !errors.Is(err, ErrIncomplete) {
		return fmt.Errorf("%w: the facts are in, but not the chunks' vectors: %w", ErrIncomplete, err)
	}
	return err
}

func (w *Workspace) embed(ctx context.Context, s *writer, client embed.Client, replace bool) (Embedded, error) {
	done, err := w.embeddingModel(client).Chunks(ctx, s.ledger, replace)
	if errors.Is(err, embed.ErrStopped) {
		err = fmt.Errorf("%w: %w", ErrIncomplete, err)
	} else if err == nil {
		err = s.catchUp(ctx)
	}
	if err == nil && s.mirror != nil {
		err = s.mirror.SyncVectors(ctx)
	}
	return Embedded(done), err
}

// newEmbeddingClient needs no chat model, which a corpus that is only indexed may not have.
func (w *Workspace) newEmbeddingClient() (embed.Client, error) {
	if w.localEmbedding != nil {
		return w.localEmbedding, nil
	}
	settings := w.config.Model
	if settings.Name != "" {
		return w.client()
	}
	settings.Name = settings.Embedding
	return llm.New(settings, w.config.Extract.Concurrency)
}

// canEmbed reports whether a job has an embedding model. Its client is nil if it may call no server.
func (w *Workspace) canEmbed(client embed.Client) bool {
	return w.localEmbedding != nil || w.config.Model.Embedding != "" && client != nil && w.HasModel()
}

func (w *Workspace) embeddingModel(client embed.Client) embed.Model {
	if local := w.localEmbedding; local != nil {
		return embed.Model{Client: local, Name: local.Name(), Notice: w.notice}
	}
	return embed.Model{Client: client, Name: w.config.Model.Embedding, Notice: w.notice}
}

// sampleEmbedder embeds under the model's budget. It is nil without an embedding model.
func (w *Workspace) sampleEmbedder(client embed.Client) embed.Func {
	if client == nil || !w.canEmbed(client) {
		return nil
	}
	return w.embeddingModel(client).Samples(w.config.Workspace)
}

// tryEmbedding embeds a word, since only loading shows that the runtime and the weights work.
func (w *Workspace) tryEmbedding(ctx context.Context) (string, error) {
	_, made, err := w.embeddingModel(nil).Vectors(ctx, new(graph.Usage), "size")
	return fmt.Sprintf("%s gives vectors of size %d, with no server", made.Model, made.Size), err
}

// ranked returns the store with its passages ranked through the graph, and by meaning if an embedding model is set.
func (w *Workspace) ranked(r store.Reader) store.Reader {
	if w.config.Model.Embedding == "" {
		return search.Ranked{Reader: r}
	}
	return search.Ranked{Reader: r, Meaning: &search.Meaning{
		Notice: w.notice, Spend: w.spend,
		Vectors: func() (store.Vectors, error) { return w.openLedger() },
		Model: func() (embed.Model, error) {
			client, err := w.embeddingClient()
			return w.embeddingModel(client), err
		},
	}}
}
