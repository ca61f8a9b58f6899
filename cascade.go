package relata

import (
	"context"

	"github.com/relata/relata/ingest"
	"github.com/relata/relata/internal/extract"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/remote"
	"github.com/relata/relata/pipeline"
)

// share returns that of the chunks which the agent may read in a local reader's place. It is 0 without a cascade.
func (in inputs) share() float64 {
	if extract.NeedsModel(in.reader) {
		return 0
	}
	return in.escalate
}

// checkCascade refuses a job whose share cannot be kept to, or cannot be read. Elsewhere says that the model is not
// called from here.
func (w *Workspace) checkCascade(in inputs, elsewhere bool) error {
	if extract.NeedsModel(in.reader) && orLast(w.given.Extract.Escalate, 0) > 0 {
		return hint.Add(usagef("only a local reader escalates chunks, and here the agent would read them all"),
			"pass --reader patterns or --reader DIR, or else --escalate 0")
	}
	if _, err := w.client(); err != nil && in.share() > 0 && !elsewhere {
		return hint.Add(usagef("escalating chunks needs a model: %w", err), "or pass --escalate 0")
	}
	return nil
}

// staff gives a runner its readers and its judge, here or on the queue's workers. Dismiss follows the run.
func (s *writer) staff(
	ctx context.Context, r *ingest.Runner, budget *llm.Budget, options RunOptions,
) (dismiss func(), err error) {
	agent := extract.AgentOf(s.extractor)
	r.Extractor, r.Weigher, dismiss = s.extractor, extract.Judge(s.extractor), func() {}
	// A sample has too few chunks to say which of a corpus are doubted most.
	if s.inputs.share() > 0 && options.Sample == 0 {
		r.Agent, r.Config.Extract.Escalate = agent, new(s.inputs.share())
	}
	if s.Queue == nil || options.DryRun {
		return dismiss, nil
	}
	var teams []*remote.Coordinator
	dismiss = func() {
		for _, workers := range teams {
			workers.Close(ctx)
		}
	}
	// A trained reader's workers may have no model, so unless the agent reads too, names are judged here.
	if extract.Trained(s.inputs.reader) {
		workers, err := s.coordinate(s.options, s.extractor, nil)
		if err != nil {
			return dismiss, err
		}
		r.Extractor, teams = workers, append(teams, workers)
	}
	if r.Agent == nil && !extract.NeedsModel(s.inputs.reader) {
		return dismiss, nil
	}
	asAgent := s.options
	asAgent.Reader = extract.Agent
	workers, err := s.coordinate(asAgent, agent, budget)
	if err != nil {
		return dismiss, err
	}
	teams, s.callers = append(teams, workers), append(s.callers, workers)
	r.Weigher, r.Config.Extract.SkipNearMatches = workers, s.config.Extract.SkipNearMatches
	if r.Agent != nil {
		r.Agent = workers
	} else {
		r.Extractor = workers
	}
	return dismiss, nil
}

// coordinate hands an extractor's chunks to the workers on the queue.
func (s *writer) coordinate(o pipeline.Options, e *pipeline.Extractor, budget *llm.Budget) (*remote.Coordinator, error) {
	agent := extract.NeedsModel(o.Reader)
	if agent && o.ModelName == "" {
		return nil, usagef("name the model that the workers are to use: set RELATA_MODEL")
	}
	// A worker embeds all the samples on its first chunk's part of the budget, which is far too small.
	paid := s.config.Model.Embedding != "" && s.localEmbedding == nil
	if budget != nil && paid && len(o.Samples)+len(o.Memories) > 0 {
		return nil, hint.Add(usagef("workers cannot embed samples under a cap"),
			"drop --max-tokens and --max-cost, or model.embedding")
	}
	snapshot, err := remote.NewSnapshot(s.ledger.ID(), o, s.config.Model)
	if err != nil {
		return nil, err
	}
	if agent && s.server != nil {
		snapshot.Graph = &remote.Graph{Database: s.settings.Database, LabelPrefix: s.settings.LabelPrefix}
	} else if agent {
		s.tell("Workers cannot search the embedded store, so they read without the graph." + hint.Of("use --store neo4j"))
	}
	return remote.NewCoordinator(s.Queue, snapshot, e, s.ledger, budget), nil
}
