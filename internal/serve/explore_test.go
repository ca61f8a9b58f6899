package serve_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
)

func schemaless(_ *site, c *config.Config) { c.Schema = "" }

// secondClient opens the site's workspace as another process would, with no model.
func (s *site) secondClient() *relata.Workspace {
	w, err := relata.Open(config.Config{Workspace: filepath.Join(s.dir, "workspace")})
	s.ok(err)
	s.Cleanup(func() { s.ok(w.Close()) })
	return w
}

const longRelation = "is the sole and exclusive licensed distributor in the northern region for"

// hubSite has a firm with 60 parts, a few other facts, and a history.
func hubSite(t testing.TB) *site {
	s := newSite(t, setup{change: schemaless})
	rows := `subject,subject_type,predicate,object,object_type,on,from,until,stance
Zoë Roth,Person,runs,Orlo Mills,Company,,2015,2020,
Adam Vey,Person,owns,Orlo Mills,Company,,,,
Velm Yarns,Company,owns,Orlo Mills,Company,,2001-05,,
Orlo Mills,Company,` + longRelation + `,Tarn Dyes,Company,,,,
Orlo Mills,Company,founded on,12 March 1987,date,,,,
Orlo Mills,Company,raised,€2m,money,2019,,,
Orlo Mills,Company,raised,€2m,money,2021,,,
Orlo Mills,Company,buys,Halden Knitwear,Company,2027,,,planned
Orlo Mills,Company,polluted,River Aire,Place,,,,denied
Tarn Dyes,Company,based in,Porto,City,,,,
Velm Yarns,Company,supplies,Tarn Dyes,Company,,,,
Lone Firm,Company,based in,Nowhere,City,,,,
`
	for i := range 60 {
		rows += fmt.Sprintf("Part %02d,Product,made by,Orlo Mills,Company,,,,\n", i)
	}
	_, err := s.workspace.Import(t.Context(), s.file("hub.csv", rows))
	s.ok(err)
	return s
}

// notes indexes 35 short documents about looms, and 12 about dyes.
func (s *site) notes(w *relata.Workspace) {
	for i := range 35 {
		s.file(fmt.Sprintf("notes/loom%02d.txt", i), fmt.Sprintf("The weaving loom in shed %d needs a shuttle and a heddle.", i))
	}
	for i := range 12 {
		s.file(fmt.Sprintf("notes/dye%02d.txt", i), fmt.Sprintf("Indigo dye from vat %d fades unless its mordant is alum.", i))
	}
	_, err := w.Ingest(s.Context(), []string{filepath.Join(s.dir, "notes")}, relata.RunOptions{IndexOnly: true})
	s.ok(err)
}

func TestRevisionFollowsAnotherClient(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{files: corpus})
	other, ctx := s.secondClient(), t.Context()
	revision := func() string { return fetch[struct{ Revision string }](s, "GET /revision", nil).Revision }
	index := func(text string) error {
		_, err := other.Ingest(ctx, []string{s.file("docs/memo.txt", text)}, relata.RunOptions{IndexOnly: true})
		return err
	}
	for _, step := range []struct {
		name    string
		changes bool
		do      func() error
	}{
		{"a search", false, func() error { _, err := other.Search(ctx, "Orlo", relata.QueryOptions{}); return err }},
		{"a split of names that were apart", true, func() error {
			_, err := other.Decide(ctx, relata.Correction{Action: graph.Split, Subject: "Halden Knitwear", Object: "Haldan Knitwear"})
			return err
		}},
		{"its undoing", true, func() error { _, err := other.Undo(ctx, 0); return err }},
		{"a document without facts", true, func() error { return index("Nothing happened.") }},
		{"the same document again", false, func() error { return index("Nothing happened.") }},
		{"an edit of it", true, func() error { return index("Still nothing happened.") }},
		{"its removal", true, func() error { _, err := other.Remove(ctx, []string{"memo.txt"}); return err }},
	} {
		before := revision()
		s.ok(step.do())
		if changed := revision() != before; changed != step.changes {
			t.Errorf("after %s, the revision changed: %v", step.name, changed)
		}
	}
}

