package program

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/geo"
	"github.com/relata/relata/internal/hint"
)

const (
	// maxPlaces is how many items one step locates.
	maxPlaces = 5000
	// clueFacts is how many facts at an entity are read to tell its namesakes apart.
	clueFacts = 30
)

func geocode(ctx context.Context, c *call) (*value, error) {
	if c.text("via") == "" {
		places, err := c.places(ctx, "items")
		return &value{items: places}, err
	}
	items := c.input("items")
	if items == nil {
		return nil, c.faultf("with via, items must be a variable; find the entity first")
	}
	found, err := c.hop(ctx, items, c.text("via"), "out", maxItems)
	if err != nil {
		return nil, err
	}
	var sites []*item
	for _, i := range items.items {
		sites = append(sites, found.targets(i)...)
	}
	if sites, err = c.locate(ctx, merged(sites)); err != nil {
		return nil, err
	}
	located := (&value{items: sites}).byKey()
	var lost []string
	v := items.keep(func(i *item) *item {
		// Of a town and its country, the town says more.
		var best *item
		for _, site := range found.targets(i) {
			known := located[site.key]
			if known != nil && (best == nil || best.place.Area != nil && known.place.Area == nil) {
				point := *known.place
				best = i.because(site)
				best.place = &point
			}
		}
		if best == nil {
			lost = append(lost, i.label)
		} else {
			best.place.Area = nil
		}
		return best
	})
	if lost != nil {
		c.notef("no place by way of %q: %s", c.text("via"), some(lost))
	}
	return v, nil
}

// places locates an argument that is a variable or a name.
func (c *call) places(ctx context.Context, param string) ([]*item, error) {
	if v := c.input(param); v != nil {
		return c.locate(ctx, v.items)
	}
	name := c.text(param)
	if name == "" {
		return nil, nil
	}
	named, err := Named(ctx, c.env.Store, name)
	if err != nil {
		return nil, err
	}
	if len(named) == 1 {
		return c.locate(ctx, entityList(named, "").items)
	}
	return c.locate(ctx, []*item{valueItem(&graph.Value{Kind: graph.Text, Text: name})})
}

// locate returns the items that have or can be given a place.
func (c *call) locate(ctx context.Context, items []*item) ([]*item, error) {
	if len(items) > maxPlaces {
		items = items[:maxPlaces]
		c.cutf("only the first %d items were looked up", maxPlaces)
	}
	wanted := (&value{items: items}).keep(func(i *item) *item {
		return only(i, i.place == nil && (i.value == nil || i.value.Kind == graph.Text))
	})
	candidates, err := c.candidates(ctx, wanted)
	if err != nil {
		return nil, err
	}
	var located []*item
	var lost []string
	for _, i := range items {
		switch places := candidates[i.key]; {
		case i.place != nil:
			located = append(located, i)
		case i.value != nil && i.value.Kind != graph.Text:
		case len(places) == 0:
			lost = append(lost, i.label)
		default:
			found := *i
			if found.place, err = c.choose(ctx, i, places); err != nil {
				return nil, err
			}
			located = append(located, &found)
		}
	}
	if lost != nil && c.env.Places == nil {
		c.notef("not located: %s; only countries are built in%s", some(lost), hint.Of("set geo.gazetteer or geo.nominatim"))
	} else if lost != nil {
		c.notef("not located: %s", some(lost))
	}
	return located, nil
}

// spelling is a name to look up, and the regions that the place must lie in.
type spelling struct {
	name    string
	regions []string
}

// candidates tries each item's name, then its name up to a comma, then its aliases.
func (c *call) candidates(ctx context.Context, wanted *value) (map[string][]geo.Place, error) {
	entities, err := c.env.Store.Entities(ctx, wanted.entityIDs())
	if err != nil {
		return nil, err
	}
	spellings := map[string][]spelling{}
	for _, i := range wanted.items {
		spellings[i.key] = []spelling{{name: i.label}}
		if parts := strings.Split(i.label, ","); len(parts) > 1 {
			spellings[i.key] = append(spellings[i.key], spelling{parts[0], parts[1:]})
		}
	}
	for _, e := range entities {
		for _, alias := range e.Aliases[:min(3, len(e.Aliases))] {
			spellings[string(e.ID)] = append(spellings[string(e.ID)], spelling{name: alias.Name})
		}
	}
	source := cmp.Or[geo.Source](c.env.Places, geo.Gazetteer{})
	candidates, postponed := map[string][]geo.Place{}, 0
	for len(spellings) > 0 {
		var batch []string
		for _, i := range wanted.items {
			if left := spellings[i.key]; left != nil {
				batch = append(batch, left[0].name)
			}
		}
		found, err := source.Lookup(ctx, batch)
		if err != nil {
			return nil, err
		}
		for key, left := range spellings {
			places, asked := found[left[0].name]
			candidates[key] = slices.DeleteFunc(slices.Clone(places), func(p geo.Place) bool {
				return left[0].regions != nil && !slices.ContainsFunc(left[0].regions, p.In)
			})
			if spellings[key] = left[1:]; !asked || len(left) == 1 || len(candidates[key]) > 0 {
				delete(spellings, key)
			}
			if !asked {
				postponed++
			}
		}
	}
	if postponed > 0 {
		c.cutf("%d names were kept from the geocoder, to stay within its usage policy; use a gazetteer", postponed)
	}
	return candidates, nil
}

// choose tells namesakes apart by the names one and two facts away.
func (c *call) choose(ctx context.Context, i *item, places []geo.Place) (*geo.Place, error) {
	var clues [][]string
	frontier := &value{items: []*item{i}}
	place, sure := geo.Choose(places)
	for !sure && len(clues) < 2 {
		found, err := c.hop(ctx, frontier, "", "both", clueFacts)
		if err != nil {
			return nil, err
		}
		var next []*item
		for _, from := range frontier.items {
			next = append(next, slices.DeleteFunc(found.targets(from), func(t *item) bool { return t.key == i.key })...)
		}
		frontier = &value{items: merged(next)}
		clues = append(clues, namesOf(frontier.items, func(n *item) string { return n.label }))
		place, sure = geo.Choose(places, clues...)
	}
	if !sure {
		c.notef("%d places are named %s and the graph does not say which; took the most prominent, %s",
			len(places), i.label, place.Label())
	}
	return &place, nil
}

func some(labels []string) string {
	const most = 8
	if len(labels) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(labels[:most], ", "), len(labels)-most)
	}
	return strings.Join(labels, ", ")
}
