package relata

import (
	"context"
	"errors"
	"fmt"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/load"
	"github.com/relata/relata/pipeline"
)

// LearnOptions are the choices of a Learn. The zero value calls no model.
type LearnOptions struct {
	// Practice is how many of the first samples the model reads, so that its mistakes can be kept.
	Practice int
	// Lessons is how many lessons it may draw from them. Each costs up to five calls.
	Lessons int
	// MaxTokens and MaxCost cap the spending; 0 means no cap.
	MaxTokens int
	MaxCost   float64
	// Each, if set, is given what the model read in each sample.
	Each func(graph.Prediction) error
}

// Learn fills the extractor's memory from labelled texts. If it stops part-way, the error is ErrIncomplete.
func (w *Workspace) Learn(ctx context.Context, samples []graph.Sample, options LearnOptions) (
	learnt graph.Learning, err error,
) {
	if options.Practice < 0 || options.Lessons < 0 {
		return learnt, usagef("--practice and --lessons cannot be negative")
	}
	model, err := w.model(options.MaxTokens, options.MaxCost)
	if err != nil {
		return learnt, err
	}
	if !w.hasModel() && options.Practice > 0 {
		w.notice("No model is set, so the samples are kept, but no mistakes or lessons are found.")
		options.Practice = 0
	}
	err = w.runWithInputs(ctx, nil, func(s *writer) (err error) {
		if err := load.CheckSamples(s.inputs.schema.value, samples); err != nil {
			return err
		}
		kept := false
		learnt, err = w.trial(s.inputs, model, s.ledger, options.Each).Learn(ctx, samples, pipeline.Course{
			Practice: options.Practice, Reflections: options.Lessons,
			Keep: func(memories []graph.Memory, stale []string) error {
				err := s.ledger.Memorise(context.WithoutCancel(ctx), memories, stale)
				kept = kept || err == nil
				return err
			},
		})
		if f := learnt.Failures; err == nil && len(f) > 0 {
			err = fmt.Errorf("the model failed on %d samples; sample %s: %s", len(f), f[0].Source, f[0].Cause)
		}
		return errors.Join(partly(err, kept), s.ledger.Spend(context.WithoutCancel(ctx), learnt.Usage))
	})
	return learnt, err
}
