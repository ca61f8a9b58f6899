package ledger_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/store/storetest"
)

// edits rewrites and removes a few documents, with names that keep joining and parting.
func edits(random *rand.Rand, n int) (batches []ledger.Batch) {
	names := []string{"Orlo", "Orlo Ltd", "ORLO Inc", "Tarn Dyes", "Tarn Dyes Ltd", "Velm"}
	name := func() string { return names[random.IntN(len(names))] }
	for range n {
		id := graph.DocumentID(fmt.Sprint(random.IntN(4), ".txt"))
		year := fmt.Sprint(1990 + random.IntN(2))
		batch := storetest.Says(id, storetest.Claim(name(), "supplies", name()),
			storetest.ValueClaim(name(), "founded", graph.Value{Kind: graph.Date, Text: year, Date: year}))
		if random.IntN(4) == 0 {
			batch = ledger.Batch{Removed: []graph.DocumentID{id}}
		}
		batches = append(batches, batch)
	}
	return batches
}

func TestEditsGiveTheGraphThatARebuildGives(t *testing.T) {
	edited, rebuilt := storetest.Ledger(t), storetest.Ledger(t)
	for _, l := range []*ledger.Ledger{edited, rebuilt} {
		storetest.Commit(t, l, storetest.Parts("parts.txt", 200))
	}
	random := rand.New(rand.NewPCG(9, 9))
	for range 8 {
		batches := edits(random, 12)
		for _, b := range batches {
			storetest.Commit(t, edited, b)
			storetest.Commit(t, rebuilt, b)
		}
		storetest.Must(t, rebuilt.Rebuild(t.Context()))
		differences, err := store.Compare(t.Context(), edited.Graph(), rebuilt.Graph(), 5)
		storetest.Must(t, err)
		storetest.Equal(t, "differences", differences, nil)
		for _, words := range []string{"orlo", "ltd", "inc", "dyes"} {
			want, _ := edited.Graph().Search(t.Context(), words, 10)
			got, err := rebuilt.Graph().Search(t.Context(), words, 10)
			storetest.Must(t, err)
			storetest.Equal(t, words, got, want)
		}
	}
}

func TestReadingsOutliveATransactionThatFails(t *testing.T) {
	dir := t.TempDir()
	l, err := ledger.Open(dir, ledger.Write)
	storetest.Must(t, err)
	b := storetest.Says("a.txt", storetest.Claim("Ilse", "runs", "Orlo"))
	chunk := b.Documents[0].Pieces[0].Chunk
	storetest.Must(t, l.Spool(chunk, b.Readings[chunk]))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if l.Commit(ctx, b) == nil {
		t.Fatal("the commit went through")
	}
	storetest.Must(t, l.Close())

	seen, _, err := storetest.OpenLedger(t, dir).Seen(chunk)
	storetest.Must(t, err)
	storetest.Equal(t, "seen", seen, true)
}
