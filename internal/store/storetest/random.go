package storetest

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/store"
)

func randomEdits(s *subject) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 15 {
		for range 1 + r.IntN(5) {
			Edit(s, s.ledger, r)
		}
		s.sync()
		Same(s, s.ledger, s.Reader)
		facts := Facts(s, s.Reader)
		Equal(s, "facts", len(facts), got(s.Counts(s.Context()))(s).Facts)
		Equal(s, "sorted", slices.IsSortedFunc(facts, func(a, b graph.Fact) int {
			return cmp.Or(cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Predicate, b.Predicate),
				cmp.Compare(a.Object, b.Object))
		}), true)
		s.checkEvidence(facts)
		s.checkHops(facts, r)
		for _, words := range []string{"roth", "Orlo Mills Ltd", "青厂"} {
			Equal(s, "search "+words, got(s.Search(s.Context(), words, 3))(s),
				got(s.ledger.Graph().Search(s.Context(), words, 3))(s))
		}
	}
}

// checkHops compares random hops with a plain scan of all facts.
func (s *subject) checkHops(facts []graph.Fact, r *rand.Rand) {
	s.Helper()
	var from []graph.EntityID
	for _, e := range got(s.List(s.Context(), "", "", 100))(s) {
		from = slices.Insert(from, r.IntN(len(from)+1), e.ID)
	}
	for _, direction := range []store.Direction{store.Both, store.Out, store.In} {
		hop := store.Hop{From: from, Direction: direction, Limit: r.IntN(4), Predicates: randomPredicates[r.IntN(7):]}
		want := []store.Neighbourhood{}
		for _, id := range from {
			n := store.Neighbourhood{Entity: id}
			for _, f := range facts {
				touches := direction != store.In && f.SubjectID == id || direction != store.Out && f.ObjectID == id
				store.Attach(&f, nil, nil, 0)
				if touches && (len(hop.Predicates) == 0 || slices.Contains(hop.Predicates, f.Predicate)) {
					n.Facts = append(n.Facts, f)
				}
			}
			store.SortFacts(n.Facts)
			if n.Total = len(n.Facts); hop.Limit > 0 {
				n.Facts = n.Facts[:min(hop.Limit, n.Total)]
			}
			want = append(want, n)
		}
		Equal(s, fmt.Sprintf("%+v", hop), got(s.Around(s.Context(), hop))(s), want)
	}
}

// checkEvidence takes facts with all their evidence. It checks each quote against its text, and each smaller number of
// sources against the whole.
func (s *subject) checkEvidence(facts []graph.Fact) {
	s.Helper()
	texts := map[graph.DocumentID]string{}
	sources := make([][]digest.Key, len(facts))
	for i, f := range facts {
		for _, e := range f.Evidence {
			if texts[e.Document] == "" {
				texts[e.Document] = got(s.ledger.Document(s.Context(), e.Document))(s).Text
			}
			Equal(s, "quote", e.Quote, texts[e.Document][e.Start:e.End])
			sources[i] = append(sources[i], digest.Document(e.Document))
		}
		slices.Sort(sources[i])
		sources[i] = slices.Compact(sources[i])
		Equal(s, "sources", len(sources[i]), f.Sources)
	}
	for _, n := range []int{1, 3, 4} {
		cited := slices.Clone(facts)
		Must(s, s.Cite(s.Context(), cited, n))
		for i, f := range facts {
			want := slices.DeleteFunc(slices.Clone(f.Evidence), func(e graph.Evidence) bool {
				return slices.Index(sources[i], digest.Document(e.Document)) >= n
			})
			Equal(s, fmt.Sprint("evidence from ", n), cited[i].Evidence, want)
		}
	}
}
