package geo_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/paulmach/orb"
	"golang.org/x/text/encoding/unicode"

	"github.com/relata/relata/internal/ask/geo"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got the error %v, want one with %q", err, words)
	}
}

func gazetteer(t *testing.T, content string) geo.Gazetteer {
	path := filepath.Join(t.TempDir(), "places")
	check(t, os.WriteFile(path, []byte(content), 0o600))
	return geo.Gazetteer{Path: path}
}

func TestGazetteersAreReadAsPeopleSaveThem(t *testing.T) {
	const table = "name\tname_zh\tcountry\tlat\tlon\nGenève\t日内瓦\tSwitzerland\t46.2\t6.15\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(table)
	check(t, err)
	for name, content := range map[string]string{
		"TSV":        table,
		"UTF-16":     utf16,
		"CSV":        "\ufeff\r\nLatitude, Longitude, Name, Aliases\r\n46.2, 6.15, Genève,\"Genf,日内瓦\"\r\n\r\n",
		"semicolons": "name;aliases;lat;lng\nGenève;日内瓦;46,2;6,15",
		"title":      "sep=|\nOur sites\n\nname|aliases|lat|lng\nGenève|日内瓦|46.2|6.15",
		"GeoNames":   "1\tGenève\tGeneve\t\"Genf,日内瓦\t46.2\t6.15\tP\tPPL\tCH\t\tGE\t\t\t\t200000\t\t\t\t\n",
	} {
		found, err := gazetteer(t, content).Lookup(t.Context(), []string{"GENÈVE", "日内瓦", "Bern"})
		check(t, err)
		for _, asked := range []string{"GENÈVE", "日内瓦"} {
			if p := found[asked]; len(p) != 1 || p[0].Point != (orb.Point{6.15, 46.2}) || p[0].Name != "Genève" {
				t.Errorf("%s: %s is %+v", name, asked, p)
			}
		}
		if len(found["Bern"]) != 0 {
			t.Errorf("%s: found Bern", name)
		}
	}
}

func TestGeoNamesRegionsAreKnownByName(t *testing.T) {
	row := func(id, lat, lon, country, region string) string {
		return id + "\tParis\tParis\t\t" + lat + "\t" + lon + "\tP\tPPL\t" + country + "\t\t" + region +
			"\t\t\t\t20000\t\t\t\t2024-01-01\n"
	}
	dump := row("1", "48.85", "2.35", "FR", "11") + row("2", "33.66", "-95.56", "US", "TX") +
		row("3", "43.2", "-80.38", "CA", "08")
	found, err := gazetteer(t, dump).Lookup(t.Context(), []string{"Paris"})
	check(t, err)
	for region, want := range map[string]string{
		" Texas": "Paris, Texas, United States", "TX": "Paris, Texas, United States",
		"Ontario": "Paris, Ontario, Canada", "France": "Paris, Île-de-France, France",
	} {
		if place, sure := geo.Choose(found["Paris"], []string{region}); !sure || place.Label() != want {
			t.Errorf("Paris in %s is %s", region, place.Label())
		}
	}
}

func TestABadGazetteerNamesItsFault(t *testing.T) {
	for content, want := range map[string]string{
		"town,x,y\n":                     "columns name, lat and lon",
		"name,lat,lon\nLyon,145.7,4.8":   `row 2: "145.7" and "4.8" are not a latitude`,
		"name,lat,lon\nLyon,NaN,4.8":     "not a latitude",
		"name,lat,lon\nGen\xe8ve,46,6\n": "not valid text",
	} {
		_, err := gazetteer(t, content).Lookup(t.Context(), []string{"Lyon"})
		wantError(t, err, want)
	}
	_, err := geo.Gazetteer{Path: "absent.tsv"}.Lookup(t.Context(), []string{"Lyon"})
	wantError(t, err, "absent.tsv")
}

func TestCountriesAreBuiltIn(t *testing.T) {
	found, err := geo.Gazetteer{}.Lookup(t.Context(), []string{"France", "USA", "Russia", "UK"})
	check(t, err)
	for name, inside := range map[string]orb.Point{
		"France": {4.84, 45.76}, "USA": {-95.56, 33.66}, "Russia": {-175, 66.5}, "UK": {-1.9, 52.5},
	} {
		if c := found[name][0]; !c.Contains(inside) || !c.Contains(c.Point) || c.Contains(orb.Point{7.69, 45.07}) {
			t.Errorf("%s has the wrong outline, or its centre %v lies outside", name, c.Point)
		}
	}
}

func TestAQuarterOfTheEquator(t *testing.T) {
	if km := geo.Kilometres(orb.Point{135, 0}, orb.Point{-135, 0}); math.Abs(km-10007.6) > 0.1 {
		t.Error(km)
	}
}

