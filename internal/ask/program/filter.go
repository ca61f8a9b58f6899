package program

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/geo"
	"github.com/relata/relata/internal/occurrence"
	"github.com/relata/relata/internal/text/names"
)

func only(i *item, kept bool) *item {
	if !kept {
		return nil
	}
	return i
}

func ofType(_ context.Context, c *call) (*value, error) {
	return c.input("items").keep(func(i *item) *item { return only(i, i.entityType == c.text("type")) }), nil
}

func where(ctx context.Context, c *call) (*value, error) {
	items := c.input("items")
	wanted, err := c.operands(ctx, "value")
	if err != nil {
		return nil, err
	}
	ownField := c.text("field") != "" && c.text("relation") == ""
	if ownField {
		// Only the facts that pass may count later.
		items = items.byFact()
	}
	relatives, err := c.criterion(ctx, items, c.text("relation"))
	if err != nil {
		return nil, err
	}
	var bound item
	if v := c.input("value"); v != nil {
		bound.reasons = v.items
	}
	undecided := 0
	kept := items.keep(func(i *item) *item {
		var reasons []*item
		for _, relative := range relatives(i) {
			if passed, decided := passes(relative.operand(), c.text("op"), wanted); passed {
				reasons = append(reasons, relative)
			} else if !decided {
				undecided++
			}
		}
		if reasons == nil {
			return nil
		}
		return i.because(append(reasons, &bound)...)
	})
	if undecided > 0 {
		c.notef("values left out because they cannot be compared: %d", undecided)
	}
	if ownField {
		kept.items = merged(kept.items)
	} else if kept.items == nil && c.text("relation") == "" && len(items.entityIDs()) > 0 {
		c.notef("with no relation, the entities' own names were tested")
	}
	return kept, nil
}

// keepLinks keeps the items that still have a link after test, and only those links.
func (v *value) keepLinks(test func(link) (link, bool)) *value {
	return v.keep(func(i *item) *item {
		changed := *i
		changed.links = nil
		for _, l := range i.links {
			if passed, ok := test(l); ok {
				changed.links = append(changed.links, passed)
			}
		}
		return only(&changed, changed.links != nil)
	})
}

// linked gives the entities that no fact led to all their facts, so that those can be tested instead.
func (c *call) linked(ctx context.Context, v *value) (*value, error) {
	bare := v.keep(func(i *item) *item { return only(i, i.links == nil) })
	found, err := c.hop(ctx, bare, "", "both", maxItems)
	return v.keep(func(i *item) *item {
		changed := *i
		changed.links = slices.Concat(i.links, found.links[i.key])
		return &changed
	}), err
}

func during(ctx context.Context, c *call) (*value, error) {
	start, end := c.text("date"), cmp.Or(c.text("until"), c.text("date"))
	if compareDates(start, end) > 0 {
		return nil, c.faultf("until (%s) is before date (%s)", end, start)
	}
	items, err := c.linked(ctx, c.input("items"))
	if err != nil {
		return nil, err
	}
	unsure := 0
	kept := items.keepLinks(func(l link) (link, bool) {
		held := Held(*l.fact, start, end)
		if held == occurrence.Possibly {
			unsure++
		}
		return l, held != occurrence.No
	})
	if unsure > 0 {
		c.notef("facts kept that only possibly held then, as their dates do not say: %d", unsure)
	}
	return kept, nil
}

func fromSource(ctx context.Context, c *call) (*value, error) {
	items, err := c.linked(ctx, c.input("items"))
	if err != nil {
		return nil, err
	}
	var facts []graph.Fact
	at, documents := map[string]int{}, map[graph.DocumentID]bool{}
	for _, i := range items.items {
		if i.passage != nil {
			documents[i.passage.Document] = true
		}
		for _, l := range i.links {
			if _, seen := at[Key(l.fact)]; !seen {
				at[Key(l.fact)], facts = len(facts), append(facts, *l.fact)
			}
		}
	}
	for batch := range slices.Chunk(facts, frontierBatch) {
		if err := c.env.Store.Cite(ctx, batch, 0); err != nil {
			return nil, err
		}
		for _, fact := range batch {
			for _, e := range fact.Evidence {
				documents[e.Document] = true
			}
		}
	}
	if err := c.narrowDocuments(ctx, documents); err != nil {
		return nil, err
	}
	if c.gives == Passages {
		return items.keep(func(i *item) *item { return only(i, documents[i.passage.Document]) }), nil
	}
	return items.keepLinks(func(l link) (link, bool) {
		// An earlier from_source may have narrowed the evidence already.
		fact := *l.fact
		if fact.Evidence == nil {
			fact = facts[at[Key(&fact)]]
		}
		fact.Evidence = slices.DeleteFunc(slices.Clone(fact.Evidence), func(e graph.Evidence) bool {
			return !documents[e.Document]
		})
		return link{&fact, l.from}, len(fact.Evidence) > 0
	}), nil
}

// narrowDocuments deletes the documents that the step does not ask for.
func (c *call) narrowDocuments(ctx context.Context, documents map[graph.DocumentID]bool) error {
	if pattern := c.text("document"); pattern != "" {
		if err := CheckPattern(pattern); err != nil {
			return c.faultf("%v; use union", err)
		}
		maps.DeleteFunc(documents, func(id graph.DocumentID, _ bool) bool { return !Matches(pattern, id) })
	}
	if c.text("key") == "" {
		return nil
	}
	wantedKey, wanted := names.Fold(c.text("key")), names.Fold(c.text("value"))
	for batch := range slices.Chunk(slices.Sorted(maps.Keys(documents)), frontierBatch) {
		metadata, err := c.env.Store.Metadata(ctx, batch)
		if err != nil {
			return err
		}
		for _, id := range batch {
			matched := false
			for key, text := range metadata[id] {
				matched = matched || names.Fold(key) == wantedKey && (wanted == "" || names.Fold(text) == wanted)
			}
			if !matched {
				delete(documents, id)
			}
		}
	}
	return nil
}

func union(_ context.Context, c *call) (*value, error) {
	a, b := c.input("a"), c.input("b")
	areas := once(slices.Concat(a.areas, b.areas), func(f geo.Feature) string { return f.Properties.Name })
	return &value{items: merged(slices.Concat(a.items, b.items)), areas: areas}, nil
}

func intersect(_ context.Context, c *call) (*value, error) {
	b := c.input("b").byKey()
	return c.input("a").keep(func(i *item) *item { return only(i.because(b[i.key]), b[i.key] != nil) }), nil
}

func difference(_ context.Context, c *call) (*value, error) {
	b := c.input("b").byKey()
	return c.input("a").keep(func(i *item) *item { return only(i, b[i.key] == nil) }), nil
}
