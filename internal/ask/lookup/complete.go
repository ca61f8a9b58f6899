package lookup

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/text/names"
)

// Counted returns the entities with their number of facts, the highest first.
func Counted(ctx context.Context, l *ledger.Ledger, degrees []ledger.Degree) ([]Profile, error) {
	facts := map[graph.EntityID]int{}
	var ids []graph.EntityID
	for _, d := range degrees {
		ids, facts[d.Entity] = append(ids, d.Entity), d.Facts
	}
	entities, err := l.Graph().Entities(ctx, ids)
	all := make([]Profile, len(entities))
	for i, e := range entities {
		all[i] = Profile{Entity: e, Facts: []graph.Fact{}, TotalFacts: facts[e.ID]}
	}
	slices.SortStableFunc(
		all,
		func(a, b Profile) int { return cmp.Or(b.TotalFacts-a.TotalFacts, cmp.Compare(a.Name, b.Name)) },
	)
	return all, err
}

// Complete returns up to limit entities for a name that is still being typed, the closest first.
func Complete(ctx context.Context, l *ledger.Ledger, text string, limit int) ([]Profile, error) {
	const candidates = 200
	degrees, err := l.Completions(ctx, text, max(limit, candidates))
	if err != nil {
		return nil, err
	}
	found, err := Counted(ctx, l, degrees)
	typed := names.Fold(text)
	distance := func(p Profile) int {
		if HasName(p.Entity, text) {
			return 0
		} else if strings.HasPrefix(names.Fold(p.Name), typed) {
			return 1
		}
		return 2
	}
	slices.SortStableFunc(found, func(a, b Profile) int { return distance(a) - distance(b) })
	return ledger.Page(found, 0, max(limit, 0)), err
}
