package relata

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/gob"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/llm"
)

// sampleVectors is a cache in the workspace's folder. It lies outside the ledger so that readers can fill it too.
const sampleVectors = "samples.vectors"

type embedder = func(ctx context.Context, texts []string, keep bool) ([][]float32, graph.Usage, error)

// sampleEmbedder embeds under the model's budget, and pays for a sample once. It is nil without an embedding model.
func (w *Workspace) sampleEmbedder(model llm.Model) embedder {
	name := w.config.Model.Embedding
	client, ok := model.(*llm.Client)
	if name == "" || !ok {
		return nil
	}
	var size atomic.Int64 // of the model's latest vectors
	return func(ctx context.Context, texts []string, keep bool) ([][]float32, graph.Usage, error) {
		if !keep {
			vectors, usage, err := client.Embed(ctx, name, texts)
			if len(vectors) > 0 {
				size.Store(int64(len(vectors[0])))
			}
			return vectors, usage, err
		}
		path := filepath.Join(w.config.Workspace, sampleVectors)
		cached, current := readVectors(path), map[digest.Key][]float32{}
		var missing []string
		for _, text := range texts {
			if key := digest.Of(name, text); int64(len(cached[key])) == size.Load() {
				current[key] = cached[key]
			} else {
				missing = append(missing, text)
			}
		}
		var usage graph.Usage
		var err error
		for batch := range slices.Chunk(missing, 256) {
			vectors, used, batchErr := client.Embed(ctx, name, batch)
			if usage.Add(used); batchErr != nil {
				err = batchErr
				break
			}
			for i, vector := range vectors {
				current[digest.Of(name, batch[i])] = vector
			}
		}
		if len(missing) > 0 {
			// Without a workspace there is nowhere to keep them.
			if err := writeVectors(path, current); err != nil && !errors.Is(err, os.ErrNotExist) {
				w.notice("The samples' embeddings could not be kept: %v", err)
			}
		}
		vectors := make([][]float32, len(texts))
		for i, text := range texts {
			vectors[i] = slices.Clone(current[digest.Of(name, text)])
		}
		return vectors, usage, err
	}
}

// readVectors takes a missing or damaged cache for an empty one.
func readVectors(path string) (vectors map[digest.Key][]float32) {
	content, err := os.ReadFile(path)
	if err != nil || gob.NewDecoder(bytes.NewReader(content)).Decode(&vectors) != nil {
		return nil
	}
	return vectors
}

func writeVectors(path string, vectors map[digest.Key][]float32) error {
	var content bytes.Buffer
	if err := gob.NewEncoder(&content).Encode(vectors); err != nil {
		return err
	}
	return replaceFile(path, content.Bytes())
}

// replaceFile leaves the old content or the new, never a part of it.
func replaceFile(path string, content []byte) error {
	next := path + "." + rand.Text()
	err := os.WriteFile(next, content, 0o666)
	if err == nil {
		err = os.Rename(next, path)
	}
	if err != nil {
		_ = os.Remove(next) // it may not exist
	}
	return err
}
