package config

import (
	"errors"
	"strings"
)

// Geo says where programs look places up, and what maps show them on. Countries are built in.
type Geo struct {
	// Gazetteer is the path of a GeoNames dump, or of a table with the columns name, lat and lon.
	Gazetteer string `yaml:"gazetteer"`
	// Nominatim is the address of a geocoding service, which is sent the names that the gazetteer lacks.
	Nominatim string `yaml:"nominatim"`
	// Tiles is a URL template with {z}, {x} and {y}, and TilesCredit the notice that its server asks for.
	Tiles       string `yaml:"tiles"`
	TilesCredit string `yaml:"tiles_credit"`
}

// WebSearch lets programs search the web.
type WebSearch struct {
	// URL is the address of a SearXNG server.
	URL string `yaml:"url"`
}

func (c Config) validatePlaces() error {
	const credentials = "a proxy that adds them"
	var tiles error
	if t := c.Geo.Tiles; t != "" && (!strings.HasPrefix(t, "http") || !strings.Contains(t, "{z}")) {
		tiles = errors.New("geo.tiles must be an address with {z}, {x} and {y}, such as https://host/{z}/{x}/{y}.png")
	}
	return errors.Join(tiles, address("geo.nominatim", c.Geo.Nominatim, credentials, "https", "http"),
		address("web_search.url", c.WebSearch.URL, credentials, "https", "http"))
}
