package relata

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest"
	"github.com/relata/relata/internal/extract"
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

	// These are set by prepare.
	inputs    inputs
	options   pipeline.Options
	extractor *pipeline.Extractor
	// callers are set for a run that reads chunks.
	callers []caller
}

// edit makes a short write to an existing workspace, even while a run is under way.
func (w *Workspace) edit(ctx context.Context, do func(*writer) error) error {
	if _, err := w.openLedger(); err != nil {
		return err
	}
	copiedByRun := false
	err := w.locked(ctx, ledger.Edit, func(s *writer) error {
		if s.ledger.BesideRun() {
			copiedByRun = s.last.Store == config.Neo4j
			return do(s)
		}
		if err := s.connect(ctx); err != nil {
			return err
		}
		if err := s.save(ctx, false); err != nil {
			return err
		}
		return do(s)
	})
	if err == nil && copiedByRun && w.awaitCopy(ctx) != nil {
		w.notice("The change is in the workspace, and the run under way will copy it to Neo4j.")
	}
	return err
}

// awaitCopy gives a run a moment to carry an edit to Neo4j.
func (w *Workspace) awaitCopy(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	l, last, err := w.recallExisting(ctx)
	if err != nil {
		return err
	}
	server, err := w.openNeo4j(ctx, last)
	if err != nil {
		return err
	}
	return mirror.New(l, server).Await(ctx)
}

// run makes a long write to an existing workspace.
func (w *Workspace) run(ctx context.Context, do func(*writer) error) error {
	if _, err := w.openLedger(); err != nil {
		return err
	}
	return w.locked(ctx, ledger.Write, func(s *writer) error {
		if err := s.connect(ctx); err != nil {
			return err
		}
		if err := s.save(ctx, false); err != nil {
			return err
		}
		return do(s)
	})
}

// runWithInputs is run after the schema, samples and guidelines have been read afresh and made the workspace's. It
// creates the workspace if need be. The writer's extractor calls the model, which may be nil.
func (w *Workspace) runWithInputs(ctx context.Context, model provider, do func(*writer) error) error {
	first, err := w.checkNew(ctx)
	if err != nil {
		return err
	}
	return w.locked(ctx, ledger.Write, func(s *writer) error {
		if err := s.connect(ctx); err != nil {
			return err
		}
		if err := s.prepare(ctx, first, model); err != nil {
			return err
		}
		if err := s.save(ctx, false); err != nil {
			return err
		}
		return do(s)
	})
}

// create makes the workspace if there is none.
func (w *Workspace) create(ctx context.Context) error {
	if l, _, err := w.recall(ctx); l != nil || err != nil {
		return err
	}
	return w.configure(ctx)
}

// configure is create, and makes today's schema, samples and guidelines the workspace's. A run that is under way
// keeps its own.
func (w *Workspace) configure(ctx context.Context) error {
	if err := w.runWithInputs(ctx, nil, func(*writer) error { return nil }); !errors.Is(err, ErrBusy) {
		return err
	}
	return nil
}

// dryRun is runWithInputs for a job that changes nothing. It takes no lock and needs no server.
func (w *Workspace) dryRun(ctx context.Context, model provider, do func(*writer) error) (err error) {
	l, last, err := w.recall(ctx)
	if err != nil {
		return err
	}
	if l == nil {
		var dir string
		if dir, err = os.MkdirTemp("", "relata-dry-run-"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
		if l, err = ledger.Open(dir, ledger.Write); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, l.Close()) }()
	}
	s := w.newWriter(l, last)
	if err := s.prepare(ctx, nil, model); err != nil {
		return err
	}
	return errors.Join(do(s), s.extractor.Close())
}

// checkNew tries the inputs and the server before a workspace is created, so that a mistake leaves nothing behind. It
// returns the inputs, or nil if the workspace exists.
func (w *Workspace) checkNew(ctx context.Context) (*inputs, error) {
	l, none, err := w.recall(ctx)
	if l != nil || err != nil {
		return nil, err
	}
	in, err := w.loadInputs(ctx, nil, none, true)
	if err == nil && w.storeName(none) == config.Neo4j {
		if w.given.Store == "" {
			w.notice("This new workspace uses Neo4j, because NEO4J_URI is set. Pass --store sqlite for the embedded store.")
		}
		_, err = w.openNeo4j(ctx, none)
	}
	return &in, err
}

// locked holds the workspace while do runs. The settings are read under the lock, or saving them could undo another
// writer's.
func (w *Workspace) locked(ctx context.Context, mode ledger.Mode, do func(*writer) error) (err error) {
	l, err := ledger.Open(w.config.Workspace, mode)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, l.Close()) }()
	var last remembered
	if err := l.Setting(ctx, keySettings, &last); err != nil {
		return err
	}
	s := w.newWriter(l, last)
	if err = do(s); s.extractor != nil {
		err = errors.Join(err, s.extractor.Close())
	}
	if s.mirror == nil {
		return err
	}
	// An edit leaves its copy to the run, so the run must not end with one that it has not seen.
	edited, late := l.ExcludeEdits(ctx)
	if edited && late == nil && ctx.Err() == nil {
		late = s.catchUp(ctx)
	}
	return cmp.Or(err, late)
}

func (w *Workspace) newWriter(l *ledger.Ledger, last remembered) *writer {
	s := &writer{Workspace: w, ledger: l, last: last, settings: last}
	s.settings.Store = w.storeName(last)
	return s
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
	if s.Queue != nil && s.inputs.reader == extract.Patterns {
		return usagef("workers run only the agent; drop --temporal for the patterns reader, or pass --reader agent")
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
		s.ledger.Remember(ctx, keyGuidelines, in.guidelines.value))
	if err == nil && in.guidance() != s.last.Guidance {
		err = s.ledger.MarkStale(ctx, s.extractor.Guidance)
	}
	r := &s.settings
	r.Schema, r.Samples = s.portable(in.schema.path), s.portable(in.samples.path)
	r.Guidelines, r.Guidance, r.Model = s.portable(in.guidelines.path), in.guidance(), in.model
	r.Reader = in.reader
	return err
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

// runner returns a runner that calls no model.
func (s *writer) runner() *ingest.Runner {
	r := &ingest.Runner{Ledger: s.ledger, Config: s.config}
	if s.extractor != nil {
		// A scan leaves these out, whether they were given now or before.
		in := s.inputs
		r.Config.Schema, r.Config.Samples, r.Config.Guidelines = in.schema.path, in.samples.path, in.guidelines.path
		if in.reader == extract.Patterns && !s.hasModel() {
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
		return fmt.Errorf("%w: %w; the change is in the workspace, and the next write copies it to Neo4j", ErrIncomplete, err)
	}
	return nil
}
