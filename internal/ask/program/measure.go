package program

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/paulmach/orb"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/geo"
)

func tenths(km float64) *float64 { return new(math.Round(km*10) / 10) }

// nearest returns the nearest of some places, and how far it is.
func nearest(from *item, places []*item) (best *item, km float64) {
	for _, to := range places {
		if d := geo.Kilometres(from.place.Point, to.place.Point); best == nil || d < km {
			best, km = to, d
		}
	}
	return best, km
}

func distance(ctx context.Context, c *call) (*value, error) {
	to, err := c.places(ctx, "to")
	if err != nil || to == nil {
		return &value{}, err
	}
	v := c.input("places").keep(func(i *item) *item {
		other, km := nearest(i, to)
		measured := i.because(other)
		measured.measure = tenths(km)
		return measured
	})
	slices.SortStableFunc(v.items, func(a, b *item) int { return cmp.Compare(*a.measure, *b.measure) })
	return v, nil
}

func within(ctx context.Context, c *call) (*value, error) {
	places, radius := c.input("places"), c.number("km")
	if name := c.text("of"); name != "" && radius == 0 {
		// A gazetteer of towns names their provinces without being able to locate one.
		v := places.keep(func(i *item) *item { return only(i, i.place.In(name)) })
		if len(v.items) > 0 && !geo.IsCountry(name) {
			return v, nil
		}
	}
	of, err := c.places(ctx, "of")
	if err != nil || of == nil {
		return &value{}, err
	}
	areas := slices.Clone(places.areas)
	for _, region := range of {
		feature := geo.Feature{Geometry: region.place.Area, Properties: describe(region)}
		if radius > 0 {
			feature.Geometry, feature.Properties.Role = geo.Circle(region.place.Point, radius), "radius"
			feature.Properties.Name = fmt.Sprintf("Within %v km of %s", radius, region.label)
		} else if region.place.Area == nil {
			return nil, c.faultf("%s has no known outline; give km", region.label)
		}
		areas = append(areas, feature)
	}
	v := places.keep(func(i *item) *item {
		if other, km := nearest(i, of); radius > 0 {
			measured := i.because(other)
			measured.measure = tenths(km)
			return only(measured, km <= radius)
		}
		for _, region := range of {
			if region.place.Contains(i.place.Point) || i.place.In(region.place.Name) {
				return i.because(region)
			}
		}
		return nil
	})
	v.areas = areas
	return v, nil
}

func tour(ctx context.Context, c *call) (*value, error) {
	start, err := c.places(ctx, "start")
	stops, first := c.input("places").items, -1
	switch {
	case err != nil || len(stops) == 0:
		return &value{}, err
	case len(start) == 1:
		stops, first = merged(slices.Concat(start, stops)), 0
	case c.input("start") != nil || c.text("start") != "":
		return nil, c.faultf("start must be one place that can be located, but gave %d", len(start))
	}
	if len(stops) > geo.MaxStops {
		return nil, c.faultf("a tour takes at most %d places, not %d; narrow them with within", geo.MaxStops, len(stops))
	}
	points := make([]orb.Point, len(stops))
	for n, stop := range stops {
		points[n] = stop.place.Point
	}
	order, km := geo.Tour(points, first)
	c.notef("the route is %v km in straight lines", *tenths(km))
	v := &value{areas: c.input("places").areas}
	for n, at := range order {
		stop := *stops[at]
		stop.stop, stop.measure = n+1, tenths(geo.Kilometres(points[order[max(0, n-1)]], points[at]))
		v.items = append(v.items, &stop)
	}
	return v, nil
}

func plot(ctx context.Context, c *call) (*value, error) {
	given := c.input("places")
	places, err := c.locate(ctx, given.items)
	if err != nil {
		return nil, err
	}
	also, err := c.places(ctx, "also")
	if err != nil {
		return nil, err
	}
	v := &value{items: merged(slices.Concat(places, also)), areas: slices.Clone(given.areas)}
	for _, list := range []*value{given, c.input("also")} {
		if list != nil && list.kind == Route && len(list.items) > 1 {
			v.areas = append(v.areas, routeLine(list.items))
		}
	}
	return v, nil
}

func routeLine(stops []*item) geo.Feature {
	var line orb.LineString
	km := 0.0
	for _, stop := range stops {
		line, km = append(line, stop.place.Point), km+*stop.measure
	}
	return geo.Feature{Geometry: line, Properties: geo.Properties{Name: "Route", Role: "route", Km: tenths(km)}}
}

func describe(i *item) geo.Properties {
	p := geo.Properties{
		Name: i.label, Role: "place", Entity: i.entity, Location: i.place.Label(), Stop: i.stop, Credit: i.place.Credit,
	}
	if i.place.Area != nil && i.stop == 0 {
		p.Role = "region"
	}
	return p
}

// draw gives each place the answer's citations for it.
func draw(items []*item, areas []geo.Feature, citations map[string][]graph.Citation) (json.RawMessage, error) {
	const perPlace = 12
	features := slices.Clone(areas)
	for _, i := range items {
		feature := geo.Feature{Geometry: i.place.Point, Properties: describe(i)}
		feature.Properties.Value = i.measure
		if feature.Properties.Role == "region" {
			feature.Geometry = i.place.Area
		}
		sources, _ := sourcesOf([]*item{i}, perPlace)
		for _, s := range sources {
			feature.Properties.Evidence = append(feature.Properties.Evidence, citations[s.key]...)
		}
		features = append(features, feature)
	}
	return geo.Collect(features)
}
