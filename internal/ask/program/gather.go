package program

import (
	"context"
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
)

func entityList(found []graph.Entity, entityType string) *value {
	v := &value{}
	for _, e := range found {
		if entityType == "" || e.Type == entityType {
			v.items = append(v.items, entityItem(e.ID, e.Name, e.Type))
		}
	}
	return v
}

func entity(ctx context.Context, c *call) (*value, error) {
	name, entityType := c.text("name"), c.text("type")
	named, err := Named(ctx, c.env.Store, name)
	if err != nil {
		return nil, err
	}
	found := slices.DeleteFunc(slices.Clone(named), func(e graph.Entity) bool {
		return entityType != "" && e.Type != entityType
	})
	switch {
	case len(found) > 1:
		question := Which(name, found)
		question.Parameter = c.nameParameter()
		return nil, unclear{question}
	case len(found) == 0 && len(named) > 0:
		c.notef("%s has the type %s, not %s", named[0].Name, named[0].Type, entityType)
	case len(found) == 0:
		near, err := c.env.Store.Search(ctx, name, 10)
		if err != nil {
			return nil, err
		}
		hint := names.Suggest(name, namesOf(near, func(e graph.Entity) string { return e.Name }))
		if hint == "" && len(near) > 0 {
			hint = fmt.Sprintf("; the nearest is %q", near[0].Name)
		}
		c.notef("no entity is named %q%s", name, hint)
	}
	return entityList(found, ""), nil
}

func entities(ctx context.Context, c *call) (*value, error) {
	const page = 5000
	var all []graph.Entity
	for after := graph.EntityID(""); len(all) <= maxItems; after = all[len(all)-1].ID {
		found, err := c.env.Store.List(ctx, c.text("type"), after, page)
		if err != nil {
			return nil, err
		}
		if all = append(all, found...); len(found) < page {
			break
		}
	}
	return &value{items: byLabel(entityList(all, "").items)}, nil
}

func find(ctx context.Context, c *call) (*value, error) {
	limit := c.whole("limit")
	asked := limit + 1
	if c.text("type") != "" {
		asked = 2000
	}
	found, err := c.env.Store.Search(ctx, c.text("text"), asked)
	if err != nil {
		return nil, err
	}
	v := entityList(found, c.text("type"))
	if len(found) == asked || len(v.items) > limit {
		v.items = v.items[:min(limit, len(v.items))]
		c.cutf("more entities match; these are the best %d", len(v.items))
	}
	return v, nil
}

func passageItem(p *graph.Passage) *item {
	return &item{key: fmt.Sprintf("%d-%d:%s", p.Start, p.End, p.Document), label: p.Text, passage: p}
}

func passageList(found []graph.Passage, err error) (*value, error) {
	v := &value{}
	for i := range found {
		v.items = append(v.items, passageItem(&found[i]))
	}
	v.items = merged(v.items)
	return v, err
}

func search(ctx context.Context, c *call) (*value, error) {
	return passageList(c.env.Store.Passages(ctx, c.text("text"), c.whole("limit")))
}

func webSearch(ctx context.Context, c *call) (*value, error) {
	return passageList(c.env.Web.Search(ctx, c.text("text"), c.whole("limit")))
}

func namedIn(ctx context.Context, c *call) (*value, error) {
	var items []*item
	for _, from := range c.input("passages").items {
		mentions, err := Mentions(ctx, c.env.Store, from.passage.Text)
		if err != nil {
			return nil, err
		}
		for _, mention := range mentions {
			for _, named := range entityList(mention.Entities, c.text("type")).items {
				items = append(items, named.because(from))
			}
		}
	}
	return &value{items: merged(items)}, nil
}

func placesIn(ctx context.Context, c *call) (*value, error) {
	const most = 10
	passages := c.input("passages").items
	if len(passages) > most {
		passages = passages[:most]
		c.cutf("only the first %d passages were read", most)
	}
	var items []*item
	for _, from := range passages {
		text := from.passage.Text
		offered, err := c.env.Writer.Places(ctx, text)
		if err != nil {
			return nil, err
		}
		finder := names.NewFinder(text)
		for _, name := range offered {
			if spans := finder.All(name); len(spans) > 0 {
				written := &graph.Value{Kind: graph.Text, Text: text[spans[0].Start:spans[0].End]}
				items = append(items, valueItem(written).because(from))
			}
		}
	}
	return &value{items: merged(items)}, nil
}

func ends(_ context.Context, c *call) (*value, error) {
	var items []*item
	for _, from := range c.input("facts").items {
		for end, found := range map[string]*item{"subject": subjectOf(from.fact), "object": objectOf(from.fact)} {
			if c.text("end") == end || c.text("end") == "both" {
				found.links, found.reasons = from.links, from.reasons
				items = append(items, found)
			}
		}
	}
	return &value{items: byLabel(merged(items))}, nil
}

func paths(ctx context.Context, c *call) (*value, error) {
	start, end := c.input("start"), c.input("end")
	found, cut, err := Paths(ctx, c.env.Store, start.entityIDs(), end.entityIDs(), c.whole("max_hops"), c.whole("limit"))
	if err != nil {
		return nil, err
	}
	if cut && found == nil {
		c.cutf("the search stopped at a limit (max_hops is %d), so there may still be a path", c.whole("max_hops"))
	} else if cut {
		c.cutf("there may be other paths")
	}
	origins, goals := start.byKey(), end.byKey()
	v := &value{}
	for _, facts := range found {
		// Only a shortest path's first entity is an origin.
		at := origins[string(facts[0].SubjectID)]
		if at == nil {
			at = origins[string(facts[0].ObjectID)]
		}
		path := &item{label: at.label}
		for i := range facts {
			arrow := " --" + facts[i].Predicate + "--> "
			if facts[i].SubjectID != at.entity {
				arrow = " <--" + facts[i].Predicate + "-- "
			}
			at = link{&facts[i], at}.target()
			path.key, path.label = path.key+string(facts[i].ID), path.label+arrow+at.label
		}
		v.items = append(v.items, path.because(at, goals[at.key]))
	}
	return v, nil
}

func (v *value) byKey() map[string]*item {
	index := make(map[string]*item, len(v.items))
	for _, i := range v.items {
		index[i.key] = i
	}
	return index
}
