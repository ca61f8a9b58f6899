package llm_test

import (
	"testing"

	"github.com/relata/relata/internal/llm"
)

func TestEstimateIsNearARealCount(t *testing.T) {
	for _, c := range []struct {
		text string
		real int // by SmolLM2's tokenizer
	}{
		{"Orlo Mills was founded in 1921 by Ilse Marlow, " +
			"and has supplied steel to the northern railways ever since.", 28},
		{`{"facts":[{"subject":"Ilse Marlow","predicate":"founded","object":"Orlo Mills","sentences":[1]}]}`, 29},
		{"Extract the facts that the passage states.\n\nPassage:\n[1] Tarn Bank lent $4,500,000 on 2019-03-14.", 44},
		{"", 0},
	} {
		if got := llm.EstimateTokens(c.text); got*4 < c.real*3 || got*4 > c.real*5 {
			t.Errorf("%q: estimated %d tokens of %d", c.text, got, c.real)
		}
	}
}
