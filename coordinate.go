package relata

import (
	"github.com/relata/relata/config"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/remote"
	"github.com/relata/relata/pipeline"
)

// coordinate hands a session's reading to the workers on a queue.
func (w *Workspace) coordinate(
	queue remote.Queue, s *session, options pipeline.Options, budget *llm.Budget,
) (*remote.Coordinator, error) {
	if options.ModelName == "" {
		return nil, usagef("name the model that the workers are to use: set RELATA_MODEL")
	}
	// A worker embeds all the samples on its first chunk's part of the budget, which is far too small.
	if budget != nil && w.config.Model.Embedding != "" && len(options.Samples)+len(options.Memories) > 0 {
		return nil, usagef("workers cannot embed samples under --max-tokens or --max-cost; drop the cap or model.embedding")
	}
	snapshot := remote.NewSnapshot(s.ledger.ID(), options, w.config.Model)
	if s.settings.Store == config.Neo4j {
		server := w.server(s.settings)
		snapshot.Graph = &remote.Graph{Database: server.Database, LabelPrefix: server.LabelPrefix}
	} else {
		w.notice("Workers cannot search the embedded store, so they read without the graph. Use --store neo4j to change that.")
	}
	return remote.NewCoordinator(queue, snapshot, s.extractor, s.ledger, budget), nil
}
