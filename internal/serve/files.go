package serve

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

type nameFilter struct {
	Text string `query:"q" doc:"Only names that hold this text"`
	Paging
}

func filtered[T any](all []T, in *nameFilter, name func(T) string) list[T] {
	text := strings.ToLower(in.Text)
	lacks := func(item T) bool { return !strings.Contains(strings.ToLower(name(item)), text) }
	return pageOf(slices.DeleteFunc(all, lacks), in.Paging)
}

type removal struct {
	Removed int              `json:"removed"`
	Lost    list[graph.Fact] `json:"lost"`
	Warning string           `json:"warning,omitempty" doc:"Set when the change is saved but not yet in Neo4j"`
}

func (s *Server) fileRoutes() {
	w := s.workspace
	route(s, operation("GET /documents", "documents", "Page through the ids of the documents"),
		func(ctx context.Context, in *nameFilter) (list[graph.DocumentID], error) {
			ids, err := orBlank(w.Documents(ctx))
			return filtered(ids, in, func(id graph.DocumentID) string { return string(id) }), err
		})

	route(s, operation("DELETE /documents", "remove", "Take a document out of the graph"),
		func(ctx context.Context, in *struct {
			Document string `query:"document" required:"true" doc:"An exact id"`
		}) (removal, error) {
			return s.remove(ctx, in.Document, s.exactDocument)
		})

	route(s, operation("GET /files", "files", "Page through the files that the documents came from"),
		func(ctx context.Context, in *nameFilter) (list[relata.File], error) {
			files, err := orBlank(w.Files(ctx))
			return filtered(files, in, func(f relata.File) string { return f.Name }), err
		})

	route(s, operation("DELETE /files", "remove-file", "Take a file, with all its rows, out of the graph"),
		func(ctx context.Context, in *struct {
			File string `query:"file" required:"true" doc:"An exact name"`
		}) (removal, error) {
			return s.remove(ctx, in.File, s.exactFile)
		})
}

// exactFile is exactDocument for a file.
func (s *Server) exactFile(ctx context.Context, name string) error {
	files, err := s.workspace.Files(ctx)
	if err == nil && !slices.ContainsFunc(files, func(f relata.File) bool { return f.Name == name }) {
		err = fmt.Errorf("file %q: %w; it may have been removed", name, graph.ErrNotFound)
	}
	return err
}

func (s *Server) remove(ctx context.Context, name string, exists func(context.Context, string) error) (removal, error) {
	return write(ctx, s, func() (removal, error) {
		if err := exists(ctx, name); err != nil {
			return removal{}, err
		} else if strings.HasPrefix(name, "decision:") {
			return removal{}, huma.Error422UnprocessableEntity(
				name + " is a fact that a person added; undo that decision instead")
		}
		report, err := s.workspace.Remove(ctx, []string{name})
		r := removal{Removed: report.Removed, Lost: pageOf(report.Lost, Paging{Limit: 50})}
		if errors.Is(err, relata.ErrIncomplete) && report.Removed > 0 {
			r.Warning, err = err.Error(), nil
		}
		return r, err
	})
}
