package serve_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
)

func TestTheManualListsEveryRoute(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{})
	manual, err := os.ReadFile("../../docs/serve.md")
	s.ok(err)
	for _, route := range routes(s) {
		route = strings.NewReplacer("/api/v1", "", "/1", "/{id}").Replace(route)
		if !strings.Contains(string(manual), "`"+route+"`") {
			t.Errorf("docs/serve.md lacks %s", route)
		}
	}
}

func TestAWorkspaceThatWasNeverWrittenReadsAsEmpty(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{})
	const paths = "health overview status review decisions documents programs jobs complete?q=a search?q=a"
	for _, path := range strings.Fields(paths) {
		if status, reply := s.call("GET /"+path, nil); status != 200 {
			t.Errorf("%s gave %d %s", path, status, reply)
		}
	}
	s.refused("GET /nothing", nil, 404, "openapi.json")
}

func TestNamesCompleteAsTheyAreTyped(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{files: corpus})
	for typed, want := range map[string]string{
		"or": "Orlo Mills", "orlo+m": "Orlo Mills", "MILLS+or": "Orlo Mills", "zo%C3%AB": "Zoë Roth",
		"knit": "Halden Knitwear,Haldan Knitwear", "haldan+k": "Haldan Knitwear", "orlo+k": "", "%25": "",
	} {
		var got []string
		for _, e := range fetch[relata.Hits](s, "GET /complete?q="+typed, nil).Entities {
			got = append(got, e.Name)
		}
		if strings.Join(got, ",") != want {
			t.Errorf("%q gave %q, not %q", typed, got, want)
		}
	}
	o := fetch[relata.Overview](s, "GET /overview", nil)
	if hub := o.Hubs[0]; hub.Name != "Orlo Mills" || hub.TotalFacts != 7 ||
		o.Types[0] != (graph.Tally{Name: "Company", Count: 5}) {
		t.Errorf("the overview is %+v", o)
	}
}

func TestAHubIsPagedAndFiltered(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{change: func(_ *site, c *config.Config) { c.Schema = "" }})
	rows := "subject,subject_type,predicate,object,object_type\nIlse,Person,\"runs, alone\",Hub,Company\n"
	for i := range 120 {
		rows += fmt.Sprintf("Part %d,Product,made by,Hub,Company\n", i)
	}
	_, err := s.workspace.Import(t.Context(), s.file("hub.csv", rows))
	s.ok(err)

	seen := map[graph.FactID]bool{}
	for offset := 0; offset < 200; offset += 50 {
		for _, f := range s.entity("Hub", fmt.Sprint("?offset=", offset)).Facts {
			if seen[f.ID] {
				t.Errorf("%s came twice", words(f))
			}
			seen[f.ID] = true
		}
	}
	if len(seen) != 121 {
		t.Errorf("the pages hold %d facts", len(seen))
	}
	if first := s.entity("Hub", "?limit=2").Facts; first[0].Predicate == first[1].Predicate {
		t.Errorf("the rare relation is not on the first page: %+v", first)
	}
	for query, want := range map[string]int{
		"?relation=runs,+alone": 1, "?type=Product": 120, "?type=Person": 1, "?type=Person&type=Product": 121,
		"?type=Product&relation=runs,+alone": 0,
	} {
		n := s.entity("Hub", query)
		if n.Selected != want || len(n.Facts) != min(want, 50) || n.TotalFacts != 121 || len(n.Relations) != 2 {
			t.Errorf("%s selected %d and listed %d of %d", query, n.Selected, len(n.Facts), n.TotalFacts)
		}
	}
	s.refused("GET /entities/0000000000000001", nil, 404, "merged or removed")
	s.refused("GET /entities/x?limit=501", nil, 422, "limit")
	if queue := fetch[relata.Review](s, "GET /review", nil); len(queue.Items) > 0 {
		t.Errorf("imported facts wait for review: %+v", queue.Kinds)
	}
}

