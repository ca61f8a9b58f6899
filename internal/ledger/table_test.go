package ledger_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/store/storetest"
)

// table is a document with a header and a chunk for each row. Every third row cites the header, and many state one fact.
func table(title string, rows []int) ledger.Batch {
	b := ledger.Batch{Readings: map[graph.ChunkID]graph.Reading{}}
	doc := ledger.Document{Document: graph.Document{ID: "t.md", Text: "| Part | made by Orlo |" + title}, Source: "t.md"}
	header := graph.Span{End: len("| Part | made by Orlo |")}
	add := func(start int, context []graph.Span, claims ...graph.Claim) {
		piece := ledger.Piece{Span: graph.Span{Start: start, End: len(doc.Text)}, Context: context}
		piece.Chunk = doc.Chunk(piece).ID()
		doc.Pieces, b.Readings[piece.Chunk] = append(doc.Pieces, piece), graph.Reading{Claims: claims}
		doc.Text += "\n"
	}
	add(0, nil)
	for _, n := range rows {
		start, part := len(doc.Text), fmt.Sprint("Part ", n%7)
		doc.Text += fmt.Sprintf("| %s | Velm | %d |", part, n)
		c := storetest.Claim(part, "kept in", "Velm")
		if n%3 == 0 {
			c = storetest.Claim(part, "made by", "Orlo")
			c.Context = []int{0}
		}
		c.Spans = []graph.Span{{End: len(doc.Text) - start}}
		add(start, []graph.Span{header}, c)
	}
	b.Documents = []ledger.Document{doc}
	return b
}

func TestALongTableEditedRowByRowEqualsAFreshOne(t *testing.T) {
	random, edited := rand.New(rand.NewPCG(4, 4)), storetest.Ledger(t)
	rows := random.Perm(17)
	for step := range 30 {
		// The table keeps crossing the length from which its chunks are resolved one by one.
		if at := random.IntN(len(rows)); len(rows) > 14+random.IntN(5) {
			rows = slices.Delete(rows, at, at+1)
		} else {
			rows = slices.Insert(rows, at, random.IntN(40))
		}
		b, fresh := table(fmt.Sprint(step/4), rows), storetest.Ledger(t)
		storetest.Commit(t, edited, b)
		storetest.Commit(t, fresh, b)
		differences, err := store.Compare(t.Context(), fresh.Graph(), edited.Graph(), 5)
		storetest.Must(t, err)
		storetest.Equal(t, fmt.Sprint("differences at step ", step), differences, nil)
	}
	for _, f := range storetest.Facts(t, edited.Graph()) {
		storetest.Equal(t, "a document is one source", f.Sources, 1)
	}
}
