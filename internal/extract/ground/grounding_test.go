package ground_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract"
	"github.com/relata/relata/internal/llm"
)

func TestAcceptedTriples(t *testing.T) {
	for _, c := range []struct{ name, text, items, want string }{
		{"the schema supplies types", ilse, ilseFact, ilseClaim},
		{"predicate in another spelling", ilse, fact("Ilse Roth", "WORKS_FOR", "Orlo Mills"), ilseClaim},
		{"names are stored as written", ilse, fact("ilse  roth", "works for", "ORLO MILLS ,"), ilseClaim},
		{"repeats fold", ilse, ilseFact + "," + fact("ILSE ROTH", "worksFor", "Orlo Mills"), ilseClaim},
		{"a synonym for the only type", ilse,
			fact("Ilse Roth", "works for", "Orlo Mills", `"object_type":"Firm"`), ilseClaim},
		{"the model picks among types", "Ana is in Velm.", fact("Ana", "based in", "Velm", `"subject_type":"person"`),
			"Ana:Person based in Velm:Place"},
		{"an open choice of type is not guessed", "Ana is in Velm.", fact("Ana", "based in", "Velm"),
			"Ana:Entity based in Velm:Place"},
		{"one name under two types", "Dr Marlow lives in Marlow.",
			fact("Marlow", "based in", "Marlow", `"subject_type":"Person"`), "Marlow:Person based in Marlow:Place"},
		{"a symmetric relation either way round", ilse,
			fact("Ilse Roth", "partner of", "Orlo Mills", `"subject_type":"Person"`),
			"Orlo Mills:Company partner of Ilse Roth:Person"},
		{"a value", "Orlo opened on 3 May 1999.", fact("Orlo", "founded", "3 May 1999"),
			"Orlo:Company founded 3 May 1999:date=1999-05-03"},
		{"an acronym is no pronoun", "Ana told us that she works for US.", fact("Ana", "works for", "US"),
			"Ana:Person works for US:Company"},
		{"Chinese", "林小禾在青岚茶厂工作。", fact("林小禾", "works for", "青岚茶厂"), "林小禾:Person works for 青岚茶厂:Company"},
		{"qualifiers", "Ana was Orlo's clerk from May 1999.",
			fact("Ana", "works for", "Orlo", `"qualifiers":[{"name":"from","value":"May 1999"},`+
				`{"name":"Job_Title","value":"clerk"}]`),
			"Ana:Person works for Orlo:Company [from May 1999=1999-05] [job title clerk=]"},
		{"qualifiers in other shapes", "Ana was at Orlo from 1999 to 2004.",
			fact("Ana", "works for", "Orlo", `"qualifiers":{"from":1999}`, `"until":"2004"`),
			"Ana:Person works for Orlo:Company [from 1999=1999] [until 2004=2004]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			reading := read(t, extract.Options{Model: saying(facts(c.items)), Schema: schema}, c.text)
			wantClaims(t, reading, c.want)
			if len(reading.Rejected) > 0 {
				t.Errorf("rejected %v", reading.Rejected)
			}
		})
	}
}

func TestRejectedTriples(t *testing.T) {
	long := strings.Repeat("茶", 3000)
	for _, c := range []struct{ name, text, item, reason string }{
		{"unknown predicate", ilse, fact("Ilse Roth", "admires", "Orlo Mills"), "relation not in the schema"},
		{"wrong type", ilse, fact("Orlo Mills", "works for", "Ilse Roth", `"subject_type":"Company"`),
			"wrong types for the relation"},
		{"a value for an entity", ilse, fact("Ilse Roth", "works for", "Orlo Mills", `"object_type":"date"`),
			"wrong types for the relation"},
		{"copied from a sample", "Page left blank.", ilseFact, "name not in the text"},
		{"romanised", "林小禾在青岚茶厂工作。", fact("Lin Xiaohe", "works for", "Qinglan"), "name not in the text"},
		{"part of a word", ilse, fact("Ilse Roth", "works for", "Orl"), "name not in the text"},
		{"punctuation", ilse, fact("Ilse Roth", "works for", "."), "name not in the text"},
		{"pronoun", "She works for Orlo.", fact("She", "works for", "Orlo"), "pronoun instead of a name"},
		{"Chinese pronoun", "她在青岚茶厂工作。", fact("她", "works for", "青岚茶厂"), "pronoun instead of a name"},
		{"self-loop", ilse, fact("Ilse Roth", "knows", "ILSE ROTH"), "subject and object are the same"},
		{"endless name", "林小禾在" + long, fact("林小禾", "works for", long), "name too long"},
	} {
		t.Run(c.name, func(t *testing.T) {
			options := extract.Options{Model: saying(facts(c.item, c.item)), Schema: schema}
			reading := read(t, options, c.text)
			wantClaims(t, reading)
			if want := map[string]int{c.reason: 1}; !maps.Equal(reading.Rejected, want) {
				t.Errorf("rejected %v, want %v", reading.Rejected, want)
			}
		})
	}
}

