// Package encoder is the reader that `relata train` makes: a fine-tuned encoder, run by ONNX Runtime, that finds names
// and scores each pair of them. It needs no language model.
package encoder

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract/ground"
	"github.com/relata/relata/internal/extract/reader"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/internal/onnx"
	"github.com/relata/relata/internal/onnx/tokenizer"
)

// Name is the reader's in trajectories.
const Name = "encoder"

// batchesAtOnce lets a lone passage use many cores, and bounds the goroutines of a huge one.
const batchesAtOnce = 8

// Reader is a reader.Reader. Its weights are loaded on first use, and it is safe for concurrent use.
type Reader struct {
	dir        string
	vocabulary *ground.Vocabulary
	notice     func(message string)
	manifest   Manifest
	// ready checks the folder, and returns its tokenizer.
	ready   func() (*tokenizer.Tokenizer, error)
	session onnx.Lazy
}

// New reads only the manifest. What is wrong with the folder is left to Ready, so that a workspace whose reader is
// gone can still do all but read. Notice, which may be nil, is told of a download.
func New(dir string, v *ground.Vocabulary, notice func(message string)) *Reader {
	if notice == nil {
		notice = func(string) {}
	}
	manifest, err := ReadManifest(dir)
	r := &Reader{dir: dir, vocabulary: v, notice: notice, manifest: manifest}
	r.ready = sync.OnceValues(func() (*tokenizer.Tokenizer, error) {
		if err != nil {
			return nil, err
		}
		return r.check()
	})
	return r
}

func (r *Reader) check() (*tokenizer.Tokenizer, error) {
	wanted := func(relation string) bool {
		_, ok := r.vocabulary.Relation(relation)
		return ok
	}
	if !slices.ContainsFunc(r.manifest.Relations, wanted) {
		return nil, hint.Add(fmt.Errorf("the reader %s knows none of the schema's relations, but only %s", r.dir,
			some(r.manifest.Relations)), "train one for this schema, or pass --schema none")
	}
	if _, err := os.Stat(filepath.Join(r.dir, modelFile)); err != nil {
		return nil, fmt.Errorf("the reader's folder is not whole: %w", err)
	}
	if err := onnx.Ready(); err != nil {
		return nil, err
	}
	return tokenizer.Load(filepath.Join(r.dir, tokenizerFile))
}

func some(relations []string) string {
	const shown = 8
	if len(relations) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(relations[:shown], ", "), len(relations)-shown)
	}
	return strings.Join(relations, ", ")
}

// Ready checks the folder, and that the runtime can be had. It neither fetches nor loads that.
func (r *Reader) Ready() error {
	_, err := r.ready()
	return err
}

func (r *Reader) open(ctx context.Context) (*onnx.Session, error) {
	session, err := onnx.Open(ctx, filepath.Join(r.dir, modelFile), r.notice)
	if err != nil {
		return nil, err
	}
	// Training may have replaced the folder since New, and its readings must not get the old one's fingerprint.
	if now, err := ReadManifest(r.dir); err != nil || now.ID != r.manifest.ID {
		return nil, errors.Join(fmt.Errorf("the reader %s changed while it was being loaded; try again", r.dir), session.Close())
	}
	if untaught := r.untaught(); len(untaught) > 0 {
		r.notice(fmt.Sprintf("The reader was not trained on %s, so it will find no such facts.", some(untaught)))
	}
	return session, nil
}

// untaught returns the schema's relations that the reader does not know.
func (r *Reader) untaught() (relations []string) {
	known := map[string]bool{}
	for _, name := range r.manifest.Relations {
		relation, _ := r.vocabulary.Relation(name)
		known[relation.Name] = true
	}
	for _, relation := range r.vocabulary.Relations {
		if !known[relation.Name] {
			relations = append(relations, relation.Name)
		}
	}
	return relations
}

// Propose implements reader.Reader. Each triple has a confidence. A reader that cannot be loaded or run would fail on
// every passage, so that is an llm.ErrUnavailable, which stops a run.
func (r *Reader) Propose(ctx context.Context, passage *ground.Passage) (reader.Result, error) {
	candidates, err := r.candidates(ctx, flatten(passage))
	if ctx.Err() != nil {
		return reader.Result{}, ctx.Err()
	} else if err != nil {
		return reader.Result{}, mark.As(llm.ErrUnavailable, err)
	}
	return r.manifest.choose(candidates, r.vocabulary), nil
}

func (r *Reader) candidates(ctx context.Context, f flat) ([]ground.Proposal, error) {
	t, err := r.ready()
	if err != nil {
		return nil, err
	}
	session, err := r.session.Get(ctx, func() (*onnx.Session, error) { return r.open(ctx) })
	if err != nil {
		return nil, err
	}
	groups := batches(f.windows(t, r.manifest.Window))
	found := make([][]ground.Proposal, len(groups))
	runs, running := errgroup.WithContext(ctx)
	runs.SetLimit(batchesAtOnce)
	for i, batch := range groups {
		runs.Go(func() error {
			rows := make([][]int64, len(batch))
			for row, w := range batch {
				rows[row] = t.Input(w)
			}
			outputs, err := session.Encode(running, rows, r.manifest.Pad)
			if err == nil {
				found[i], err = r.manifest.decode(f, batch, outputs)
			}
			return err
		})
	}
	if err := runs.Wait(); err != nil {
		return nil, fmt.Errorf("the reader %s: %w", r.dir, err)
	}
	return slices.Concat(found...), nil
}

// Estimate is always nothing.
func (r *Reader) Estimate(context.Context, *ground.Passage) (graph.Usage, error) {
	return graph.Usage{}, nil
}

// Fingerprint identifies the schema and what was trained, wherever its folder is.
func (r *Reader) Fingerprint() string {
	return reader.Fingerprint(r.vocabulary.Schema, Name, r.manifest.Identity())
}

// Guidance is always empty: corrections reach this reader by training.
func (r *Reader) Guidance(graph.Chunk) (string, error) { return "", nil }

// Close frees the weights.
func (r *Reader) Close() error { return r.session.Close() }
