package relata

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/atomicfile"
	"github.com/relata/relata/pipeline"
)

// DistillOptions are the choices of a Distill.
type DistillOptions struct {
	// Unreviewed also takes the readings that no person has confirmed, less any rejected facts.
	Unreviewed bool
	// Rationales puts a short thought before the facts of most rows.
	Rationales bool
	// Swaps is how many copies with other names are made of each training text.
	Swaps int
}

// Distill writes train.jsonl and validation.jsonl, for fine-tuning a small model, into a folder. They hold the samples,
// the learnt texts, and the chunks whose every fact a person has ruled on. It calls no model and needs no workspace.
func (w *Workspace) Distill(ctx context.Context, dir string, options DistillOptions) (
	made graph.Distillation, err error,
) {
	const maxSwaps = 20
	if dir == "" || options.Swaps < 0 || options.Swaps > maxSwaps {
		return made, usagef("distill needs a folder, given with --out, and takes --swaps from 0 to %d", maxSwaps)
	}
	l, last, err := w.recall(ctx)
	if err != nil {
		return made, err
	}
	in, err := w.loadInputs(ctx, l, last, true)
	if err != nil {
		return made, err
	}
	d := pipeline.Distiller{Schema: in.schema.value, Samples: in.samples.value, Memories: in.memories,
		Unreviewed: options.Unreviewed, Rationales: options.Rationales, Swaps: options.Swaps}
	if l != nil {
		d.Readings = l.Readings(ctx)
		if d.Decisions, err = l.Decisions(ctx); err != nil {
			return made, err
		}
	}
	var training, validation bytes.Buffer
	if made, err = d.Write(&training, &validation); err != nil {
		return made, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return made, err
	}
	return made, errors.Join(atomicfile.Write(filepath.Join(dir, "train.jsonl"), training.Bytes()),
		atomicfile.Write(filepath.Join(dir, "validation.jsonl"), validation.Bytes()))
}
