package program

import (
	"context"
	"slices"

	"github.com/relata/relata/internal/store"
)

// maxFacts is how many facts one step reads.
const maxFacts = 500_000

var directions = map[string]store.Direction{"out": store.Out, "in": store.In, "both": store.Both}

// hop is the facts at each item, under the item's key.
type hop struct {
	links map[string][]link
	// total counts the facts before any cap.
	total int
}

// hop reads the facts at the items. An empty relation means any.
func (c *call) hop(ctx context.Context, from *value, relation, direction string, limit int) (hop, error) {
	query := store.Hop{Direction: directions[direction], Limit: limit, Stances: c.stances()}
	var symmetric []string
	for _, r := range c.schema.Relations {
		if r.Symmetric {
			symmetric = append(symmetric, r.Name)
		}
	}
	if relation != "" {
		query.Predicates = []string{relation}
	}
	// A symmetric fact is stored one way round only.
	queries := []store.Hop{query}
	if slices.Contains(symmetric, relation) {
		queries[0].Direction = store.Both
	} else if relation == "" && symmetric != nil && direction != "both" {
		query.Direction, query.Predicates = directions[opposite(direction)], symmetric
		queries = append(queries, query)
	}
	result, items, read := hop{links: map[string][]link{}}, from.byKey(), 0
	for batch := range slices.Chunk(from.entityIDs(), frontierBatch) {
		if read >= maxFacts {
			c.cutf("stopped after reading %d facts", read)
			return result, nil
		}
		for _, query := range queries {
			query.From = batch
			around, err := c.env.Store.Around(ctx, query)
			if err != nil {
				return hop{}, err
			}
			for _, n := range around {
				key := string(n.Entity)
				read, c.read, result.total = read+len(n.Facts), c.read+len(n.Facts), result.total+n.Total
				for _, fact := range n.Facts {
					for _, one := range Split(fact) {
						result.links[key] = append(result.links[key], link{&one, items[key]})
					}
				}
			}
		}
	}
	if read < result.total && limit == maxItems {
		c.cutf("read the %d best attested of %d facts", read, result.total)
	}
	return result, nil
}

func (h hop) targets(from *item) []*item {
	var targets []*item
	for _, l := range h.links[from.key] {
		targets = append(targets, l.target())
	}
	return targets
}

func follow(ctx context.Context, c *call) (*value, error) {
	start, relation, entityType := c.input("start"), c.text("relation"), c.text("type")
	found, err := c.hop(ctx, start, relation, c.text("direction"), maxItems)
	if err != nil {
		return nil, err
	}
	var items []*item
	for _, from := range start.items {
		for _, target := range found.targets(from) {
			if entityType == "" || target.entityType == entityType {
				items = append(items, target)
			}
		}
	}
	v := &value{items: byLabel(merged(items))}
	// From one entity, one way along one relation, every fact leads somewhere else.
	if len(start.items) == 1 && !start.cut && relation != "" && entityType == "" && c.text("direction") != "both" {
		v.size = found.total
	}
	if found.total == 0 {
		err = c.explainEmpty(ctx, start)
	}
	return v, err
}

func facts(ctx context.Context, c *call) (*value, error) {
	of := c.input("of")
	found, err := c.hop(ctx, of, c.text("relation"), c.text("direction"), maxItems)
	if err != nil {
		return nil, err
	}
	var items []*item
	for _, from := range of.items {
		for _, l := range found.links[from.key] {
			items = append(items, factItem(l))
		}
	}
	v := &value{items: merged(items)}
	if len(of.items) == 1 && !of.cut {
		v.size = max(found.total, len(v.items))
	}
	if found.total == 0 {
		err = c.explainEmpty(ctx, of)
	}
	return v, err
}

func factItem(l link) *item {
	return &item{key: Key(l.fact), label: statement(l.fact), fact: l.fact, value: l.fact.Value, links: []link{l}}
}

func (c *call) explainEmpty(ctx context.Context, start *value) error {
	relation, direction := c.text("relation"), c.text("direction")
	if len(start.items) == 0 || relation == "" {
		return nil
	}
	who := start.items[0].label
	if len(start.items) > 1 {
		who = "any of these"
	}
	back, err := c.hop(ctx, start, relation, opposite(direction), 1)
	if err != nil {
		return err
	}
	for _, from := range start.items {
		if links := back.links[from.key]; links != nil {
			c.notef("no %q fact points %s at %s; direction=%q would find facts such as %s",
				relation, direction, who, opposite(direction), statement(links[0].fact))
			return nil
		}
	}
	c.notef("the graph has no %q for %s", relation, who)
	return nil
}

// relatives returns each item's targets along a relation or, with none, the item itself.
func (c *call) relatives(ctx context.Context, v *value, relation string) (func(*item) []*item, error) {
	if relation == "" {
		return func(i *item) []*item { return []*item{i} }, nil
	}
	found, err := c.hop(ctx, v, relation, c.text("direction"), maxItems)
	return found.targets, err
}
