package relata

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/text/names"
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

const defaultSources = 3

func (o QueryOptions) withDefaults(limit int) (QueryOptions, error) {
	if min(o.Limit, o.Sources, o.Hops) < 0 {
		return o, usagef("--limit, --sources and --hops cannot be negative")
	}
	return QueryOptions{Limit: cmp.Or(o.Limit, limit), Sources: cmp.Or(o.Sources, defaultSources), Hops: cmp.Or(o.Hops, 6)}, nil
}

// Profile is an entity and its facts, in either direction, those with most sources first.
type Profile struct {
	graph.Entity
	Facts []graph.Fact `json:"facts"`
	// TotalFacts counts them all, which is more than len(Facts) when the list was cut.
	TotalFacts int `json:"total_facts"`
}

// Entity returns the entities that have a name, alias or id: one, unless there are namesakes. With none, the error
// is graph.ErrNotFound.
func (w *Workspace) Entity(ctx context.Context, name string, options QueryOptions) ([]Profile, error) {
	r, options, err := w.query(ctx, options, 50)
	if err != nil {
		return nil, err
	}
	entities, err := lookUp(ctx, r, name)
	if err != nil {
		return nil, err
	}
	return profiles(ctx, r, entities, options.Limit, options.Sources)
}

func (w *Workspace) query(ctx context.Context, options QueryOptions, limit int) (store.Reader, QueryOptions, error) {
	options, err := options.withDefaults(limit)
	if err != nil {
		return nil, options, err
	}
	r, err := w.reader(ctx)
	return r, options, err
}

// lookUp finds entities by id, by name, by alias, or by a name with another legal form, in that order.
func lookUp(ctx context.Context, r store.Reader, name string) ([]graph.Entity, error) {
	if digest.Parse(name) != 0 {
		if found, err := r.Entities(ctx, []graph.EntityID{graph.EntityID(name)}); err != nil || len(found) > 0 {
			return found, err
		}
	}
	found, err := r.Named(ctx, []string{name})
	if err != nil || len(found) > 0 {
		main := slices.DeleteFunc(slices.Clone(found), func(e graph.Entity) bool { return names.Fold(e.Name) != names.Fold(name) })
		if len(main) > 0 {
			return main, nil
		}
		return found, err
	}
	similar, err := r.Search(ctx, name, 20)
	if err != nil {
		return nil, err
	}
	var choices []string
	for _, e := range similar {
		if resolve.StemOf(e.Name) == resolve.StemOf(name) {
			found = append(found, e)
		}
		choices = append(choices, e.Name)
	}
	if len(found) > 0 {
		return found, nil
	}
	hint := names.Suggest(name, choices)
	if hint == "" && len(choices) > 0 {
		hint = fmt.Sprintf("; did you mean %q?", choices[0])
	}
	return nil, fmt.Errorf("entity %q: %w%s", name, graph.ErrNotFound, hint)
}

func idsOf(entities []graph.Entity) []graph.EntityID {
	ids := make([]graph.EntityID, len(entities))
	for i, e := range entities {
		ids[i] = e.ID
	}
	return ids
}

func profiles(ctx context.Context, r store.Reader, entities []graph.Entity, limit, sources int) ([]Profile, error) {
	around, err := r.Around(ctx, store.Hop{From: idsOf(entities), Limit: limit})
	if err != nil {
		return nil, err
	}
	all := make([]Profile, len(around))
	for i, n := range around {
		if err := r.Cite(ctx, n.Facts, sources); err != nil {
			return nil, err
		}
		all[i] = Profile{Entity: entities[i], Facts: orEmpty(n.Facts), TotalFacts: n.Total}
	}
	return all, nil
}

// orEmpty makes an absent list [] in JSON, not null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

func sortFacts(facts []graph.Fact) {
	slices.SortFunc(facts, func(a, b graph.Fact) int {
		return cmp.Or(cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Predicate, b.Predicate),
			cmp.Compare(a.Object, b.Object), cmp.Compare(a.ID, b.ID))
	})
}

// Hits is what a search found, best first.
type Hits struct {
	// Entities come with their few best-attested facts.
	Entities []Profile       `json:"entities"`
	Passages []graph.Passage `json:"passages"`
}

// Search finds entities and passages by their words. The text has no syntax.
func (w *Workspace) Search(ctx context.Context, text string, options QueryOptions) (Hits, error) {
	const factsEach = 3
	r, options, err := w.query(ctx, options, 10)
	if err != nil {
		return Hits{}, err
	}
	entities, err := r.Search(ctx, text, options.Limit)
	if err != nil {
		return Hits{}, err
	}
	var hits Hits
	if hits.Entities, err = profiles(ctx, r, entities, factsEach, options.Sources); err != nil {
		return Hits{}, err
	}
	passages, err := w.byMeaning(r).Passages(ctx, text, options.Limit)
	hits.Passages = orEmpty(passages)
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
	starts, err := lookUp(ctx, r, from)
	if err != nil {
		return Paths{}, err
	}
	ends, err := lookUp(ctx, r, to)
	if err != nil {
		return Paths{}, err
	}
	paths, cut, err := program.Paths(ctx, r, idsOf(starts), idsOf(ends), options.Hops, options.Limit)
	for i := 0; i < len(paths) && err == nil; i++ {
		err = r.Cite(ctx, paths[i], options.Sources)
	}
	return Paths{Paths: orEmpty(paths), Cut: cut}, err
}

// Facts yields every fact with all its evidence, sorted by subject, predicate and object. An error ends it.
func (w *Workspace) Facts(ctx context.Context) iter.Seq2[graph.Fact, error] {
	return func(yield func(graph.Fact, error) bool) {
		r, err := w.reader(ctx)
		if err != nil {
			yield(graph.Fact{}, err)
			return
		}
		store.Facts(ctx, r)(yield)
	}
}

// Conflicts returns the facts that have a rival where the schema allows one object, with rivals together.
func (w *Workspace) Conflicts(ctx context.Context) ([]graph.Fact, error) {
	l, err := w.openLedger()
	if err != nil {
		return nil, err
	}
	facts, err := l.Conflicts(ctx, defaultSources)
	sortFacts(facts)
	return orEmpty(facts), err
}
