package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

// told lists the graph's facts, each with its occurrences' qualifiers.
func (w *world) told() (all []string) {
	for i, f := range w.facts() {
		all = append(all, triples([]graph.Fact{f})[0])
		for _, o := range f.Occurrences {
			var words []string
			for _, q := range o.Qualifiers {
				words = append(words, q.Name+"="+q.Value.Text)
			}
			all[i] += " [" + strings.Join(words, " ") + "]"
		}
	}
	slices.Sort(all)
	return all
}

func (w *world) correct(predicate string, c relata.Correction) (relata.Outcome, error) {
	c.Action, c.Fact = graph.Correct, w.stating(predicate)[0].ID
	return w.tryDecision(c)
}

func (w *world) corrects(predicate string, c relata.Correction, want ...string) {
	w.Helper()
	_, err := w.correct(predicate, c)
	w.must(err)
	w.equal("the graph", w.told(), want)
}

func (w *world) chair(from, until string) string {
	return w.knows(fmt.Sprintf("Ilse runs Orlo as chair from %s until %s.", from, until),
		fmt.Sprintf("%s | role=chair | from=%s | until=%s", ilse, from, until))
}

func TestACorrectedDateReplacesTheOldOneAndKeepsTheRest(t *testing.T) {
	onBothStores(t, func(w *world) {
		w.write("a.txt", w.chair("1990", "2015"))
		w.ingest()
		before := w.export()
		w.corrects("runs", relata.Correction{Until: "1999"}, "Ilse | runs | Orlo [from=1990 role=chair until=1999]")
		f := w.facts()[0]
		w.equal("accepted, and the occurrence's quotes", fmt.Sprint(f.Accepted, len(f.Occurrences[0].Evidence)), "true 2")
		w.sound()

		// The same mistake in a new document is corrected too, and another term of office is not.
		w.write("b.txt", w.knows("Ilse ran Orlo until 2015.", ilse+" | until=2015"), w.chair("2020", "2022"))
		w.ingest()
		w.equal("the graph", w.told(),
			[]string{"Ilse | runs | Orlo [from=1990 role=chair until=1999] [from=2020 role=chair until=2022]"})
		_, err := w.correct("runs", relata.Correction{Until: "2001"})
		first := w.facts()[0].Occurrences[0].ID
		w.fails(err, relata.ErrAmbiguous, string(first))
		w.corrects("runs", relata.Correction{Occurrence: first, Qualifiers: &map[string]string{"Until": "2001", "role": ""}},
			"Ilse | runs | Orlo [from=1990 until=2001] [from=2020 role=chair until=2022]")
		w.sound()

		w.remove("b.txt")
		w.ingest()
		w.undo(0)
		w.undo(0)
		w.equal("the graph", w.export(), before)
	})
}

func TestACorrectedObjectTakesTheQualifiersAndIsUndoneWhole(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", w.chair("1990", "1995"), w.chair("2001", "2004"))
	w.ingest()
	before := w.export()
	const first, second = " [from=1990 role=chair until=1995]", " [from=2001 role=chair until=2004]"
	w.corrects("runs", relata.Correction{Object: "Tarn"}, "Ilse | runs | Tarn"+first+second)
	w.equal("the new entity's type, and the decisions", fmt.Sprint(w.facts()[0].ObjectType, w.status().Decisions), "Company1")
	w.undo(1)
	w.equal("the graph", w.export(), before)

	// One occurrence moves alone, and stays away when the rest is accepted.
	old := w.facts()[0]
	w.corrects("runs", relata.Correction{Subject: "Piet", Occurrence: old.Occurrences[1].ID},
		"Ilse | runs | Orlo"+first, "Piet | runs | Orlo"+second)
	w.decide(relata.Correction{Action: graph.Accept, Fact: old.ID})
	w.equal("the graph", w.told(), []string{"Ilse | runs | Orlo" + first, "Piet | runs | Orlo" + second})
	w.sound()
	w.undo(0)
	w.undo(0)

	w.corrects("runs", relata.Correction{Stance: graph.Planned})
	w.equal("the plan's occurrences", len(w.entities("Ilse")[0].Unasserted[0].Occurrences), 2)
}

