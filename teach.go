package relata

import (
	"context"
	"errors"
	"fmt"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest"
	"github.com/relata/relata/internal/curate"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/load"
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/internal/teach"
)

type (
	// EvalOptions are the choices of an Eval.
	EvalOptions = teach.EvalOptions
	// LearnOptions are the choices of a Learn. The zero value calls no model.
	LearnOptions = teach.LearnOptions
	// DistillOptions are the choices of a Distill.
	DistillOptions = teach.DistillOptions
	// StartOptions are the choices of an Init or a Draft.
	StartOptions = teach.StartOptions
	// Written is what Init, Draft or Label made.
	Written = teach.Written
)

// ReadSamples reads labelled texts from JSON Lines or a JSON list.
func ReadSamples(path string) ([]graph.Sample, error) { return load.Samples(path) }

// Eval reads labelled texts as Ingest would, and scores the result. It needs no workspace, and changes neither graph
// nor memory. No text is shown a sample, memory or fact that comes from its own sentences.
//
// If it stops part-way, or the model fails on a text, the scores so far come with ErrIncomplete.
func (w *Workspace) Eval(ctx context.Context, gold []graph.Sample, options EvalOptions) (graph.Evaluation, error) {
	model, err := w.model(options.MaxTokens, options.MaxCost)
	if err != nil {
		return graph.Evaluation{}, err
	}
	l, in, err := w.currentInputs(ctx)
	if err != nil {
		return graph.Evaluation{}, err
	}
	if options.Predictions == nil {
		if err := w.checkCascade(in, false); err != nil {
			return graph.Evaluation{}, err
		}
		w.noticeReader(in)
	}
	evaluation, err := teach.Eval(ctx, w.trial(in, model, l, options.Each), gold, options, w.notice)
	return evaluation, teachingError(err)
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
	if !w.HasModel() && options.Practice > 0 {
		w.notice("No model is set, so the samples are kept, but no mistakes or lessons are found.")
		options.Practice = 0
	}
	err = w.runWithInputs(ctx, nil, func(s *writer) (err error) {
		learnt, err = teach.Learn(ctx, w.trial(s.inputs, model, s.ledger, options.Each), s.ledger, samples, options)
		return teachingError(err)
	})
	return learnt, err
}

// Memories lists what the extractor has learnt. With a text, it lists the corrections, lessons and entity profiles
// that bear on the text instead.
func (w *Workspace) Memories(ctx context.Context, about string) (memories []graph.Memory, err error) {
	l, err := w.openLedger()
	if err != nil {
		return nil, err
	}
	if about == "" {
		memories, err = teach.Memories(ctx, l)
	} else {
		memories, err = teach.Recall(ctx, l, about)
	}
	return orEmpty(memories), err
}

// Forget deletes memories, named by id, by kind or as "all", and returns them. A decision whose memory is deleted
// still holds in the graph.
func (w *Workspace) Forget(ctx context.Context, which []string) (gone []graph.Memory, err error) {
	err = w.edit(ctx, func(s *writer) error {
		gone, err = teach.Forget(ctx, s.ledger, which)
		return err
	})
	return orEmpty(gone), err
}

// Trace returns a fact, which a Correction names, and the readings that made it in up to the given number of
// documents. An imported or added fact has none.
func (w *Workspace) Trace(ctx context.Context, fact Correction, sources int) (graph.Fact, []graph.Trace, error) {
	if sources < 1 {
		return graph.Fact{}, nil, usagef("--sources takes a number above 0")
	}
	l, err := w.openLedger()
	if err != nil {
		return graph.Fact{}, nil, err
	}
	found, err := curate.Curator{Ledger: l}.FindFact(ctx, fact, "")
	if err != nil {
		return graph.Fact{}, nil, err
	}
	facts := []graph.Fact{found}
	if err := l.Graph().Cite(ctx, facts, sources); err != nil {
		return graph.Fact{}, nil, err
	}
	traces, err := l.Traces(ctx, found.ID, sources)
	return facts[0], orEmpty(traces), err
}

// Distill writes train.jsonl and validation.jsonl, for fine-tuning a small model, into a folder. They hold the samples,
// the learnt texts, and the chunks whose every fact a person has ruled on. It calls no model and needs no workspace.
func (w *Workspace) Distill(ctx context.Context, dir string, options DistillOptions) (
	made graph.Distillation, err error,
) {
	l, in, err := w.currentInputs(ctx)
	if err != nil {
		return made, err
	}
	return teach.Distill(ctx, w.extracting(in, nil), l, dir, options)
}

