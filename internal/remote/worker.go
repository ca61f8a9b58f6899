package remote

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/embed"
	"github.com/relata/relata/internal/extract"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/internal/store/neo4j"
	"github.com/relata/relata/pipeline"
)

const (
	// keptSnapshots is how many snapshots a worker holds before it lets go of those that no task is using.
	keptSnapshots = 4
	// graphRest is how long a worker reads without a Neo4j that it could not open.
	graphRest = time.Minute
)

// Worker does tasks. It writes nothing, and is safe for concurrent use.
type Worker struct {
	// Config says how to reach the model's server and Neo4j, and where the worker's copy of a trained reader is.
	Config config.Config
	Fetch  Fetch
	Notice func(message string)

	mu      sync.Mutex
	readers map[string]*reader
}

// reader is a snapshot, ready for use.
type reader struct {
	// These are under the worker's mu. The map of readers counts as a user.
	users   int
	expires time.Time
	// weighty means a trained reader, whose weights are not kept idle beside a newer snapshot.
	weighty bool

	loading   sync.Mutex
	prices    config.Prices
	client    *llm.Client // nil if the run has a trained reader and no model
	local     *embed.Local
	graph     *neo4j.Store
	extractor *pipeline.Extractor
}

// Do does a task. Its error is a *Failure.
func (w *Worker) Do(ctx context.Context, task Task) (result Result, _ error) {
	r := w.hold(task.Snapshot)
	defer w.release(r)
	if err := w.load(ctx, r, task.Snapshot); err != nil {
		return result, newFailure(mark.As(llm.ErrUnavailable, err), result)
	}
	client, budget := r.client, llm.NewBudget(task.Reserved.Tokens, task.Reserved.Cost, r.prices)
	if budget != nil && client != nil {
		client = client.Within(budget)
	}
	ctx = context.WithValue(ctx, clientKey{}, client)
	var err error
	if len(task.Questions) > 0 {
		result.Answers, result.Reading.Usage, err = extract.Judge(r.extractor).Weigh(ctx, task.Questions)
	} else {
		result.Reading, err = r.extractor.Extract(ctx, task.Chunk)
	}
	if client != nil {
		result.StepDowns = client.StepDowns()
	}
	if budget != nil {
		result.Spent = budget.Spent()
	}
	if refusal := result.Reading.Refusal; refusal != "" && task.Again {
		err = errors.New(refusal + "; its earlier facts are kept")
	}
	if err != nil {
		return Result{}, newFailure(err, result)
	}
	return result, nil
}

// Close frees the snapshots, once no task is under way.
func (w *Worker) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for name := range w.readers {
		w.drop(name)
	}
}

func (w *Worker) hold(name string) *reader {
	w.mu.Lock()
	defer w.mu.Unlock()
	fresh, crowded := w.readers[name] == nil, len(w.readers) >= keptSnapshots
	for other, r := range w.readers {
		if fresh && (crowded || r.weighty) && r.users == 1 || !r.expires.IsZero() && time.Now().After(r.expires) {
			w.drop(other)
		}
	}
	if w.readers == nil {
		w.readers = map[string]*reader{}
	}
	if w.readers[name] == nil {
		w.readers[name] = &reader{users: 1}
	}
	w.readers[name].users++
	return w.readers[name]
}

func (w *Worker) release(r *reader) {
	w.mu.Lock()
	defer w.mu.Unlock()
	r.leave()
}

func (w *Worker) drop(name string) {
	w.readers[name].leave()
	delete(w.readers, name)
}

// leave closes the reader after its last user. It has nothing unwritten to lose.
func (r *reader) leave() {
	if r.users--; r.users == 0 && r.extractor != nil {
		_, _ = r.extractor.Close(), r.local.Close()
	}
	if r.users == 0 && r.graph != nil {
		_ = r.graph.Close()
	}
}

// load keeps no failure, so the next task tries again.
func (w *Worker) load(ctx context.Context, r *reader, name string) error {
	r.loading.Lock()
	defer r.loading.Unlock()
	if r.extractor != nil {
		return nil
	}
	data, err := w.Fetch(ctx, name)
	var s Snapshot
	if err == nil {
		s, err = unpack(name, data)
	}
	if err != nil {
		return fmt.Errorf("snapshot %s: %w", name, err)
	}
	options, with := s.options(), s.Model
	options.Notice, r.prices = w.Notice, s.Prices
	if s.Reader != nil {
		if options.Reader, err = s.Reader.find(w.Config.Extract.Reader); err != nil {
			return err
		}
		w.mu.Lock()
		with, r.weighty = options.Reader, true
		w.mu.Unlock()
	}
	if r.client, err = llm.New(s.over(w.Config.Model), w.Config.Extract.Concurrency); err == nil {
		options.Model = taskModel{}
	} else if s.Reader == nil {
		return err
	}
	if r.local = embed.NewLocal(s.Embedding, w.Notice); s.Embedding != "" && r.client != nil {
		options.Embed = func(ctx context.Context, texts []string, _ bool) ([][]float32, graph.Usage, error) {
			if r.local != nil {
				return r.local.Embed(ctx, s.Embedding, texts)
			}
			return clientOf(ctx).Embed(ctx, s.Embedding, texts)
		}
	}
	if s.Graph != nil && r.graph == nil {
		if r.graph, err = w.openGraph(ctx, s); err != nil {
			w.Notice(fmt.Sprintf("Reading without the graph: %v", err))
		}
		if err != nil && w.Config.Neo4j.URI != "" {
			w.mu.Lock()
			r.expires = time.Now().Add(graphRest)
			w.mu.Unlock()
		}
	}
	if r.graph != nil {
		options.Graph = r.graph
	}
	if r.extractor, err = pipeline.NewExtractor(options); err == nil {
		w.Notice(fmt.Sprintf("Reading with %s for workspace %s (snapshot %s).", with, s.Workspace, name))
	}
	return err
}

// openGraph refuses another workspace's graph, whose facts would otherwise go into this one's prompts.
func (w *Worker) openGraph(ctx context.Context, s Snapshot) (*neo4j.Store, error) {
	server := w.Config.Neo4j
	server.Database, server.LabelPrefix = s.Graph.Database, s.Graph.LabelPrefix
	store, err := neo4j.Open(ctx, server)
	if err != nil {
		return nil, err
	}
	state, err := store.State(ctx)
	if err == nil && state.Workspace != s.Workspace {
		err = errors.New("the server at this worker's NEO4J_URI is not the one that the run writes to")
	}
	if err != nil {
		return nil, errors.Join(err, store.Close())
	}
	return store, nil
}

type clientKey struct{}

func clientOf(ctx context.Context) *llm.Client { return ctx.Value(clientKey{}).(*llm.Client) }

// taskModel lets tasks share an extractor while each keeps to its own reservation.
type taskModel struct{}

func (taskModel) Complete(ctx context.Context, request llm.Request) (llm.Reply, error) {
	return clientOf(ctx).Complete(ctx, request)
}
