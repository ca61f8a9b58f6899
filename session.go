package relata

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest"
	"github.com/relata/relata/internal/ask/lookup"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/remote"
	"github.com/relata/relata/internal/store/mirror"
	"github.com/relata/relata/internal/store/neo4j"
	"github.com/relata/relata/pipeline"
)

// need says how a write is set up.
type need struct {
	// create allows a new workspace.
	create bool
	// inputs reads the schema, samples and guidelines afresh, and makes an extractor with the model, which may be nil.
	inputs bool
	model  llm.Model
	budget *llm.Budget
	// dryRun changes nothing, takes no lock and needs no server.
	dryRun   bool
	takeOver bool
}

// session is the workspace while one write holds it.
type session struct {
	ledger    *ledger.Ledger
	settings  remembered
	inputs    inputs
	extractor *pipeline.Extractor
	workers   *remote.Coordinator // nil unless chunks are read elsewhere
	mirror    *mirror.Mirror      // nil on the embedded store
	config    config.Config
}

// write checks all that can be checked, takes the lock, applies changed settings, and runs do.
func (w *Workspace) write(ctx context.Context, n need, do func(*session) error) (err error) {
	l, last, err := w.recall(ctx)
	if err != nil {
		return err
	}
	if l == nil && !n.create {
		_, err := w.openLedger()
		return err
	}
	s := &session{ledger: l, settings: last, config: w.config}
	s.settings.Store = w.storeName(last)
	if n.inputs {
		if s.inputs, err = w.loadInputs(ctx, l, last, true); err != nil {
			return err
		}
		// A scan leaves these out, whether they were given now or before.
		s.config.Schema, s.config.Samples, s.config.Guidelines = s.inputs.schema.path, s.inputs.samples.path, s.inputs.guidelines.path
	}
	var server *neo4j.Store
	if s.settings.Store == config.Neo4j && !n.dryRun {
		if last.Store == "" && w.given.Store == "" {
			w.notice("This new workspace uses Neo4j, because NEO4J_URI is set. Pass --store sqlite for the embedded store.")
		}
		if server, err = w.openNeo4j(ctx, last); err != nil {
			return err
		}
		s.settings.setServer(w.server(last))
	}

	if l == nil || !n.dryRun {
		dir := w.config.Workspace
		if n.dryRun {
			if dir, err = os.MkdirTemp("", "relata-dry-run-"); err != nil {
				return err
			}
			defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
		}
		if s.ledger, err = ledger.Open(dir, ledger.Write); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, s.ledger.Close()) }()
	}
	if n.inputs {
		options := w.extracting(s.inputs, n.model)
		options.Graph = s.ledger.Graph()
		if server != nil {
			if options.Graph, options.Copy = server, options.Graph; len(s.settings.Known) > 0 {
				options.Known = s.ledger.Known
			}
		}
		if s.extractor, err = newExtractor(options); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, s.extractor.Close()) }()
		if queue := remote.QueueOf(ctx); queue != nil && n.model != nil && !n.dryRun {
			if s.workers, err = w.coordinate(queue, s, options, n.budget); err != nil {
				return err
			}
			defer s.workers.Close(ctx)
		}
	}
	if !n.dryRun {
		if err := w.adopt(ctx, s, server, last, n); err != nil {
			return err
		}
	}
	return do(s)
}

// adopt makes the session's store and inputs the workspace's.
func (w *Workspace) adopt(ctx context.Context, s *session, server *neo4j.Store, last remembered, n need) error {
	if server != nil {
		s.mirror = mirror.New(s.ledger, server)
		if err := s.mirror.Claim(ctx, n.takeOver); err != nil {
			return err
		}
	} else if err := s.ledger.KeepLog(ctx, false); err != nil {
		return err
	}
	if n.inputs {
		if server != nil && len(s.settings.Known)+len(last.Known) > 0 {
			if err := s.ledger.SetKnown(ctx, knownNodes(ctx, server, s.settings.Known)); err != nil {
				return err
			}
		}
		in := s.inputs
		err := errors.Join(s.ledger.SetSchema(ctx, in.schema.value), s.ledger.Remember(ctx, keySamples, in.samples.value),
			s.ledger.Remember(ctx, keyGuidelines, in.guidelines.value))
		if err == nil && in.guidance() != last.Guidance {
			err = s.ledger.MarkStale(ctx, s.extractor.Guidance)
		}
		if err != nil {
			return err
		}
		r := &s.settings
		r.Schema, r.Samples, r.Guidelines = w.portable(in.schema.path), w.portable(in.samples.path), w.portable(in.guidelines.path)
		r.Guidance, r.Model = in.guidance(), in.model
	}
	if server != nil {
		if err := s.mirror.Prime(ctx); err != nil {
			return err
		}
	}
	return s.ledger.Remember(ctx, keySettings, s.settings)
}

func knownNodes(ctx context.Context, server *neo4j.Store, labels []config.KnownNodes) func(func(graph.Entity, error) bool) {
	return func(yield func(graph.Entity, error) bool) {
		for _, label := range labels {
			for node, err := range server.Known(ctx, label) {
				if !yield(node, err) {
					return
				}
			}
		}
	}
}

// runner returns a runner that, without a model, asks about no near matches.
func (s *session) runner(withModel bool) *ingest.Runner {
	r := &ingest.Runner{Ledger: s.ledger, Config: s.config}
	if withModel && s.workers != nil {
		r.Extractor = s.workers
	} else if withModel {
		r.Extractor = s.extractor
	}
	if s.mirror != nil {
		r.CatchUp = s.mirror.Sync
	}
	return r
}

// catchUp carries a committed change to Neo4j.
func (s *session) catchUp(ctx context.Context) error {
	if s.mirror == nil {
		return nil
	}
	if err := s.mirror.Sync(ctx); err != nil {
		return fmt.Errorf("%w: %w; the change is in the workspace, and the next write copies it to Neo4j", ErrIncomplete, err)
	}
	return nil
}

// sumUp adds the state of the graph to a run's report, even if the run was interrupted.
func (s *session) sumUp(ctx context.Context, report *Report, diff *ledger.Diff) error {
	ctx = context.WithoutCancel(ctx)
	entities, facts, err := s.ledger.Size(ctx)
	report.Store, report.Entities, report.Facts = s.settings.Store, entities, facts
	if err == nil && diff != nil {
		report.Gained, report.Lost, err = s.ledger.Difference(ctx, diff)
		lookup.SortFacts(report.Gained)
		lookup.SortFacts(report.Lost)
	}
	if err == nil && s.extractor != nil {
		var stale []graph.ChunkID
		stale, err = staleChunks(ctx, s.ledger, s.extractor, s.inputs, s.settings)
		report.Stale = len(stale)
	}
	return err
}
