package teach

import (
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/mark"
)

// EvalOptions are the choices of an Eval.
type EvalOptions struct {
	graph.Ablation
	// Predictions, if not nil, are scored by their ids, and no model is called.
	Predictions []graph.Sample
	// Symmetric names relations that are symmetric, besides those that the schema says are.
	Symmetric []string
	// Checks is the most behavioural checks of each kind. Each costs a call.
	Checks int
	// MaxTokens and MaxCost cap the spending; 0 means no cap.
	MaxTokens int
	MaxCost   float64
	// Each, if set, is given every new prediction. Those of an Eval that was cut short can be passed as Earlier.
	Each    func(graph.Prediction) error
	Earlier []graph.Prediction
}

// check refuses options that make no sense for the gold texts.
func (o EvalOptions) check(gold []graph.Sample) error {
	if len(gold) == 0 || o.Checks < 0 || o.Checks > 0 && o.Predictions != nil {
		return mark.Usagef("eval needs a labelled text; --checks takes a number above 0, and needs a model")
	}
	return nil
}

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

// DistillOptions are the choices of a Distill.
type DistillOptions struct {
	// Unreviewed also takes the readings that no person has confirmed, less any rejected facts.
	Unreviewed bool
	// Rationales puts a short thought before the facts of most rows.
	Rationales bool
	// Swaps is how many copies with other names are made of each training text.
	Swaps int
}

// StartOptions are the choices of an Init or a Draft.
type StartOptions struct {
	// Goal is a sentence on what the graph is wanted for, which Init designs the schema to.
	Goal string
	// Passages is how many the model reads; 0 means 20.
	Passages int
	// MaxTokens and MaxCost cap the spending; 0 means no cap.
	MaxTokens int
	MaxCost   float64
	// Each, if set, is given what the model read in each passage.
	Each func(graph.Prediction) error
}

// Written is what Init, Draft or Label made.
type Written struct {
	Files []string `json:"files"`
	// Passages counts those that were drafted, or that became labelled texts.
	Passages int `json:"passages"`
	graph.Usage
}

// Partial is an error that came after some work was done and kept.
type Partial struct{ error }

func (p Partial) Unwrap() error { return p.error }

// partial marks an error as Partial if some work was kept.
func partial(err error, some bool) error {
	if err != nil && some {
		return Partial{err}
	}
	return err
}

// Notice tells a person what they should know although nothing failed.
type Notice func(format string, args ...any)
