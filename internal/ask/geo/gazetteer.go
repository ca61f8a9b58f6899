package geo

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/paulmach/orb"

	"github.com/relata/relata/internal/text/decode"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/tabular"
)

// Gazetteer knows the countries, and the places in a file: a GeoNames dump, or a table with a header. The file is
// scanned for each look-up, so its size costs time but no memory.
type Gazetteer struct {
	// Path is empty for the countries alone.
	Path string
}

// Lookup implements Source.
func (g Gazetteer) Lookup(ctx context.Context, wanted []string) (map[string][]Place, error) {
	byName := map[string][]Place{}
	for _, name := range wanted {
		byName[names.Fold(name)] = nil
	}
	if g.Path != "" {
		if err := g.scan(ctx, byName); err != nil {
			return nil, fmt.Errorf("gazetteer %s: %w", g.Path, err)
		}
	}
	found := map[string][]Place{}
	for _, name := range wanted {
		places := slices.Clone(byName[names.Fold(name)])
		if country, ok := countries()[names.Fold(name)]; ok {
			country.Weight = math.MaxFloat32
			places = append(slices.DeleteFunc(places, func(p Place) bool { return p.In(name) }), country)
		}
		found[name] = places
	}
	return found, nil
}

func (g Gazetteer) scan(ctx context.Context, byName map[string][]Place) error {
	file, err := os.Open(g.Path)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer func() { _ = file.Close() }()
	text, err := decode.Reader(file, "")
	if err != nil {
		return err
	}
	in := bufio.NewReader(text)
	if isGeoNames(in) {
		return scanGeoNames(ctx, in, byName)
	}
	known := func(header []string) bool { return readHeader(header) != nil }
	return tabular.WithDelimited(in, false, known, func(t tabular.Table) error {
		if !t.Named {
			return errors.New("the first row must name the columns name, lat and lon, unless this is a GeoNames dump")
		}
		table := readHeader(t.Header.Cells)
		for row := range t.Rows {
			if row.Err == nil && len(row.Cells) > t.Header.Width {
				row.Err = errors.New("more cells than the header; quote any cell that holds the separator")
			}
			if err := cmp.Or(ctx.Err(), row.Err, table.collect(row.Cells, byName)); err != nil {
				return fmt.Errorf("row %d: %w", row.Line, err)
			}
		}
		return nil
	})
}

// layout lists the columns that hold each part of a place.
type layout struct{ name, otherNames, lat, lon, regions, population []int }

// readHeader returns nil if a name or a coordinate has no column.
func readHeader(header []string) *layout {
	columns := func(titles ...string) (found []int) {
		for _, title := range titles {
			for i := range header {
				heading := names.Fold(cell(header, i))
				if heading == title || title == "name_" && strings.HasPrefix(heading, title) {
					found = append(found, i)
				}
			}
		}
		return found
	}
	table := &layout{
		name:       columns("name", "city", "place", "nameascii", "asciiname", "name_"),
		otherNames: columns("aliases", "namealt", "alternatenames"),
		lat:        columns("lat", "latitude"),
		lon:        columns("lon", "lng", "long", "longitude"),
		regions:    columns("county", "region", "state", "province", "adm1name", "country", "adm0name"),
		population: columns("population", "pop_max"),
	}
	if table.name == nil || table.lat == nil || table.lon == nil {
		return nil
	}
	return table
}

// collect adds the row's place under each of its names that is wanted.
func (l *layout) collect(row []string, byName map[string][]Place) error {
	for _, name := range l.names(row) {
		if places, wanted := byName[name]; wanted {
			place, err := l.place(row)
			if err != nil {
				return err
			}
			byName[name] = append(places, place)
		}
	}
	return nil
}

func cell(row []string, i int) string {
	if i >= len(row) {
		return ""
	}
	return strings.Trim(row[i], `" `)
}

func cells(row []string, columns []int) (filled []string) {
	for _, i := range columns {
		if text := cell(row, i); text != "" {
			filled = append(filled, text)
		}
	}
	return filled
}

// names returns the row's folded names, each once.
func (l *layout) names(row []string) []string {
	all := cells(row, l.name)
	for _, list := range cells(row, l.otherNames) {
		all = append(all, strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(",;|", r) })...)
	}
	for i := range all {
		all[i] = names.Fold(all[i])
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (l *layout) place(row []string) (Place, error) {
	place := Place{Name: cell(row, l.name[0]), Regions: cells(row, l.regions)}
	if l == &geoNames {
		place.Regions, place.Codes = regionsOf(cell(row, countryColumn), cell(row, regionColumn))
		place.Credit = "GeoNames, CC BY 4.0"
	}
	if population := cells(row, l.population); population != nil {
		place.Weight, _ = strconv.ParseFloat(population[0], 64) // it only breaks ties
	}
	var err error
	place.Point, err = parsePoint(cell(row, l.lat[0]), cell(row, l.lon[0]))
	return place, err
}

func parsePoint(lat, lon string) (orb.Point, error) {
	y, errLat := strconv.ParseFloat(strings.Replace(lat, ",", ".", 1), 64)
	x, errLon := strconv.ParseFloat(strings.Replace(lon, ",", ".", 1), 64)
	if errLat != nil || errLon != nil || !onEarth(orb.Point{x, y}) {
		return orb.Point{}, fmt.Errorf("%q and %q are not a latitude and a longitude in decimal degrees", lat, lon)
	}
	return orb.Point{x, y}, nil
}
