package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/store/storetest"
)

// BenchmarkEdit times a whole Ingest of one edited 20-fact file, from opening the workspace to closing it, in graphs
// of different sizes. Every edit is new text, so it includes the call to the stand-in.
func BenchmarkEdit(b *testing.B) {
	for _, store := range []string{"sqlite", "neo4j"} {
		for _, size := range []struct {
			name            string
			documents, each int
		}{{"10,000 facts", 500, 20}, {"500,000 facts", 25_000, 20}, {"a fact with 50,000 sources", 50_000, 0}} {
			b.Run(store+"/"+size.name, func(b *testing.B) {
				newWorld := newWorld
				if store == "neo4j" {
					newWorld = newNeo4jWorld
				}
				w := newWorld(b)
				w.config.Extract.SkipNearMatches = true
				fill(w, size.documents, size.each)
				edit := editor(w)
				edit()
				// The filler was read by no model, and would otherwise be counted as stale by every run.
				w.tamper("UPDATE readings SET fingerprint = (SELECT fingerprint FROM readings ORDER BY id DESC LIMIT 1)")
				for b.Loop() {
					edit()
				}
			})
		}
	}
}

// fill commits documents that each state the hub fact if they have no others.
func fill(w *world, documents, each int) {
	l, err := ledger.Open(w.config.Workspace, ledger.Write)
	w.must(err)
	var batches []ledger.Batch
	for d := range documents {
		var claims []graph.Claim
		if each == 0 {
			claims = append(claims, storetest.Claim("Ilse", "runs", "Orlo"), storetest.Claim(fmt.Sprint("Note", d), "is on", "Orlo"))
		}
		for i := range each {
			claims = append(claims, storetest.Claim(fmt.Sprint("Firm", d*5+i%5), "supplies", fmt.Sprint("Firm", (d*31+i*97)%(documents*5))))
		}
		if batches = append(batches, storetest.Says(graph.DocumentID(fmt.Sprint("other/", d)), claims...)); len(batches) == 500 {
			storetest.Commit(w, l, batches...)
			batches = nil
		}
	}
	w.must(l.Close())
}

// editor returns a step that changes one sentence of a file, which also states the hub fact, and ingests it.
func editor(w *world) func() {
	const edits = 400
	lines := []string{"", w.says("Ilse:Thing | runs | Orlo:Thing")}
	for i := range 18 {
		lines = append(lines, w.says(fmt.Sprintf("Firm%d:Thing | pays | Firm%d:Thing", i, i+100)))
	}
	var changes []string
	for i := range edits {
		changes = append(changes, w.says(fmt.Sprintf("Newcomer%d:Thing | pays | Orlo:Thing", i)))
	}
	path := w.path("edited.txt")
	return func() {
		if len(changes) == 0 {
			w.Fatalf("run with -benchtime under %dx", edits)
		}
		lines[0], changes = changes[0], changes[1:]
		w.must(os.WriteFile(path, []byte(strings.Join(lines, " ")), 0o600))
		report := get(w, func(s *relata.Workspace) (relata.Report, error) {
			return s.Ingest(w.Context(), []string{path}, relata.RunOptions{})
		})
		w.equal("calls and claims", [2]int{report.Calls, report.Claims}, [2]int{1, 20})
	}
}
