package serve

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/relata/relata/graph"
)

type programName struct {
	Name string `path:"name"`
}

type programSave struct {
	OnlyNew bool `query:"only_new" doc:"Refuse a name that is in use, with 409"`
	Body    graph.Program
}

func (s *Server) programRoutes() {
	w := s.workspace
	route(s, operation("GET /programs", "programs", "Page through the saved programs"),
		func(ctx context.Context, in *Paging) (list[graph.Program], error) {
			all, err := w.Programs(ctx)
			return pageOf(all, *in), err
		})

	route(s, operation("GET /programs/{name}", "program", "Get a saved program"),
		func(ctx context.Context, in *programName) (graph.Program, error) { return w.Program(ctx, in.Name) })

	route(s, operation("POST /programs", "save-program", "Save a program, in place of any of that name"),
		func(ctx context.Context, in *programSave) (graph.Program, error) {
			return edit(s, func() (graph.Program, error) { return s.saveProgram(ctx, in) })
		})

	route(s, operation("DELETE /programs/{name}", "delete-program", "Delete a saved program, and return it"),
		func(ctx context.Context, in *programName) (graph.Program, error) {
			return edit(s, func() (graph.Program, error) {
				p, err := w.Program(ctx, in.Name)
				if err == nil {
					err = w.ForgetProgram(ctx, in.Name)
				}
				return p, err
			})
		})
}

func (s *Server) saveProgram(ctx context.Context, in *programSave) (graph.Program, error) {
	s.saving.Lock()
	defer s.saving.Unlock()
	if in.OnlyNew {
		old, err := s.workspace.Program(ctx, strings.TrimSpace(in.Body.Name))
		if err == nil {
			return old, huma.Error409Conflict(fmt.Sprintf("a program named %q is already saved", old.Name))
		} else if !errors.Is(err, graph.ErrNotFound) {
			return old, err
		}
	}
	return s.workspace.SaveProgram(ctx, in.Body)
}
