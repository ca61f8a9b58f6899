package serve

import (
	"context"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

type health struct {
	Status   string `json:"status" enum:"ok"`
	Version  string `json:"version"`
	ReadOnly bool   `json:"read_only"`
}

type revision struct {
	Revision string `json:"revision" doc:"Differs after any change to the documents, the graph or the decisions"`
}

type words struct {
	Text  string `query:"q" required:"true" maxLength:"10000" doc:"Plain words, with no syntax"`
	Limit int    `query:"limit" minimum:"1" maximum:"100" default:"10"`
}

type searchWords struct {
	Text  string   `query:"q" required:"true" maxLength:"10000" doc:"Plain words, with no syntax"`
	Limit int      `query:"limit" minimum:"1" maximum:"100" default:"10"`
	In    []string `query:"in,explode" doc:"Use only the documents that match these patterns"`
}

type neighbours struct {
	ID        graph.EntityID `path:"id"`
	Relations []string       `query:"relation,explode" doc:"Only these relations"`
	Types     []string       `query:"type,explode" doc:"Only these types at the other end"`
	Paging
}

type completions struct {
	Entities []relata.Profile `json:"entities"`
}

func (s *Server) graphRoutes() {
	w := s.workspace
	alive := operation("GET /health", "health", "Say that the server is up")
	alive.Security = []map[string][]string{{}}
	route(s, alive, func(context.Context, *struct{}) (health, error) {
		return health{Status: "ok", Version: s.options.Version, ReadOnly: s.options.ReadOnly}, nil
	})

	route(s, operation("GET /revision", "revision", "Name the graph's present state, to learn when it changes"),
		func(ctx context.Context, _ *struct{}) (r revision, err error) {
			r.Revision, err = orBlank(w.Revision(ctx))
			return r, err
		})

	route(s, operation("GET /overview", "overview", "Count types and relations, and list the hubs and the schema"),
		func(ctx context.Context, _ *struct{}) (relata.Overview, error) { return orBlank(w.Overview(ctx)) })

	route(s, operation("GET /complete", "complete", "Suggest entities for the start of a name"),
		func(ctx context.Context, in *words) (completions, error) {
			found, err := orBlank(w.Complete(ctx, in.Text, in.Limit))
			return completions{append([]relata.Profile{}, found...)}, err
		})

	route(s, operation("GET /search", "search", "Find entities and passages by their words"),
		func(ctx context.Context, in *searchWords) (relata.Hits, error) {
			return orBlank(w.In(in.In...).Search(ctx, in.Text, relata.QueryOptions{Limit: in.Limit, Sources: 1}))
		})

	route(s, operation("GET /entities/{id}", "entity", "Page through the facts at an entity"),
		func(ctx context.Context, in *neighbours) (relata.Neighbourhood, error) {
			return w.Neighbours(ctx, in.ID,
				relata.NeighbourOptions{Relations: in.Relations, Types: in.Types, Offset: in.Offset, Limit: in.Limit})
		})

	route(s, operation("GET /facts/{id}", "fact", "Get a fact with its evidence"),
		func(ctx context.Context, in *struct {
			ID      graph.FactID `path:"id"`
			Sources int          `query:"sources" minimum:"1" maximum:"1000" default:"20" doc:"How many to quote"`
		}) (graph.Fact, error) {
			return w.Fact(ctx, in.ID, in.Sources)
		})

	route(s, operation("GET /paths", "paths", "Find the shortest ways from one entity to another"),
		func(ctx context.Context, in *struct {
			From string `query:"from" required:"true" maxLength:"1000" doc:"A name, alias or id"`
			To   string `query:"to" required:"true" maxLength:"1000"`
			Hops int    `query:"hops" minimum:"1" maximum:"10" default:"6"`
		}) (relata.Paths, error) {
			return w.Path(ctx, in.From, in.To, relata.QueryOptions{Hops: in.Hops})
		})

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
}

// exactDocument fails unless a document has this very id. Workspace would otherwise try it as a path on the server.
func (s *Server) exactDocument(ctx context.Context, id string) error {
	_, err := s.workspace.Excerpt(ctx, graph.DocumentID(id), graph.Span{})
	return err
}