// Init writes schema.yaml and guidelines.md into a folder, and a relata.yaml that names them if it has none. The model
// proposes them from passages of the documents under the paths. Without paths they are starters to edit, and no model
// is called. It replaces no file.
func (w *Workspace) Init(ctx context.Context, dir string, paths []string, options StartOptions) (
	made Written, err error,
) {
	if len(paths) == 0 && options.Goal != "" {
		return made, usagef("--goal needs documents to design the schema from; name a file or folder")
	} else if len(paths) == 0 {
		return teach.Init(ctx, teach.Trial{}, teach.Source{}, dir, w.notice)
	}
	// The proposal starts from nothing, and the files that the settings name may be the ones to be written.
	blank := w.given
	blank.Schema, blank.Samples, blank.Guidelines = config.None, config.None, config.None
	fresh := &Workspace{Notice: w.Notice, given: blank, config: w.config, client: w.client}
	defer func() { err = errors.Join(err, fresh.Close()) }()
	trial, source, err := fresh.starting(ctx, paths, options)
	if err != nil {
		return made, err
	}
	made, err = teach.Init(ctx, trial, source, dir, w.notice)
	return made, teachingError(err)
}

// Draft has the model label varied passages of the documents under the paths, other than those that are samples, and
// writes them to a new file for a person to correct. With a local reader they are those that it doubts most, and no
// model is needed. If it stops part-way, the error is ErrIncomplete.
func (w *Workspace) Draft(ctx context.Context, sheet string, paths []string, options StartOptions) (
	made Written, err error,
) {
	trial, source, err := w.starting(ctx, paths, options)
	if err != nil {
		return made, err
	}
	made, err = teach.Draft(ctx, trial, source, sheet, w.notice)
	return made, teachingError(err)
}

// Label adds the passages that a person has ticked in Draft's file to two files of labelled texts: three in four to
// the samples, and the rest to a set held out for Eval. A text that either file has stays there, with its new labels.
func (w *Workspace) Label(ctx context.Context, sheet, samples, heldOut string) (made Written, err error) {
	l, last, err := w.recall(ctx)
	if err != nil {
		return made, err
	}
	// Only a schema file counts: the samples imply a schema only until a person adds to them.
	var schema input[graph.Schema]
	err = schema.read(w, w.given.Schema, last.Schema, load.Schema, func() (graph.Schema, error) { return l.Schema(ctx) })
	if err != nil {
		return made, err
	}
	return teach.Label(schema.value, sheet, samples, heldOut, w.notice)
}

// currentInputs returns the ledger for reading, which is nil without a workspace, and today's inputs.
func (w *Workspace) currentInputs(ctx context.Context) (*ledger.Ledger, inputs, error) {
	l, last, err := w.recall(ctx)
	if err != nil {
		return nil, inputs{}, err
	}
	in, err := w.loadInputs(ctx, l, last, true)
	return l, in, err
}

// starting wires what Init and Draft need.
func (w *Workspace) starting(ctx context.Context, paths []string, o StartOptions) (teach.Trial, teach.Source, error) {
	model, err := w.model(o.MaxTokens, o.MaxCost)
	if err != nil {
		return teach.Trial{}, teach.Source{}, err
	}
	l, in, err := w.currentInputs(ctx)
	if err != nil {
		return teach.Trial{}, teach.Source{}, err
	}
	c := w.config
	c.Schema, c.Samples, c.Guidelines = in.schema.path, in.samples.path, in.guidelines.path
	return w.trial(in, model, l, o.Each), teach.Source{Config: c, Paths: paths, Passages: o.Passages, Goal: o.Goal}, nil
}

// trial wires an extractor for texts outside the corpus. The ledger may be nil; it has all that Neo4j has.
func (w *Workspace) trial(in inputs, model provider, l *ledger.Ledger,
	each func(graph.Prediction) error) teach.Trial {
	options := w.extracting(in, model)
	if l != nil {
		options.Graph = l.Graph()
		if len(w.config.Neo4j.Known) > 0 {
			options.Known = l.Known
		}
	}
	return teach.Trial{
		Options: options, Concurrency: w.config.Extract.Concurrency, Each: each,
		MinConfidence: in.minConfidence, Escalate: in.share(), NoModel: !w.HasModel(),
		Split: func(text string) []graph.Chunk { return ingest.Chunks(text, w.config.Corpus.ChunkSize) },
	}
}

// teachingError gives an error of package teach its public kind.
func teachingError(err error) error {
	if _, partial := errors.AsType[teach.Partial](err); partial && !errors.Is(err, mark.ErrInput) {
		return fmt.Errorf("%w: %w", ErrIncomplete, err)
	}
	if errors.Is(err, mark.ErrInput) {
		return mark.As(ErrUsage, err)
	}
	return classify(err)
}
