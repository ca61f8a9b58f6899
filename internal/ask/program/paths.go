package program

import (
	"context"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store"
)

const (
	// frontierBatch is how many entities one query expands.
	frontierBatch = 500
	// A search for paths reads at most pathFanOut facts at one entity, and stops after reading pathBudget.
	pathFanOut = 10_000
	pathBudget = 200_000
)

// Paths returns at most limit shortest paths of at most maxHops facts, which may point either way. Each lists its
// facts, without their evidence, from the start onward. cut reports that there may be other or shorter paths.
func Paths(ctx context.Context, reader store.Reader, from, to []graph.EntityID, maxHops, limit int) (
	paths [][]graph.Fact, cut bool, err error,
) {
	to = slices.DeleteFunc(slices.Clone(to), func(id graph.EntityID) bool { return slices.Contains(from, id) })
	start, end := newSide(from), newSide(to)
	budget := pathBudget
	for hops := 0; hops < maxHops && len(start.frontier) > 0 && len(end.frontier) > 0; hops++ {
		if budget <= 0 {
			return nil, true, nil
		}
		near, far := start, end
		if len(end.frontier) < len(start.frontier) {
			near, far = end, start
		}
		capped, err := near.expand(ctx, reader, &budget)
		if err != nil {
			return nil, false, err
		}
		cut = cut || capped
		for _, meeting := range near.frontier {
			if _, met := far.arrivals[meeting]; !met {
				continue
			}
			tails := end.trails(meeting, limit+1)
			for _, head := range start.trails(meeting, limit+1) {
				slices.Reverse(head)
				for _, tail := range tails {
					if len(paths) >= limit {
						return paths, true, nil
					}
					paths = append(paths, slices.Concat(head, tail))
				}
			}
		}
		if len(paths) > 0 {
			return paths, cut, nil
		}
	}
	// While both sides can go on, it was maxHops that ended the search.
	return nil, cut || len(start.frontier) > 0 && len(end.frontier) > 0, nil
}

// side is one half of a search from both ends.
type side struct {
	frontier []graph.EntityID
	// arrivals holds the facts by which each entity is nearest to the origins, which themselves have none.
	arrivals map[graph.EntityID][]graph.Fact
}

func newSide(origins []graph.EntityID) *side {
	s := &side{arrivals: map[graph.EntityID][]graph.Fact{}}
	s.frontier = slices.Compact(slices.Sorted(slices.Values(origins)))
	for _, id := range origins {
		s.arrivals[id] = nil
	}
	return s
}

func (s *side) expand(ctx context.Context, reader store.Reader, budget *int) (cut bool, err error) {
	frontier := s.frontier
	s.frontier = nil
	fresh := map[graph.EntityID]bool{}
	for batch := range slices.Chunk(frontier, frontierBatch) {
		if *budget <= 0 {
			return true, nil
		}
		around, err := reader.Around(ctx, store.Hop{From: batch, Limit: pathFanOut})
		if err != nil {
			return false, err
		}
		for _, n := range around {
			cut = cut || n.Total > len(n.Facts)
			*budget -= len(n.Facts)
			for _, fact := range n.Facts {
				next := otherEnd(fact, n.Entity)
				if _, seen := s.arrivals[next]; !seen && next != "" {
					fresh[next] = true
					s.frontier = append(s.frontier, next)
				}
				if fresh[next] {
					s.arrivals[next] = append(s.arrivals[next], fact)
				}
			}
		}
	}
	return cut, nil
}

// trails returns at most limit ways from an entity back to an origin.
func (s *side) trails(id graph.EntityID, limit int) [][]graph.Fact {
	if len(s.arrivals[id]) == 0 {
		return [][]graph.Fact{nil}
	}
	var trails [][]graph.Fact
	for _, fact := range s.arrivals[id] {
		if len(trails) >= limit {
			break
		}
		for _, rest := range s.trails(otherEnd(fact, id), limit-len(trails)) {
			trails = append(trails, append([]graph.Fact{fact}, rest...))
		}
	}
	return trails
}

// otherEnd is empty where the fact leads to a value.
func otherEnd(fact graph.Fact, id graph.EntityID) graph.EntityID {
	if fact.SubjectID == id {
		return fact.ObjectID
	}
	return fact.SubjectID
}
