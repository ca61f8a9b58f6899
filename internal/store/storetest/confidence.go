package storetest

import (
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
)

// Rated gives a claim a confidence.
func Rated(c graph.Claim, confidence float64) graph.Claim {
	c.Confidence = confidence
	return c
}

func confidences(s *subject) {
	paid := Claim("Orlo", "paid", "Tarn")
	shown := func() []float64 {
		f := Facts(s, s.Reader)[0]
		all := []float64{f.Confidence}
		for _, o := range f.Occurrences {
			all = append(all, o.Confidence)
		}
		return all
	}
	s.commit(Says("a", Rated(paid, 0.4), Rated(paid, 0.6)), Says("b", Rated(paid, 1)), Says("c", Rated(paid, 0.6)))
	Equal(s, "the highest", shown(), []float64{1})
	s.commit(ledger.Batch{Removed: []graph.DocumentID{"b", "c"}})
	Equal(s, "the highest that is left", shown(), []float64{0.6})

	s.commit(Says("b", Rated(Dated(paid, graph.On, "2019"), 0.3), Rated(Dated(paid, graph.On, "2021"), 0.9)))
	Equal(s, "each occurrence has its own", shown(), []float64{0.9, 0.3, 0.9})
	s.commit(Says("c", paid))
	Equal(s, "beside a claim without one", shown(), []float64{0, 0, 0})
	s.commit(Says("c", paid, Rated(paid, 0.95)))
	Equal(s, "and in one document", shown(), []float64{0, 0, 0})
	s.commit(ledger.Batch{Removed: []graph.DocumentID{"c"}})
	Equal(s, "once that has gone", shown(), []float64{0.9, 0.3, 0.9})

	Must(s, s.ledger.SetMinConfidence(s.Context(), 0.9))
	s.sync()
	Equal(s, "at a threshold", shown(), []float64{0.9, 0.9})
	Equal(s, "its sources", Facts(s, s.Reader)[0].Sources, 1)
}
