package program_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/ask/program/programtest"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/store/storetest"
)

const suppliers = `firm = entity(name="Orlo Mills")
sellers = follow(start=firm, relation="supplies", direction="in")
`

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got the error %v, want one with %q", err, words)
	}
}

// capped is a store with a far lower cap on the facts at an entity, or a slow one.
type capped struct {
	store.Reader
	slow bool
}

func (c capped) Around(ctx context.Context, hop store.Hop) ([]store.Neighbourhood, error) {
	if c.slow {
		<-ctx.Done()
	}
	hop.Limit = 2
	return c.Reader.Around(ctx, hop)
}

func TestACutIsStatedAndAHubsCountStaysExact(t *testing.T) {
	env := program.Env{Store: capped{Reader: programtest.Ledger(t).Graph()}}
	for last, want := range map[string]graph.Answer{
		"":               {Cut: true},
		"count(sellers)": {Value: 3.0},
		"firms = of_type(sellers, 'Company')\ncount(firms)": {Value: 2.0, Cut: true},
	} {
		got, err := run(t.Context(), env, suppliers+last)
		must(t, err)
		if got.Cut != want.Cut || want.Value != nil && got.Value != want.Value ||
			!strings.Contains(got.Notes[0], "2 best") {
			t.Errorf("%q: got %v, cut %v, notes %q", last, got.Value, got.Cut, got.Notes)
		}
	}
}

func TestASlowStepIsStoppedAndNamed(t *testing.T) {
	env := program.Env{Store: capped{programtest.Ledger(t).Graph(), true}, StepTime: 500 * time.Millisecond}
	_, err := run(t.Context(), env, suppliers)
	wantError(t, err, "line 2: follow took over 500ms")
}

func TestLongProgramsAreRefused(t *testing.T) {
	_, err := program.Parse(strings.Repeat("a = entities()\n", 101))
	wantError(t, err, "over 100 steps")
	_, err = program.Parse("a = " + strings.Repeat("(", program.MaxBytes))
	wantError(t, err, "bytes")
	_, err = program.Parse("a = " + strings.Repeat("(", program.MaxBytes-4))
	wantError(t, err, "line 1")
}

func TestRepeatedUnionsDoNotMultiply(t *testing.T) {
	text := suppliers + "v0 = intersect(sellers, sellers)\n"
	for i := range 90 {
		text += fmt.Sprintf("v%d = union(v%d, v%[2]d)\n", i+1, i)
	}
	answer, err := run(t.Context(), program.Env{Store: programtest.Ledger(t).Graph()}, text)
	if must(t, err); len(answer.Entities) != 3 {
		t.Errorf("got %v", answer.Value)
	}
}

func TestAProgramReadsTheSameHoweverItWasSaved(t *testing.T) {
	env := program.Env{Store: programtest.Ledger(t).Graph()}
	want, err := run(t.Context(), env, suppliers)
	must(t, err)
	got, err := run(t.Context(), env, "\ufeff  "+strings.ReplaceAll(suppliers, "\n", " \r\n\t"))
	must(t, err)
	storetest.Equal(t, "answer", got, want)
}

func TestParametersStayConstants(t *testing.T) {
	parsed, err := program.Parse(suppliers + "least = 10\nwhere(sellers, 'staff', '>', least)")
	must(t, err)
	odd := "x\")\nanswer = entities() # \\"
	changed, err := parsed.With(map[string]string{"firm": odd, "least": "2"})
	must(t, err)
	printed, err := program.Parse(changed.String())
	must(t, err)
	storetest.Equal(t, "changed", printed.Parameters(), map[string]string{"firm": odd, "least": "2"})
	storetest.Equal(t, "original", parsed.Parameters(), map[string]string{"firm": "Orlo Mills", "least": "10"})
	_, err = parsed.With(map[string]string{"frm": "x"})
	wantError(t, err, `did you mean "firm"`)
}

// writer returns what it holds, whatever the check says.
type writer struct {
	sentences []program.Sentence
	places    []string
}

func (w writer) Places(context.Context, string) ([]string, error) { return w.places, nil }

func (w writer) Report(context.Context, string, []string, func([]program.Sentence) error) ([]program.Sentence, error) {
	return w.sentences, nil
}

func TestAReportsCitationsAreChecked(t *testing.T) {
	env := program.Env{Store: programtest.Ledger(t).Graph()}
	write := func(text string, sources ...int) (graph.Answer, error) {
		env.Writer = writer{sentences: []program.Sentence{{Text: text, Sources: sources}}}
		return run(t.Context(), env, suppliers+"report(sellers)")
	}
	answer, err := write("Tarn Dyes sells to the mill. [9]", 2)
	must(t, err)
	storetest.Equal(t, "report", answer.Value, any("Tarn Dyes sells to the mill. [1]"))
	if e := answer.Evidence; len(e) != 1 || e[0].Number != 1 || e[0].Quote != "Tarn Dyes supplies Orlo Mills." {
		t.Errorf("evidence: %+v", e)
	}
	_, err = write("Tarn Dyes sells to the mill.", 9)
	wantError(t, err, "cites source 9, but there are only 3")
	_, err = write("Tarn Dyes sells to the mill.")
	wantError(t, err, "cites no source")
	_, err = write("Tarn Dyes sold 500 tonnes.", 2)
	wantError(t, err, "says 500")
	_, err = write("The weather was fine.", 2)
	wantError(t, err, "shares no word")
}

