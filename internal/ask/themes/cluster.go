package themes

import (
	"cmp"
	"context"
	"slices"
)

const (
	// The top level is the first that has at most mostThemes, unless that would leave fewer than fewestThemes.
	mostThemes, fewestThemes = 12, 5
	// termsEach is how many terms stand for a cluster.
	termsEach = 128
	// champions is how many holders of a term are compared through it, which keeps the work linear.
	champions = 48
)

// cluster is a passage, or the clusters that were joined.
type cluster struct {
	children []*cluster
	// leaves are places in Corpus.leaves, in order, and so in order of key.
	leaves []int
	vector vector
}

// clusters returns the top level, largest first.
//
// Each round joins every cluster to the one most like it (FINCH: Sarfraz, Sharma and Stiefelhagen, CVPR 2019). Unlike
// Louvain's, that choice has no order, seed or resolution to set.
func (c *Corpus) clusters(ctx context.Context) ([]*cluster, error) {
	level := make([]*cluster, len(c.leaves))
	for i := range c.leaves {
		level[i] = c.single(i)
	}
	for first := true; len(level) > mostThemes || first && len(level) > 1; first = false {
		nearest, err := nearest(ctx, level, len(c.terms))
		if err != nil {
			return nil, err
		}
		next := c.join(level, nearest)
		if !first && len(next) < fewestThemes && len(level) <= 2*mostThemes {
			break
		}
		level = next
	}
	// One theme that holds everything tells nothing.
	for len(level) == 1 && slices.ContainsFunc(level[0].children, (*cluster).joined) {
		level = level[0].children
	}
	bySize(level)
	return level, nil
}

func (c *Corpus) single(i int) *cluster {
	return &cluster{leaves: []int{i}, vector: c.leaves[i].vector}
}

func (k *cluster) joined() bool { return k.children != nil }

func bySize(clusters []*cluster) {
	slices.SortFunc(clusters, func(a, b *cluster) int {
		return cmp.Or(len(b.leaves)-len(a.leaves), a.leaves[0]-b.leaves[0])
	})
}

// nearest returns the place of the cluster most like each. Those that are like none point to the first such.
func nearest(ctx context.Context, level []*cluster, terms int) ([]int, error) {
	type holder struct {
		cluster int32
		weight  float32
	}
	holders := make([][]holder, terms)
	for i, k := range level {
		for _, e := range k.vector {
			holders[e.term] = append(holders[e.term], holder{int32(i), e.weight})
		}
	}
	for term, list := range holders {
		slices.SortStableFunc(list, func(a, b holder) int { return cmp.Compare(b.weight, a.weight) })
		holders[term] = list[:min(len(list), champions)]
	}
	found, likeness, stray := make([]int, len(level)), make([]float32, len(level)), -1
	closeness := make([]float32, len(level))
	var met []int32
	for i, k := range level {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, e := range k.vector {
			for _, h := range holders[e.term] {
				if likeness[h.cluster] == 0 {
					met = append(met, h.cluster)
				}
				likeness[h.cluster] += e.weight * h.weight
			}
		}
		best, most := -1, float32(0)
		for _, j := range met {
			if int(j) != i && likeness[j] > most {
				best, most = int(j), likeness[j]
			}
			likeness[j] = 0
		}
		if met = met[:0]; best < 0 {
			if stray < 0 {
				stray = i
			}
			best = stray
		}
		found[i], closeness[i] = best, most
	}
	standAlone(level, found, closeness)
	return found, nil
}

// standAlone lets a large cluster stay as it is if its nearest is far, since it may already be a whole theme.
func standAlone(level []*cluster, nearest []int, closeness []float32) {
	passages := 0
	for _, k := range level {
		passages += len(k.leaves)
	}
	far := slices.Sorted(slices.Values(closeness))[len(level)*3/4] / 2
	for i, k := range level {
		if closeness[i] < far && len(k.leaves)*len(level) > passages {
			nearest[i] = i
		}
	}
}

// join returns the connected parts of the graph in which each cluster points to its nearest.
func (c *Corpus) join(level []*cluster, nearest []int) (next []*cluster) {
	parent := make([]int, len(level))
	for i := range parent {
		parent[i] = i
	}
	root := func(i int) int {
		for parent[i] != i {
			parent[i] = parent[parent[i]]
			i = parent[i]
		}
		return i
	}
	for i, j := range nearest {
		a, b := root(i), root(j)
		parent[max(a, b)] = min(a, b)
	}
	groups := make([][]*cluster, len(level))
	for i, k := range level {
		groups[root(i)] = append(groups[root(i)], k)
	}
	for _, group := range groups {
		if len(group) == 1 {
			next = append(next, group[0])
		} else if group != nil {
			next = append(next, c.merge(group))
		}
	}
	return next
}

func (c *Corpus) merge(children []*cluster) *cluster {
	k := &cluster{children: children}
	for _, child := range children {
		k.leaves = append(k.leaves, child.leaves...)
	}
	slices.Sort(k.leaves)
	bySize(k.children)
	sums := map[int32]float32{}
	for _, i := range k.leaves {
		for _, e := range c.leaves[i].vector {
			sums[e.term] += e.weight
		}
	}
	for term, weight := range sums {
		k.vector = append(k.vector, entry{term, weight})
	}
	k.vector = k.vector.strongest(termsEach)
	return k
}

// typical returns up to n of a cluster's passages. Its parts take turns, each with those most like the whole.
func (c *Corpus) typical(k *cluster, n int) (chosen []int) {
	weights, likeness := k.vector.weights(), map[int]float32{}
	for _, i := range k.leaves {
		likeness[i] = c.leaves[i].vector.dot(weights)
	}
	parts := k.children
	if parts == nil {
		parts = []*cluster{k}
	}
	type seat struct {
		leaf int
		// turn comes sooner for a larger part.
		turn float64
	}
	var seats []seat
	for _, part := range parts {
		best := slices.Clone(part.leaves)
		slices.SortStableFunc(best, func(a, b int) int { return cmp.Compare(likeness[b], likeness[a]) })
		best = slices.CompactFunc(best, func(a, b int) bool { return c.leaves[a].key == c.leaves[b].key })
		for rank, i := range best[:min(n, len(best))] {
			seats = append(seats, seat{i, (float64(rank) + 0.5) / float64(len(part.leaves))})
		}
	}
	slices.SortStableFunc(seats, func(a, b seat) int {
		return cmp.Or(cmp.Compare(a.turn, b.turn), cmp.Compare(likeness[b.leaf], likeness[a.leaf]))
	})
	for _, s := range seats {
		repeats := slices.ContainsFunc(chosen, func(i int) bool { return c.leaves[i].key == c.leaves[s.leaf].key })
		if len(chosen) < n && !repeats {
			chosen = append(chosen, s.leaf)
		}
	}
	return chosen
}