func TestACorrectionIsCheckedBeforeAnythingChanges(t *testing.T) {
	w := newWorld(t)
	w.config.Schema = w.beside("schema.yaml", `relations:
  runs: {subject: Person, object: Company}
  is in: {subject: Company, object: City}
  founded on: {subject: Company, object: date}
  worth: {subject: Company, object: money}`)
	w.write("a.txt", w.chair("1990", "2015"), w.says(velm), w.says("Orlo:Company | founded on | 1987:date"))
	w.ingest()
	before := w.export()
	for _, c := range []struct {
		predicate string
		relata.Correction
		words string
	}{
		{"founded on", relata.Correction{Object: "banana"}, "not a clear date"},
		{"founded on", relata.Correction{Predicate: "worth", Object: "a lot"}, "not an amount"},
		{"is in", relata.Correction{Predicate: "founded on"}, `"Velm" is not a clear date`},
		{"is in", relata.Correction{Object: "Ilse"}, "from Company to City, not from Orlo (Company) to Ilse (Person)"},
		{"is in", relata.Correction{Object: "Bern", ObjectType: "Person"}, "Bern (Person)"},
		{"is in", relata.Correction{Subject: "Velm", Object: "Orlo"}, "not from Velm (City)"},
		{"is in", relata.Correction{Object: "Orlo"}, "both the subject and the object"},
		{"is in", relata.Correction{Predicate: "is inn"}, `did you mean "is in"`},
		{"is in", relata.Correction{Object: " VELM "}, "changes nothing"},
		{"runs", relata.Correction{Until: "soon"}, "not a clear date"},
		{"runs", relata.Correction{Until: "1980"}, "before it begins"},
		{"runs", relata.Correction{Stance: "likely"}, "unknown stance"},
	} {
		_, err := w.correct(c.predicate, c.Correction)
		w.fails(err, relata.ErrUsage, c.words)
	}
	w.equal("the graph", w.export(), before)
	w.equal("decisions", w.status().Decisions, 0)
}

func (w *world) preview(c relata.Correction) (p relata.Preview, words string) {
	w.Helper()
	p = get(w, func(s *relata.Workspace) (relata.Preview, error) { return s.Preview(w.Context(), c) })
	var sides [2][]string
	for i, side := range [][]relata.Profile{p.Before, p.After} {
		for _, e := range side {
			sides[i] = append(sides[i], fmt.Sprintf("%s:%s:%d", e.Name, e.Type, e.TotalFacts))
		}
	}
	return p, fmt.Sprint(sides)
}

func TestAPreviewShowsWhatAMergeJoinsAndRemoves(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", w.says("France:Country | trades with | Sweden:Country"), w.says("France:Country | sells | Wine:Good"),
		w.says("France:Country | sells | Steel:Good"), w.says("France:Country | sells | Timber:Good"),
		w.says("France:Country | sells | Silk:Good"))
	w.write("b.txt", w.says("Sweden:Country | sells | Steel:Good"), w.says("Sweden:Country | sells | Timber:Good"))
	w.ingest()
	w.decide(relata.Correction{Action: graph.Reject, Subject: "France", Predicate: "sells", Object: "Timber"})
	before := w.export()
	rename := relata.Correction{Action: graph.Rename, Subject: "Sweden", To: "France"}
	p, words := w.preview(rename)
	w.equal("the entities", words, "[[France:Country:4 Sweden:Country:3] [France:Country:4]]")
	w.equal("removed, looped and combined", fmt.Sprint(triples(p.Removed), triples(p.Looped), p.Combined),
		"[Sweden | sells | Timber] [France | trades with | Sweden] 1")
	w.equal("the graph", w.export(), before)
	w.equal("decisions", w.status().Decisions, 1)

	rename.Confirm = p.Confirm
	w.undo(1)
	_, err := w.tryDecision(rename)
	w.fails(err, relata.ErrChanged)
	p, _ = w.preview(rename)
	rename.Confirm = p.Confirm
	w.decide(rename)
	w.equal("facts, as foretold", w.entities("France")[0].TotalFacts, p.After[0].TotalFacts)
}

func TestANamesakeIsEditedAlone(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", w.says("Victoria:Person | married | Albert:Person"))
	w.write("b.txt", w.says("Melbourne:City | lies in | Victoria:State"), w.says("Victoria:State | borders | Tasmania:State"))
	w.ingest()
	before, queen := w.export(), string(w.stating("married")[0].SubjectID)
	retype := relata.Correction{Action: graph.Retype, Subject: queen, To: "Monarch"}
	p, _ := w.preview(retype)
	w.equal("entities before and after", [2]int{len(p.Before), len(p.After)}, [2]int{2, 1})
	retype.Apart = true
	_, words := w.preview(retype)
	w.equal("apart", words, "[[Victoria:Person:1] [Victoria:Monarch:1]]")

	w.decide(relata.Correction{Action: graph.Rename, Subject: queen, To: "Queen Victoria", Type: "Monarch"})
	w.write("c.txt", w.says("Victoria:Person | opened | Kew:Garden"))
	w.ingest()
	w.has("Queen Victoria | married | Albert", "Queen Victoria | opened | Kew", "Melbourne | lies in | Victoria",
		"Victoria | borders | Tasmania")
	w.equal("the types", w.entities("Queen Victoria")[0].Type+w.entities("Victoria")[0].Type, "MonarchState")
	w.sound()
	w.remove("c.txt")
	w.ingest()
	w.undo(1)
	w.equal("the graph", w.export(), before)

	_, err := w.tryDecision(relata.Correction{Action: graph.Split, Subject: queen, Document: "a.txt"})
	w.fails(err, relata.ErrUsage, "nothing to split")
}
