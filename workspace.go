// Package relata turns a corpus into a knowledge graph in which every fact shows the words it came from, and keeps
// that graph true as the documents change.
//
// Open a Workspace, Ingest some files, and query it with Entity, Search, Path or Facts.
package relata

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest"
	"github.com/relata/relata/internal/ask/plan"
	"github.com/relata/relata/internal/curate"
	"github.com/relata/relata/internal/embed"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/internal/remote"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/store/mirror"
	"github.com/relata/relata/internal/store/neo4j"
)

// Errors to test for with errors.Is. graph.ErrNotFound is another.
var (
	// ErrUsage means that the arguments or settings make no sense, and that nothing was done.
	ErrUsage = mark.ErrUsage
	// ErrIncomplete means that part of the work is done and kept, and that running again continues it.
	ErrIncomplete = ingest.ErrIncomplete
	// ErrUnconfirmed means that most of a corpus is gone, and that its documents were kept for want of RunOptions.Yes.
	ErrUnconfirmed = ingest.ErrUnconfirmed
	// ErrAmbiguous means that a name stands for several entities or facts. The message lists their ids.
	ErrAmbiguous = curate.ErrAmbiguous
	// ErrChanged means that a decision was not made, because what it is about is no longer as the person saw it.
	ErrChanged = curate.ErrChanged
	// ErrBusy means that another run holds the workspace.
	ErrBusy = ledger.ErrBusy
	// ErrNoWorkspace means that nothing has been written to the workspace's folder yet.
	ErrNoWorkspace = ledger.ErrMissing
)

func usagef(format string, args ...any) error { return mark.Usagef(format, args...) }

// Workspace is a corpus's ledger and graph. It is safe for concurrent use. A run, such as Ingest, holds the
// workspace only while it lasts, and a second one, in this process or another, gets ErrBusy. Decide, Undo and other
// short writes work meanwhile. Stages, model calls and commits are logged to log/slog's default logger at level Debug.
type Workspace struct {
	// Notice, if set, is told what a person should know although nothing failed. Set it before the first call.
	Notice func(message string)
	// Queue, if set, has chunks read by its workers. The command sets it for --temporal.
	Queue remote.Queue

	// given is the caller's settings, whose gaps the workspace's memory fills; config has the defaults too.
	given, config config.Config
	// client is shared, so that rate limits hold across calls.
	client          func() (*llm.Client, error)
	embeddingClient func() (embed.Client, error)
	// localEmbedding is nil unless the embedding model needs no server.
	localEmbedding *embed.Local
	// examples saves preparing the learnt questions for each one that is asked.
	examples plan.Cache
	viewer   ingest.Viewer

	mu         sync.Mutex
	ledger     *ledger.Ledger // for reading; see openLedger
	superseded *ledger.Ledger // a copy that calls under way may still be reading
	neo4j      *neo4j.Store   // see openNeo4j

	toldBehind atomic.Bool
}

// Open checks the settings. Files and servers are opened as they are needed, and the first write creates the
// workspace. config.Load reads settings from relata.yaml and the environment.
func Open(settings config.Config) (*Workspace, error) {
	if err := settings.Validate(); err != nil {
		return nil, mark.As(ErrUsage, err)
	}
	w := &Workspace{given: settings, config: settings.WithDefaults()}
	w.client = sync.OnceValues(func() (*llm.Client, error) {
		client, err := llm.New(w.config.Model, w.config.Extract.Concurrency)
		if err == nil {
			client.OnStepDown(w.tell)
		}
		return client, err
	})
	w.localEmbedding = embed.NewLocal(settings.Model.Embedding, w.tell)
	w.embeddingClient = sync.OnceValues(w.newEmbeddingClient)
	return w, nil
}

// Dir returns the workspace's folder, which may not exist yet.
func (w *Workspace) Dir() string { return w.config.Workspace }

// Close releases the workspace's files and connections.
func (w *Workspace) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	errs := []error{w.viewer.Close(), w.localEmbedding.Close()}
	for _, l := range []*ledger.Ledger{w.ledger, w.superseded} {
		if l != nil {
			errs = append(errs, l.Close())
		}
	}
	if w.neo4j != nil {
		errs = append(errs, w.neo4j.Close())
	}
	w.ledger, w.superseded, w.neo4j = nil, nil, nil
	return errors.Join(errs...)
}

func (w *Workspace) notice(format string, args ...any) { w.tell(fmt.Sprintf(format, args...)) }

func (w *Workspace) tell(message string) {
	if w.Notice != nil {
		w.Notice(message)
	}
}

