package ground_test

import (
	"math"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract/ground"
)

func TestAClaimHasItsSurestProposalsConfidenceRoundedDownAndItsSentence(t *testing.T) {
	passage := ground.NewPassage(graph.Chunk{Text: "Ilse met Orlo. Ilse works for Orlo. Ilse left Orlo."})
	vocabulary := ground.NewVocabulary(graph.Schema{})
	propose := func(sentence int, confidence float64) (p ground.Proposal) {
		p.Subject, p.Predicate, p.Object, p.Cited, p.Confidence = "Ilse", "works for", "Orlo", []int{sentence}, confidence
		return p
	}
	claims, _ := vocabulary.Check(passage, []ground.Proposal{propose(1, 0.3), propose(2, 0.899), propose(3, 0.5)})
	if len(claims) != 1 || claims[0].Confidence != 0.89 || claims[0].Spans[0] != passage.Sentences[1] {
		t.Errorf("%+v", claims)
	}
	for _, c := range [][2]float64{{0, 0}, {0.001, 0.01}, {0.29, 0.29}, {1.2, 1}, {-1, 0}, {math.NaN(), 0}} {
		if claims, _ := vocabulary.Check(passage, []ground.Proposal{propose(2, c[0])}); claims[0].Confidence != c[1] {
			t.Errorf("%v became %v, want %v", c[0], claims[0].Confidence, c[1])
		}
	}
}
