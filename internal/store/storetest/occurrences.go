package storetest

import (
	"fmt"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/store"
)

// Dated adds qualifiers to a claim, each a name and a date.
func Dated(c graph.Claim, pairs ...string) graph.Claim {
	for i := 0; i < len(pairs); i += 2 {
		date := graph.Value{Kind: graph.Date, Text: pairs[i+1], Date: pairs[i+1]}
		c.Qualifiers = append(c.Qualifiers, graph.Qualifier{Name: pairs[i], Value: date})
	}
	return c
}

// Spell words each of a fact's occurrences: its qualifiers, and where its quotes start.
func Spell(f graph.Fact) (all []string) {
	for _, o := range f.Occurrences {
		var words []string
		for _, q := range o.Qualifiers {
			words = append(words, q.Name+"="+q.Value.Text+map[bool]string{true: "?"}[q.Value.Inferred])
		}
		for _, e := range o.Evidence {
			words = append(words, fmt.Sprint(e.Document, "@", e.Start))
		}
		all = append(all, strings.Join(words, " "))
	}
	return all
}

func occurrences(s *subject) {
	raised := Claim("Orlo", "paid", "Tarn")
	s.commit(Says("a", Dated(raised, graph.On, "2019-03"), Dated(raised, graph.On, "2021")),
		Says("b", Dated(raised, graph.On, "2019")), Says("c", raised), Says("d", Dated(raised, graph.On, "2023")))
	f := Facts(s, s.Reader)[0]
	want := []string{"on=2019 on=2019-03 a@0 b@0", "on=2021 a@16", "on=2023 d@0"}
	Equal(s, "occurrences", Spell(f), want)
	Equal(s, "the fact has every quote", []int{f.Sources, len(f.Evidence)}, []int{4, 5})

	first := []graph.Fact{f}
	Must(s, s.Cite(s.Context(), first, 1))
	Equal(s, "each has its own first source", Spell(first[0])[1:], want[1:])
	first[0].Occurrences = first[0].Occurrences[2:]
	Must(s, s.Cite(s.Context(), first, 0))
	Equal(s, "a narrowed fact's quotes", first[0].Evidence, f.Occurrences[2].Evidence)

	s.commit(ledger.Batch{Removed: []graph.DocumentID{"a", "d"}})
	Equal(s, "after removals", Spell(Facts(s, s.Reader)[0]), []string{"on=2019 b@0 c@0"})
}

func stances(s *subject) {
	denied, planned := Claim("Orlo", "supplies", "Tarn"), ValueClaim("Orlo", "pays", graph.Value{Kind: graph.Text, Text: "cash"})
	denied.Stance, planned.Stance = graph.Denied, graph.Planned
	s.commit(Says("a", denied, planned, Claim("Tarn", "supplies", "Orlo")))
	spell := func(wanted ...graph.Stance) (all []string) {
		for f, err := range store.Facts(s.Context(), s.Reader, wanted...) {
			Must(s, err)
			all = append(all, string(f.Stance)+":"+f.Object+":"+f.Evidence[0].Quote)
		}
		return all
	}
	Equal(s, "facts", spell(), []string{":Orlo:Tarn supplies Orlo."})
	Equal(s, "counted", got(s.Counts(s.Context()))(s).Facts, 1)
	Equal(s, "others", spell(graph.Unasserted()...), []string{"planned:cash:Orlo pays cash.", "denied:Tarn:Orlo supplies Tarn."})
	hop := store.Hop{From: []graph.EntityID{s.id("Tarn")}, Stances: []graph.Stance{graph.Asserted, graph.Denied}, Limit: 1}
	around := got(s.Around(s.Context(), hop))(s)[0]
	Equal(s, "both, capped", []int{len(around.Facts), around.Total}, []int{1, 2})

	s.commit(Says("a", Claim("Orlo", "supplies", "Tarn")))
	Equal(s, "once it is asserted", spell(append(graph.Unasserted(), graph.Asserted)...), []string{":Tarn:Orlo supplies Tarn."})
}

func handovers(s *subject) {
	Must(s, s.ledger.SetSchema(s.Context(), graph.Schema{Relations: []graph.Relation{{Name: "in", Single: true}}}))
	moved := func(city, year string) ledger.Batch {
		return Says(graph.DocumentID(year+city), Dated(Claim("Orlo", "in", city), graph.From, year))
	}
	spell := func() (all []string) {
		for _, f := range Facts(s, s.Reader) {
			all = append(all, fmt.Sprint(f.Conflict, Spell(f)))
		}
		return all
	}
	s.commit(moved("A", "2001"), moved("C", "2015"))
	s.commit(moved("B", "2008"), moved("A", "2020"))
	Equal(s, "in turn", spell(), []string{
		"false [from=2001 until=2008? 2001A@0 from=2020 2020A@0]", "false [from=2008 until=2015? 2008B@0]",
		"false [from=2015 until=2020? 2015C@0]",
	})
	s.commit(ledger.Batch{Removed: []graph.DocumentID{"2008B", "2020A"}}, moved("D", "2015"))
	Equal(s, "with a rival of the same year", spell(), []string{
		"false [from=2001 until=2015? 2001A@0]", "true [from=2015 2015C@0]", "true [from=2015 2015D@0]",
	})
}
