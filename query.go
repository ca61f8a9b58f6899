package relata

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/lookup"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/store"
)

// QueryOptions bound a query. A zero field means the default.
type QueryOptions struct {
	// Limit is the most facts of an entity (50), entities and passages of a search (10), or paths (5).
	Limit int
	// Sources is the most documents whose evidence is given for each fact (3).
	Sources int
	// Hops is the most facts in a path (6).
	Hops int
}

func (o QueryOptions) withDefaults(limit int) (QueryOptions, error) {
	if min(o.Limit, o.Sources, o.Hops) < 0 {
		return o, hint.Add(usagef("a limit cannot be negative"), "check --limit, --sources and --hops")
	}
	return QueryOptions{
		Limit: cmp.Or(o.Limit, limit), Sources: cmp.Or(o.Sources, lookup.DefaultSources), Hops: cmp.Or(o.Hops, 6),
	}, nil
}

// Profile is an Entity and its Facts, in either direction, those with most sources first. TotalFacts counts them all,
// which is more than len(Facts) when the list was cut.
type Profile = lookup.Profile

// Entity returns the entities that have a name, alias or id: one, unless there are namesakes. With none, the error
// is graph.ErrNotFound.
func (w *Workspace) Entity(ctx context.Context, name string, options QueryOptions) ([]Profile, error) {
	r, options, err := w.query(ctx, options, 50)
	if err != nil {
		return nil, err
	}
	entities, err := lookup.Entities(ctx, r, name)
	if err != nil {
		return nil, err
	}
	return lookup.Profiles(ctx, r, entities, options.Limit, options.Sources)
}

func (w *Workspace) query(ctx context.Context, options QueryOptions, limit int) (store.Reader, QueryOptions, error) {
	options, err := options.withDefaults(limit)
	if err != nil {
		return nil, options, err
	}
	r, err := w.reader(ctx)
	return r, options, err
}

// orEmpty makes an absent list [] in JSON, not null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// Hits is what a search found, best first.
type Hits struct {
	// Entities come with their few best-attested facts.
	Entities []Profile       `json:"entities"`
	Passages []graph.Passage `json:"passages"`
}

// Search finds entities by their words, and passages by their words and the names that lead from one to another. The
// text has no syntax. Only an embedding model, if one is set, is called.
func (w *Workspace) Search(ctx context.Context, text string, options QueryOptions) (Hits, error) {
	return w.In().Search(ctx, text, options)
}

// Search is Workspace.Search within the scope.
func (s Scope) Search(ctx context.Context, text string, options QueryOptions) (Hits, error) {
	hits, _, err := s.search(ctx, text, 0, options)
	return hits, err
}

// Paths is the shortest ways from one entity to another. Its facts may point in either direction.
type Paths struct {
	Paths [][]graph.Fact `json:"paths"`
	// Cut is set when a limit was reached, so that there may be other or shorter paths.
	Cut bool `json:"cut"`
}

// Path connects two entities, given by name, alias or id. Finding no path is no error.
func (w *Workspace) Path(ctx context.Context, from, to string, options QueryOptions) (Paths, error) {
	r, options, err := w.query(ctx, options, 5)
	if err != nil {
		return Paths{}, err
	}
	starts, err := lookup.Entities(ctx, r, from)
	if err != nil {
		return Paths{}, err
	}
	ends, err := lookup.Entities(ctx, r, to)
	if err != nil {
		return Paths{}, err
	}
	paths, cut, err := program.Paths(ctx, r, lookup.IDs(starts), lookup.IDs(ends), options.Hops, options.Limit)
	for i := 0; i < len(paths) && err == nil; i++ {
		err = r.Cite(ctx, paths[i], options.Sources)
	}
	return Paths{Paths: orEmpty(paths), Cut: cut}, err
}

// Facts yields every fact with all its evidence, sorted by subject, predicate and object. An error ends it.
func (w *Workspace) Facts(ctx context.Context) iter.Seq2[graph.Fact, error] {
	return w.Statements(ctx, graph.Asserted)
}

func checkStances(stances []graph.Stance) error {
	for _, stance := range stances {
		if stance != graph.Asserted && !slices.Contains(graph.Unasserted(), stance) {
			return usagef("unknown stance %q; choose asserted, denied, planned, conditional or claimed", stance)
		}
	}
	return nil
}

// Statements is Facts for the statements that have one of the stances.
func (w *Workspace) Statements(ctx context.Context, stances ...graph.Stance) iter.Seq2[graph.Fact, error] {
	return func(yield func(graph.Fact, error) bool) {
		r, err := w.reader(ctx)
		if err = cmp.Or(checkStances(stances), err); err != nil {
			yield(graph.Fact{}, err)
			return
		}
		store.Facts(ctx, w.confident(r), stances...)(yield)
	}
}

// Table is the result of a Cypher query. Its cells encode as JSON.
type Table struct {
	Columns []string `json:"columns"`
	Rows    [][]any  `json:"rows"`
	// Cut is set when there were more rows.
	Cut bool `json:"cut"`
}

// Cypher runs a read-only query on Neo4j, and returns at most limit rows; 0 means all.
func (w *Workspace) Cypher(ctx context.Context, query string, limit int) (Table, error) {
	_, last, err := w.recall(ctx)
	switch {
	case err != nil:
		return Table{}, err
	case w.storeName(last) != config.Neo4j:
		return Table{}, hint.Add(usagef("cypher needs Neo4j, and this workspace uses the embedded store"),
			"set NEO4J_URI and move the graph with `relata rebuild --store neo4j`")
	case strings.TrimSpace(query) == "" || limit < 0:
		return Table{}, usagef("cypher needs a query, and a limit that is not negative")
	}
	s, err := w.openNeo4j(ctx, last)
	if err != nil {
		return Table{}, err
	}
	table, err := s.Cypher(ctx, query, limit)
	return Table{Columns: orEmpty(table.Columns), Rows: orEmpty(table.Rows), Cut: table.Cut}, err
}