func TestAnExcerptIsTheStoredTextAtAnyOffset(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	for i := range 40 {
		fmt.Fprintf(&text, "茶厂 number %d opens 🙂 early.\n\n", i)
	}
	s := newSite(t, setup{
		files:  map[string]string{"long.txt": "\n\n" + text.String() + "Zoë Roth runs Orlo Mills.\n\n"},
		change: func(_ *site, c *config.Config) { c.Corpus.ChunkSize = 300 },
	})
	doc, err := s.workspace.Document(t.Context(), "long.txt")
	s.ok(err)
	for start := 0; start < len(doc.Text)+20; start += 17 {
		length := 1 + start%700
		e := fetch[relata.Excerpt](
			s,
			fmt.Sprintf("GET /excerpt?document=long.txt&start=%d&length=%d", start, length),
			nil,
		)
		want := strings.ToValidUTF8(doc.Text[min(start, len(doc.Text)):min(start+length, len(doc.Text))], "")
		if e.Text != want || e.Text != doc.Text[e.Start:e.End] || e.Size != len(doc.Text) || !utf8.ValidString(e.Text) {
			t.Fatalf("%d bytes at %d gave %+v, not %q", length, start, e, want)
		}
	}
	e := fetch[graph.Fact](s, "GET /facts/"+string(s.entity("Zoë", "").Facts[0].ID), nil).Evidence[0]
	if doc.Text[e.Start:e.End] != "Zoë Roth runs Orlo Mills." {
		t.Errorf("the evidence is %+v", e)
	}
}

func queue(s *site, query string) (lines []string) {
	for _, item := range fetch[relata.Review](s, "GET /review"+query, nil).Items {
		line := item.Kind + ": " + strings.Join(item.Names, ", ")
		if item.Fact != nil {
			line += words(*item.Fact)
		}
		for _, rival := range item.Rivals {
			line += " against " + rival.Object
		}
		lines = append(lines, line)
	}
	return lines
}

type change struct {
	Decision graph.Decision
	Lost     struct{ Total int }
}

func TestReviewPutsTroubleFirstAndDecisionsSettleIt(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{files: corpus})
	all := queue(s, "")
	want := []string{
		"conflict: Orlo Mills based in Lyon against Turin", "conflict: Orlo Mills based in Turin against Lyon",
		"doubtful: Halden Knitwear supplies Orlo Mills against Halden Knitwear",
		"doubtful: Orlo Mills supplies Halden Knitwear against Orlo Mills", "doubtful: Tarn Dyes based in Porto",
		"duplicate: Haldan Knitwear, Halden Knitwear",
	}
	if len(all) != 10 || !slices.Equal(slices.Sorted(slices.Values(all[:6])), want) || all[2] != want[5] {
		t.Fatalf("the queue is\n%s", strings.Join(all, "\n"))
	}
	if page := queue(s, "?offset=1&limit=6"); !slices.Equal(page, all[1:7]) {
		t.Errorf("a page is %q", page)
	}
	if page := queue(s, "?kind=doubtful&offset=2"); !slices.Equal(page, all[5:6]) {
		t.Errorf("a page of one kind is %q", page)
	}

	items := fetch[relata.Review](s, "GET /review", nil).Items
	a, b := string(items[2].Entities[0].ID), string(items[2].Entities[1].ID)
	for _, c := range []struct {
		correction relata.Correction
		settles    string
	}{
		{relata.Correction{Action: graph.Reject, Fact: items[0].Fact.ID}, all[1]},
		{relata.Correction{Action: graph.Accept, Fact: items[5].Fact.ID}, all[5]},
		{relata.Correction{Action: graph.Merge, Subject: a, Object: b}, all[2]},
		{relata.Correction{Action: graph.Split, Subject: a, Object: b}, all[2]},
	} {
		made := fetch[change](s, "POST /decisions", c.correction)
		if slices.Contains(queue(s, ""), c.settles) {
			t.Errorf("%s left %q in the queue", c.correction.Action, c.settles)
		}
		undo := fmt.Sprintf("POST /decisions/%d/undo", made.Decision.ID)
		fetch[change](s, undo, nil)
		s.refused(undo, nil, 409, "already undone")
		if got := queue(s, ""); !slices.Equal(got, all) {
			t.Errorf("after undoing a %s the queue is %q", c.correction.Action, got)
		}
	}
	s.refused("POST /decisions", relata.Correction{Action: "burn"}, 422, "unknown action")
}

