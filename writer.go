package relata

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest"
	"github.com/relata/relata/internal/extract"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/internal/store/mirror"
	"github.com/relata/relata/internal/store/neo4j"
	"github.com/relata/relata/pipeline"
)

// writer is the workspace while one write holds it.
type writer struct {
	*Workspace
	ledger *ledger.Ledger
	// last is what the ledger remembered once the lock was held, and settings what it is to remember.
	last, settings remembered
	server         *neo4j.Store   // nil on the embedded store, and in a dry run
	mirror         *mirror.Mirror // likewise

	dry bool // the job only estimates

	// These are set by prepare.
	inputs    inputs
	options   pipeline.Options
	extractor *pipeline.Extractor
	// callers are set for a run that reads chunks.
	callers []caller
}

func (w *Workspace) newWriter(l *ledger.Ledger, last remembered) *writer {
	s := &writer{Workspace: w, ledger: l, last: last, settings: last}
	s.settings.Store = w.storeName(last)
	return s
}

func (s *writer) adoptInputs(ctx context.Context, first *inputs, model provider) error {
	if err := s.connect(ctx); err != nil {
		return err
	}
	if err := s.prepare(ctx, first, model); err != nil {
		return err
	}
	return s.save(ctx, false)
}

// connect opens Neo4j, if that is the store.
func (s *writer) connect(ctx context.Context) (err error) {
	if s.settings.Store != config.Neo4j {
		return nil
	}
	if s.server, err = s.openNeo4j(ctx, s.last); err == nil {
		s.settings.setServer(s.serverSettings(s.last))
		s.mirror = mirror.New(s.ledger, s.server)
	}
	return err
}

// prepare reads the inputs and makes the extractor. First is what checkNew returned.
func (s *writer) prepare(ctx context.Context, first *inputs, model provider) (err error) {
	if first != nil && s.last.Store == "" {
		s.inputs = *first
	} else if s.inputs, err = s.loadInputs(ctx, s.ledger, s.last, true); err != nil {
		return err
	}
	s.options = s.extracting(s.inputs, model)
	s.options.Graph = s.ledger.Graph()
	if s.server != nil {
		s.options.Graph, s.options.Copy = s.server, s.ledger.Graph()
		if len(s.settings.Known) > 0 {
			s.options.Known = s.ledger.Known
		}
	}
	if s.extractor, err = newExtractor(s.options); err != nil || model == nil {
		return err
	}
	return s.checkReader()
}

// checkReader refuses a job that reads chunks, before it has changed anything, if the reader cannot do it.
func (s *writer) checkReader() error {
	if s.Queue != nil && s.inputs.reader == extract.Patterns && s.inputs.share() == 0 {
		return hint.Add(usagef("workers run only the agent and trained readers"), "drop --temporal for the patterns reader")
	}
	if err := s.checkCascade(s.inputs, s.Queue != nil || s.dry); err != nil {
		return err
	}
	if err := extract.Ready(s.extractor); err != nil {
		return mark.As(ErrUsage, err)
	}
	s.noticeReader(s.inputs)
	return nil
}

// save makes the writer's store, and its inputs if it has read them, the workspace's.
func (s *writer) save(ctx context.Context, takeOver bool) (err error) {
	if s.mirror != nil {
		err = s.mirror.Claim(ctx, takeOver)
	} else {
		err = s.ledger.KeepLog(ctx, false)
	}
	if err == nil && s.extractor != nil {
		err = s.saveInputs(ctx)
	}
	if err == nil && s.mirror != nil {
		err = s.mirror.Prime(ctx)
	}
	if err == nil {
		err = s.ledger.RecordPlace(ctx)
	}
	if err != nil {
		return err
	}
	return s.ledger.Remember(ctx, keySettings, s.settings)
}

func (s *writer) saveInputs(ctx context.Context) error {
	if s.server != nil && len(s.settings.Known)+len(s.last.Known) > 0 {
		if err := s.ledger.SetKnown(ctx, knownNodes(ctx, s.server, s.settings.Known)); err != nil {
			return err
		}
	}
	in := s.inputs
	err := errors.Join(s.ledger.SetSchema(ctx, in.schema.value), s.ledger.Remember(ctx, keySamples, in.samples.value),
		s.ledger.Remember(ctx, keyGuidelines, in.guidelines.value), s.ledger.SetMinConfidence(ctx, in.minConfidence))
	if err == nil && in.guidance() != s.last.Guidance {
		err = s.ledger.MarkStale(ctx, extract.AgentOf(s.extractor).Guidance)
	}
	r := &s.settings
	r.Schema, r.Samples = s.portable(in.schema.path), s.portable(in.samples.path)
	r.Guidelines, r.Guidance, r.Model = s.portable(in.guidelines.path), in.guidance(), in.model
	r.MinConfidence, r.Escalate = in.minConfidence, in.escalate
	if r.Reader = in.reader; extract.Trained(in.reader) {
		r.Reader = s.portable(in.reader)
	}
	return err
}

func knownNodes(ctx context.Context, server *neo4j.Store, labels []config.KnownNodes) iter.Seq2[graph.Entity, error] {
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

// runner returns a runner that calls no model.
func (s *writer) runner() *ingest.Runner {
	r := &ingest.Runner{Ledger: s.ledger, Config: s.config}
	if s.extractor != nil {
		// A scan leaves these out, whether they were given now or before.
		in := s.inputs
		r.Config.Schema, r.Config.Samples, r.Config.Guidelines = in.schema.path, in.samples.path, in.guidelines.path
		r.Config.Extract.Reader = in.reader
		if !extract.NeedsModel(in.reader) && !s.HasModel() {
			r.Config.Extract.SkipNearMatches = true // there is no one to judge them
		}
	}
	if s.mirror != nil {
		r.CatchUp = s.mirror.Sync
	}
	return r
}

// catchUp carries a committed change to Neo4j.
func (s *writer) catchUp(ctx context.Context) error {
	if s.mirror == nil {
		return nil
	}
	if err := s.mirror.Sync(ctx); err != nil {
		return fmt.Errorf("%w: %w; the change is in the workspace, and the next write copies it to Neo4j",
			ErrIncomplete, err)
	}
	return nil
}
