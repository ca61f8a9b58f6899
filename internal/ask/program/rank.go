package program

import (
	"cmp"
	"context"
	"slices"

	"github.com/relata/relata/graph"
)

// standing is an item and what it is ranked by.
type standing struct {
	*item
	by operand
}

func rank(ctx context.Context, c *call) (*value, error) {
	items := c.input("items")
	relatives, err := c.criterion(ctx, items, c.text("by"))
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
	var all []*item
	anyValue := false
	for _, i := range items.items {
		related := relatives(i)
		all = append(all, related...)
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
	switch c.noteLimits(all, ""); {
	case valued != nil || anyValue:
		return valued, nil
	case c.text("by")+c.text("field") == "" && counted != nil:
		return nil, c.faultf("these items are not dates or numbers; say which relation to rank them by")
	case !slices.ContainsFunc(counted, func(s standing) bool { return *s.by.number > 0 }):
		return nil, nil
	}
	return counted, nil
}
