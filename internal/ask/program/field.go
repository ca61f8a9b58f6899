package program

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/text/names"
)

// qualifiers is the one place where steps read the details of a fact that they have followed.
func (l link) qualifiers() []graph.Qualifier { return l.fact.Qualifiers }

// The fields that every fact has. Any other is a qualifier.
const (
	subjectField   = "subject"
	predicateField = "predicate"
	objectField    = "object"
	stanceField    = "stance"
)

// field returns a field's values on the facts that led to the item. Each keeps the one fact that it is from.
func (i *item) field(name string) (found []*item) {
	name = names.Fold(name)
	for _, l := range i.links {
		var own []*item
		switch name {
		case subjectField:
			own = append(own, subjectOf(l.fact))
		case predicateField:
			own = append(own, textItem(l.fact.Predicate))
		case stanceField:
			own = append(own, textItem(string(cmp.Or(l.fact.Stance, graph.Asserted))))
		case objectField:
			own = append(own, objectOf(l.fact))
		}
		for _, q := range l.qualifiers() {
			if names.Fold(q.Name) == name {
				own = append(own, valueItem(&q.Value))
			}
		}
		for _, v := range own {
			v.links, v.reasons = []link{l}, i.reasons
		}
		found = append(found, own...)
	}
	return found
}

// qualifierNames lists the qualifiers on the facts that led to the items, in order of first appearance.
func qualifierNames(items []*item) (found []string) {
	for _, i := range items {
		for _, l := range i.links {
			for _, q := range l.qualifiers() {
				if !slices.Contains(found, q.Name) {
					found = append(found, q.Name)
				}
			}
		}
	}
	return found
}

// explainField says which qualifiers there are, if none of the items has the field.
func (c *call) explainField(items []*item, name string) {
	if len(items) == 0 || slices.ContainsFunc(items, func(i *item) bool { return i.field(name) != nil }) {
		return
	}
	if others := qualifierNames(items); others != nil {
		c.notef("these facts have no %q, only \"%s\"", name, strings.Join(others, `", "`))
	} else {
		c.notef("these facts have no qualifiers")
	}
}

// byFact gives an item for each fact that led to one, so that the facts can be told apart by a field.
func (v *value) byFact() *value {
	split := &value{areas: v.areas}
	for _, i := range v.items {
		for _, l := range i.links {
			single := *i
			single.links = []link{l}
			split.items = append(split.items, &single)
		}
		if i.links == nil {
			split.items = append(split.items, i)
		}
	}
	return split
}

// criterion returns what a step tests, ranks or groups an item by: its targets along a relation, or else itself; and
// of those, the step's field if it has one.
func (c *call) criterion(ctx context.Context, v *value, relation string) (func(*item) []*item, error) {
	relatives, err := c.relatives(ctx, v, relation)
	name := c.text("field")
	if err != nil || name == "" {
		return relatives, err
	}
	var reached []*item
	for _, i := range v.items {
		reached = append(reached, relatives(i)...)
	}
	c.explainField(reached, name)
	return func(i *item) (found []*item) {
		for _, relative := range relatives(i) {
			found = append(found, relative.field(name)...)
		}
		return found
	}, nil
}

// column returns the values of a name that is a relation of entities, with ^ before it to go inward, or else a field.
func (c *call) column(ctx context.Context, v *value, name string) (func(*item) []*item, error) {
	direction := "out"
	bare, inward := strings.CutPrefix(name, "^")
	if stored, inverse, ok := resolve.StoredAs(c.schema, bare); ok {
		bare, inward = stored.Name, inward != inverse
	}
	if inward {
		direction = "in"
	}
	relation, err := pick("relation", bare, namesOf(c.schema.Relations, func(r graph.Relation) string { return r.Name }))
	if err == nil && len(v.entityIDs()) > 0 {
		found, err := c.hop(ctx, v, relation, direction, maxItems)
		return found.targets, err
	}
	c.explainField(v.items, name)
	return func(i *item) []*item { return i.field(name) }, nil
}

func qualifier(_ context.Context, c *call) (*value, error) {
	var items []*item
	for _, from := range c.input("items").items {
		items = append(items, from.field(c.text("name"))...)
	}
	c.explainField(c.input("items").items, c.text("name"))
	return &value{items: byLabel(merged(items))}, nil
}
