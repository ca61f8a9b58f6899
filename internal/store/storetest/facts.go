package storetest

import (
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/store"
)

func hub(s *subject) {
	const parts = 600
	s.commit(Parts("parts.txt", parts), Says("more.txt", Claim("Part 77", "made by", "Orlo Mills"),
		Claim("Orlo Mills", "based in", "Velm")))
	orlo, velm := s.id("Orlo Mills"), s.id("Velm")
	around := got(s.Around(s.Context(), store.Hop{From: []graph.EntityID{velm, orlo}, Limit: 10}))(s)
	Equal(s, "sizes", []int{len(around[0].Facts), around[0].Total, len(around[1].Facts), around[1].Total},
		[]int{1, 1, 10, parts + 1})
	Equal(s, "the best attested", around[1].Facts[0].Subject, "Part 77")
	in := store.Hop{From: []graph.EntityID{orlo}, Direction: store.In, Predicates: []string{"made by"}, Limit: 1}
	Equal(s, "one predicate", got(s.Around(s.Context(), in))(s)[0].Total, parts)
	some := got(s.Around(s.Context(), store.Hop{From: []graph.EntityID{velm, orlo}, Limit: 3, Among: 8}))(s)
	Equal(s, "uncounted", []int{len(some[0].Facts), len(some[1].Facts), some[1].Total}, []int{1, 3, 3})
	Equal(s, "all facts", len(Facts(s, s.Reader)), parts+1)
}

func values(s *subject) {
	amount, zero := 2.5e6, 0.0
	all := []graph.Value{
		{Kind: graph.Money, Text: "2.5 million euros", Number: &amount, Unit: "EUR"},
		{Kind: graph.Date, Text: "March 1999", Date: "1999-03"},
		{Kind: graph.Number, Text: "none", Number: &zero},
		{Kind: graph.Date, Text: "some spring"},
		{Kind: graph.Text, Text: `{"a": [1, "b"]}`},
	}
	qualified := Claim("Orlo", "bought", "Tarn")
	var claims []graph.Claim
	for i, v := range all {
		claims = append(claims, ValueClaim("Velm", "has", v))
		qualified.Qualifiers = append(qualified.Qualifiers, graph.Qualifier{Name: fmt.Sprint("q`", i), Value: v})
	}
	s.commit(Says("a.txt", append(claims, qualified)...))
	facts := Facts(s, s.Reader)
	Equal(s, "facts", len(facts), 1+len(all))
	Equal(s, "qualifiers", facts[0].Qualifiers, qualified.Qualifiers)
	for i, v := range all {
		f := facts[1+i]
		Equal(s, "value", f.Value, &v)
		Equal(s, "object", []string{f.Object, f.ObjectType, string(f.ObjectID)}, []string{v.Text, string(v.Kind), ""})
	}
	Equal(s, "values are not entities", got(s.Counts(s.Context()))(s).Entities, 3)
}

func evidence(s *subject) {
	supplies, owns := Claim("Zoë", "supplies", "青岚茶厂"), Claim("Tarn", "owns", "Zoë")
	batches := []ledger.Batch{Document("repeats.txt", slices.Repeat([]graph.Claim{owns}, 30), []graph.Claim{owns})}
	for i := range 7 {
		batches = append(batches, Document(graph.DocumentID(fmt.Sprintf("%d.txt", i)),
			[]graph.Claim{supplies}, slices.Repeat([]graph.Claim{owns, supplies}, i+1)))
	}
	s.commit(batches...)
	facts := Facts(s, s.Reader)
	Equal(s, "sizes", []int{facts[0].Sources, len(facts[0].Evidence), facts[1].Sources, len(facts[1].Evidence)},
		[]int{8, 31 + 28, 7, 7 + 28})
	Equal(s, "first", facts[1].Evidence[0], graph.Evidence{Document: "0.txt", End: 27, Quote: "Zoë supplies 青岚茶厂."})
	s.checkEvidence(facts)

	for _, b := range batches[1:] {
		s.commit(ledger.Batch{Removed: []graph.DocumentID{b.Documents[0].ID}})
		s.checkEvidence(Facts(s, s.Reader))
	}
	gone := facts[1:]
	Must(s, s.Cite(s.Context(), gone, 0))
	Equal(s, "evidence of a fact that left", gone[0].Evidence, nil)
}

