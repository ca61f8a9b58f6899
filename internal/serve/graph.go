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
	Model    bool   `json:"model" doc:"Whether a model is set up"`
}

type revision struct {
	Revision string `json:"revision" doc:"Differs after any change to the documents, the graph or the decisions"`
}

// Words is the parameters of the routes that rank.
type Words struct {
	Text   string `query:"q" required:"true" maxLength:"10000" doc:"Plain words, with no syntax"`
	Offset int    `query:"offset" minimum:"0" doc:"How many to skip; only the first 1,000 are ranked"`
	Limit  int    `query:"limit" minimum:"1" maximum:"1000" default:"10"`
}

type searchWords struct {
	Words
	In []string `query:"in,explode" doc:"Use only the documents that match these patterns"`
}

type neighbours struct {
	ID        graph.EntityID `path:"id"`
	Relations []string       `query:"relation,explode" doc:"Only these relations"`
	Types     []string       `query:"type,explode" doc:"Only these types at the other end"`
	Text      string         `query:"q" maxLength:"1000" doc:"Only facts whose relation, other end or qualifiers hold these words"`
	Sort      string         `query:"sort" enum:"sources,name,relation,date" default:"sources"`
	Paging
}

type events struct {
	ID      graph.EntityID `path:"id"`
	Text    string         `query:"q" maxLength:"1000" doc:"Only events whose relation, other end or qualifiers hold these words"`
	Stances []graph.Stance `query:"stance,explode" doc:"Only these stances"`
	Newest  bool           `query:"newest" doc:"List the latest first"`
	Paging
}

type completions struct {
	Entities []relata.Profile `json:"entities"`
	Total    int              `json:"total" doc:"How many there are on all pages"`
}

// hits has the name of the type that it extends, which is the schema's name in the OpenAPI document.
type hits struct {
	relata.Hits
	TotalPassages int `json:"total_passages" doc:"How many have every word; above 10,000, an estimate"`
}

func (s *Server) graphRoutes() {
	w := s.workspace
	alive := operation("GET /health", "health", "Say that the server is up")
	alive.Security = []map[string][]string{{}}
	route(s, alive, func(context.Context, *struct{}) (health, error) {
		return health{Status: "ok", Version: s.options.Version, ReadOnly: s.options.ReadOnly, Model: w.HasModel()}, nil
	})

	route(s, operation("GET /revision", "revision", "Name the graph's present state, to learn when it changes"),
		func(ctx context.Context, _ *struct{}) (r revision, err error) {
			r.Revision, err = orBlank(w.Revision(ctx))
			return r, err
		})

	route(s, operation("GET /overview", "overview", "Count types and relations, and list the hubs and the schema"),
		func(ctx context.Context, _ *struct{}) (relata.Overview, error) { return orBlank(w.Overview(ctx)) })

	route(s, operation("GET /complete", "complete", "Suggest entities for the start of a name"),
		func(ctx context.Context, in *Words) (completions, error) {
			found, total, err := w.CompletePage(ctx, in.Text, in.Offset, in.Limit)
			return orBlank(completions{append([]relata.Profile{}, found...), total}, err)
		})

	route(s, operation("GET /search", "search", "Find entities and passages by their words"),
		func(ctx context.Context, in *searchWords) (hits, error) {
			found, total, err := w.In(in.In...).SearchPage(ctx, in.Text, in.Offset, relata.QueryOptions{Limit: in.Limit, Sources: 1})
			return orBlank(hits{found, total}, err)
		})

	route(s, operation("GET /entities/{id}", "entity", "Page through the facts at an entity"),
		func(ctx context.Context, in *neighbours) (relata.Neighbourhood, error) {
			return w.Neighbours(ctx, in.ID, relata.NeighbourOptions{
				Relations: in.Relations, Types: in.Types, Text: in.Text, Sort: in.Sort, Offset: in.Offset, Limit: in.Limit,
			})
		})

	route(s, operation("GET /entities/{id}/timeline", "timeline", "Page through an entity's occurrences by date"),
		func(ctx context.Context, in *events) (relata.Timeline, error) {
			return w.Timeline(ctx, in.ID, relata.TimelineOptions{
				Text: in.Text, Stances: in.Stances, Newest: in.Newest, Offset: in.Offset, Limit: in.Limit,
			})
		})

	route(s, operation("GET /facts/{id}", "fact", "Get a fact with its evidence"),
		func(ctx context.Context, in *struct {
			ID      graph.FactID `path:"id"`
			Sources int          `query:"sources" minimum:"1" maximum:"1000" default:"20" doc:"How many to quote"`
		}) (versionedFact, error) {
			return s.fact(ctx, in.ID, in.Sources)
		})

	route(s, operation("GET /paths", "paths", "Find the shortest ways from one entity to another"),
		func(ctx context.Context, in *struct {
			From  string `query:"from" required:"true" maxLength:"1000" doc:"A name, alias or id"`
			To    string `query:"to" required:"true" maxLength:"1000"`
			Hops  int    `query:"hops" minimum:"1" maximum:"10" default:"6"`
			Limit int    `query:"limit" minimum:"1" maximum:"100" default:"5" doc:"The most paths"`
		}) (relata.Paths, error) {
			return w.Path(ctx, in.From, in.To, relata.QueryOptions{Hops: in.Hops, Limit: in.Limit})
		})
}

// exactDocument fails unless a document has this very id. Workspace would otherwise try it as a path on the server.
func (s *Server) exactDocument(ctx context.Context, id string) error {
	_, err := s.workspace.Excerpt(ctx, graph.DocumentID(id), graph.Span{})
	return err
}
