package serve

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/llm"
)

type body[T any] struct{ Body T }

// Paging is the parameters of every paged route.
type Paging struct {
	Offset int `query:"offset" minimum:"0" doc:"How many items to skip"`
	Limit  int `query:"limit" minimum:"1" maximum:"500" default:"50" doc:"The most items to return"`
}

// list is a page of items. Total counts those on all pages.
type list[T any] struct {
	Items []T `json:"items"`
	Total int `json:"total"`
}

func pageOf[T any](all []T, p Paging) list[T] {
	rest := all[min(p.Offset, len(all)):]
	return list[T]{Items: append([]T{}, rest[:min(p.Limit, len(rest))]...), Total: len(all)}
}

// operation describes a route, given as "METHOD /path".
func operation(pattern, id, summary string) huma.Operation {
	method, path, _ := strings.Cut(pattern, " ")
	return huma.Operation{Method: method, Path: prefix + path, OperationID: id, Summary: summary}
}

// route registers a handler, and gives its errors their statuses.
func route[In, Out any](s *Server, op huma.Operation, handle func(context.Context, *In) (Out, error)) {
	huma.Register(s.api, op, func(ctx context.Context, in *In) (*body[Out], error) {
		out, err := handle(ctx, in)
		if err != nil {
			return nil, s.problem(ctx, op, err)
		}
		return &body[Out]{out}, nil
	})
}

func (s *Server) problem(ctx context.Context, op huma.Operation, err error) error {
	if _, ok := errors.AsType[huma.StatusError](err); ok {
		return err
	}
	status := http.StatusInternalServerError
	switch {
	case errors.Is(err, relata.ErrUsage), errors.Is(err, relata.ErrProgram), errors.Is(err, relata.ErrAmbiguous),
		errors.Is(err, llm.ErrBudget):
		status = http.StatusUnprocessableEntity
	case errors.Is(err, graph.ErrNotFound), errors.Is(err, relata.ErrNoWorkspace):
		status = http.StatusNotFound
	case errors.Is(err, relata.ErrBusy), errors.Is(err, relata.ErrChanged):
		status = http.StatusConflict
	case errors.Is(err, llm.ErrUnavailable), ctx.Err() != nil:
		status = http.StatusServiceUnavailable
	case s.options.Log != nil:
		s.options.Log(op.Method + " " + op.Path + ": " + err.Error())
	}
	return huma.NewError(status, err.Error())
}

// orBlank lets a workspace that was never written to read as an empty one.
func orBlank[T any](value T, err error) (T, error) {
	if errors.Is(err, relata.ErrNoWorkspace) {
		return value, nil
	}
	return value, err
}

var (
	errReadOnly = huma.Error403Forbidden("this server is read-only" + hint.Of("it was started with --read-only"))
	errRunning  = huma.Error409Conflict("a run is writing to the workspace; wait for it or cancel it, then try again")
)

// edit makes a change that the workspace takes even during a run.
func edit[T any](s *Server, change func() (T, error)) (none T, _ error) {
	if s.options.ReadOnly {
		return none, errReadOnly
	}
	return change()
}

// write makes a short run in its turn. It does not wait for a job, which may take hours.
func write[T any](ctx context.Context, s *Server, change func() (T, error)) (none T, _ error) {
	if s.options.ReadOnly {
		return none, errReadOnly
	}
	check := time.NewTicker(100 * time.Millisecond)
	defer check.Stop()
	for !s.jobs.running() {
		select {
		case s.writing <- struct{}{}:
			defer func() { <-s.writing }()
			return change()
		case <-ctx.Done():
			return none, ctx.Err()
		case <-check.C:
		}
	}
	return none, errRunning
}
