package program_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/store/storetest"
)

var benchFolder = flag.String("graph", "", "keep the benchmark's workspace in this `folder`, to build it only once")

// BenchmarkTwoHops parses, checks, runs and cites a program on a million facts, from a different entity each time.
// Each of 100,000 entities has five facts of each of two relations, so an answer has 25 names and 30 quotes.
func BenchmarkTwoHops(b *testing.B) {
	const entities, perDocument, perCommit = 100_000, 10, 200
	folder := *benchFolder
	if folder == "" {
		folder = b.TempDir()
	}
	l, random := storetest.OpenLedger(b, folder), rand.New(rand.NewPCG(1, 1))
	name := func(n int) string { return fmt.Sprint("Firm ", n) }
	counts, err := l.Graph().Counts(b.Context())
	must(b, err)
	var batches []ledger.Batch
	for d := counts.Documents; d < entities/perDocument; d++ {
		chunks := make([][]graph.Claim, perDocument)
		for i := range chunks {
			for n := range 10 {
				other := n*entities/10 + random.IntN(entities/10)
				claim := storetest.Claim(name(d*perDocument+i), []string{"supplies", "owns"}[n%2], name(other))
				chunks[i] = append(chunks[i], claim)
			}
		}
		batches = append(batches, storetest.Document(graph.DocumentID(fmt.Sprint(d)), chunks...))
		if len(batches) == perCommit {
			storetest.Commit(b, l, batches...)
			batches = nil
		}
	}
	for _, store := range []string{"SQLite", "Neo4j"} {
		b.Run(store, func(b *testing.B) {
			env := program.Env{Store: stores[store](b, l)}
			once := func() time.Duration {
				start := time.Now()
				answer, err := run(b.Context(), env, fmt.Sprintf("firm = entity(%q)\nbuyers = follow(firm, 'supplies')\n"+
					"answer = follow(buyers, 'owns')", name(random.IntN(entities))))
				if must(b, err); len(answer.Evidence) < 20 {
					b.Fatalf("only %d quotes", len(answer.Evidence))
				}
				return time.Since(start)
			}
			for range 300 { // Neo4j plans, and its JVM compiles
				once()
			}
			var times []time.Duration
			for b.Loop() {
				times = append(times, once())
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
			b.ReportMetric(times[len(times)*95/100].Seconds()*1000, "p95-ms")
		})
	}
}
