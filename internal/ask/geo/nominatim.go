package geo

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/paulmach/orb"

	"github.com/relata/relata/internal/ask/internal/service"
	"github.com/relata/relata/internal/text/names"
)

// maxRequests keeps one look-up from becoming the bulk geocoding that Nominatim's usage policy forbids.
const maxRequests = 40

// Nominatim is a geocoding service. It is asked one request at a time and about each name once, whatever the number
// of processes that share its Cache.
type Nominatim struct {
	URL string
	// Cache is a folder for the answers.
	Cache string
	// Interval is the pause between requests; 0 means the second that the public service asks for.
	Interval time.Duration
	Client   *http.Client
}

// Lookup implements Source.
func (n Nominatim) Lookup(ctx context.Context, wanted []string) (map[string][]Place, error) {
	if err := os.MkdirAll(n.Cache, 0o750); err != nil {
		return nil, fmt.Errorf("geocoder's cache: %w", err)
	}
	found, requests := map[string][]Place{}, 0
	for _, name := range wanted {
		places, cached := n.cached(name)
		if !cached {
			if requests++; requests > maxRequests {
				continue
			}
			var err error
			if places, err = n.takeTurn(ctx, name); err != nil {
				return nil, fmt.Errorf("geocoder, asked about %q: %w", name, err)
			}
		}
		found[name] = places
	}
	return found, nil
}

func (n Nominatim) file(name string) string {
	return filepath.Join(n.Cache, fmt.Sprintf("%x.json", sha256.Sum256([]byte(n.URL+"\n"+names.Fold(name)))))
}

// cached treats a half-written file as a miss.
func (n Nominatim) cached(name string) (places []Place, ok bool) {
	data, err := os.ReadFile(n.file(name))
	ok = err == nil && json.Unmarshal(data, &places) == nil
	return places, ok
}

func (n Nominatim) takeTurn(ctx context.Context, name string) (places []Place, err error) {
	turn := flock.New(filepath.Join(n.Cache, "lock"))
	if _, err := turn.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, turn.Unlock()) }()
	if places, ok := n.cached(name); ok {
		return places, nil
	}
	// The file's time is that of the last request.
	last, interval := filepath.Join(n.Cache, "last"), cmp.Or(n.Interval, time.Second)
	if info, err := os.Stat(last); err == nil {
		select {
		case <-time.After(min(interval, interval-time.Since(info.ModTime()))):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	places, err = n.request(ctx, name)
	now := time.Now()
	if err = errors.Join(err, os.WriteFile(last, nil, 0o600), os.Chtimes(last, now, now)); err != nil {
		return nil, err
	}
	data, err := json.Marshal(places)
	if err != nil {
		return nil, err
	}
	return places, os.WriteFile(n.file(name), data, 0o600)
}

func (n Nominatim) request(ctx context.Context, name string) ([]Place, error) {
	var results []struct {
		Lat, Lon    json.Number
		DisplayName string `json:"display_name"`
		Importance  float64
		Licence     string
		GeoJSON     struct {
			Type        string
			Coordinates json.RawMessage
		}
	}
	query := url.Values{
		"q": {name}, "format": {"jsonv2"}, "limit": {"10"}, "accept-language": {"en"},
		"polygon_geojson": {"1"}, "polygon_threshold": {"0.01"},
	}
	if err := service.Search(ctx, n.Client, n.URL, query, &results); err != nil {
		return nil, err
	}
	var places []Place
	for _, result := range results {
		parts := strings.Split(result.DisplayName, ", ")
		place := Place{Name: parts[0], Regions: parts[1:], Weight: result.Importance, Credit: result.Licence}
		var err error
		if place.Point, err = parsePoint(string(result.Lat), string(result.Lon)); err != nil {
			return nil, err
		}
		switch result.GeoJSON.Type {
		case "Polygon":
			place.Area = make(orb.MultiPolygon, 1)
			err = json.Unmarshal(result.GeoJSON.Coordinates, &place.Area[0])
		case "MultiPolygon":
			err = json.Unmarshal(result.GeoJSON.Coordinates, &place.Area)
		}
		if err != nil {
			return nil, fmt.Errorf("outline of %s: %w", place.Name, err)
		}
		place.Area = slices.DeleteFunc(place.Area, func(p orb.Polygon) bool {
			return len(p) == 0 || slices.ContainsFunc(p, func(ring orb.Ring) bool { return len(ring) < 4 })
		})
		// A town often comes twice, as a point and as a boundary.
		if !slices.ContainsFunc(places, func(p Place) bool { return Kilometres(p.Point, place.Point) < 5 }) {
			places = append(places, place)
		}
	}
	return places, nil
}
