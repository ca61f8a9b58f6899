package mirror_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/store/neo4j/neo4jtest"
	"github.com/relata/relata/internal/store/storetest"
)

// corpus has 500 documents, 6,000 entities and about 17,000 facts of 95 predicates.
func corpus(b *testing.B) *ledger.Ledger {
	l, r := storetest.Ledger(b), rand.New(rand.NewPCG(1, 1))
	var batches []ledger.Batch
	for d := range 500 {
		name := func() string { return fmt.Sprint("The Worshipful Company of Millers and Weavers ", 12*d+r.IntN(12)) }
		claims := make([]graph.Claim, 34)
		for i := range claims {
			claims[i] = storetest.Claim(name(), fmt.Sprint("relation ", r.IntN(95)), name())
		}
		batches = append(batches, storetest.Says(graph.DocumentID(fmt.Sprint(d)), claims...))
	}
	storetest.Commit(b, l, batches...)
	return l
}

func BenchmarkFill(b *testing.B) {
	p := connect(b, corpus(b), neo4jtest.Settings(b))
	for b.Loop() {
		b.StopTimer()
		neo4jtest.Settings(b)
		b.StartTimer()
		storetest.Must(b, p.Sync(b.Context()))
	}
}

func BenchmarkQueries(b *testing.B) {
	ctx, p := b.Context(), connect(b, corpus(b), neo4jtest.Settings(b))
	storetest.Must(b, p.Sync(ctx))
	entities, err := p.store.List(ctx, "", "", 200)
	storetest.Must(b, err)
	var names []string
	for i, e := range entities {
		names = append(names, []string{e.Name, e.Name + "?"}[min(1, i%20)])
	}
	for name, r := range map[string]store.Reader{"SQLite": p.ledger.Graph(), "Neo4j": p.store} {
		b.Run(name+"/Named200", func(b *testing.B) {
			for b.Loop() {
				_, err := r.Named(ctx, names)
				storetest.Must(b, err)
			}
		})
		b.Run(name+"/Hop", func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				_, err := r.Around(ctx, store.Hop{From: []graph.EntityID{entities[i%200].ID}, Limit: 100})
				storetest.Must(b, err)
			}
		})
	}
	b.Run("IdleSync", func(b *testing.B) {
		for b.Loop() {
			storetest.Must(b, p.Sync(ctx))
		}
	})
}

// BenchmarkEdit applies one edited document that touches a hub, and a fact with many sources.
func BenchmarkEdit(b *testing.B) {
	for _, size := range []int{100, 50_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			p, popular := start(b, neo4jtest.Settings(b)), storetest.Claim("Orlo Mills", "based in", "Velm")
			batches := []ledger.Batch{storetest.Parts("parts.txt", size)}
			for i := range size / 10 {
				batches = append(batches, storetest.Says(graph.DocumentID(fmt.Sprint(i)), popular))
			}
			storetest.Commit(b, p.ledger, batches...)
			storetest.Must(b, p.Sync(b.Context()))
			for i := 0; b.Loop(); i++ {
				storetest.Commit(b, p.ledger, storetest.Says("edited.txt", popular,
					storetest.Claim(fmt.Sprint("Valve ", i), "made by", "Orlo Mills")))
				storetest.Must(b, p.Sync(b.Context()))
			}
		})
	}
}
