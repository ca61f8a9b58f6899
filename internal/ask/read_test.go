package ask_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/ask/search"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/store/storetest"
)

func rows(from, to int) (text string) {
	for i := from; i < to; i++ {
		text += fmt.Sprintf("| Depot %d | %d |\n", i, 1000+i)
	}
	return text
}

func TestAnExcerptKeepsWhatItsMatchesNeed(t *testing.T) {
	for _, c := range []struct{ name, text, query, want, unwanted string }{
		{"units above a title", filler(9) + "\n\n(in thousands)\n\nIncome\n\n| | 2024 |\n|---|---|\n| Sales | |\n" +
			rows(0, 40) + "| Trucking | 7 |\n", "trucking", "(in thousands);| | 2024 |;| Sales | |;Trucking", ""},
		{"units below", "| Site | Mass |\n| | tonnes |\n" + rows(0, 40) + "| Trucking | 7 |\n\nAmounts in millions.\n\n" +
			filler(9), "trucking", "tonnes;Amounts in millions.", ""},
		{"the rest of a paragraph", filler(9) + "\n\nA dividend was proposed. It was long discussed. Nobody was keen. " +
			"The motion failed.\n\n" + filler(9) + "\n\nOK.", "dividend", "The motion failed.", "OK."},
		{"a lesser match before a neighbour", "Oda Wenn founded Quill Mills. It was " + strings.Repeat("very ", 50) +
			"old.\n\n" + filler(9) + "Her salary was low.", "salary of Oda Wenn, who founded Quill Mills", "salary", "very"},
	} {
		got := search.Show(c.text, search.Excerpt(c.text, c.query, 300, nil))
		for want := range strings.SplitSeq(c.want, ";") {
			if !strings.Contains(got, want) || len(got) > 350 || c.unwanted != "" && strings.Contains(got, c.unwanted) {
				t.Errorf("%s: wanted %q in\n%s", c.name, want, got)
			}
		}
	}
}

func TestRowsComeWithTheHeaderAndUnitsOfAnEarlierChunk(t *testing.T) {
	b := newBench(t)
	const caption, header = "Sales by depot\n\n(in thousands)\n\n", "| Site | 2024 |"
	first, second := caption+header+"\n"+strings.TrimSpace(rows(0, 3)), "| Quill | $750 |"
	doc := ledger.Document{Document: graph.Document{ID: "t.md", Text: first + "\n" + second}, Source: "t.md"}
	batch := ledger.Batch{Readings: map[graph.ChunkID]graph.Reading{}}
	for _, p := range []ledger.Piece{{Span: graph.Span{End: len(first)}}, {
		Span:    graph.Span{Start: len(first) + 1, End: len(doc.Text)},
		Context: []graph.Span{{Start: len(caption), End: len(caption + header)}},
	}} {
		p.Chunk = doc.Chunk(p).ID()
		doc.Pieces, batch.Readings[p.Chunk] = append(doc.Pieces, p), graph.Reading{Fingerprint: "no facts"}
	}
	batch.Documents = []ledger.Document{doc}
	storetest.Commit(t, b.ledger, batch)
	b.ask("Quill?", notStated)
	b.told(0, "t.md:\nSales by depot\n(in thousands)\n"+header+"\n"+second)
}

func TestReadingAWholePassageSaysSo(t *testing.T) {
	b := newBench(t)
	b.write("a.txt", "Quill was started by Oda Wenn.")
	b.ask("Quill?", `{"action":"search","read":[<started by>]}`, notStated)
	b.told(1, "is all of that passage")
}

func TestReadingAFactShowsItsPassage(t *testing.T) {
	b := newBench(t)
	storetest.Commit(t, b.ledger, storetest.Says("q.txt", storetest.Claim("Quill", "supplies", "Tarn"),
		storetest.Claim("Wenn", "runs", "Brill")))
	b.oracle.Evidence = factsAlone{search.Plain{Store: b.ledger.Graph()}}
	b.ask("Whom does Quill supply?", `{"action":"search","read":[<Quill | supplies>]}`, notStated)
	if b.told(1, "Brill"); strings.Contains(b.prompt(0), "Brill") {
		t.Errorf("the passage was there from the start:\n%s", b.prompt(0))
	}
}

type factsAlone struct{ search.Source }

func (f factsAlone) Find(ctx context.Context, query search.Query) (search.Evidence, error) {
	found, err := f.Source.Find(ctx, query)
	return search.Evidence{Facts: found.Facts}, err
}

func TestAChoiceShowsAnIdOnlyBetweenNamesakesOfOneType(t *testing.T) {
	one := func(id graph.EntityID, name, kind string) graph.Entity {
		return graph.Entity{ID: id + "000000000000000", Name: name, Type: kind}
	}
	got := program.Which("", []graph.Entity{
		one("1", "Orlo", "Company"), one("1", "Orlo", "Company"), one("2", "Velm", ""),
		one("3", "Wenn", "Person"), one("4", "Wenn", "Person"),
	})
	const want = "Orlo (Company); Velm (no type); Wenn (Person, id 30000000); Wenn (Person, id 40000000)"
	if strings.Join(got.Choices, "; ") != want || got.Entities[3][0] != '4' {
		t.Errorf("got %+v", got)
	}
}

func TestATableGivesTheDateThatItsWordsStandFor(t *testing.T) {
	b := newBench(t)
	storetest.Commit(t, b.ledger, storetest.Says("q.txt", storetest.ValueClaim("Quill", "founded",
		graph.Value{Kind: graph.Date, Text: "that September", Date: "1990-09", Inferred: true})))
	answer, err := b.oracle.Run(t.Context(), "q = entity(\"Quill\")\nall = facts(q)\ntimeline(all)", nil)
	if must(t, err); answer.Table == nil || answer.Table.Rows[0][0] != "that September (1990-09)" {
		t.Errorf("got %+v, with the table %+v", answer, answer.Table)
	}
}

func TestQuotesCoverEveryPartOfAStatement(t *testing.T) {
	texts := []string{"Oda Wenn has run Quill Mills since its sale.", "It rained.", "She was born in Velm.", "Quill is old."}
	if got := search.Cover("Oda Wenn, who has run Quill Mills, was born in Velm.", texts); !slices.Equal(got, []int{0, 2}) {
		t.Errorf("got sentences %v", got)
	}
}

func TestAFactIsShownWithTheScaleOfItsTable(t *testing.T) {
	cell := graph.Value{Kind: graph.Money, Text: "7,880", Number: new(7_880_000.0), Unit: "EUR"}
	got := search.Describe(graph.Fact{Subject: "Orlo", Predicate: "spends", Object: cell.Text, Value: &cell})
	if want := "Orlo | spends | 7,880, which is 7880000 EUR"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
