package serve

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

type picture struct {
	Type string `header:"Content-Type"`
	Body []byte
}

func (s *Server) documentRoutes() {
	w := s.workspace
	route(s, operation("GET /excerpt", "excerpt", "Read part of a document's stored text"),
		func(ctx context.Context, in *struct {
			Document graph.DocumentID `query:"document" required:"true" doc:"An exact id"`
			Start    int              `query:"start" minimum:"0" doc:"A byte offset"`
			Length   int              `query:"length" minimum:"1" maximum:"262144" default:"16384" doc:"The most bytes"`
		}) (relata.Excerpt, error) {
			return w.Excerpt(ctx, in.Document, graph.Span{Start: in.Start, End: in.Start + in.Length})
		})

	route(s, operation("GET /boxes", "boxes", "Find where a quote is shown on the pages of its document"),
		func(ctx context.Context, in *struct {
			Document graph.DocumentID `query:"document" required:"true" doc:"An exact id"`
			Start    int              `query:"start" minimum:"0" doc:"A byte offset"`
			End      int              `query:"end" required:"true" minimum:"0" doc:"The offset after the last byte"`
		}) (list[graph.Box], error) {
			boxes, err := w.Boxes(ctx, in.Document, graph.Span{Start: in.Start, End: in.End})
			return list[graph.Box]{Items: boxes, Total: len(boxes)}, err
		})

	route(s, operation("GET /section", "section", "Read a section of a document, with the statements that it makes"),
		func(ctx context.Context, in *struct {
			Document graph.DocumentID `query:"document" required:"true" doc:"An exact id"`
			At       int              `query:"at" minimum:"0" doc:"A byte offset that the section holds"`
		}) (relata.Section, error) {
			return w.Section(ctx, in.Document, in.At)
		})

	page := operation("GET /page", "page", "Draw a page of a PDF or a picture")
	page.Responses = map[string]*huma.Response{"200": {
		Description: "The page, on which the boxes apply", Content: map[string]*huma.MediaType{"image/jpeg": {}},
	}}
	huma.Register(s.api, page, func(ctx context.Context, in *struct {
		Document graph.DocumentID `query:"document" required:"true" doc:"An exact id"`
		Page     int              `query:"page" minimum:"1" default:"1"`
	}) (*picture, error) {
		drawn, err := w.PageImage(ctx, in.Document, in.Page)
		if err != nil {
			return nil, s.problem(ctx, page, err)
		}
		return &picture{"image/jpeg", drawn}, nil
	})
}
