package program

import (
	"cmp"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/geo"
	values "github.com/relata/relata/internal/text/value"
)

// shownItems is how much of a list a graph.Step shows.
const shownItems = 20

// value is what a variable holds.
type value struct {
	kind Type
	// items is the list or, under a number, truth or report, what that rests on.
	items []*item
	// scalar is a float64, bool or string, or nil if there is none.
	scalar any
	// unit is a number's, if it has one.
	unit string
	cut  bool
	// size is the true length of a list that was cut, if the store knows it; exact marks a count taken from that.
	size  int
	exact bool
	// areas are drawn with the list: the regions and circles that it was narrowed to.
	areas []geo.Feature
	// citations are a report's, in its own numbering.
	citations []graph.Citation
	// table lays the list out, with a row for each item.
	table *graph.AnswerTable
}

// item is an element of any list, with what led to it. Items are never changed once a step has returned them.
type item struct {
	key, label string
	entity     graph.EntityID
	entityType string
	value      *graph.Value
	fact       *graph.Fact
	passage    *graph.Passage
	place      *geo.Place
	measure    *float64
	stop       int // on a route, from 1
	// links are the facts of the last hop, and reasons whatever else the item rests on.
	links   []link
	reasons []*item
}

// link is a fact, and the item from which it was followed, if any.
type link struct {
	fact *graph.Fact
	from *item
}

func entityItem(id graph.EntityID, name, entityType string) *item {
	return &item{key: string(id), label: name, entity: id, entityType: entityType}
}

func valueItem(v *graph.Value) *item { return &item{key: values.Key(*v), label: v.Text, value: v} }

func textItem(text string) *item { return &item{key: text, label: text} }

func subjectOf(f *graph.Fact) *item { return entityItem(f.SubjectID, f.Subject, f.SubjectType) }

func objectOf(f *graph.Fact) *item {
	if f.Value != nil {
		return valueItem(f.Value)
	}
	return entityItem(f.ObjectID, f.Object, f.ObjectType)
}

// target is the item at the far end of a link.
func (l link) target() *item {
	far := objectOf(l.fact)
	if l.fact.SubjectID != l.from.entity {
		far = subjectOf(l.fact)
	}
	far.links = []link{l}
	return far
}

func statement(f *graph.Fact) string {
	words := f.Subject + " --" + f.Predicate + "--> " + f.Object
	if f.Stance != "" {
		return string(f.Stance) + ": " + words
	}
	return words
}

// because returns a copy of the item that also rests on others.
func (i *item) because(reasons ...*item) *item {
	changed := *i
	changed.reasons = slices.Concat(i.reasons, reasons)
	return &changed
}

// merged joins items that have one key, in order of first appearance.
func merged(items []*item) []*item {
	byKey := make(map[string]*item, len(items))
	var distinct []*item
	for _, next := range items {
		if first, seen := byKey[next.key]; seen {
			first.links, first.reasons = append(first.links, next.links...), append(first.reasons, next.reasons...)
			continue
		}
		first := *next
		first.links, first.reasons = slices.Clip(next.links), slices.Clip(next.reasons)
		byKey[next.key], distinct = &first, append(distinct, &first)
	}
	// Without this, each union of a list with itself would double what it rests on.
	type step struct {
		fact string
		from *item
	}
	for _, i := range distinct {
		i.links = once(i.links, func(l link) step { return step{Key(l.fact), l.from} })
		i.reasons = once(i.reasons, func(reason *item) *item { return reason })
	}
	return distinct
}

// once returns the first element with each key.
func once[T any, K comparable](list []T, key func(T) K) (kept []T) {
	if len(list) < 2 {
		return list
	}
	seen := make(map[K]bool, len(list))
	for _, element := range list {
		if k := key(element); !seen[k] {
			seen[k], kept = true, append(kept, element)
		}
	}
	return kept
}

func byLabel(items []*item) []*item {
	slices.SortFunc(items, func(a, b *item) int {
		return cmp.Or(cmp.Compare(a.label, b.label), cmp.Compare(a.key, b.key))
	})
	return items
}

// keep returns the list with only the items that test returns.
func (v *value) keep(test func(*item) *item) *value {
	kept := &value{areas: v.areas}
	for _, candidate := range v.items {
		if passed := test(candidate); passed != nil {
			kept.items = append(kept.items, passed)
		}
	}
	return kept
}

func (v *value) entityIDs() []graph.EntityID {
	var ids []graph.EntityID
	for _, i := range v.items {
		if i.entity != "" {
			ids = append(ids, i.entity)
		}
	}
	return ids
}

// plain is the value as graph.Answer describes it.
func (v *value) plain(limit int) any {
	items := v.items[:min(limit, len(v.items))]
	switch {
	case v.kind&(Number|Truth|Report) != 0:
		return v.scalar
	case len(items) == 0:
		return nil
	case v.kind == Facts:
		triples := make([]graph.Triple, len(items))
		for n, i := range items {
			triples[n] = triple(i.links[0])
		}
		return triples
	case v.kind == Measures:
		measures := make([]graph.Measure, len(items))
		for n, i := range items {
			measures[n] = graph.Measure{Name: i.label, Value: *i.measure}
		}
		return measures
	}
	return namesOf(items, func(i *item) string { return i.label })
}

func triple(l link) graph.Triple {
	f := l.fact
	t := graph.Triple{
		Subject: f.Subject, SubjectType: f.SubjectType, Predicate: f.Predicate, Object: f.Object, ObjectType: f.ObjectType,
	}
	for _, q := range l.qualifiers() {
		if t.Qualifiers == nil {
			t.Qualifiers = map[string]string{}
		} else if t.Qualifiers[q.Name] != "" {
			t.Qualifiers[q.Name] += "; "
		}
		t.Qualifiers[q.Name] += q.Value.Text
	}
	return t
}
