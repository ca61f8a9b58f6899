package store

import (
	"cmp"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/value"
)

// Detail is a qualifier, or under the empty name the object's value, with the number of sources that word it so.
// Counting lets one source leave without the others being read.
type Detail struct {
	graph.Qualifier
	Sources int `json:"sources"`
}

// Details is what a fact's sources say beyond its triple, sorted by name, value.Key and words.
type Details []Detail

// Count adds n sources, or removes them if n is negative.
func (d Details) Count(q graph.Qualifier, n int) Details {
	key := value.Key(q.Value)
	i, found := slices.BinarySearchFunc(d, q, func(a Detail, q graph.Qualifier) int {
		return cmp.Or(cmp.Compare(a.Name, q.Name), cmp.Compare(value.Key(a.Value), key),
			cmp.Compare(a.Value.Text, q.Value.Text), cmp.Compare(a.Value.Kind, q.Value.Kind))
	})
	if !found {
		d = slices.Insert(d, i, Detail{Qualifier: q})
	}
	if d[i].Sources += n; d[i].Sources <= 0 {
		d = slices.Delete(d, i, i+1)
	}
	return d
}

// Fill sets the fact's qualifiers and, if its object is a value, its object. Of several wordings the first is shown.
func (d Details) Fill(f *graph.Fact) {
	for i, detail := range d {
		switch {
		case i > 0 && d[i-1].Name == detail.Name && value.Key(d[i-1].Value) == value.Key(detail.Value):
		case detail.Name == "":
			f.Value, f.Object, f.ObjectType = &detail.Value, detail.Value.Text, string(detail.Value.Kind)
		default:
			f.Qualifiers = append(f.Qualifiers, detail.Qualifier)
		}
	}
}