func TestSearchesGiveTheirTotalAndEveryPage(t *testing.T) {
	t.Parallel()
	s := hubSite(t)
	s.notes(s.workspace)
	type reply struct {
		relata.Hits
		Total         int
		TotalPassages int `json:"total_passages"`
	}
	met := map[string]int{}
	for offset := 0; offset < 70; offset += 8 {
		page := fmt.Sprintf("&limit=8&offset=%d", offset)
		names, hits := fetch[reply](s, "GET /complete?q=par"+page, nil), fetch[reply](s, "GET /search?q=weaving+loom"+page, nil)
		if names.Total != 60 || hits.TotalPassages != 35 {
			t.Fatalf("the totals are %d and %d, want 60 and 35", names.Total, hits.TotalPassages)
		}
		for _, e := range names.Entities {
			met[e.Name]++
		}
		for _, p := range hits.Passages {
			met[string(p.Document)]++
		}
	}
	for name, times := range met {
		if times != 1 {
			t.Errorf("%s came %d times", name, times)
		}
	}
	if len(met) != 60+35 {
		t.Errorf("the pages held %d results, want 95", len(met))
	}
}

func TestAHubIsSearchedSortedAndCounted(t *testing.T) {
	t.Parallel()
	s := hubSite(t)
	for query, want := range map[string]string{
		"q=ZOE":                  "Zoë Roth",
		"q=part+07":              "Part 07",
		"q=2021":                 "€2m",
		"q=own&sort=name":        "Adam Vey, Velm Yarns",
		"q=Halden":               "",
		"sort=name&limit=3":      "12 March 1987, €2m, Adam Vey",
		"sort=relation&limit=3":  "12 March 1987, Tarn Dyes, Part 00",
		"sort=date&limit=5":      "12 March 1987, Velm Yarns, Zoë Roth, €2m, Adam Vey",
		"sort=name&offset=64":    "Velm Yarns, Zoë Roth",
		"type=Person&q=own+adam": "Adam Vey",
	} {
		var ends []string
		for _, f := range s.entity("Orlo Mills", "?"+query).Facts {
			ends = append(ends, strings.ReplaceAll(f.Subject+f.Object, "Orlo Mills", ""))
		}
		if got := strings.Join(ends, ", "); got != want {
			t.Errorf("%s gave %q, want %q", query, got, want)
		}
	}
	n := s.entity("Orlo Mills", "?type=Person&relation=owns")
	got := fmt.Sprint(n.Selected, n.MatchingRelations, n.MatchingTypes, n.Relations[0], n.TotalFacts)
	if want := "1 [{owns 1} {runs 1}] [{Company 1} {Person 1}] {made by 60} 66"; got != want {
		t.Errorf("the counts are %s, want %s", got, want)
	}
	s.refused("GET /entities/"+string(n.ID)+"?sort=size", nil, http.StatusUnprocessableEntity, "sort")
}

func TestTimelineHasEachOccurrenceWithItsStanceAndQuote(t *testing.T) {
	t.Parallel()
	s := hubSite(t)
	route := "GET /entities/" + string(s.entity("Orlo Mills", "").ID) + "/timeline?"
	all := []string{
		"1987-03-12 founded on asserted", "2001-05 owns asserted", "2015 runs asserted", "2019 raised asserted",
		"2021 raised asserted", "2027 buys planned", " polluted denied",
	}
	for query, want := range map[string][]string{
		"": all, "offset=3&limit=2": all[3:5], "stance=planned&stance=denied": all[5:], "q=2021": all[4:5],
		"newest=true&limit=2": {all[5], all[4]},
	} {
		var got []string
		quoted := map[int]bool{}
		for _, e := range fetch[relata.Timeline](s, route+query, nil).Events {
			got = append(got, fmt.Sprint(e.Date, " ", e.Fact.Predicate, " ", e.Occurrence.Stance))
			quotes := e.Occurrence.Evidence
			if len(quotes) != 1 || quoted[quotes[0].Start] {
				t.Fatalf("%s has the quotes %v, and not one of its own", got[len(got)-1], quotes)
			}
			quoted[quotes[0].Start] = true
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gave %q, want %q", query, got, want)
		}
	}
	s.refused(route+"stance=rumoured", nil, http.StatusUnprocessableEntity, "unknown stance")
}