type web []graph.Passage

func (w web) Search(context.Context, string, int) ([]graph.Passage, error) {
	if w == nil {
		return nil, errors.New("down")
	}
	return w, nil
}

type feature struct {
	Geometry   struct{ Type string }
	Properties struct {
		Name, Role string
		Stop       int
		Evidence   []graph.Citation
	}
}

func features(t *testing.T, env program.Env, text string) (drawn []string) {
	t.Helper()
	answer, err := run(t.Context(), env, text)
	must(t, err)
	var collection struct{ Features []feature }
	must(t, json.Unmarshal(answer.Map, &collection))
	for _, f := range collection.Features {
		line := fmt.Sprint(f.Geometry.Type, " ", f.Properties.Role, " ", f.Properties.Stop, " ", f.Properties.Name)
		for _, c := range f.Properties.Evidence {
			line += " <" + string(c.Document) + ">"
		}
		drawn = append(drawn, line)
	}
	return drawn
}

func TestAMapHasPointsRoutesAndRegionsWithTheirEvidence(t *testing.T) {
	got := features(t, withPlaces(t, programtest.Ledger(t).Graph()), suppliers+`
		places = geocode(items=sellers, via="based in")
		near = within(places=places, of="Paris, France", km=700)
		route = tour(places=near, start="Paris, France")
		plot(places=route, also="Italy")`)
	storetest.Equal(t, "features", got, []string{
		"MultiPolygon radius 0 Within 700 km of Paris, France",
		"LineString route 0 Route",
		"Point place 1 Paris, France",
		"Point place 2 Tarn Dyes <trade.txt> <firms.txt>",
		"Point place 3 Velm Yarns <audits/2021.txt> <trade.txt> <firms.txt>",
		"MultiPolygon region 0 Italy",
	})
}

func TestPlacesFromTheWebMustBeInTheirPage(t *testing.T) {
	const text = "pages = web_search('fairs')\nnames = places_in(pages)\nplaces = geocode(names)\nplot(places)"
	env := withPlaces(t, programtest.Ledger(t).Graph())
	env.Web = web{{Document: "https://example.org/fairs", Text: "The wool fair is in Geneva.", End: 27}}
	env.Writer = writer{places: []string{"geneva", "Turin"}}
	storetest.Equal(t, "features", features(t, env, text), []string{"Point place 0 Geneva <https://example.org/fairs>"})
	env.Web = web(nil)
	_, err := run(t.Context(), env, text)
	wantError(t, err, "line 1: web_search: down")
}

func TestPathsAreAllTheShortestInRandomGraphs(t *testing.T) {
	const size = 30
	random := rand.New(rand.NewPCG(7, 7))
	l, edges := storetest.Ledger(t), map[[2]int]bool{}
	var claims []graph.Claim
	for range 45 {
		if a, b := random.IntN(size), random.IntN(size); a != b {
			edges[[2]int{a, b}], claims = true, append(claims, storetest.Claim(fmt.Sprint("n", a), "to", fmt.Sprint("n", b)))
		}
	}
	storetest.Commit(t, l, storetest.Says("net.txt", claims...))
	ids := func(n int) (found []graph.EntityID) {
		named, err := l.Graph().Named(t.Context(), []string{fmt.Sprint("n", n)})
		must(t, err)
		for _, e := range named {
			found = append(found, e.ID)
		}
		return found
	}
	for range 40 {
		from, to := random.IntN(size), random.IntN(size)
		// The fewest steps that any walks take are those of the shortest paths, and each such walk is one.
		walks, hops := map[int]int{from: 1}, 0
		for ; walks[to] == 0 && hops < 6; hops++ {
			next := map[int]int{}
			for e := range edges {
				next[e[0]], next[e[1]] = next[e[0]]+walks[e[1]], next[e[1]]+walks[e[0]]
			}
			walks = next
		}
		paths, cut, err := program.Paths(t.Context(), l.Graph(), ids(from), ids(to), 6, 3)
		if must(t, err); from != to && (len(paths) != min(3, walks[to]) || cut != (walks[to] > 3)) {
			t.Fatalf("%d to %d: %d paths, cut %v; there are %d", from, to, len(paths), cut, walks[to])
		}
		for _, path := range paths {
			at := ids(from)[0]
			for _, fact := range path {
				at = map[graph.EntityID]graph.EntityID{fact.SubjectID: fact.ObjectID, fact.ObjectID: fact.SubjectID}[at]
			}
			if len(path) != hops || at != ids(to)[0] {
				t.Fatalf("%d to %d takes %d hops, not %v", from, to, hops, path)
			}
		}
	}
}
