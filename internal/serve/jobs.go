package serve

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

// job is a run that goes on after the request that started it.
type job struct {
	ID      int       `json:"id"`
	Title   string    `json:"title"`
	State   string    `json:"state" enum:"running,done,partial,failed,cancelled"`
	Started time.Time `json:"started"`
	Seconds float64   `json:"seconds"`
	// Step says, for people, what a running job is doing.
	Step        string          `json:"step,omitempty"`
	Stopping    bool            `json:"stopping,omitempty" doc:"It was cancelled, and waits for the calls in flight"`
	MaxTokens   int             `json:"max_tokens,omitempty"`
	IndexOnly   bool            `json:"index_only,omitempty"`
	Progress    relata.Progress `json:"progress"`
	Report      *relata.Report  `json:"report,omitempty" doc:"Set once the job has ended, unless the server was killed"`
	Error       string          `json:"error,omitempty"`
	Resumable   bool            `json:"resumable,omitempty" doc:"It has work left, and can be continued"`
	Unconfirmed []shrinkage     `json:"unconfirmed,omitempty" doc:"Why nothing was read; continue with missing set"`
	Changed     *changed        `json:"changed,omitempty" doc:"Set if the job changed the graph"`
}

const stateRunning = "running"

// entry is a job with what only the server knows of it. Its exported fields are stored.
type entry struct {
	Job     job           `json:"job"`
	Plan    plan          `json:"plan"`
	Changes graph.Changes `json:"changes"`

	// These are nil for a job of an earlier server.
	abort, finish context.CancelFunc
}

// jobs runs one job at a time, and remembers the latest ones.
type jobs struct {
	workspace *relata.Workspace
	folder    jobFolder
	writing   chan struct{}
	log       func(error)
	ended     sync.WaitGroup

	mu     sync.Mutex
	all    []*entry // newest first
	closed bool
}

func (s *Server) openJobs() *jobs {
	js := &jobs{workspace: s.workspace, folder: jobFolderOf(s.workspace), writing: s.writing, log: func(err error) {
		if err != nil && s.options.Log != nil {
			s.options.Log("the list of jobs: " + err.Error())
		}
	}}
	var err error
	js.all, err = js.folder.load()
	if js.log(err); err == nil && !s.options.ReadOnly {
		js.log(js.folder.sweep(js.all))
	}
	return js
}

func (js *jobs) running() bool {
	js.mu.Lock()
	defer js.mu.Unlock()
	return js.busy()
}

func (js *jobs) busy() bool {
	return js.closed || len(js.all) > 0 && js.all[0].Job.State == stateRunning
}

// start runs a job, unless one is running.
func (js *jobs) start(p plan) (job, error) {
	js.mu.Lock()
	defer js.mu.Unlock()
	return js.begin(p, nil)
}

// resume hands the work that a job has left to a new one.
func (js *jobs) resume(id int, amend func(*plan)) (job, error) {
	js.mu.Lock()
	defer js.mu.Unlock()
	earlier, err := js.resumable(id)
	if err != nil {
		return job{}, err
	}
	p := earlier.Plan
	amend(&p)
	return js.begin(p, earlier)
}

// discard gives up the work that a job has left.
func (js *jobs) discard(id int) (job, error) {
	js.mu.Lock()
	defer js.mu.Unlock()
	e, err := js.resumable(id)
	if err != nil {
		return job{}, err
	}
	e.Job.Resumable = false
	return e.Job, errors.Join(js.folder.save(e), e.Plan.remove())
}

func (js *jobs) resumable(id int) (*entry, error) {
	e, err := js.entry(id)
	if err == nil && !e.Job.Resumable {
		err = huma.Error409Conflict("that run has nothing left to do; it may have been continued, discarded or replaced")
	}
	return e, err
}

func (js *jobs) begin(p plan, continued *entry) (job, error) {
	if js.busy() {
		return job{}, errRunning
	}
	e := &entry{Plan: p, Job: job{
		ID: 1 + js.folder.highest(), Title: p.title(), State: stateRunning, Started: time.Now(),
		MaxTokens: p.MaxTokens, IndexOnly: p.IndexOnly,
	}}
	if len(js.all) > 0 {
		e.Job.ID = max(e.Job.ID, 1+js.all[0].Job.ID)
	}
	release, err := js.folder.claim(e)
	if err != nil {
		return job{}, err
	}
	js.makeWay(p, continued)
	js.all = slices.Insert(js.all, 0, e)

	var ctx, finishing context.Context
	ctx, e.abort = context.WithCancel(context.Background())
	finishing, e.finish = context.WithCancel(ctx)
	t := &task{workspace: js.workspace, plan: p, finishing: finishing, update: func(step string, p relata.Progress) {
		js.mu.Lock()
		defer js.mu.Unlock()
		e.Job.Step, e.Job.Progress = step, p
	}}
	js.ended.Go(func() {
		defer e.abort()
		js.writing <- struct{}{}
		report, err := t.run(ctx)
		<-js.writing
		js.mu.Lock()
		defer js.mu.Unlock()
		if e.end(t, report, err); !e.Job.Resumable {
			js.log(p.remove())
		}
		js.log(errors.Join(js.folder.save(e), release()))
	})
	return e.Job, nil
}

