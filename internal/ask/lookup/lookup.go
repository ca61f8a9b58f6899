// Package lookup finds entities by what a person typed, and describes them.
package lookup

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/text/names"
)

// DefaultSources is how many documents' evidence a fact is shown with.
const DefaultSources = 3

// Entities finds entities by id, by name, by alias, by a name with another legal form, or by one without its middle
// names, in that order.
func Entities(ctx context.Context, r store.Reader, name string) ([]graph.Entity, error) {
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
	if len(found) == 0 {
		found = slices.DeleteFunc(similar, func(e graph.Entity) bool { return !hasFuller(e, name) })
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

func hasFuller(e graph.Entity, name string) bool {
	return resolve.OmitsMiddle(name, e.Name, e.Type) ||
		slices.ContainsFunc(e.Aliases, func(a graph.Alias) bool { return resolve.OmitsMiddle(name, a.Name, e.Type) })
}

// IDs lists the entities' ids.
func IDs(entities []graph.Entity) []graph.EntityID {
	ids := make([]graph.EntityID, len(entities))
	for i, e := range entities {
		ids[i] = e.ID
	}
	return ids
}

// HasName reports whether a name is the entity's own or one of its aliases.
func HasName(e graph.Entity, name string) bool {
	return names.Fold(e.Name) == names.Fold(name) ||
		slices.ContainsFunc(e.Aliases, func(a graph.Alias) bool { return names.Fold(a.Name) == names.Fold(name) })
}

// Profile is an entity and its facts, in either direction, those with most sources first.
type Profile struct {
	graph.Entity
	Facts []graph.Fact `json:"facts"`
	// TotalFacts counts them all, which is more than len(Facts) when the list was cut.
	TotalFacts int `json:"total_facts"`
	// Unasserted is what documents deny, plan, make conditional or only report of the entity. These are not facts.
	Unasserted []graph.Fact `json:"unasserted,omitempty"`
}

// Profiles gives each entity up to limit facts, each with the evidence of up to the given number of sources.
func Profiles(ctx context.Context, r store.Reader, entities []graph.Entity, limit, sources int) ([]Profile, error) {
	around, err := r.Around(ctx, store.Hop{From: IDs(entities), Limit: limit})
	if err != nil {
		return nil, err
	}
	others, err := r.Around(ctx, store.Hop{From: IDs(entities), Limit: limit, Stances: graph.Unasserted()})
	if err != nil {
		return nil, err
	}
	all := make([]Profile, len(around))
	for i, n := range around {
		facts := slices.Concat(n.Facts, others[i].Facts)
		if err := r.Cite(ctx, facts, sources); err != nil {
			return nil, err
		}
		all[i] = Profile{Entity: entities[i], Facts: append([]graph.Fact{}, facts[:len(n.Facts)]...), TotalFacts: n.Total}
		all[i].Unasserted = append(all[i].Unasserted, facts[len(n.Facts):]...)
	}
	return all, nil
}

// SortFacts orders facts by subject, predicate and object.
func SortFacts(facts []graph.Fact) {
	slices.SortFunc(facts, func(a, b graph.Fact) int {
		return cmp.Or(cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Predicate, b.Predicate),
			cmp.Compare(a.Object, b.Object), cmp.Compare(a.ID, b.ID))
	})
}
