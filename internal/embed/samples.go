package embed

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/atomicfile"
	"github.com/relata/relata/internal/digest"
)

// sampleVectors is a cache in the workspace's folder. It lies outside the ledger so that readers can fill it too.
const sampleVectors = "samples.vectors"

// Func embeds texts. With keep, they are the samples, whose vectors are kept.
type Func = func(ctx context.Context, texts []string, keep bool) ([][]float32, graph.Usage, error)

// Samples returns a Func that pays for a sample once, by way of a file in the workspace's folder.
func (m Model) Samples(workspace string) Func {
	var size atomic.Int64 // of the model's latest vectors
	return func(ctx context.Context, texts []string, keep bool) ([][]float32, graph.Usage, error) {
		if !keep {
			vectors, usage, err := m.Client.Embed(ctx, m.Name, texts)
			if len(vectors) > 0 {
				size.Store(int64(len(vectors[0])))
			}
			return vectors, usage, err
		}
		path := filepath.Join(workspace, sampleVectors)
		cached, current := readVectors(path), map[digest.Key][]float32{}
		var missing []string
		for _, text := range texts {
			if key := digest.Of(m.Name, text); int64(len(cached[key])) == size.Load() {
				current[key] = cached[key]
			} else {
				missing = append(missing, text)
			}
		}
		var usage graph.Usage
		var err error
		for batch := range slices.Chunk(missing, 256) {
			vectors, used, batchErr := m.Client.Embed(ctx, m.Name, batch)
			for i, vector := range vectors {
				current[digest.Of(m.Name, batch[i])] = vector
			}
			if usage.Add(used); batchErr != nil {
				err = batchErr
				break
			}
		}
		if len(missing) > 0 {
			// Without a workspace there is nowhere to keep them.
			if err := writeVectors(path, current); err != nil && !errors.Is(err, os.ErrNotExist) {
				m.Notice("The samples' embeddings could not be kept: %v", err)
			}
		}
		vectors := make([][]float32, len(texts))
		for i, text := range texts {
			vectors[i] = slices.Clone(current[digest.Of(m.Name, text)])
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
	return atomicfile.Write(path, content.Bytes())
}
