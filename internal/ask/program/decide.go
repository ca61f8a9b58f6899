package program

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/relata/relata/graph"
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
	var numbers []float64
	var unit string
	var mixed error
	counted := c.input("items").keep(func(i *item) *item {
		o := i.operand()
		if o.number == nil {
			return nil
		}
		if numbers != nil && o.unit != unit {
			mixed = c.faultf("cannot total amounts in different units, %q and %q; narrow them with where", unit, o.unit)
		}
		unit = o.unit
		// Two firms with 40 staff each are one item, reached by two facts.
		facts := map[graph.FactID]bool{}
		for _, l := range i.links {
			facts[l.fact.ID] = true
		}
		if i.measure != nil {
			clear(facts)
		}
		numbers = append(numbers, slices.Repeat([]float64{*o.number}, max(1, len(facts)))...)
		return i
	})
	if left := len(c.input("items").items) - len(counted.items); left > 0 {
		c.notef("items left out because they are not numbers: %d", left)
	}
	if numbers == nil || mixed != nil {
		return &value{}, mixed
	}
	if unit != "" {
		c.notef("the unit is %s", unit)
	}
	sum := 0.0
	for _, n := range numbers {
		sum += n
	}
	result := map[string]float64{
		"sum": sum, "mean": sum / float64(len(numbers)), "min": slices.Min(numbers), "max": slices.Max(numbers),
	}[c.text("op")]
	// Fifteen digits drop the noise of binary fractions.
	result, ok := parseNumber(strconv.FormatFloat(result, 'g', 15, 64))
	if !ok {
		return nil, c.faultf("the total is too large")
	}
	return &value{items: counted.items, scalar: result}, nil
}

func group(ctx context.Context, c *call) (*value, error) {
	items := c.input("items")
	relatives, err := c.relatives(ctx, items, c.text("by"))
	if err != nil {
		return nil, err
	}
	members := items.items
	if c.text("by") == "" {
		if members, err = witnessed(ctx, c.env.Store, members); err != nil {
			return nil, err
		}
	}
	var groups []*item
	sizes := map[string]float64{}
	for _, member := range members {
		keys := merged(relatives(member))
		if c.text("by") == "" {
			name := member.entityType
			if member.fact != nil {
				name = member.fact.Predicate
			} else if member.value != nil {
				name = string(member.value.Kind)
			}
			keys = []*item{{key: name, label: name, reasons: []*item{member}}}
		}
		for _, key := range keys {
			sizes[key.key]++
		}
		groups = append(groups, keys...)
	}
	groups = byLabel(merged(groups))
	for _, g := range groups {
		g.measure = new(sizes[g.key])
	}
	slices.SortStableFunc(groups, func(a, b *item) int { return cmp.Compare(*b.measure, *a.measure) })
	return &value{items: groups}, nil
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

// standing is an item and what it is ranked by.
type standing struct {
	*item
	by operand
}

func rank(ctx context.Context, c *call) (*value, error) {
	items := c.input("items")
	relatives, err := c.relatives(ctx, items, c.text("by"))
	if err != nil {
		return nil, err
	}
	better := func(a, b standing) int {
		// Unlike a test, a ranking needs a total order, so 1999 comes before 1999-03.
		sign := cmp.Compare(a.by.date, b.by.date)
		if a.by.number != nil && b.by.number != nil {
			sign = cmp.Compare(*a.by.number, *b.by.number)
		}
		if c.text("order") == "highest" {
			return -sign
		}
		return sign
	}
	standings, err := c.standings(items, relatives)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(standings, better)
	ranked, seen := &value{areas: items.areas}, map[string]bool{}
	var last standing
	for _, s := range standings {
		if len(ranked.items) >= c.whole("limit") && better(last, s) != 0 {
			break
		}
		if !seen[s.key] {
			seen[s.key], last, ranked.items = true, s, append(ranked.items, s.item)
		}
	}
	return ranked, nil
}

// standings ranks by dates and numbers if there are any, and otherwise by the number of facts.
func (c *call) standings(items *value, relatives func(*item) []*item) ([]standing, error) {
	var valued, counted []standing
	anyValue := false
	for _, i := range items.items {
		related := relatives(i)
		for _, relative := range related {
			o := relative.operand()
			anyValue = anyValue || relative.value != nil && relative.value.Kind != graph.Text
			if o.date == "" && o.number == nil {
				continue
			}
			if valued != nil {
				first := valued[0].by
				if _, ordered := order(first, o); !ordered {
					return nil, c.faultf("cannot rank %q against %q; narrow the items with where", first.text, o.text)
				}
			}
			valued = append(valued, standing{i.because(relative), o})
		}
		counted = append(counted, standing{i.because(related...), operand{number: new(float64(len(related)))}})
	}
	switch {
	case valued != nil || anyValue:
		return valued, nil
	case c.text("by") == "" && counted != nil:
		return nil, c.faultf("these items are not dates or numbers; say which relation to rank them by")
	case !slices.ContainsFunc(counted, func(s standing) bool { return *s.by.number > 0 }):
		return nil, nil
	}
	return counted, nil
}
