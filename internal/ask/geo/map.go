package geo

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"math"
	"strings"
	"sync"

	"github.com/paulmach/orb"
	orbgeo "github.com/paulmach/orb/geo"

	"github.com/relata/relata/graph"
)

// Feature is a GeoJSON feature.
type Feature struct {
	Geometry   orb.Geometry
	Properties Properties
}

// Properties is what a map says about a feature.
type Properties struct {
	Name string `json:"name"`
	// Role is place, region, route or radius.
	Role   string         `json:"role"`
	Entity graph.EntityID `json:"entity,omitempty"`
	// Location is the place that the name was matched to.
	Location string `json:"location,omitempty"`
	// Stop is the place's number on a route, from 1.
	Stop int `json:"stop,omitempty"`
	// Km is a route's length. Value is what a step measured for a place: a distance in km, or a group's size.
	Km       *float64         `json:"km,omitempty"`
	Value    *float64         `json:"value,omitempty"`
	Credit   string           `json:"credit,omitempty"`
	Evidence []graph.Citation `json:"evidence,omitempty"`
}

// Collect encodes the features as a GeoJSON FeatureCollection.
func Collect(features []Feature) (json.RawMessage, error) {
	type geometry struct {
		Type        string       `json:"type"`
		Coordinates orb.Geometry `json:"coordinates"`
	}
	type feature struct {
		Type       string     `json:"type"`
		Geometry   geometry   `json:"geometry"`
		Properties Properties `json:"properties"`
	}
	collection := struct {
		Type     string    `json:"type"`
		Features []feature `json:"features"`
	}{"FeatureCollection", []feature{}}
	for _, f := range features {
		shape := f.Geometry
		if area, ok := shape.(orb.MultiPolygon); ok {
			shape = rightHanded(area)
		}
		collection.Features = append(collection.Features,
			feature{"Feature", geometry{shape.GeoJSONType(), shape}, f.Properties})
	}
	return json.Marshal(collection)
}

// rightHanded winds outer rings anticlockwise and holes clockwise, as RFC 7946 asks.
func rightHanded(area orb.MultiPolygon) orb.MultiPolygon {
	area = area.Clone()
	for _, polygon := range area {
		for i, ring := range polygon {
			if (ring.Orientation() == orb.CW) == (i == 0) {
				ring.Reverse()
			}
		}
	}
	return area
}

// Circle is the area within a distance of a point.
func Circle(centre orb.Point, km float64) orb.MultiPolygon {
	var ring orb.Ring
	for bearing := 0.0; bearing < 360; bearing += 5 {
		p := orbgeo.PointAtBearingAndDistance(centre, bearing, km*1000)
		ring = append(ring, orb.Point{math.Round(p[0]*1e4) / 1e4, math.Round(p[1]*1e4) / 1e4})
	}
	return orb.MultiPolygon{{append(ring, ring[0])}}
}

// Page is a map as one HTML file. It loads nothing but Tiles.
type Page struct {
	Title   string          `json:"title"`
	GeoJSON json.RawMessage `json:"features"`
	Notes   []string        `json:"notes"`
	// Tiles is an optional URL template with {z}, {x} and {y}, and TilesCredit the notice that its server asks for.
	Tiles       string `json:"tiles"`
	TilesCredit string `json:"tilesCredit"`
}

func asset(name string) string { return string(must(assets.ReadFile("assets/" + name))) }

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Parse(asset("page.html")))
})

// Write writes the page.
func (p Page) Write(w io.Writer) error {
	script := "/*\n" + asset("leaflet.LICENSE") + "*/\n" + asset("leaflet.js") + "\n" + asset("page.js")
	// Browsers hash a script after turning its line ends into "\n".
	script = strings.ReplaceAll(script, "\r\n", "\n")
	hash := sha256.Sum256([]byte(script))
	images := "data:"
	if p.Tiles != "" {
		images += " http: https:"
	}
	return pageTemplate().Execute(w, struct {
		Page
		Policy  string
		Style   template.CSS
		Script  template.JS
		Outline json.RawMessage
	}{
		Page: p,
		Policy: fmt.Sprintf("default-src 'none'; style-src 'unsafe-inline'; img-src %s; script-src 'sha256-%s'",
			images, base64.StdEncoding.EncodeToString(hash[:])),
		Style:   template.CSS(asset("leaflet.css")),
		Script:  template.JS(script),
		Outline: outline(),
	})
}
