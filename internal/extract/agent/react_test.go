package agent_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract"
)

const finish = `{"tool":"Finish","facts":[` + ilseFact + `]}`

func TestReactShowsWhatEachToolFinds(t *testing.T) {
	for _, c := range []struct{ tool, query, want string }{
		{"SearchSamples", "bank", `Piet works for Tarn Bank. Facts: [{"subject":"Piet"`},
		{"SearchSamples", "zebra", "nothing found"},
		{"SearchAnnotation", "mergers", "the buyer's name"},
		{"SearchAnnotation", "works_for", "works for: is employed by"},
		{"SearchKG", "Tarn Bank", "Tarn Bank | makes | Part 11"},
		{"searchkg", "Tarn", "Tarn Bank | makes | Part 0"},
		{"DeleteAll", "", "no such tool"},
	} {
		m := saying(call(c.tool, c.query), finish)
		options := extract.Options{Model: m, Strategy: "react", Schema: schema, Samples: samples,
			Guidelines: guidelines, Graph: newHub("Tarn Bank")}
		reading := read(t, options, ilse)
		wantClaims(t, reading, ilseClaim)
		wantContains(t, lastTurn(m.Requests[1]), c.want)
		if reading.Usage.Calls != 2 || reading.Usage.WastedTokens != 0 {
			t.Errorf("usage %+v", reading.Usage)
		}
	}
}

func TestWhatAToolFindsIsNotEvidence(t *testing.T) {
	m := saying(call("SearchKG", "Tarn Bank"), facts(fact("Tarn Bank", "makes", "Part 0")))
	wantClaims(t, read(t, extract.Options{Model: m, Strategy: "react", Graph: newHub("Tarn Bank")}, ilse))
}

func TestReactOutlivesAFailingTool(t *testing.T) {
	m := saying(call("SearchKG", "Orlo"), finish)
	options := extract.Options{Model: m, Strategy: "react", Schema: schema, Graph: &hub{Err: errors.New("down")}}
	wantClaims(t, read(t, options, ilse), ilseClaim)
	wantContains(t, lastTurn(m.Requests[1]), "not available")
}

func TestReactRefusesRepeatsAndForcesTheLastRound(t *testing.T) {
	again := call("SearchKG", "tarn bank")
	m, known := saying(call("SearchKG", "Tarn Bank"), again, again, again, finish), newHub("Tarn Bank")
	options := extract.Options{Model: m, Strategy: "react", Schema: schema, Graph: known}
	wantClaims(t, read(t, options, ilse), ilseClaim)
	wantContains(t, lastTurn(m.Requests[2]), "Refused")
	wantContains(t, lastTurn(m.Requests[4]), "Use Finish now")
	if known.Queries != 3 {
		t.Errorf("%d queries, want one for the first prompt and two for the search", known.Queries)
	}
	if !strings.Contains(string(m.Requests[3].Schema), "SearchKG") ||
		strings.Contains(string(m.Requests[4].Schema), "Search") {
		t.Error("the last round, and only that, should allow nothing but Finish")
	}
}

func TestReactFailsIfTheModelNeverFinishes(t *testing.T) {
	m := saying(call("SearchKG", "Orlo"))
	e := newExtractor(t, extract.Options{Model: m, Strategy: "react"})
	_, err := e.Extract(t.Context(), graph.Chunk{Text: ilse})
	if err == nil || len(m.Requests) > 9 {
		t.Errorf("error %v after %d calls", err, len(m.Requests))
	}
}