func TestOpenExtractionKeepsTheModelsPredicatesAndValues(t *testing.T) {
	m := saying(facts(
		fact("Orlo", "opened  in", "1999", `"subject_type":"Mill"`, `"object_type":"Date"`),
		fact("Orlo", "employs", "Ana", `"from":"1999"`)))
	wantClaims(t, read(t, extract.Options{Model: m}, "Orlo opened in 1999 and hired Ana."),
		"Orlo:Mill opened in 1999:date=1999", "Orlo:Entity employs Ana:Entity [from 1999=1999]")
}

func TestCodeChoosesTheEvidence(t *testing.T) {
	sentences := []string{"Ana met Piet.", "It rained.", "Orlo is a mill.", "Ana came to Velm.", "She joined Orlo.",
		"That was in 1999.", "Piet left."}
	text := strings.Join(sentences, " ")
	for _, c := range []struct {
		name, item string
		want       []int
	}{
		{"cited", fact("Ana", "works for", "Orlo", `"sentences":[5,1]`), []int{1, 5}},
		{"cited, with one between", fact("Ana", "works for", "Orlo", `"sentences":[1,2,3]`), []int{1, 2, 3}},
		{"cited, with a pronoun", fact("Ana", "works for", "Orlo", `"sentences":[5]`), []int{4, 5}},
		{"too many cited", fact("Ana", "knows", "Piet", `"sentences":[1,2,3,4,5]`), []int{1, 2, 3}},
		{"wrongly cited", fact("Ana", "knows", "Piet", `"sentences":[2,0,99]`), []int{1}},
		{"not cited", fact("Piet", "based in", "Velm"), []int{1, 4}},
		{"a qualifier's sentence",
			fact("Ana", "works for", "Orlo", `"sentences":"4, 5"`, `"from":"1999"`), []int{4, 5, 6}},
	} {
		t.Run(c.name, func(t *testing.T) {
			reading := read(t, extract.Options{Model: saying(facts(c.item)), Schema: schema}, text)
			var got []int
			for _, claim := range reading.Claims {
				for _, span := range claim.Spans {
					got = append(got, slices.Index(sentences, text[span.Start:span.End])+1)
				}
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("sentences %v, want %v", got, c.want)
			}
		})
	}
}

func TestANameInAHeadingCitesIt(t *testing.T) {
	m := saying(facts(fact("Ana", "works for", "orlo mills")))
	options := extract.Options{Model: m, Schema: schema}
	reading := read(t, options, "It rained. Ana is the clerk.", "Orlo Mills", "Staff")
	wantClaims(t, reading, "Ana:Person works for Orlo Mills:Company")
	claim := reading.Claims[0]
	if !slices.Equal(claim.Context, []int{0}) || !slices.Equal(claim.Spans, []graph.Span{{Start: 11, End: 28}}) {
		t.Errorf("context %v, spans %v", claim.Context, claim.Spans)
	}
}

func TestANameThatEndsASentenceEarlyIsQuotedWhole(t *testing.T) {
	text := "Ana works for Go! Team Ltd now."
	m := saying(facts(fact("Ana", "works for", "Go! Team Ltd")))
	reading := read(t, extract.Options{Model: m, Schema: schema}, text)
	if len(reading.Claims) != 1 || !slices.Equal(reading.Claims[0].Spans, []graph.Span{{End: len(text)}}) {
		t.Errorf("claims %+v", reading.Claims)
	}
}

func FuzzEveryClaimIsGrounded(f *testing.F) {
	f.Add(ilse, "", ilseReply)
	f.Add("Ana left. She joined in 1999.", "Orlo",
		facts(fact("Ana", "works for", "Orlo", `"sentences":[2],"from":1999`)))
	f.Add("林小禾在青岚茶厂工作。她很好！", "", facts(fact("林小禾", "knows", "青岚茶厂"), `[null]`, `{"object":["a"]}`))
	f.Fuzz(func(t *testing.T, text, heading, reply string) {
		m := &model{Answer: func(int, llm.Request) (llm.Reply, error) { return llm.Reply{Content: reply}, nil }}
		chunk := graph.Chunk{Text: strings.ToValidUTF8(text, ""), Context: []string{strings.ToValidUTF8(heading, "")}}
		reading, _ := newExtractor(t, extract.Options{Model: m, Schema: schema}).Extract(t.Context(), chunk)
		for _, claim := range reading.Claims {
			var quotes []string
			for _, span := range claim.Spans {
				quotes = append(quotes, chunk.Text[span.Start:span.End])
			}
			for _, line := range claim.Context {
				quotes = append(quotes, chunk.Context[line])
			}
			if len(claim.Spans) == 0 || len(quotes) > 9 {
				t.Errorf("evidence %q", quotes)
			}
			wantContains(t, strings.Join(quotes, "\x00"), claim.Subject, claim.Object)
		}
	})
}
