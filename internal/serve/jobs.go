package serve

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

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
	Step     string          `json:"step,omitempty"`
	Progress relata.Progress `json:"progress"`
	Report   *relata.Report  `json:"report,omitempty" doc:"Set once the job has ended"`
	Error    string          `json:"error,omitempty"`

	cancel context.CancelFunc
}

const stateRunning = "running"

// work is the body of a job. It tells how far it has come through update.
type work func(ctx context.Context, update func(step string, p relata.Progress)) (relata.Report, error)

// jobs runs one job at a time, and remembers the latest ones.
type jobs struct {
	writing chan struct{}
	ended   sync.WaitGroup

	mu     sync.Mutex
	all    []*job // newest first
	closed bool
}

func newJobs(writing chan struct{}) *jobs { return &jobs{writing: writing} }

func (js *jobs) running() bool {
	js.mu.Lock()
	defer js.mu.Unlock()
	return js.busy()
}

func (js *jobs) busy() bool { return js.closed || len(js.all) > 0 && js.all[0].State == stateRunning }

// start runs a job, unless one is running.
func (js *jobs) start(title string, do work) (job, error) {
	const remembered = 50
	js.mu.Lock()
	defer js.mu.Unlock()
	if js.busy() {
		return job{}, errRunning
	}
	ctx, cancel := context.WithCancel(context.Background())
	j := &job{ID: 1, Title: title, State: stateRunning, Started: time.Now(), cancel: cancel}
	if len(js.all) > 0 {
		j.ID += js.all[0].ID
	}
	js.all = slices.Insert(js.all[:min(len(js.all), remembered-1)], 0, j)
	js.ended.Go(func() {
		defer cancel()
		js.writing <- struct{}{}
		report, err := do(ctx, func(step string, p relata.Progress) {
			js.mu.Lock()
			defer js.mu.Unlock()
			j.Step, j.Progress = step, p
		})
		<-js.writing
		js.mu.Lock()
		defer js.mu.Unlock()
		j.end(report, err, ctx.Err() != nil)
	})
	return *j, nil
}

func (j *job) end(report relata.Report, err error, cancelled bool) {
	j.Step, j.Report, j.Seconds = "", &report, time.Since(j.Started).Seconds()
	switch {
	case err == nil:
		j.State = "done"
	case cancelled:
		j.State = "cancelled"
	case errors.Is(err, relata.ErrIncomplete):
		j.State, j.Error = "partial", err.Error()
	default:
		j.State, j.Error = "failed", err.Error()
	}
}

// list returns copies, newest first.
func (js *jobs) list() []job {
	js.mu.Lock()
	defer js.mu.Unlock()
	all := make([]job, len(js.all))
	for i, j := range js.all {
		if all[i] = *j; j.State == stateRunning {
			all[i].Seconds = time.Since(j.Started).Seconds()
		}
	}
	return all
}

func (js *jobs) find(id int) (job, error) {
	for _, j := range js.list() {
		if j.ID == id {
			return j, nil
		}
	}
	return job{}, fmt.Errorf("job %d: %w; a server remembers its latest jobs only", id, graph.ErrNotFound)
}

func (js *jobs) close() {
	js.mu.Lock()
	js.closed = true
	for _, j := range js.all {
		j.cancel()
	}
	js.mu.Unlock()
	js.ended.Wait()
}
