package relata

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/load"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/pipeline"
)

// ReadSamples reads labelled texts from JSON Lines or a JSON list.
func ReadSamples(path string) ([]graph.Sample, error) { return load.Samples(path) }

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

// Eval reads labelled texts as Ingest would, and scores the result. It needs no workspace, and changes neither graph
// nor memory. No text is shown a sample, memory or fact that comes from its own sentences.
//
// If it stops part-way, or the model fails on a text, the scores so far come with ErrIncomplete.
func (w *Workspace) Eval(ctx context.Context, gold []graph.Sample, options EvalOptions) (graph.Evaluation, error) {
	if len(gold) == 0 || options.Checks < 0 || options.Checks > 0 && options.Predictions != nil {
		return graph.Evaluation{}, usagef("eval needs a labelled text; --checks takes a number above 0, and needs a model")
	}
	l, last, err := w.recall(ctx)
	if err != nil {
		return graph.Evaluation{}, err
	}
	in, err := w.loadInputs(ctx, l, last, true)
	if err != nil {
		return graph.Evaluation{}, err
	}
	schema, err := withSymmetric(in.schema.value, gold, options.Symmetric)
	if err != nil {
		return graph.Evaluation{}, err
	}
	if options.Predictions != nil {
		evaluation, missing, err := pipeline.Score(gold, options.Predictions, schema)
		if missing > 0 {
			w.notice("%d of the %d gold texts have no prediction with their id, so their triples count as missed.", missing,
				len(gold))
		}
		return evaluation, err
	}
	if len(in.schema.value.Relations) == 0 {
		w.notice("There is no schema, so the model chooses its own predicates. Pass --schema or --samples.")
	} else {
		in.schema.value = schema
	}
	model, err := w.model(options.MaxTokens, options.MaxCost)
	if err != nil {
		return graph.Evaluation{}, err
	}
	trial := w.trial(in, model, l, options.Each)
	evaluation, err := trial.Evaluate(ctx, gold, options.Ablation, options.Earlier, options.Checks)
	failed := slices.DeleteFunc(slices.Clone(evaluation.Predictions),
		func(p graph.Prediction) bool { return p.Failure == "" })
	if err == nil && len(failed) > 0 {
		err = fmt.Errorf("%d could not be read, and count as missed; text %s: %s", len(failed), failed[0].ID,
			failed[0].Failure)
	}
	if err != nil && evaluation.Texts > len(failed) {
		err = fmt.Errorf("%w: scored %d of %d texts: %w", ErrIncomplete, evaluation.Texts, len(gold), err)
	}
	return evaluation, classify(err)
}

func withSymmetric(schema graph.Schema, gold []graph.Sample, relations []string) (graph.Schema, error) {
	if len(schema.Relations) == 0 {
		schema = load.Implied(gold)
	}
	schema.Relations = slices.Clone(schema.Relations)
	var choices []string
	for _, r := range schema.Relations {
		choices = append(choices, r.Name)
	}
	for _, name := range relations {
		i := slices.IndexFunc(choices, func(choice string) bool { return names.Fold(choice) == names.Fold(name) })
		if i < 0 {
			return schema, usagef("--symmetric: there is no relation %q%s", name, names.Suggest(name, choices))
		}
		schema.Relations[i].Symmetric = true
	}
	return schema, nil
}

// trial wires an extractor for texts outside the corpus. The ledger may be nil; it has all that Neo4j has.
func (w *Workspace) trial(in inputs, model provider, l *ledger.Ledger,
	each func(graph.Prediction) error) pipeline.Trial {
	options := w.extracting(in, model)
	if l != nil {
		options.Graph = l.Graph()
		if len(w.config.Neo4j.Known) > 0 {
			options.Known = l.Known
		}
	}
	return pipeline.Trial{
		Options: options, Concurrency: w.config.Extract.Concurrency, Each: each,
		Split: func(text string) []graph.Chunk { return ingest.Chunks(text, w.config.Corpus.ChunkSize) },
	}
}

// partly marks an error that came after some work was kept.
func partly(err error, some bool) error {
	if err = classify(err); err != nil && some && !errors.Is(err, ErrUsage) {
		return fmt.Errorf("%w: %w", ErrIncomplete, err)
	}
	return err
}