// makeWay forgets the oldest jobs, and takes from the others the work that a new one does. Continuing one of them
// later would otherwise put an old version of a file back.
func (js *jobs) makeWay(p plan, continued *entry) {
	const remembered = 50
	for _, e := range js.all {
		if e == continued {
			e.Job.Resumable = false
			js.log(js.folder.save(e))
		} else if e.Job.Resumable && !p.DryRun {
			js.log(e.yield(p))
			js.log(js.folder.save(e))
		}
	}
	for len(js.all) >= remembered {
		js.log(js.folder.forget(js.all[len(js.all)-1]))
		js.all = js.all[:len(js.all)-1]
	}
}

// yield gives up the part of a job's remaining work that a newer plan covers.
func (e *entry) yield(newer plan) error {
	if e.Plan.Folder == "" {
		e.Job.Resumable = newer.Folder != "" || newer.Unread != e.Plan.Unread
		return nil
	}
	err := e.Plan.drop(newer.Names)
	if e.Job.Resumable = e.Plan.hasWork(); !e.Job.Resumable {
		return errors.Join(err, e.Plan.remove())
	}
	e.Job.Unconfirmed = slices.DeleteFunc(slices.Clone(e.Job.Unconfirmed), func(s shrinkage) bool {
		return slices.Contains(newer.Names, s.File)
	})
	return err
}

func (e *entry) end(t *task, report relata.Report, err error) {
	j := &e.Job
	j.Step, j.Stopping, j.Report, j.Seconds = "", false, &report, time.Since(j.Started).Seconds()
	j.Unconfirmed, j.Changed, e.Changes = t.unconfirmed, t.changed, t.changes
	j.Resumable = err != nil && e.Plan.hasWork()
	switch {
	case err == nil:
		j.State = "done"
	case t.finishing.Err() != nil:
		j.State = "cancelled"
	case errors.Is(err, relata.ErrIncomplete):
		j.State, j.Error = "partial", err.Error()
	default:
		j.State, j.Error = "failed", err.Error()
	}
}

// cancel stops a job at once, or with finish after the chunks that the model is reading.
func (js *jobs) cancel(id int, finish bool) (job, error) {
	js.mu.Lock()
	defer js.mu.Unlock()
	e, err := js.entry(id)
	if err != nil {
		return job{}, err
	} else if e.Job.State == stateRunning && finish {
		e.Job.Stopping = true
		e.finish()
	} else if e.Job.State == stateRunning {
		e.abort()
	}
	return e.now(), nil
}

func (e *entry) now() job {
	j := e.Job
	if j.State == stateRunning {
		j.Seconds = time.Since(j.Started).Seconds()
	}
	return j
}

// list returns copies, newest first.
func (js *jobs) list() []job {
	js.mu.Lock()
	defer js.mu.Unlock()
	all := make([]job, len(js.all))
	for i, e := range js.all {
		all[i] = e.now()
	}
	return all
}

// find returns a job, and what it changed.
func (js *jobs) find(id int) (job, graph.Changes, error) {
	js.mu.Lock()
	defer js.mu.Unlock()
	e, err := js.entry(id)
	if err != nil {
		return job{}, graph.Changes{}, err
	}
	return e.now(), e.Changes, nil
}

func (js *jobs) entry(id int) (*entry, error) {
	if i := slices.IndexFunc(js.all, func(e *entry) bool { return e.Job.ID == id }); i >= 0 {
		return js.all[i], nil
	}
	return nil, fmt.Errorf("job %d: %w; a server remembers its latest jobs only", id, graph.ErrNotFound)
}

func (js *jobs) close() {
	js.mu.Lock()
	if js.closed = true; len(js.all) > 0 && js.all[0].abort != nil {
		js.all[0].abort()
	}
	js.mu.Unlock()
	js.ended.Wait()
}