func TestNamesThatTheModelJoinedCanBeConfirmedOrSplit(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{files: corpus, change: func(s *site, _ *config.Config) {
		s.model.Same = func(_, _ string) bool { return true }
	}})
	for _, action := range []graph.Action{graph.Merge, graph.Split} {
		items := fetch[relata.Review](s, "GET /review?kind=duplicate", nil).Items
		if len(items) != 1 || len(items[0].Entities) != 1 || len(items[0].Entities[0].Aliases) != 1 {
			t.Fatalf("the duplicates are %+v", items)
		}
		pair := items[0].Names
		made := fetch[change](
			s,
			"POST /decisions",
			relata.Correction{Action: action, Subject: pair[0], Object: pair[1]},
		)
		joined := s.entity(pair[0], "").ID == s.entity(pair[1], "").ID
		if left := queue(s, "?kind=duplicate"); len(left) > 0 || joined != (action == graph.Merge) {
			t.Errorf("after a %s the names are joined: %t, and the queue is %q", action, joined, left)
		}
		fetch[change](s, fmt.Sprintf("POST /decisions/%d/undo", made.Decision.ID), nil)
	}
}

func TestDecisionsAtOnceTakeTurns(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{files: corpus})
	facts := s.entity("Orlo", "").Facts
	statuses := make(chan int, len(facts))
	for _, f := range facts {
		go func() {
			status := 0
			defer func() { statuses <- status }()
			status, _ = s.call("POST /decisions", relata.Correction{Action: graph.Accept, Fact: f.ID})
		}()
	}
	for range facts {
		if status := <-statuses; status != 200 {
			t.Errorf("a decision gave %d", status)
		}
	}
}

func TestProgramsRunAndTheirFaultsAreTheCallers(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{files: corpus})
	answer := fetch[graph.Answer](
		s,
		"POST /run",
		map[string]string{"program": suppliers + "\nanswer = count(items=sellers)"},
	)
	if answer.Value != 2.0 || len(answer.Steps) != 3 || len(answer.Evidence) != 2 {
		t.Errorf("the answer is %+v", answer)
	}
	s.refused("POST /run", map[string]string{"program": `a = open(file="x")`}, 422, "line 1")
	v := fetch[graph.Verification](
		s,
		"POST /verify",
		map[string]string{"statement": "Velm Yarns | supplies | Orlo Mills"},
	)
	if v.Support != graph.Supported {
		t.Errorf("the verification is %+v", v)
	}
	if paths := fetch[relata.Paths](
		s,
		"GET /paths?from=Velm+Yarns&to=Lyon",
		nil,
	).Paths; len(paths) != 1 ||
		len(paths[0]) != 2 {
		t.Errorf("the paths are %+v", paths)
	}
}

const suppliers = `firm = entity(name="Orlo Mills")
sellers = follow(start=firm, relation="supplies", direction="in")`

func TestAConversationKeepsItsScope(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{files: corpus})
	type answer struct{ History []graph.Exchange }
	first := fetch[answer](s, "POST /ask", map[string]any{"question": "Who runs Orlo Mills?", "in": []string{"dyes.txt"}})
	next := fetch[answer](s, "POST /ask", map[string]any{"question": "Since when?", "history": first.History})
	if len(next.History) != 2 || next.History[1].Question != "Since when?" || len(next.History[1].In) != 1 {
		t.Errorf("the history is %+v", next.History)
	}
	hits := fetch[relata.Hits](s, "GET /search?q=Orlo+Tarn&in=dyes.txt", nil)
	if len(hits.Passages) != 1 || len(hits.Entities) != 1 || hits.Entities[0].Name != "Tarn Dyes" {
		t.Errorf("the hits are %+v", hits)
	}
	s.refused("POST /verify", map[string]any{"statement": "a | b | c", "in": []string{"nowhere"}},
		422, "no document matches")
}
