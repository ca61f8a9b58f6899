package geo

import (
	"compress/gzip"
	"embed"
	"encoding/json"
	"io"
	"math"
	"slices"
	"sync"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"github.com/relata/relata/internal/text/names"
)

//go:embed assets/leaflet.* assets/page.* assets/countries.json.gz
var assets embed.FS

// must is for embedded files, which only a broken build can fail to read.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var outline = sync.OnceValue(func() json.RawMessage {
	return must(io.ReadAll(must(gzip.NewReader(must(assets.Open("assets/countries.json.gz"))))))
})

// otherNames maps usual names to the outline's labels.
var otherNames = map[string]string{
	"united states": "united states of america", "usa": "united states of america", "us": "united states of america",
	"uk": "united kingdom", "czech republic": "czechia", "türkiye": "turkey", "ivory coast": "côte d'ivoire",
	"bosnia and herzegovina": "bosnia and herz.", "central african republic": "central african rep.",
	"democratic republic of the congo": "dem. rep. congo", "dominican republic": "dominican rep.",
	"equatorial guinea": "eq. guinea", "south sudan": "s. sudan", "western sahara": "w. sahara",
	"solomon islands": "solomon is.", "north macedonia": "macedonia", "the netherlands": "netherlands",
}

// countries is keyed by folded name.
var countries = sync.OnceValue(func() map[string]Place {
	var list []Place
	if err := json.Unmarshal(outline(), &list); err != nil {
		panic(err)
	}
	byName := map[string]Place{}
	for _, country := range list {
		// Far-off islands would pull the centre of the whole into the sea.
		mainland := slices.MaxFunc(country.Area, func(a, b orb.Polygon) int {
			return int(math.Copysign(1, planar.Area(a)-planar.Area(b)))
		})
		country.Point, _ = planar.CentroidArea(mainland)
		country.Point[0] = math.Remainder(country.Point[0], 360)
		byName[names.Fold(country.Name)] = country
	}
	for name, label := range otherNames {
		byName[name] = byName[label]
	}
	return byName
})

// IsCountry reports whether the built-in outline has a country of that name.
func IsCountry(name string) bool {
	_, ok := countries()[names.Fold(name)]
	return ok
}
