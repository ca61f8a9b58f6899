package resolve

import (
	"fmt"
	"testing"

	"github.com/relata/relata/graph"
)

func BenchmarkAGenericNameInManyDocuments(b *testing.B) {
	for _, documents := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(documents), func(b *testing.B) {
			r := &Rules{}
			var all []*Name
			for i := range documents {
				n := &Name{NameID: r.identify(graph.Mention{Name: "the Board", Document: graph.DocumentID(fmt.Sprint(i))})}
				n.Count(Spelling{Text: "the Board"}, 1)
				all = append(all, n)
			}
			for b.Loop() {
				if got := len(r.Cluster(all, nil, nil)); got != documents {
					b.Fatal(got, "entities")
				}
			}
		})
	}
}
