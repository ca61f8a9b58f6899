package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store/storetest"
)

func (w *world) importRows(name, rows string) {
	w.Helper()
	path := w.beside(name, rows)
	get(w, func(s *relata.Workspace) (relata.Report, error) { return s.Import(w.Context(), path) })
}

func (w *world) runProgram(lines ...string) graph.Answer {
	w.Helper()
	return get(w, func(s *relata.Workspace) (graph.Answer, error) {
		return s.Run(w.Context(), strings.Join(lines, "\n"), nil)
	})
}

func TestProgramsAndExportsSeeEachOccurrence(t *testing.T) {
	onBothStores(t, func(w *world) {
		const header = "subject,predicate,object,object_type,on,stance\n"
		w.importRows("a.csv", header+"Orlo,raised,€2m,money,2019,\nOrlo,raised,€2m,money,2021,\n"+
			"Orlo,raised,€1m,money,2023,\nOrlo,raised,€9m,money,2030,planned\n")
		w.importRows("b.csv", header+"Orlo,raised,EUR 2 million,money,2021-05,\n")
		const firm, raised = `firm = entity("Orlo")`, `sums = follow(firm, "raised")`
		w.equal("the total", fmt.Sprint(w.runProgram(firm, raised, "total(sums)").Value), "5e+06")
		then := w.runProgram(firm, raised, `then = during(sums, "2019")`, "total(then)")
		w.equal("the total and the quotes of one year", fmt.Sprint(then.Value, len(then.Evidence)), "2e+06 1")
		w.equal("what is planned", fmt.Sprint(w.runProgram(firm, `follow(firm, "raised", stance="planned")`).Value), "[€9m]")
		w.equal("facts and other statements", [2]int{w.status().Facts, len(w.entities("Orlo")[0].Unasserted)}, [2]int{2, 1})
		w.equal("problems", len(w.problems()), 0)

		for _, format := range []string{"jsonl", "csv"} {
			var out strings.Builder
			get(w, func(s *relata.Workspace) (bool, error) {
				return true, s.ExportStatements(w.Context(), &out, format, graph.Asserted, graph.Planned)
			})
			again := w.fresh()
			again.importRows("all."+format, out.String())
			w.equal("the total after importing "+format, fmt.Sprint(again.runProgram(firm, raised, "total(sums)").Value), "5e+06")
			w.equal("the plan after importing "+format, len(again.entities("Orlo")[0].Unasserted), 1)
		}
	})
}

func TestAYearIsAnsweredWithTheQuoteOfItsOwnPeriod(t *testing.T) {
	w := newWorld(t)
	const job = "Ana Berg:Person | works for | Kolm:Company"
	stints := map[string]string{
		"1996": w.knows("Ana Berg was with Kolm from 1995 until 1998.", job+" | from=1995 | until=1998"),
		"2011": w.knows("Ana Berg returned to Kolm from 2010 until 2013.", job+" | from=2010 | until=2013"),
	}
	w.write("a.txt", stints["1996"], stints["2011"])
	w.ingest()
	for year, sentence := range stints {
		answer := w.runProgram(`ana = entity("Ana Berg")`, `firms = follow(ana, "works for")`, `during(firms, "`+year+`")`)
		w.equal("the quotes for "+year, len(answer.Evidence), 1)
		w.equal("the quote for "+year, answer.Evidence[0].Quote, sentence)
	}
}

func TestChangesSayWhatWasGainedLostAndEnded(t *testing.T) {
	w := newWorld(t)
	w.config.Schema = w.beside("schema.yaml", "relations:\n  led by: {single: true}\n  supplies: {}\n")
	const rows = "subject,predicate,object,from\nOrlo,led by,Ilse,2001\n"
	w.importRows("a.csv", rows+"Orlo,supplies,Tarn,\n")
	w.importRows("a.csv", rows+"Orlo,led by,Piet,2015\n")
	w.importRows("a.csv", rows+"Orlo,led by,Piet,2015\n")
	w.decide(relata.Correction{Action: graph.Reject, Subject: "Orlo", Predicate: "led by", Object: "Piet"})

	all := get(w, func(s *relata.Workspace) ([]graph.Changes, error) { return s.Changes(w.Context(), 10) })
	var counts []string
	for _, c := range all {
		counts = append(counts, fmt.Sprint(c.Decision, c.GainedCount, c.LostCount, c.EndedCount))
	}
	w.equal("entries, newest first", counts, []string{"1 0 1 0", "0 1 1 1", "0 2 0 0"})
	edit := all[1]
	w.equal("the old and the new quote", []string{edit.Lost[0].Evidence[0].Quote, edit.Gained[0].Evidence[0].Quote},
		[]string{"Orlo | supplies | Tarn", "Orlo | led by | Piet"})
	w.holds(storetest.Spell(edit.Ended[0].After)[0], "from=2001 until=2015?")
	w.equal("its successor", triples(edit.Ended[0].Successors), triples(edit.Gained))
}
