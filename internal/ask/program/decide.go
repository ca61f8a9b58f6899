package program

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

func count(_ context.Context, c *call) (*value, error) {
	of := c.input("items")
	if of.cut && of.size == 0 {
		c.notef("the list was cut, so the true count may differ")
	}
	return &value{items: of.items, scalar: float64(max(of.size, len(of.items))), exact: of.size > 0}, nil
}

func exists(_ context.Context, c *call) (*value, error) {
	of := c.input("items")
	return &value{items: of.items, scalar: len(of.items) > 0}, nil
}

func total(_ context.Context, c *call) (*value, error) {
	items := c.input("items").items
	result, counted, err := c.aggregate(items, c.text("op"))
	if left := len(items) - len(counted) - c.noteLimits(items, c.text("op")); left > 0 {
		c.notef("items left out because they are not numbers: %d", left)
	}
	if counted == nil || err != nil {
		return &value{}, err
	}
	return c.numberValue(result, counted)
}

// aggregate returns the sum, mean, min or max of the items that are numbers, and those items.
func (c *call) aggregate(items []*item, op string) (result amount, counted []*item, err error) {
	var numbers []float64
	sum := 0.0
	for _, i := range items {
		o := i.operand()
		if o.unit = strings.TrimSpace(o.unit + " " + o.rate); o.number == nil {
			continue
		} else if numbers != nil && o.unit != result.unit {
			return result, nil, c.faultf("cannot total amounts in different units, %q and %q; narrow them with where",
				result.unit, o.unit)
		}
		result.unit, counted = o.unit, append(counted, i)
		for range i.weight() {
			numbers, sum = append(numbers, *o.number), sum+*o.number
		}
	}
	if numbers != nil {
		result.number = map[string]float64{
			"sum": sum, "mean": sum / float64(len(numbers)), "min": slices.Min(numbers), "max": slices.Max(numbers),
		}[op]
	}
	return result, counted, nil
}

// weight is how often an item's number counts: two firms with 40 staff each are one item, reached by two facts.
func (i *item) weight() int {
	if i.measure != nil {
		return 1
	}
	return max(1, len(once(i.links, func(l link) string { return Key(l.fact) })))
}

func group(ctx context.Context, c *call) (*value, error) {
	items := c.input("items")
	if c.text("by") == "" && c.text("field") != "" {
		items = items.byFact()
	}
	keysOf, err := c.criterion(ctx, items, c.text("by"))
	if err != nil {
		return nil, err
	}
	all := items.items
	if c.text("by") == "" && c.text("field") == "" {
		keysOf = kindOf
		if all, err = witnessed(ctx, c.env.Store, all); err != nil {
			return nil, err
		}
	}
	var groups []*item
	members := map[string][]*item{}
	for _, member := range all {
		for _, key := range merged(keysOf(member)) {
			groups, members[key.key] = append(groups, key), append(members[key.key], member)
		}
	}
	groups = byLabel(merged(groups))
	for _, g := range groups {
		members[g.key] = merged(members[g.key])
		g.measure = new(float64(len(members[g.key])))
	}
	if c.text("sum") != "" {
		if groups, err = c.sumGroups(ctx, groups, members); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(groups, func(a, b *item) int { return cmp.Compare(*b.measure, *a.measure) })
	return &value{items: groups}, nil
}

// kindOf groups entities by type, facts by predicate and values by kind.
func kindOf(member *item) []*item {
	name := member.entityType
	if member.fact != nil {
		name = member.fact.Predicate
	} else if member.value != nil {
		name = string(member.value.Kind)
	}
	return []*item{textItem(name).because(member)}
}

// sumGroups measures each group by its members' numbers, and leaves out those that have none.
func (c *call) sumGroups(ctx context.Context, groups []*item, members map[string][]*item) ([]*item, error) {
	numbersOf, err := c.column(ctx, c.input("items"), c.text("sum"))
	if err != nil {
		return nil, err
	}
	var summed, all []*item
	var unit string
	for _, g := range groups {
		var numbers []*item
		for _, member := range members[g.key] {
			numbers = append(numbers, numbersOf(member)...)
		}
		all = append(all, numbers...)
		sum, counted, err := c.aggregate(numbers, "sum")
		if err != nil {
			return nil, err
		} else if counted == nil {
			continue
		} else if summed != nil && sum.unit != unit {
			return nil, c.faultf("the groups' sums are in different units, %q and %q; narrow them with where", unit, sum.unit)
		}
		number, ok := rounded(sum.number)
		if !ok {
			return nil, c.faultf("the result is too large")
		}
		g.measure, unit = &number, sum.unit
		summed = append(summed, g.because(counted...))
	}
	if c.noteLimits(all, ""); unit != "" {
		c.notef("the unit is %s", unit)
	}
	return summed, nil
}

func compare(ctx context.Context, c *call) (*value, error) {
	others, err := c.operands(ctx, "b")
	if err != nil {
		return nil, err
	}
	v := &value{}
	for _, a := range c.input("a").operands() {
		if passed, decided := passes(a, c.text("op"), others); decided && v.scalar != true {
			v.scalar = passed
		}
	}
	if v.scalar == nil {
		c.notef("there is nothing here that can be compared")
		return v, nil
	}
	v.items = c.input("a").items
	if b := c.input("b"); b != nil {
		v.items = slices.Concat(v.items, b.items)
	}
	return v, nil
}
