package ground_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract"
)

// stated writes each claim's stance, qualifiers and the sentences that state it.
func stated(text string, reading graph.Reading) (all []string) {
	for _, c := range reading.Claims {
		line := string(c.Stance)
		for _, q := range c.Qualifiers {
			line += fmt.Sprintf("[%s %s=%s%s]", q.Name, q.Value.Text, q.Value.Date, q.Value.Unit)
		}
		for i, span := range c.Spans {
			if !slices.Contains(c.Naming, i) {
				line += " " + text[span.Start:span.End]
			}
		}
		all = append(all, line)
	}
	return all
}

func TestEachOccasionIsAClaimWithItsOwnSentences(t *testing.T) {
	raised := func(more ...string) string {
		return fact("Orlo Mills", "raised", "€2m", append(more, `"object_type":"money"`)...)
	}
	worked := func(more ...string) string { return fact("Ilse Roth", "works for", "Orlo Mills", more...) }
	for _, c := range []struct {
		name, text, reply string
		want              []string
		rejected          map[string]int
	}{
		{"equal amounts, not cited", "Orlo Mills raised €2m in 2019. Orlo Mills raised €2m in 2021.",
			facts(raised(`"on":"2019"`), raised(`"on":"2021"`), raised(`"on":"2021"`)),
			[]string{"[on 2019=2019] Orlo Mills raised €2m in 2019.", "[on 2021=2021] Orlo Mills raised €2m in 2021."}, nil},
		{"two stints, wrongly cited", "Ilse Roth was at Orlo Mills until 2004. Ilse Roth was at Orlo Mills from 2015.",
			facts(worked(`"until":"2004"`, `"sentences":[1]`), worked(`"from":"2015"`, `"sentences":[1]`)),
			[]string{"[until 2004=2004] Ilse Roth was at Orlo Mills until 2004.",
				"[from 2015=2015] Ilse Roth was at Orlo Mills from 2015."}, nil},
		{"a stint told with pronouns", ilse + " She joined it in 2015.", facts(worked(`"from":"2015"`, `"sentences":[2]`)),
			[]string{"[from 2015=2015] She joined it in 2015."}, nil},
		{"stances", ilse, facts(worked(`"stance":"asserted"`), worked(`"stance":"Denied"`), worked(`"stance":"maybe"`)),
			[]string{" " + ilse, "denied " + ilse}, map[string]int{"unknown stance": 1}},
		{"open qualifiers", "Ilse Roth is clerk and cook at Orlo Mills for £90.",
			facts(worked(`"qualifiers":[{"name":"Role","value":"clerk"},{"name":"role","value":"cook"},` +
				`{"name":"pay","value":"£90"},{"name":"until","value":"2004"},{"name":"from","value":"Orlo Mills"}]`)),
			[]string{"[pay £90=GBP][role clerk=][role cook=] Ilse Roth is clerk and cook at Orlo Mills for £90."},
			map[string]int{"qualifier not in the text": 1, "a name given as a date": 1}},
		{"a date's meaning is checked", "In 1987 and on 3 June of the following year Ilse Roth met Orlo Mills.",
			facts(worked(`"qualifiers":[{"name":"from","value":"the following year = 1988"},` +
				`{"name":"on","value":"3 June = 1988-07-03"},{"name":"until","value":"the following year = 2188"}]`)),
			[]string{"[from the following year=1988][on 3 June=][until the following year=] " +
				"In 1987 and on 3 June of the following year Ilse Roth met Orlo Mills."}, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			reading := read(t, extract.Options{Model: saying(c.reply)}, c.text)
			if got := stated(c.text, reading); !slices.Equal(got, c.want) || !maps.Equal(reading.Rejected, c.rejected) {
				t.Errorf("got %q, want %q; rejected %v", got, c.want, reading.Rejections)
			}
			if len(reading.Rejections) != len(c.rejected) {
				t.Errorf("rejections %v", reading.Rejections)
			}
		})
	}
}

func TestABaseFormIsFoundAndAnInventedNameIsNot(t *testing.T) {
	const (
		arabic  = "تأسست شركة النور بعمان. ويدير سامي خالد شركة النور وشركة الفجر."
		polish  = "Firma Orlo ma siedzibę w Krakowie. Piotr Maslak pracuje z Anną Orłowską."
		russian = "Иван Петров работает с Анной Орловской в Москве."
	)
	for _, c := range []struct {
		text, subject string
		found, absent []string
	}{
		{arabic, "سامي خالد", []string{"عمان", "شركة الفجر"}, []string{"مان", "شركة البحر", "دبي"}},
		{"דנה עובדת בירושלים.", "דנה", []string{"ירושלים"}, []string{"חיפה"}},
		{polish, "Orlo", []string{"Kraków", "Anna Orłowska"}, []string{"Kraśnik", "Anna Orłowicz", "Maria Orłowska"}},
		{russian, "Иван Петров", []string{"Анна Орловская", "Москва"}, []string{"Анна Орлеанская", "Минск"}},
		{"Ana dient der Deutschen Bank.", "Ana", []string{"Deutsche Bank"}, []string{"Dresdner Bank"}},
		{"Ana met Rothko at the Austrian Market.", "Ana", nil, []string{"Roth", "Austria", "Austrian Mark"}},
	} {
		for _, name := range slices.Concat(c.found, c.absent) {
			reading := read(t, extract.Options{Model: saying(facts(fact(c.subject, "knows", name)))}, c.text)
			kept := len(reading.Claims) == 1 && reading.Claims[0].Object == name
			if kept != slices.Contains(c.found, name) {
				t.Errorf("%s in %s: %+v", name, c.text, reading.Claims)
			}
		}
	}
}

func TestAClaimMayNotOnlyRepeatTheBrief(t *testing.T) {
	m := saying(facts(fact("Ana Roth", "works for", "Orlo", `"sentences":[1]`),
		fact("Ana Roth", "owns", "Orlo", `"sentences":[2]`), fact("Piet Maas", "owns", "Tarn", `"sentences":[2]`)))
	chunk := graph.Chunk{Text: "We employ you. Tarn is near.", Brief: &graph.Brief{
		Opening: []string{"From Orlo to Ana Roth."},
		Parties: []graph.Referent{{Name: "Ana Roth", Type: "Person", Pronouns: []string{"you"}}},
	}}
	reading, err := newExtractor(t, extract.Options{Model: m}).Extract(t.Context(), chunk)
	if err != nil || chunk.ID() != (graph.Chunk{Text: chunk.Text}).ID() {
		t.Fatal("the brief is part of the id, or:", err)
	}
	wantClaims(t, reading, "Ana Roth:Entity works for Orlo:Entity")
}
