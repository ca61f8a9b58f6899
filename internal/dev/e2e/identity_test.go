package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

func aliases(e relata.Profile) (all []string) {
	for _, alias := range e.Aliases {
		all = append(all, alias.Name)
	}
	return all
}

func TestSpellingsOfOneFirmMeetInAnyOrder(t *testing.T) {
	onBothStores(t, func(w *world) {
		texts := []string{
			w.says("Orlo Mills Ltd:Company | pays | Tarn Bank:Company"),
			w.says("ORLO MILLS:Company | owes | Tarn Bank:Organization"),
			w.says("Ilse:Person | runs | Orlo Mills:Company"),
		}
		for i, text := range texts {
			w.write(fmt.Sprint(i, ".txt"), text)
			w.ingest()
		}
		orlo := w.entities("orlo mills")
		w.equal("names", append(aliases(orlo[0]), orlo[0].Name), []string{"ORLO MILLS", "Orlo Mills", "Orlo Mills Ltd"})
		w.holds(orlo[0].Aliases[0].Reason, "legal form")
		w.equal("entities", w.status().Entities, 3)
		w.equal("Tarn Bank's facts under two types", w.entities("Tarn Bank")[0].TotalFacts, 2)

		reversed := w.fresh()
		w.remove("")
		for i, text := range slices.Backward(texts) {
			w.write(fmt.Sprint(i, ".txt"), text)
			reversed.ingest()
		}
		w.equal("the graph in reverse order", reversed.export(), w.export())
	})
}

func TestTheSchemaSaysWhichTypesCoincide(t *testing.T) {
	w := newWorld(t)
	schema := "types:\n  Ship: {%s}\n  Band: {%s}\n  City: {}\nrelations:\n  visits: {subject: [Ship, Band], object: City}\n"
	w.config.Schema = w.beside("schema.yaml", fmt.Sprintf(schema, "", ""))
	w.write("a.txt", w.says("Aurora:Ship | visits | Velm:City"))
	w.write("b.txt", w.says("Aurora:Band | visits | Orlo:City"))
	w.ingest()
	w.equal("Auroras by default", len(w.entities("Aurora")), 1)
	w.beside("schema.yaml", fmt.Sprintf(schema, "family: vessel", "family: organization"))
	w.equal("calls", w.ingest().Calls, 0)
	w.equal("Auroras in two families", len(w.entities("Aurora")), 2)
}

func TestLookalikesStayApartEvenIfTheModelWouldJoinThem(t *testing.T) {
	w := newWorld(t)
	w.edit(func() { w.same = func(_, _ string) bool { return true } })
	apart := []string{"Valve KT-310", "Valve KT-318", "C", "C++", "C#", "青岚 Labs", "赤松 Labs", "Plant A", "Plant E", "Orlo Ltd", "Orlo GmbH", "Zo\u00eb"}
	var sentences []string
	for _, name := range append(apart, "Zoe\u0308") {
		sentences = append(sentences, w.says("Tarn:Company | lists | "+name+":Company"))
	}
	w.write("list.txt", strings.Join(sentences, "\n\n"))
	w.write("doctor.txt", w.says("Dr Marlow:Person | lives in | Marlow:Town"))
	w.equal("entities", w.ingest().Entities, len(apart)+3)
}

func TestNearMatchesAreJudgedOnce(t *testing.T) {
	w := newWorld(t)
	for i, name := range []string{"Verrault Weaving", "Verault Weaving", "Halden Foods", "Holden Foods", "Unrelated Works"} {
		w.write(fmt.Sprint(i, ".txt"), w.says(name+":Company | is in | Velm:City"))
	}
	w.edit(func() { w.same = func(a, _ string) bool { return strings.HasPrefix(a, "Ver") } })
	first := w.ingest()
	w.equal("calls and facts", [2]int{first.Calls, first.Facts}, [2]int{6, 4})
	w.holds(w.entities("Verault Weaving")[0].Aliases[0].Reason, "model")
	whole := w.export()

	w.remove("1.txt")
	w.ingest()
	w.write("1.txt", "Verault Weaving is in Velm.")
	w.ingest()
	get(w, func(s *relata.Workspace) (relata.Status, error) {
		return s.Rebuild(w.Context(), relata.RebuildOptions{})
	})
	w.ingest()
	w.equal("calls in all", len(w.calls()), 6)
	w.equal("the graph", w.export(), whole)
}

