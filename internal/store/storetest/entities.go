package storetest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store"
)

func emptyGraph(s *subject) {
	ctx, id := s.Context(), graph.EntityID("0123456789abcdef")
	Equal(s, "counts", got(s.Counts(ctx))(s), store.Counts{})
	Equal(s, "schema", got(s.Schema(ctx))(s), graph.Schema{})
	Equal(s, "named", got(s.Named(ctx, []string{"Orlo"}))(s), nil)
	Equal(s, "no names", got(s.Named(ctx, nil))(s), nil)
	Equal(s, "search", s.search("Orlo", 5), nil)
	Equal(s, "passages", got(s.Passages(ctx, "Orlo", 5))(s), nil)
	Equal(s, "around", got(s.Around(ctx, store.Hop{From: []graph.EntityID{id}}))(s),
		[]store.Neighbourhood{{Entity: id}})
	Equal(s, "facts", Facts(s, s.Reader), nil)
	Must(s, s.Cite(ctx, nil, 0))
}

func lookups(s *subject) {
	ctx := s.Context()
	runs := Claim("Zoë Roth", "runs", "Orlo Mills Ltd")
	runs.SubjectType, runs.ObjectType = "Person", "Company"
	based := Claim("Orlo Mills", "based in", "Velm")
	based.SubjectType = "Company"
	s.commit(Says("a.txt", runs), Says("b.txt", based))

	Equal(s, "counts", got(s.Counts(ctx))(s), store.Counts{Documents: 2, Chunks: 2, Entities: 3, Facts: 2})
	Equal(s, "an alias", s.id("orlo  MILLS"), s.id("Orlo Mills Ltd"))
	Equal(s, "a decomposed name", s.id("Zoe\u0308 Roth"), s.id("Zoë Roth"))
	Equal(s, "part of a name", got(s.Named(ctx, []string{"Orlo"}))(s), nil)
	many := []string{"Velm", "velm"}
	for i := range 2000 {
		many = append(many, fmt.Sprint("nobody ", i))
	}
	Equal(s, "many names", entityNames(got(s.Named(ctx, many))(s)), []string{"Velm"})

	all := got(s.List(ctx, "", "", 10))(s)
	Equal(s, "order", len(all) == 3 && all[0].ID < all[1].ID && all[1].ID < all[2].ID, true)
	Equal(s, "a page", got(s.List(ctx, "", all[0].ID, 1))(s), all[1:2])
	Equal(s, "a type", entityNames(got(s.List(ctx, "Person", "", 10))(s)), []string{"Zoë Roth"})
	Equal(s, "by id", got(s.Entities(ctx, []graph.EntityID{all[2].ID, "junk", all[0].ID, all[2].ID}))(s),
		[]graph.Entity{all[0], all[2]})
	Equal(s, "relations", got(s.Schema(ctx))(s).Relations, []graph.Relation{{Name: "based in"}, {Name: "runs"}})
}

func searchRanking(s *subject) {
	claims := []graph.Claim{
		Claim("青岚茶厂", "near", "青山水厂"), Claim("C", "before", "C++"), Claim("C++", "before", "C#"),
		Claim("Red Fox", "near", "Red Big Fox"),
	}
	for i := range 150 {
		claims = append(claims, Claim(fmt.Sprint("Red ", i), "near", fmt.Sprint("Fox ", i)))
	}
	s.commit(Says("a.txt", claims...))
	Equal(s, "two characters", s.search("青岚", 5), []string{"青岚茶厂", "青山水厂"})
	Equal(s, "one character", s.search("茶", 5), []string{"青岚茶厂"})
	Equal(s, "punctuation", s.search("c++", 5), []string{"C++", "C", "C#"})
	Equal(s, "common words", s.search("red fox", 2), []string{"Red Fox", "Red Big Fox"})
	Equal(s, "a rare word", s.search("a fox called 77", 2), []string{"Fox 77", "Red 77"})
	Equal(s, "agreement", s.search("red", 20), entityNames(got(s.ledger.Graph().Search(s.Context(), "red", 20))(s)))
}

func anyText(s *subject) {
	ctx := s.Context()
	s.commit(Says("a.txt", Claim("I/O (rev-2)", "owned by", "AND"), ValueClaim("AND", "says", graph.Value{
		Kind: graph.Text, Text: "hello",
	})))
	Equal(s, "a question", s.search("Who owns I/O (rev-2)?", 1), []string{"I/O (rev-2)"})
	Equal(s, "an operator", s.search("AND", 1), []string{"AND"})
	long := "rev"
	for i := range 1500 {
		long += fmt.Sprint(" w", i)
	}
	Equal(s, "1,500 words", s.search(long, 1), []string{"I/O (rev-2)"})
	Equal(s, "1,500 words in passages", len(got(s.Passages(ctx, long, 3))(s)), 1)

	for _, text := range []string{
		"", " ", "C++", `"`, `'`, "`", `\`, `\u0060`, "*", "x*", "NOT", "terms:x", "NEAR(a b)",
		"a\x00b", "\xff\xfe", "\u0301", strings.Repeat("x", 40_000),
	} {
		Equal(s, "search "+text, s.search(text, 3), nil)
		Equal(s, "passages "+text, got(s.Passages(ctx, text, 3))(s), nil)
		Equal(s, "named "+text, got(s.Named(ctx, []string{text}))(s), nil)
		Equal(s, "list "+text, got(s.List(ctx, text+"?", graph.EntityID(text), 3))(s), nil)
		Equal(s, "metadata "+text, len(got(s.Metadata(ctx, []graph.DocumentID{graph.DocumentID(text)}))(s)), 0)
		for _, hop := range []store.Hop{
			{From: []graph.EntityID{graph.EntityID(text)}},
			{From: []graph.EntityID{s.id("AND")}, Predicates: []string{text}},
		} {
			Equal(s, "around "+text, got(s.Around(ctx, hop))(s), []store.Neighbourhood{{Entity: hop.From[0]}})
		}
	}
}

func awkwardWords(s *subject) {
	words := []string{
		"R&D / lab", "R-D lab!", "3rd-party", "供应商", "a`b", `x\u0060 y`, "Chunk", "__Entity__", "RelataEntity",
		"RelataGraph", "FROM_CHUNK", "NEXT_CHUNK", "?!", "$(row[0])", strings.Repeat("long", 100),
	}
	var claims []graph.Claim
	for i, word := range append(words, "") {
		c := Claim(fmt.Sprint("Subject ", i), word, "Velm")
		c.SubjectType = word
		claims = append(claims, c)
	}
	s.commit(Says("a.txt", claims...))
	Same(s, s.ledger, s.Reader)
	facts := Facts(s, s.Reader)
	for i, word := range words {
		at := slices.IndexFunc(facts, func(f graph.Fact) bool { return f.Subject == fmt.Sprint("Subject ", i) })
		if at < 0 || facts[at].SubjectType != word || facts[at].Predicate != word {
			s.Fatalf("%q was not kept in %v", word, facts)
		}
		hop := store.Hop{From: []graph.EntityID{s.id("Velm")}, Predicates: []string{word}}
		Equal(s, "facts with "+word, got(s.Around(s.Context(), hop))(s)[0].Total, 1)
	}
}
