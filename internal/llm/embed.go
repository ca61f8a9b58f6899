package llm

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/hint"
)

// The size of a batch of embeddings. Self-hosted servers allow far less than OpenAI does.
const (
	batchTexts  = 32
	batchTokens = 8000
	// shortestText is the size, in bytes, below which a text's length cannot be what a server objects to.
	shortestText = 64
)

// Embed returns one vector for each text, in order and all of one size. A text that is too long for the model gets the
// vector of as much of its start as fits. With an error come the vectors of the texts before the one that failed.
func (c *Client) Embed(ctx context.Context, model string, texts []string) ([][]float32, graph.Usage, error) {
	if model == "" {
		return nil, graph.Usage{}, errors.New("no embedding model is named")
	}
	job := embedding{client: c, model: model}
	var err error
	for err == nil && len(job.vectors) < len(texts) {
		var batch []string
		tokens := 0
		for _, text := range texts[len(job.vectors):] {
			if tokens += EstimateTokens(text); len(batch) == batchTexts || len(batch) > 0 && tokens > batchTokens {
				break
			}
			batch = append(batch, cmp.Or(text, " ")) // OpenAI refuses an empty one
		}
		err = job.add(ctx, batch)
	}
	for _, vector := range job.vectors {
		if len(vector) != len(job.vectors[0]) {
			return nil, job.usage, errors.New("the server sent embeddings of different sizes; check the embedding model")
		}
	}
	return job.vectors, job.usage, err
}

type embedding struct {
	client  *Client
	model   string
	vectors [][]float32
	usage   graph.Usage
}

// add embeds a batch. A server that rejects one does not say for which text, so the batch is halved, and then the text.
func (e *embedding) add(ctx context.Context, texts []string) error {
	batch := &call{model: e.model, texts: texts, attempts: e.client.settings.Attempts}
	for _, text := range texts {
		batch.input += EstimateTokens(text)
	}
	r, err := e.client.embeddings.send(ctx, batch)
	e.usage.Add(r.Usage)
	switch {
	case err == nil:
		e.vectors = append(e.vectors, r.vectors...)
		return nil
	case !RejectsInput(err):
		return err
	case len(texts) > 1:
		if err := e.add(ctx, texts[:len(texts)/2]); err != nil {
			return err
		}
		return e.add(ctx, texts[len(texts)/2:])
	case errors.Is(err, ErrRefused) || len(texts[0]) < 2*shortestText:
		return err
	}
	if err = e.add(ctx, []string{strings.ToValidUTF8(texts[0][:len(texts[0])*2/3], "")}); err == nil {
		e.client.stepDowns.add("A text was too long for the embedding model, so only its start was embedded." +
			hint.Of("a lower corpus.chunk_size avoids that"))
	}
	return err
}

// RejectsInput reports whether the server objected to what a request held, so that others may still work.
func RejectsInput(err error) bool {
	if errors.Is(err, ErrUnavailable) {
		return false
	}
	f, ok := errors.AsType[*failure](err)
	return errors.Is(err, ErrTooLong) || errors.Is(err, ErrRefused) ||
		ok && (f.status == http.StatusBadRequest || f.status == http.StatusUnprocessableEntity)
}