func TestATourAlongALineGoesFromEndToEnd(t *testing.T) {
	var points []orb.Point
	for _, n := range rand.New(rand.NewPCG(1, 1)).Perm(30) {
		points = append(points, orb.Point{float64(n*n) / 10, 0})
	}
	order, km := geo.Tour(points, -1)
	if want := geo.Kilometres(orb.Point{0, 0}, orb.Point{84.1, 0}); math.Abs(km-want) > 0.01 {
		t.Errorf("%v km, want %v", km, want)
	}
	if slices.Sort(order); len(slices.Compact(order)) != 30 {
		t.Errorf("visits %v", order)
	}
	// The nearest first would go right, then left, then right again.
	order, _ = geo.Tour([]orb.Point{{0, 0}, {1, 0}, {-1.5, 0}, {5, 0}}, 0)
	if !slices.Equal(order, []int{0, 2, 1, 3}) {
		t.Errorf("visits %v", order)
	}
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestNominatimIsAskedPolitelyAndOnce(t *testing.T) {
	var mu sync.Mutex
	var times []time.Time
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		times = append(times, time.Now())
		if r.URL.Path != "/search" || !strings.HasPrefix(r.UserAgent(), "Relata") || r.FormValue("format") != "jsonv2" {
			t.Errorf("request %v from %s", r.URL, r.UserAgent())
		}
		reply := "[]"
		if r.FormValue("q") == "A&B" {
			reply = `[{"lat":"1","lon":"2","display_name":"A&B, Shire","licence":"© OSM",
				"geojson":{"type":"Polygon","coordinates":[[[0,0],[4,0],[4,4],[0,0]]]}},{"lat":"1.001","lon":"2"}]`
		}
		_, _ = fmt.Fprint(w, reply)
	})
	service := geo.Nominatim{URL: address, Cache: t.TempDir(), Interval: 50 * time.Millisecond}
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() {
			found, err := service.Lookup(t.Context(), []string{"A&B", "Nowhere", "Nor here"})
			if p := found["A&B"]; err != nil || len(p) != 1 || !p[0].In("shire") || !p[0].Contains(orb.Point{3, 1}) ||
				p[0].Credit != "© OSM" {
				t.Errorf("found %+v, %v", found, err)
			}
		})
	}
	group.Wait()
	if len(times) != 3 || times[1].Sub(times[0]) < service.Interval || times[2].Sub(times[1]) < service.Interval {
		t.Errorf("requests at %v", times)
	}
}

func TestNominatimGetsOnlyWhatTheGazetteerLacksAndNoBulk(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("q") == "Lyon" {
			t.Error("asked about Lyon")
		}
		_, _ = fmt.Fprint(w, "[]")
	})
	wanted := []string{"Lyon"}
	for i := range 60 {
		wanted = append(wanted, fmt.Sprint("Town ", i))
	}
	found, err := geo.Sources{
		gazetteer(t, "name,lat,lon\nLyon,45,4"), geo.Nominatim{URL: address, Cache: t.TempDir(), Interval: 1},
	}.Lookup(t.Context(), wanted)
	if check(t, err); len(found) != 41 || len(found["Lyon"]) != 1 {
		t.Errorf("got to %d names", len(found))
	}
}

func TestAFailedLookUpIsNotCachedAndHidesTheKey(t *testing.T) {
	statuses := make(chan int, 2)
	statuses <- http.StatusTooManyRequests
	statuses <- http.StatusOK
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if w.WriteHeader(<-statuses); r.FormValue("key") == "s3cret" {
			_, _ = fmt.Fprint(w, `[{"lat":"1","lon":"2","display_name":"A"}]`)
		}
	})
	service := geo.Nominatim{URL: address + "/search?key=s3cret", Cache: t.TempDir(), Interval: 1}
	_, err := service.Lookup(t.Context(), []string{"A"})
	if wantError(t, err, "429"); strings.Contains(fmt.Sprint(err), "s3cret") {
		t.Error(err)
	}
	found, err := service.Lookup(t.Context(), []string{"A"})
	if check(t, err); len(found["A"]) != 1 {
		t.Errorf("found %v", found)
	}
}

func TestNamesStayTextInThePage(t *testing.T) {
	const name = `</script><img src=x onerror=alert(1)>`
	features, err := geo.Collect([]geo.Feature{{Geometry: orb.Point{1, 2}, Properties: geo.Properties{Name: name}}})
	check(t, err)
	// A map that came by way of another encoder has its brackets unescaped.
	features = json.RawMessage(strings.NewReplacer(`\u003c`, "<", `\u003e`, ">").Replace(string(features)))
	var page strings.Builder
	check(t, geo.Page{Title: name, GeoJSON: features, Notes: []string{name}, TilesCredit: name}.Write(&page))
	if text := page.String(); strings.Contains(text, "<img src=x") || strings.Count(text, "</script>") != 3 ||
		!strings.Contains(text, "img-src data:;") {
		t.Error("the page holds the name as markup, or may load images")
	}
}