func TestADefinedTermHoldsOnlyInItsDocument(t *testing.T) {
	onBothStores(t, func(w *world) {
		w.config.Corpus.ChunkSize = 200
		clause := w.knows("The Supplier shall deliver steel.", "The Supplier:Company | delivers | steel:Material")
		terms := "\n\n# Terms\n\n" + strings.Repeat("These terms bind both parties. ", 5) + clause
		definitions := map[string]string{
			"Orlo Mills Ltd": `This agreement is between Orlo Mills Ltd, a company registered in Velm (the "Supplier"), and the buyer.`,
			"Tarn Steel":     `In this agreement, “the Supplier” means Tarn Steel, and words in the singular include the plural.`,
		}
		for firm, definition := range definitions {
			w.write(firm+".md", definition+terms)
		}
		w.ingest()
		w.has("Orlo Mills Ltd | delivers | steel", "Tarn Steel | delivers | steel")
		for _, fact := range w.facts() {
			w.equal("quotes", quotes(fact), []string{clause, definitions[fact.Subject]})
		}
		paid := slices.DeleteFunc(slices.Clone(w.calls()), func(c call) bool { return !strings.Contains(c.passage, clause) })
		w.equal("calls for the clause", len(paid), 1)
		w.sound()
	})
}

func TestADocumentsOwnAliases(t *testing.T) {
	for _, c := range []struct{ introduction, full, alias, entityType string }{
		{"The Tarn Water Board (TWB) met.", "Tarn Water Board", "TWB", "Organization"},
		{"We use natural language processing (NLP) daily.", "natural language processing", "NLP", "Method"},
		{"Orlo Mills, hereinafter the Seller, signed.", "Orlo Mills", "the Seller", "Company"},
		{`Tarn Bank (the "Lender") and Orlo Mills (the "Borrower") agree.`, "Orlo Mills", "Borrower", "Company"},
		{"Orlo Mills (the Supplier) signed.", "Orlo Mills", "Supplier", "Company"},
		{"青岚茶厂（以下简称“甲方”）签字。", "青岚茶厂", "甲方", "企业"},
		{"赤松商事株式会社（以下「甲」という）が署名した。", "赤松商事株式会社", "甲", "会社"},
		{"Ilse K. Roth:Person | visits | Velm:City", "Ilse K. Roth", "Roth", "Person"},
		{"Orlo Mills:Company | visits | Velm:City", "Orlo Mills", "Orlo", "Company"},
	} {
		t.Run(c.alias, func(t *testing.T) {
			w := newWorld(t)
			if strings.Contains(c.introduction, " | ") {
				c.introduction = w.says(c.introduction)
			}
			w.write("a.txt", c.introduction+"\n\n"+w.says(c.alias+":"+c.entityType+" | likes | Tea:Drink"))
			w.write("b.txt", w.says(c.alias+":"+c.entityType+" | shuns | Rum:Drink"))
			w.ingest()
			got := triples(w.facts())
			if !slices.Contains(got, c.full+" | likes | Tea") || !slices.Contains(got, c.alias+" | shuns | Rum") {
				t.Fatalf("got %q", got)
			}
			w.equal("aliases", aliases(w.entities(c.full)[0]), []string{c.alias})
		})
	}
}

func TestAShortFormOfTwoPeopleStaysItself(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", w.says("Ilse Roth:Person | married | Piet Roth:Person"), w.says("Roth:Person | runs | Orlo:Company"))
	w.ingest()
	w.has("Ilse Roth | married | Piet Roth", "Roth | runs | Orlo")
}

func TestAnEntityComesApartWithItsOnlyLink(t *testing.T) {
	onBothStores(t, func(w *world) {
		w.write("a.txt", w.says("Ilse:Person | runs | Velm Textiles:Company"))
		w.write("b.txt", w.says("Orlo Mills:Company | pays | Tarn:Company"))
		w.ingest()
		apart := w.export()
		w.write("link.txt", "Orlo Mills, formerly known as Velm Textiles, makes cloth.")
		w.ingest()
		w.equal("facts of the one firm", w.entities("Orlo Mills")[0].TotalFacts, 2)
		w.remove("link.txt")
		w.ingest()
		w.equal("the graph", w.export(), apart)
	})
}

