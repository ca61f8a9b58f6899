// Package geo finds where places are, measures between them and draws them.
package geo

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/paulmach/orb"
	orbgeo "github.com/paulmach/orb/geo"
	"github.com/paulmach/orb/planar"

	"github.com/relata/relata/internal/text/names"
)

// Place is a point, and for a region also its area.
type Place struct {
	Name  string           `json:"name"`
	Point orb.Point        `json:"point"`
	Area  orb.MultiPolygon `json:"area,omitempty"`
	// Regions names what the place lies in, smallest first.
	Regions []string `json:"regions,omitempty"`
	// Codes holds the short forms of those regions, such as TX.
	Codes []string `json:"-"`
	// Weight ranks namesakes from one source: a population or an importance.
	Weight float64 `json:"weight,omitempty"`
	// Credit is the notice that the source asks for.
	Credit string `json:"credit,omitempty"`
}

// Label tells the place from its namesakes.
func (p Place) Label() string {
	return strings.Join(slices.Compact(append([]string{p.Name}, p.Regions...)), ", ")
}

// Contains reports whether the point lies in the place's area.
func (p Place) Contains(point orb.Point) bool {
	// An area that crosses the 180th meridian runs on past it.
	return planar.MultiPolygonContains(p.Area, point) ||
		planar.MultiPolygonContains(p.Area, orb.Point{point.Lon() + 360, point.Lat()})
}

// In reports whether the place lies in the named region, by its source's word or else by a country's outline.
func (p Place) In(region string) bool {
	region = names.Fold(region)
	country, isCountry := countries()[region]
	return slices.ContainsFunc(slices.Concat(p.Regions, p.Codes), func(r string) bool {
		r = names.Fold(r)
		return r == region || isCountry && countries()[r].Name == country.Name
	}) || isCountry && country.Contains(p.Point)
}

// Kilometres is the great-circle distance between two points.
func Kilometres(a, b orb.Point) float64 {
	const meanRadius = 6371.0088
	return orbgeo.DistanceHaversine(a, b) / orb.EarthRadius * meanRadius
}

func onEarth(p orb.Point) bool { return math.Abs(p.Lon()) <= 180 && math.Abs(p.Lat()) <= 90 }

// Source looks places up by name.
type Source interface {
	// Lookup returns the candidates for each name that it got to, under the name as given. Rate limits may keep it
	// from getting to all.
	Lookup(ctx context.Context, names []string) (map[string][]Place, error)
}

// Sources asks each source about the names that those before it do not know.
type Sources []Source

// Lookup implements Source. A name is absent if it is unknown so far and the last source did not get to it.
func (s Sources) Lookup(ctx context.Context, wanted []string) (map[string][]Place, error) {
	all := map[string][]Place{}
	wanted = slices.Clone(wanted)
	for _, source := range s {
		if len(wanted) == 0 {
			break
		}
		found, err := source.Lookup(ctx, wanted)
		if err != nil {
			return nil, err
		}
		wanted = slices.DeleteFunc(wanted, func(name string) bool {
			places, asked := found[name]
			if delete(all, name); asked {
				all[name] = places
			}
			return len(places) > 0
		})
	}
	return all, nil
}

// Choose picks among namesakes. Each list of clues holds names connected with the place, the nearest first; a clue
// counts for the candidates that lie in it. If the clues leave several, the weightiest is taken and sure is false.
func Choose(candidates []Place, clues ...[]string) (place Place, sure bool) {
	for _, regions := range clues {
		var best []Place
		most := 0
		for _, candidate := range candidates {
			score := 0
			for _, region := range regions {
				if candidate.In(region) {
					score++
				}
			}
			if score > most {
				best, most = nil, score
			}
			if score == most {
				best = append(best, candidate)
			}
		}
		candidates = best
	}
	place = candidates[0]
	for _, candidate := range candidates {
		if candidate.Weight > place.Weight {
			place = candidate
		}
	}
	return place, len(candidates) == 1
}
