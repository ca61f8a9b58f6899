package relata

import (
	"context"
	"fmt"

	"github.com/relata/relata/internal/teach"
	"github.com/relata/relata/internal/teach/train"
)

type (
	// TrainOptions are the choices of a Train.
	TrainOptions = train.Options
	// TrainProgress says how far a Train is.
	TrainProgress = train.Progress
	// Trained describes the reader that Train made.
	Trained = train.Result
)

// Train fine-tunes a pretrained encoder into a reader for the schema, and writes it into a folder that the reader
// setting can then name. It learns from the samples, the learnt texts, and what the model has read as decisions have
// corrected it. It calls no model and needs no workspace, but runs Python.
//
// If the context ends, the error is ErrIncomplete, and the same call continues the training.
func (w *Workspace) Train(ctx context.Context, dir string, options TrainOptions) (Trained, error) {
	l, in, err := w.currentInputs(ctx)
	if err != nil {
		return Trained{}, err
	}
	made, err := teach.Train(ctx, w.extracting(in, nil), l, dir, options, w.notice)
	if err != nil && ctx.Err() != nil {
		return made, fmt.Errorf("%w: the training was interrupted, and continues from its last checkpoint if run again",
			ErrIncomplete)
	}
	return made, err
}
