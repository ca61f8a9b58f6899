package geo

import (
	"bufio"
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
)

// The columns of a GeoNames dump.
const dumpColumns, countryColumn, regionColumn = 19, 8, 10

var geoNames = layout{name: []int{1, 2}, otherNames: []int{3}, lat: []int{4}, lon: []int{5}, population: []int{14}}

const maxLineBytes = 1 << 20

func isGeoNames(in *bufio.Reader) bool {
	start, _ := in.Peek(in.Size()) // an error comes again on reading
	first, _, whole := strings.Cut(strings.TrimLeft(string(start), "\n"), "\n")
	row := strings.Split(first, "\t")
	_, err := strconv.Atoi(row[0])
	return err == nil && (len(row) == dumpColumns || !whole && len(row) > 3)
}

// scanGeoNames splits lines at tabs. A dump is not CSV: its quotes are plain characters.
func scanGeoNames(ctx context.Context, in *bufio.Reader, byName map[string][]Place) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxLineBytes)
	for number := 1; ctx.Err() == nil && lines.Scan(); number++ {
		if err := geoNames.collect(strings.Split(lines.Text(), "\t"), byName); err != nil {
			return fmt.Errorf("row %d: %w", number, err)
		}
	}
	return cmp.Or(ctx.Err(), lines.Err())
}

//go:embed assets/regions.tsv
var regionTable string

// regionNames is keyed as "US.TX".
var regionNames = sync.OnceValue(func() map[string]string {
	byCode := map[string]string{}
	for line := range strings.Lines(regionTable) {
		code, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		byCode[code] = name
	}
	return byCode
})

// regionsOf names the region and the country that a dump gives by code. It also returns the codes that people write:
// outside a few countries a region's is a number.
func regionsOf(country, region string) (regions, codes []string) {
	if name := regionNames()[country+"."+region]; name != "" {
		regions = append(regions, name)
	}
	if parsed, err := language.ParseRegion(country); err == nil {
		regions = append(regions, cmp.Or(display.English.Regions().Name(parsed), country))
	}
	return regions, slices.DeleteFunc([]string{region, country}, func(code string) bool { return code < "A" })
}
