package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/plan"
	"github.com/relata/relata/internal/ask/program/programtest"
	"github.com/relata/relata/internal/store/storetest"
)

// verify returns the statement's support, then each finding's with its first quote.
func (b *bench) verify(statement string, replies ...string) string {
	b.Helper()
	var v graph.Verification
	b.script(replies, func() (err error) {
		v, err = plan.Verify(b.Context(), b.setting, statement)
		return err
	})
	words := []string{string(v.Support)}
	for _, f := range v.Findings {
		if words = append(words, string(f.Support)); len(f.Evidence) > 0 {
			words = append(words, fmt.Sprintf("[%d] %s", f.Evidence[0].Number, f.Evidence[0].Quote))
		}
	}
	return strings.Join(words, " ")
}

func TestTriplesAreJudgedWithoutAModel(t *testing.T) {
	b := newBench(t)
	storetest.Commit(t, b.ledger, programtest.Says("rival.txt", "Kest Wool|based in|Lyon"))
	for triple, want := range map[string]string{
		"orlo mills ltd | Based_In | Lyon":       "supported [1] Orlo Mills Ltd based in Lyon.",
		"Orlo Mills | based in | Oslo":           "contradicted [1] Orlo Mills Ltd based in Lyon.",
		"Kest Wool | based in | Lyon":            "unknown [1] Kest Wool based in Lyon.",
		"Tarn Dyes | supplies | Kest Wool":       "unknown [1] Tarn Dyes supplies Orlo Mills.",
		"Tarn Dyes | partners with | Velm Yarns": "supported [1] Velm Yarns partners with Tarn Dyes.",
		"Velm Yarns | partners with | Tarn Dyes": "supported [1] Velm Yarns partners with Tarn Dyes.",
		"Orlo Mills | founded | 1987":            "supported [1] Orlo Mills founded 12 March 1987.",
		"Orlo Mills | founded | 1988":            "contradicted [1] Orlo Mills founded 12 March 1987.",
		"Velm Yarns | founded | May 1999":        "unknown",
		"Velm Yarns | raised | EUR 2,000,000":    "supported [1] Velm Yarns raised €2 million.",
		"Marlow | lives in | Marlow":             "unknown",
		"Zorbo | based in | Lyon":                "unknown",
		"Orlo Mills | owns | Tarn Dyes":          "unknown",
	} {
		if _, got, _ := strings.Cut(b.verify(triple), " "); got != want {
			t.Errorf("%s: %s", triple, got)
		}
	}
}

func TestAStatementIsSplitAndNeverSupportedInPart(t *testing.T) {
	b := newBench(t)
	triples := func(each ...string) string { return `{"triples":[` + strings.Join(each, ",") + `]}` }
	const based = `{"subject":"Tarn Dyes","predicate":"based in","object":"Geneva"`
	const runs = `{"subject":"Jon Abel","predicate":"runs","object":"Orlo Mills","when":"2015"}`
	const quote = " [1] Tarn Dyes based in Geneva."
	for _, c := range [][2]string{{
		b.verify("Tarn Dyes is in Geneva, and Jon Abel ran Orlo Mills in 2015.", triples(based+"}", runs)),
		"contradicted supported" + quote + " contradicted [2] Jon Abel runs Orlo Mills.",
	}, {
		b.verify("Tarn Dyes is in Geneva and owns Zorbo.", triples(based+"}")), "unknown supported" + quote + " unknown",
	}, {
		b.verify("Tarn Dyes isn’t in Geneva.", triples(based+"}"), triples(based+`,"denied":true}`)),
		"contradicted contradicted" + quote,
	}, {
		b.verify("Tarn Dyes is in Bern.", triples(based+"}"), triples(based+"}"), triples(based+"}")), "unknown unknown",
	}} {
		if c[0] != c[1] {
			t.Errorf("got  %s\nwant %s", c[0], c[1])
		}
	}
}
