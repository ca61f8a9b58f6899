package neo4j_test

import (
	"os"
	"strings"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/store/neo4j"
	"github.com/relata/relata/internal/store/neo4j/neo4jtest"
	"github.com/relata/relata/internal/store/storetest"
)

func TestFormatOneReadsWhole(t *testing.T) {
	ctx, server := t.Context(), neo4jtest.Settings(t)
	fixture, err := os.ReadFile("testdata/format1.cypher")
	storetest.Must(t, err)
	neo4jtest.Run(t, server, strings.Split(string(fixture), ";\n")...)
	s := open(t, server)

	ilse := graph.Entity{ID: "0000000000000001", Name: "Ilse", Type: "Person"}
	orlo := graph.Entity{
		ID: "0000000000000002", Name: "Orlo Ltd", Type: "Company",
		Aliases: []graph.Alias{{Name: "Orlo", Reason: "legal form"}},
		Matches: []graph.Match{{Label: "Firm", Key: "F-7"}},
	}
	runs := graph.Fact{
		ID: "000000000000000a", SubjectID: ilse.ID, Subject: "Ilse", SubjectType: "Person", Predicate: "runs",
		ObjectID: orlo.ID, Object: "Orlo Ltd", ObjectType: "Company", Sources: 4, Accepted: true, Conflict: true,
		Qualifiers: []graph.Qualifier{{Name: "from", Value: graph.Value{Kind: graph.Date, Text: "1999", Date: "1999"}}},
	}
	for _, id := range []graph.DocumentID{"a.pdf", "b.pdf", "c.pdf", "d.pdf"} {
		runs.Evidence = append(runs.Evidence, graph.Evidence{Document: id, End: 15, Quote: "Ilse runs Orlo.", Page: 1})
	}
	runs.Occurrences = store.Occurrences(runs)
	ofOrlo := func(id graph.FactID, predicate string, v graph.Value, start int, quote string) graph.Fact {
		return graph.Fact{
			ID: id, SubjectID: orlo.ID, Subject: "Orlo Ltd", SubjectType: "Company", Predicate: predicate,
			Object: v.Text, ObjectType: string(v.Kind), Value: &v, Sources: 1,
			Evidence: []graph.Evidence{
				{Document: "a.pdf", Start: start, End: start + len(quote), Quote: quote, Page: 2},
			},
		}
	}
	five := 5.0
	storetest.Equal(t, "facts", storetest.Facts(t, s), []graph.Fact{
		runs,
		ofOrlo("000000000000000b", "founded", graph.Value{Kind: graph.Date, Text: "May 1950", Date: "1950-05"},
			17, "Orlo began in May 1950."),
		ofOrlo("000000000000000c", "worth", graph.Value{Kind: graph.Money, Text: "€5", Number: &five, Unit: "EUR"},
			41, "Orlo is worth €5."),
	})

	check := func(what string, want any) func(any, error) {
		return func(got any, err error) {
			storetest.Must(t, err)
			storetest.Equal(t, what, got, want)
		}
	}
	cited := []graph.Fact{runs}
	err = s.Cite(ctx, cited, 3)
	check("the edge's quotes", store.FirstSources(runs.Evidence, 3))(cited[0].Evidence, err)
	check("named", []graph.Entity{ilse, orlo})(s.Named(ctx, []string{"ORLO", "ilse"}))
	check("search", []graph.Entity{orlo})(s.Search(ctx, "ltd", 5))
	check("counts", store.Counts{Documents: 4, Chunks: 5, Entities: 2, Facts: 3})(s.Counts(ctx))
	check("schema", graph.Schema{Relations: []graph.Relation{{Name: "runs", Single: true}}})(s.Schema(ctx))
	check("metadata", map[graph.DocumentID]map[string]string{"a.pdf": {"author": "Ana"}})(
		s.Metadata(ctx, []graph.DocumentID{"a.pdf", "b.pdf"}))
	check("passages", []graph.Passage{
		{Document: "a.pdf", Start: 17, End: 60, Text: "Orlo began in May 1950. Orlo is worth €5.", Page: 2},
	})(s.Passages(ctx, "1950", 5))
}

func TestANewerFormatIsRefused(t *testing.T) {
	server := neo4jtest.Settings(t)
	neo4jtest.Run(t, server, `CREATE (:RelataGraph {relata_id: 'graph', format: 3})`)
	_, err := neo4j.Open(t.Context(), server)
	wantError(t, err, "has format 3; upgrade")
}

func TestPlainCypherSeesTheDocumentedModel(t *testing.T) {
	l, server := storetest.Ledger(t), neo4jtest.Settings(t)
	_, sync := follow(t, l, server)
	date, five := graph.Value{Kind: graph.Date, Text: "May 1950", Date: "1950-05"}, 5.0
	works := storetest.Claim("Ilse", "works for", "Orlo")
	works.SubjectType, works.Qualifiers = "Person", []graph.Qualifier{{Name: graph.From, Value: date}}
	storetest.Commit(t, l, storetest.Document("a.txt", []graph.Claim{works}, []graph.Claim{
		storetest.ValueClaim("Orlo", "founded", date),
		storetest.ValueClaim("Orlo", "mills", graph.Value{Kind: graph.Number, Text: "five", Number: &five}),
	}))
	sync()
	storetest.Equal(t, "the model", neo4jtest.Run(t, server, `
		MATCH (:Document {path: 'a.txt'})<-[:FROM_DOCUMENT]-(first:Chunk {index: 0})-[:NEXT_CHUNK]->(second:Chunk),
			(first)<-[:FROM_CHUNK]-(:__Entity__:Person)-[w:WORKS_FOR]->(o:Thing)-[:FROM_CHUNK]->(second),
			(founded)<-[:FOUNDED]-(o)-[:MILLS]->(mills)
		RETURN first.text, w.evidence, w.from.year, founded.date.month, mills.number * 2`),
		[][]any{{"Ilse works for Orlo.", []any{"Ilse works for Orlo."}, int64(1950), int64(5), 10.0}})

	// A change of type swaps the label, and leaves what the user added.
	neo4jtest.Run(t, server, `MATCH (o:Thing) SET o.rank = 'high', o:Favourite`)
	_, err := l.Decide(t.Context(), graph.Decision{
		Action: graph.Retype, Subject: []graph.Mention{{Name: "Orlo", Type: "Thing"}}, To: "Chunk",
	}, nil)
	storetest.Must(t, err)
	sync()
	storetest.Equal(t, "labels", neo4jtest.Run(t, server, `MATCH (o:Favourite) UNWIND labels(o) AS label
		WITH o, label ORDER BY label RETURN o.rank, collect(label)`),
		[][]any{{"high", []any{"Chunk_", "Favourite", "RelataEntity", "__Entity__"}}})
}
