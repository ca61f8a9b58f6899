package serve

import (
	"cmp"
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

// Spending is the parameters of every route that starts a job.
type Spending struct {
	DryRun    bool `query:"dry_run" doc:"Estimate, and call no model"`
	MaxTokens int  `query:"max_tokens" minimum:"0" doc:"A hard cap on the job; 0 means none"`
}

// Confirmation is the parameter of a job that reads an upload.
type Confirmation struct {
	Missing string `query:"missing" enum:"remove,keep" doc:"The rows that a file has lost; by default removed, if few"`
}

type continuation struct {
	ID        int `path:"id"`
	MaxTokens int `query:"max_tokens" minimum:"0" doc:"A cap on the new job; 0 means that of the earlier one"`
	Confirmation
}

type jobID struct {
	ID int `path:"id"`
}

type history struct {
	Changes []graph.Changes `json:"changes"`
}

func (s *Server) runRoutes() {
	w := s.workspace
	route(s, operation("GET /status", "status", "Get the workspace's size, usage and failures"),
		func(ctx context.Context, _ *struct{}) (relata.Status, error) { return orBlank(w.Status(ctx)) })

	route(s, operation("GET /changes", "changes", "Get the facts that the latest runs and decisions changed"),
		func(ctx context.Context, in *struct {
			Limit int `query:"limit" minimum:"1" maximum:"200" default:"5"`
		}) (history, error) {
			all, err := orBlank(w.Changes(ctx, in.Limit))
			return history{all}, err
		})

	route(s, s.uploadOperation(), s.startIngest)

	route(s, starting("POST /jobs/refresh", "refresh", "Start a job that reads the stale chunks again"),
		func(_ context.Context, in *struct {
			Unread bool `query:"unread" doc:"Read the chunks that are only indexed instead"`
			Spending
		}) (job, error) {
			return edit(s, func() (job, error) {
				return s.jobs.start(plan{Unread: in.Unread, DryRun: in.DryRun, MaxTokens: in.MaxTokens})
			})
		})

	route(s, operation("GET /jobs", "jobs", "Page through the latest jobs, newest first"),
		func(_ context.Context, in *Paging) (list[job], error) { return pageOf(s.jobs.list(), *in), nil })

	route(s, operation("GET /jobs/{id}", "job", "Get a job's progress, or its report"),
		func(_ context.Context, in *jobID) (job, error) {
			j, _, err := s.jobs.find(in.ID)
			return j, err
		})

	route(s, operation("GET /jobs/{id}/changes", "job-changes", "Get the facts that a job gained, lost or ended"),
		func(_ context.Context, in *jobID) (graph.Changes, error) {
			_, changes, err := s.jobs.find(in.ID)
			return changes, err
		})

	route(s, operation("POST /jobs/{id}/cancel", "cancel", "Stop a job; what it has read is kept"),
		func(_ context.Context, in *struct {
			ID     int  `path:"id"`
			Finish bool `query:"finish" doc:"Wait for the calls in flight, which are otherwise paid for again"`
		}) (job, error) {
			return s.jobs.cancel(in.ID, in.Finish)
		})

	route(s, starting("POST /jobs/{id}/continue", "continue", "Start a job that does what an earlier one left"), s.resume)

	route(s, operation("POST /jobs/{id}/discard", "discard", "Give up what a job left, and delete its unread files"),
		func(_ context.Context, in *jobID) (job, error) {
			return edit(s, func() (job, error) { return s.jobs.discard(in.ID) })
		})
}

// starting describes a route that starts a job.
func starting(pattern, id, summary string) huma.Operation {
	op := operation(pattern, id, summary)
	op.DefaultStatus = http.StatusAccepted
	return op
}

func (s *Server) resume(_ context.Context, in *continuation) (job, error) {
	return edit(s, func() (job, error) {
		return s.jobs.resume(in.ID, func(p *plan) {
			p.MaxTokens, p.Missing = cmp.Or(in.MaxTokens, p.MaxTokens), cmp.Or(in.Missing, p.Missing)
		})
	})
}