func TestOpenExtractionFoldsSpellingsOfAPredicate(t *testing.T) {
	onBothStores(t, func(w *world) {
		for i, spelling := range []string{"LOCATED_IN", "locatedIn", "is located in", "located in"} {
			w.write(fmt.Sprint(i, ".txt"), w.says("Orlo:Company | "+spelling+" | Velm:City"))
			w.ingest()
		}
		w.has("Orlo | located in | Velm")
		w.equal("sources", w.facts()[0].Sources, 4)
		w.sound()
	})
}

func TestRivalFactsConflictUnlessTheirTimesDiffer(t *testing.T) {
	onBothStores(t, func(w *world) {
		w.config.Schema = w.beside("schema.yaml", `relations:
  led by: {subject: Company, object: Person, single: true}
  founded: {subject: Company, object: date}
  partner of: {subject: Company, object: Company, symmetric: true}`)
		conflicts := func() []string {
			return triples(slices.DeleteFunc(w.facts(), func(f graph.Fact) bool { return !f.Conflict }))
		}
		w.write("a.txt", w.knows("Ilse led Orlo from 1999 until 2003.", "Orlo | led by | Ilse | from=1999 | until=2003"),
			w.knows("Orlo began on 14 March 1998.", "Orlo | founded | 14 March 1998"), w.says("Orlo | partner of | Tarn"))
		w.write("b.txt", w.knows("Piet has led Orlo since May 2003.", "Orlo | led by | Piet | from=May 2003"),
			w.knows("Orlo began on 1998-03-14.", "Orlo | founded | 1998-03-14"), w.says("Tarn | partner of | Orlo"))
		w.equal("facts", w.ingest().Facts, 4)
		w.equal("conflicts after a handover", len(conflicts()), 0)
		for _, f := range w.facts() {
			switch f.Object {
			case "Ilse":
				w.equal("the period", [2]string{f.Qualifiers[0].Value.Date, f.Qualifiers[1].Value.Date}, [2]string{"1999", "2003"})
			case "14 March 1998":
				w.equal("the date and its sources", []any{f.Value.Date, f.Sources}, []any{"1998-03-14", 2})
			}
		}

		w.write("c.txt", w.knows("Ana has led Orlo since 2003.", "Orlo | led by | Ana | from=2003"))
		w.ingest()
		w.equal("conflicts", conflicts(), []string{"Orlo | led by | Ana", "Orlo | led by | Piet"})
		w.equal("conflicts in status", w.status().Conflicts, 2)
		w.remove("c.txt")
		w.ingest()
		w.equal("conflicts without the rival", len(conflicts()), 0)
	})
}

func TestImportInfersNothing(t *testing.T) {
	onBothStores(t, func(w *world) {
		load := func(content string) (relata.Report, error) {
			path := w.beside("known.csv", "subject,predicate,object\n"+content)
			return with(w, func(s *relata.Workspace) (relata.Report, error) { return s.Import(w.Context(), path) })
		}
		_, err := load("Orlo Ltd,owns,Orlo\nORLO,knows,Orlo\nIlse Roth,knows,Roth\nGone,knows,Roth\n")
		w.must(err)
		_, err = load("Orlo Ltd,owns,Orlo\nhalf a row\n")
		w.fails(err, nil, "known.csv", "3", "nothing was imported")
		w.equal("facts after a bad file", w.status().Facts, 4)
		_, err = load("Orlo Ltd,owns,Orlo\nORLO,knows,Orlo\nIlse Roth,knows,Roth\n")
		w.must(err)
		w.has("Orlo Ltd | owns | Orlo", "Orlo | knows | Orlo", "Ilse Roth | knows | Roth")
		w.equal("the source", w.facts()[0].Evidence[0].Document, graph.DocumentID("import:known.csv"))

		w.write("a.txt", w.says("Ilse Roth:Person | likes | Tea:Drink"))
		w.ingest()
		w.equal("facts of an imported entity", w.entities("Ilse Roth")[0].TotalFacts, 2)
		w.sound()
	})
}