// openLedger returns the shared ledger for reading, or ErrNoWorkspace.
func (w *Workspace) openLedger() (*ledger.Ledger, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.ledger != nil && w.ledger.Superseded() {
		w.superseded, w.ledger = w.ledger, nil
	}
	if w.ledger == nil {
		l, err := ledger.Open(w.config.Workspace, ledger.Read)
		if errors.Is(err, ledger.ErrMissing) {
			return nil, hint.Add(fmt.Errorf("%w; add documents first", err), "run `relata ingest`, or name another with --workspace")
		} else if err != nil {
			return nil, err
		}
		w.ledger = l
	}
	return w.ledger, nil
}

// storeName is the store that was given, or else last used, or else the one that the settings point to.
func (w *Workspace) storeName(last remembered) string {
	if w.given.Store == "" && last.Store == "" && w.given.Neo4j.URI != "" {
		return config.Neo4j
	}
	return cmp.Or(w.given.Store, last.Store, config.SQLite)
}

// openNeo4j returns the shared connection.
func (w *Workspace) openNeo4j(ctx context.Context, last remembered) (*neo4j.Store, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.neo4j == nil {
		s, err := neo4j.Open(ctx, w.serverSettings(last))
		if err != nil {
			return nil, err
		}
		w.neo4j = s
	}
	return w.neo4j, nil
}

// reader returns the store to query. Neo4j alone is enough: it needs no workspace.
func (w *Workspace) reader(ctx context.Context) (store.Reader, error) {
	return w.readerUnless(ctx, (*mirror.Mirror).Behind)
}

// readerUnless passes over a Neo4j that lacks part of the graph, since the ledger holds all of it.
func (w *Workspace) readerUnless(
	ctx context.Context, lacks func(*mirror.Mirror, context.Context) (bool, error),
) (store.Reader, error) {
	l, last, err := w.recall(ctx)
	if err != nil {
		return nil, err
	}
	if w.storeName(last) == config.Neo4j {
		server, err := w.openNeo4j(ctx, last)
		if err != nil {
			return nil, err
		}
		if l == nil {
			if state, err := server.State(ctx); err != nil || state.Workspace != "" {
				return server, err
			}
		} else if behind, err := lacks(mirror.New(l, server), ctx); err != nil || !behind {
			return server, err
		} else if !w.toldBehind.Swap(true) {
			w.notice("Neo4j is behind the workspace, so this comes from the workspace. " +
				"Unless a run is under way, `relata rebuild` brings Neo4j up to date.")
		}
	}
	if l, err = w.openLedger(); err != nil {
		return nil, err
	}
	return l.Graph(), nil
}

// provider is the model's server.
type provider interface {
	llm.Model
	embed.Client
	caller
	OnStepDown(notice func(message string))
}

// HasModel reports whether the settings are enough to call a model.
func (w *Workspace) HasModel() bool {
	_, err := w.client()
	return err == nil
}

// model returns the configured model under caps for one job; 0 means none.
func (w *Workspace) model(maxTokens int, maxCost float64) (provider, error) {
	budget, err := w.budget(maxTokens, maxCost)
	model := w.modelWithin(budget)
	model.OnStepDown(w.tell)
	return model, err
}

func (w *Workspace) budget(maxTokens int, maxCost float64) (*llm.Budget, error) {
	switch {
	case maxTokens < 0 || !(maxCost >= 0):
		return nil, hint.Add(usagef("a cap cannot be negative"), "check --max-tokens and --max-cost")
	case maxCost > 0 && w.config.Model.Prices == config.Prices{}:
		return nil, hint.Add(usagef("a cap on cost needs prices"),
			"for --max-cost, set model.prices.input and model.prices.output in relata.yaml; or use --max-tokens")
	}
	return llm.NewBudget(maxTokens, maxCost, w.config.Model.Prices), nil
}

// modelWithin makes missing settings an error only when the model is called, since many jobs turn out to need no call.
func (w *Workspace) modelWithin(budget *llm.Budget) provider {
	client, err := w.client()
	if err != nil {
		return absentModel{err}
	}
	return client.Within(budget)
}

type absentModel struct{ reason error }

func (absentModel) StepDowns() []string     { return nil }
func (absentModel) OnStepDown(func(string)) {}

func (m absentModel) Complete(context.Context, llm.Request) (llm.Reply, error) {
	return llm.Reply{}, fmt.Errorf("%w: %w", llm.ErrUnavailable, m.reason)
}

func (m absentModel) Embed(context.Context, string, []string) ([][]float32, graph.Usage, error) {
	return nil, graph.Usage{}, fmt.Errorf("%w: %w", llm.ErrUnavailable, m.reason)
}
