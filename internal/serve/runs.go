package serve

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

// Spending is the parameters of every route that starts a job.
type Spending struct {
	DryRun    bool `query:"dry_run" doc:"Estimate, and call no model"`
	MaxTokens int  `query:"max_tokens" minimum:"0" doc:"A hard cap on the job; 0 means none"`
}

type jobID struct {
	ID int `path:"id"`
}

type removal struct {
	Removed int              `json:"removed"`
	Lost    list[graph.Fact] `json:"lost"`
	Warning string           `json:"warning,omitempty" doc:"Set when the change is saved but not yet in Neo4j"`
}

func (s *Server) runRoutes() {
	w := s.workspace
	route(s, operation("GET /status", "status", "Get the workspace's size, usage and failures"),
		func(ctx context.Context, _ *struct{}) (relata.Status, error) { return orBlank(w.Status(ctx)) })

	route(s, operation("GET /documents", "documents", "Page through the ids of the documents"),
		func(ctx context.Context, in *struct {
			Text string `query:"q" doc:"Only ids that hold this text"`
			Paging
		}) (list[graph.DocumentID], error) {
			ids, err := orBlank(w.Documents(ctx))
			text := strings.ToLower(in.Text)
			ids = slices.DeleteFunc(
				ids,
				func(id graph.DocumentID) bool { return !strings.Contains(strings.ToLower(string(id)), text) },
			)
			return pageOf(ids, in.Paging), err
		})

	route(s, operation("DELETE /documents", "remove", "Take a document out of the graph"),
		func(ctx context.Context, in *struct {
			Document string `query:"document" required:"true" doc:"An exact id"`
		}) (removal, error) {
			return write(ctx, s, func() (removal, error) { return s.remove(ctx, in.Document) })
		})

	route(s, s.uploadOperation(), s.startIngest)

	refresh := operation("POST /jobs/refresh", "refresh", "Start a job that reads the stale chunks again")
	refresh.DefaultStatus = http.StatusAccepted
	route(s, refresh, s.startRefresh)

	route(s, operation("GET /jobs", "jobs", "Page through this server's latest jobs, newest first"),
		func(_ context.Context, in *Paging) (list[job], error) { return pageOf(s.jobs.list(), *in), nil })

	route(s, operation("GET /jobs/{id}", "job", "Get a job's progress, or its report"),
		func(_ context.Context, in *jobID) (job, error) { return s.jobs.find(in.ID) })

	route(s, operation("POST /jobs/{id}/cancel", "cancel", "Stop a job; what it has read is kept"),
		func(_ context.Context, in *jobID) (job, error) {
			j, err := s.jobs.find(in.ID)
			if err == nil {
				j.cancel()
			}
			return j, err
		})
}

func (s *Server) remove(ctx context.Context, id string) (removal, error) {
	if err := s.exactDocument(ctx, id); err != nil {
		return removal{}, err
	} else if strings.HasPrefix(id, "decision:") {
		return removal{}, huma.Error422UnprocessableEntity(
			id + " is a fact that a person added; undo that decision instead",
		)
	}
	report, err := s.workspace.Remove(ctx, []string{id})
	r := removal{Removed: report.Removed, Lost: pageOf(report.Lost, Paging{Limit: 50})}
	if errors.Is(err, relata.ErrIncomplete) && report.Removed > 0 {
		r.Warning, err = err.Error(), nil
	}
	return r, err
}

func (s *Server) startRefresh(_ context.Context, in *Spending) (job, error) {
	if s.options.ReadOnly {
		return job{}, errReadOnly
	}
	return s.jobs.start(
		"Stale chunks",
		func(ctx context.Context, update func(string, relata.Progress)) (relata.Report, error) {
			report, err := s.workspace.Refresh(ctx, relata.Selection{Stale: true}, relata.RunOptions{
				DryRun: in.DryRun, MaxTokens: in.MaxTokens, Progress: func(p relata.Progress) { update("Reading", p) },
			})
			// These can be as large as the graph, and the job is sent with every poll.
			report.Gained, report.Lost = nil, nil
			return report, err
		},
	)
}
