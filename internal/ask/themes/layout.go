package themes

import (
	"slices"

	"github.com/relata/relata/internal/digest"
)

// maxDrift is the share of passages that may have come, or gone, before a corpus is clustered anew.
const maxDrift = 0.1

// layout is a tree of clusters as it is stored. However local the clustering, one edit can tip a choice that others
// hang on, so the tree that summaries were written for is kept while the corpus is much the same.
type layout struct {
	Passages []digest.Key `json:"passages,omitempty"`
	Parts    []*layout    `json:"parts,omitempty"`

	leaves []int
	// vector is that of the passages which it had and which are still there.
	vector map[int32]float32
}

func (c *Corpus) layoutOf(clusters []*cluster) *layout {
	l := new(layout)
	for _, k := range clusters {
		if k.joined() {
			l.Parts = append(l.Parts, c.layoutOf(k.children))
		} else {
			l.Passages = append(l.Passages, c.leaves[k.leaves[0]].key)
		}
	}
	return l
}

// places notes the part that has each passage.
func (l *layout) places(into map[digest.Key]*layout) {
	for _, key := range l.Passages {
		into[key] = l
	}
	for _, part := range l.Parts {
		part.places(into)
	}
}

// restore returns the top level of the stored layout that fits the corpus best, or nil if none is close. A new passage
// joins the cluster that is most like it.
func (c *Corpus) restore(stored []*layout) []*cluster {
	var best *layout
	var places map[digest.Key]*layout
	least := maxDrift
	for _, l := range stored {
		own := map[digest.Key]*layout{}
		l.places(own)
		if drift := c.drift(own); drift < least {
			best, places, least = l, own, drift
		}
	}
	if best == nil {
		return nil
	}
	var added []int
	for i, l := range c.leaves {
		if part := places[l.key]; part != nil {
			part.leaves = append(part.leaves, i)
		} else {
			added = append(added, i)
		}
	}
	top := c.build(best)
	if added != nil {
		for _, i := range added {
			part := best.closest(c.leaves[i].vector)
			part.leaves = append(part.leaves, i)
		}
		top = c.build(best)
	}
	bySize(top)
	return top
}

// drift is the larger of the share of the passages that are new to a layout, and the share of its own that are gone.
func (c *Corpus) drift(places map[digest.Key]*layout) float64 {
	distinct, both := 0, 0
	for i, l := range c.leaves {
		if i > 0 && c.leaves[i-1].key == l.key {
			continue
		}
		if distinct++; places[l.key] != nil {
			both++
		}
	}
	return 1 - float64(both)/float64(max(1, distinct, len(places)))
}

// build returns the clusters within a layout, without the empty ones.
func (c *Corpus) build(l *layout) (clusters []*cluster) {
	for _, i := range l.leaves {
		clusters = append(clusters, c.single(i))
	}
	for _, part := range l.Parts {
		children := c.build(part)
		if children == nil {
			continue
		}
		k := c.merge(children)
		clusters, part.vector = append(clusters, k), k.vector.weights()
	}
	return clusters
}

// closest descends to the bottom cluster that is most like a vector.
func (l *layout) closest(v vector) *layout {
	for {
		parts := slices.DeleteFunc(slices.Clone(l.Parts), func(part *layout) bool { return part.vector == nil })
		if len(parts) == 0 {
			return l
		}
		l = parts[0]
		for _, part := range parts[1:] {
			if v.dot(part.vector) > v.dot(l.vector) {
				l = part
			}
		}
	}
}
