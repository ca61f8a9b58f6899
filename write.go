package relata

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"github.com/relata/relata/config"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/store/mirror"
)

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
		if err := s.adoptInputs(ctx, first, model); err != nil {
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
	first, err := w.checkNew(ctx)
	if err != nil {
		return err
	}
	return w.locked(ctx, ledger.Edit, func(s *writer) error {
		if s.ledger.BesideRun() {
			return nil
		}
		return s.adoptInputs(ctx, first, nil)
	})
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
	s.dry = true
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
			w.tell("This new workspace uses Neo4j, because NEO4J_URI is set." +
				hint.Of("pass --store sqlite for the embedded store"))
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
	err = cmp.Or(err, l.Record(context.WithoutCancel(ctx)))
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