func headings(s *subject) {
	const text = "Orlo Mills\n\nIt is based in Velm.\n"
	heading, body := graph.Span{End: 10}, graph.Span{Start: 12, End: 32}
	claim := Claim("Orlo Mills", "based in", "Velm")
	claim.Spans, claim.Context = []graph.Span{{End: 20}}, []int{0}
	b := ledger.Batch{Readings: map[graph.ChunkID]graph.Reading{"heading": {}, "body": {Claims: []graph.Claim{claim}}}}
	var want []graph.Evidence
	for i := range 5 {
		id := graph.DocumentID(fmt.Sprintf("%d.pdf", i))
		b.Documents = append(b.Documents, ledger.Document{
			Document: graph.Document{ID: id, Text: text, Pages: []int{0, 12}},
			Pieces: []ledger.Piece{
				{Span: heading, Chunk: "heading"}, {Span: body, Context: []graph.Span{heading}, Chunk: "body"},
			},
		})
		scanned := i%2 == 0
		if scanned {
			b.Documents[i].Metadata = map[string]string{graph.OCRPages: "2, 11"}
		}
		want = append(want,
			graph.Evidence{Document: id, Start: 12, End: 32, Quote: "It is based in Velm.", Page: 2, OCR: scanned},
			graph.Evidence{Document: id, End: 10, Quote: "Orlo Mills", Page: 1, Naming: true})
	}
	s.commit(b)
	facts := Facts(s, s.Reader)
	Equal(s, "evidence", facts[0].Evidence, want)
	s.checkEvidence(facts)
}

func passages(s *subject) {
	ctx := s.Context()
	tea := Document("tea.txt", []graph.Claim{Claim("Orlo", "near", "Velm")},
		[]graph.Claim{Claim("青岚茶厂", "near", "Velm")})
	tea.Documents[0].Metadata = map[string]string{"author": "Ilse", "a`b": `"quoted"`}
	s.commit(tea, Says("water.txt", Claim("青山水厂", "near", "Tarn")), Says("other.txt", Claim("Ana", "near", "Piet")))
	want := graph.Passage{Document: "tea.txt", Start: 17, End: 40, Text: "青岚茶厂 near Velm."}
	Equal(s, "two characters", got(s.Passages(ctx, "青岚", 1))(s), []graph.Passage{want})
	Equal(s, "one character", got(s.Passages(ctx, "茶", 5))(s), []graph.Passage{want})
	Equal(s, "any case", len(got(s.Passages(ctx, "VELM?", 5))(s)), 2)
	ids := []graph.DocumentID{"tea.txt", "water.txt", "absent.txt"}
	Equal(s, "metadata", got(s.Metadata(ctx, ids))(s),
		map[graph.DocumentID]map[string]string{"tea.txt": tea.Documents[0].Metadata})

	s.commit(Says("tea.txt", Claim("Orlo", "near", "Velm")))
	Equal(s, "a passage that left", got(s.Passages(ctx, "茶", 5))(s), nil)
	Equal(s, "a name that left", s.search("茶", 5), nil)
	Equal(s, "metadata that left", len(got(s.Metadata(ctx, ids))(s)), 0)
}

func index(s *subject) {
	ctx := s.Context()
	s.commit(Says("a.txt", Claim("Orlo Mills", "near", "Mediaș")), Says("b.txt", Claim("Mediaș", "near", "青岚茶厂")),
		Says("c.txt", Claim("Tarn", "near", "Orlo")))
	holders := func(x store.Index, phrase store.Phrase) (documents []graph.DocumentID) {
		postings := got(x.Holding(ctx, []store.Phrase{{Words: "?"}, phrase}, 5))(s)
		Equal(s, "count", postings[1].Count, len(postings[1].IDs))
		for _, p := range got(x.Read(ctx, postings[1].IDs))(s) {
			documents = append(documents, p.Document)
		}
		slices.Sort(documents)
		return documents
	}
	all := got(s.Index(ctx, nil))(s)
	Equal(s, "size", all.Size(), 3)
	for phrase, want := range map[store.Phrase][]graph.DocumentID{
		{Words: "MEDIAS"}: {"a.txt", "b.txt"}, {Words: "Mediaş", Opening: true}: {"b.txt"}, {Words: "mills orlo"}: {"a.txt"},
		{Words: "岚茶"}: {"b.txt"}, {Words: "Orlo", Opening: true}: {"a.txt"}, {Words: `Tarn" OR "Mills`}: nil,
	} {
		Equal(s, phrase.Words, holders(all, phrase), want)
	}
	common := got(all.Holding(ctx, []store.Phrase{{Words: "near"}}, 2))(s)[0]
	Equal(s, "ids and count past the limit", []int{len(common.IDs), common.Count}, []int{2, 3})
	Equal(s, "an entity without its accent", s.search("Medias", 5), []string{"Mediaș"})

	some := got(s.Index(ctx, func(id graph.DocumentID) bool { return id != "b.txt" }))(s)
	Equal(s, "size of some", some.Size(), 2)
	Equal(s, "some", holders(some, store.Phrase{Words: "near"}), []graph.DocumentID{"a.txt", "c.txt"})
	none := got(s.Index(ctx, func(graph.DocumentID) bool { return false }))(s)
	Equal(s, "none", holders(none, store.Phrase{Words: "near"}), nil)
}
