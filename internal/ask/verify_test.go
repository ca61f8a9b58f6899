package ask_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/program/programtest"
	"github.com/relata/relata/internal/store/storetest"
)

// verify returns the statement's support, then each finding's with its first quote.
func (b *bench) verify(statement string, replies ...string) string {
	b.Helper()
	var v graph.Verification
	b.script(replies, func() (err error) {
		v, err = b.oracle.Verify(b.Context(), statement)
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

func TestATinyModelOnlySplitsAStatement(t *testing.T) {
	b := newBench(t)
	b.oracle.Tiny = true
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

func judging(parts ...string) string {
	return `{"action":"judge","parts":[` + strings.Join(parts, ",") + `]}`
}

// judged takes a triple as "subject|predicate|object|when", and any further fields.
func judged(triple string, verdict graph.Support, sources, more string) string {
	p := append(strings.Split(triple, "|"), "")
	return fmt.Sprintf(`{"subject":%q,"predicate":%q,"object":%q,"when":%q,`+
		`"reason":"So it says.","sources":[%s],%s"verdict":%q}`,
		p[0], p[1], p[2], p[3], sources, more, verdict)
}

func TestTheModelJudgesMeaningAndCodeTheFigures(t *testing.T) {
	b := newBench(t)
	const paid, plans = "Brenna paid Quill €2.4m on 3 June 2021.", "Brenna plans to buy Quill."
	b.write("paid.txt", paid)
	b.write("plan.txt", plans)
	wrong := func(triple, more string) []string {
		reply := judging(judged(triple, graph.Supported, "<paid Quill>", more))
		return []string{reply, reply, reply}
	}
	bound := func(is, amount string) string {
		return fmt.Sprintf(`"comparisons":[{"source":"€2.4m","is":%q,"statement":%q}],`, is, amount)
	}
	for statement, c := range map[string]struct {
		replies []string
		want    string
	}{
		"Quill got EUR 2,400,000 from Brenna in June 2021.": {
			wrong("Quill|got EUR 2,400,000 from|Brenna|June 2021", "")[:1], "supported supported [1] " + paid,
		},
		"Brenna paid Quill over €2m.": {
			wrong("Brenna|paid Quill|over €2m", bound(">", "€2m"))[:1], "supported supported [1] " + paid,
		},
		"Brenna has bought Quill.": {
			[]string{judging(judged("Brenna|has bought|Quill", graph.Contradicted, "<plans>", ""))},
			"contradicted contradicted [1] " + plans,
		},
		"Brenna paid Quill €2.4bn.":       {wrong("Brenna|paid Quill|€2.4bn", ""), "unknown unknown"},
		"Brenna paid Quill in July 2021.": {wrong("Brenna|paid|Quill|July 2021", ""), "unknown unknown"},
		"Brenna paid Quill over €3m.":     {wrong("Brenna|paid Quill|over €3m", bound(">", "€3m")), "unknown unknown"},
		"Brenna paid Quill and Zorbo.":    {wrong("Brenna|paid|Quill", ""), "unknown supported [1] " + paid + " unknown"},
		"Brenna paid Quill in 1999.":      {wrong("Brenna|paid|Quill", ""), "unknown supported [1] " + paid + " unknown"},
		"Brenna likes Quill.": {
			[]string{
				judging(judged("Brenna|likes|Quill", graph.Supported, "", "")),
				judging(judged("Brenna|likes|Quill", graph.Unknown, "", "")),
			},
			"unknown unknown",
		},
	} {
		if got := b.verify(statement, c.replies...); got != c.want {
			t.Errorf("%s\ngot  %s\nwant %s", statement, got, c.want)
		}
	}
}

func TestAModelsFailureIsNoVerdict(t *testing.T) {
	b := newBench(t)
	b.replies = slices.Repeat([]string{"no idea"}, 5)
	if v, err := b.oracle.Verify(t.Context(), "Orlo Mills is big."); err == nil || v.Usage.Calls != 5 {
		t.Errorf("got %+v, %v", v, err)
	}
}
