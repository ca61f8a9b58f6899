package serve_test

import (
	"fmt"
	"net/url"
	"slices"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

func (s *site) waiting(query string) relata.Review {
	s.Helper()
	return fetch[relata.Review](s, "GET /review?"+query, nil)
}

func ruling(action graph.Action, item relata.ReviewItem) relata.Correction {
	return relata.Correction{Action: action, Fact: item.Fact.ID, Version: item.Version}
}

func TestARulingHoldsOnlyForTheVersionThatWasSeen(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{files: corpus})
	seen := s.waiting("").Items
	kept, dropped, pair, other := seen[0], seen[1], seen[2], seen[9]
	inPanel := fetch[struct{ Version string }](s, "GET /facts/"+string(kept.Fact.ID), nil)
	if inPanel.Version != kept.Version {
		t.Errorf("the fact has version %q, and its item %q", inPanel.Version, kept.Version)
	}

	fetch[change](s, "POST /decisions", ruling(graph.Accept, kept))
	s.refused("POST /decisions", ruling(graph.Accept, dropped), 409, "changed since you saw it")
	fetch[change](s, "POST /decisions", ruling(graph.Reject, s.waiting("").Items[0]))
	s.refused("POST /decisions", ruling(graph.Reject, kept), 409, "settled")
	s.refused("POST /decisions", ruling(graph.Accept, dropped), 409, "settled")
	correction := ruling(graph.Correct, kept)
	correction.Object = "Bern"
	s.refused("POST /decisions", correction, 409, "settled")
	if !s.has(words(*kept.Fact)) {
		t.Fatal("the firm has lost its city")
	}

	names := relata.Correction{Subject: string(pair.Entities[0].ID), Object: string(pair.Entities[1].ID), Version: pair.Version}
	names.Action = graph.Split
	fetch[change](s, "POST /decisions", names)
	names.Action = graph.Merge
	s.refused("POST /decisions", names, 409, "changed since you saw it")

	// Those decisions have no bearing on this item, and a request without a version is taken as it is.
	fetch[change](s, "POST /decisions", ruling(graph.Reject, other))
	fetch[change](s, "POST /decisions", relata.Correction{Action: graph.Reject, Fact: kept.Fact.ID})
}

func TestAConflictWaitsWhileBothSidesAreAccepted(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{files: corpus})
	for i, action := range []graph.Action{graph.Accept, graph.Accept, graph.Reject} {
		fetch[change](s, "POST /decisions", ruling(action, s.waiting("kind=conflict").Items[0]))
		if left, want := s.waiting("kind=conflict"), []int{1, 2, 0}[i]; len(left.Items) != want || left.Kinds[0].Count != want {
			t.Errorf("after ruling %d, %d of %d conflicts are listed; want %d", i+1, len(left.Items), left.Kinds[0].Count, want)
		}
	}
}

func TestAPageOfTheQueueIsFoundByItsItems(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{files: corpus})
	all := s.waiting("").Items
	for i, item := range all {
		if page := s.waiting("limit=1&near=" + item.ID); page.Offset != i || page.Items[0].ID != item.ID {
			t.Errorf("item %d is found at %d", i, page.Offset)
		}
	}
	// Its rival then waits as an ordinary fact, which is another item.
	fetch[change](s, "POST /decisions", ruling(graph.Reject, all[0]))
	page := s.waiting(fmt.Sprintf("limit=1&offset=7&near=%s,junk,%s,%s", all[0].ID, all[1].ID, all[3].ID))
	if page.Offset != 1 || page.Items[0].ID != all[3].ID {
		t.Errorf("the page at %d has %+v", page.Offset, page.Items)
	}
}

func TestDecisionsHaveADateAndANameAndCanBeSearched(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{files: corpus})
	made := fetch[change](s, "POST /decisions",
		relata.Correction{Action: graph.Reject, Subject: "Zoë Roth", Predicate: "runs", Object: "Orlo Mills", By: " Ana  Lunde "}).Decision
	fetch[change](s, "POST /decisions", relata.Correction{Action: graph.Rename, Subject: "Orlo Mills", To: "Orlo Textiles", By: "Piet"})
	if made.By != "Ana Lunde" || made.At.IsZero() {
		t.Errorf("the decision is by %q at %v", made.By, made.At)
	}
	for q, want := range map[string][]int{
		"": {2, 1}, "orlo": {2, 1}, "ZOE lunde": {1}, "textil": {2}, "rename ana": nil, made.At.Format("2006-01-02") + " reject": {1},
	} {
		found := fetch[struct {
			Items []graph.Decision
			Total int
		}](s, "GET /decisions?q="+url.QueryEscape(q), nil)
		var ids []int
		for _, d := range found.Items {
			ids = append(ids, d.ID)
		}
		if !slices.Equal(ids, want) || found.Total != len(want) {
			t.Errorf("%q finds %v of %d; want %v", q, ids, found.Total, want)
		}
	}
}
