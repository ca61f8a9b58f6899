package e2e

import (
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

func TestARejectionOutlastsItsDocumentAndCanBeUndone(t *testing.T) {
	onBothStores(t, func(w *world) {
		w.write("a.txt", w.says(ilse), w.says(velm))
		w.ingest()
		whole := w.export()
		outcome := w.decide(relata.Correction{Action: graph.Reject, Fact: w.facts()[0].ID})
		w.equal("lost", triples(outcome.Lost), []string{"Ilse | runs | Orlo"})
		w.equal("entities left with no fact", len(w.entities("Ilse")), 0)

		w.write("a.txt", w.says(velm))
		w.ingest()
		w.write("b.txt", w.says("ILSE:Person | Runs | Orlo Ltd:Company"))
		w.ingest()
		w.has("Orlo | is in | Velm")

		w.remove("b.txt")
		w.write("a.txt", w.says(ilse), w.says(velm))
		w.ingest()
		w.equal("gained", triples(w.undo(0).Gained), []string{"Ilse | runs | Orlo"})
		w.equal("the graph", w.export(), whole)
		_, err := with(w, func(s *relata.Workspace) (relata.Outcome, error) { return s.Undo(w.Context(), 0) })
		w.fails(err, graph.ErrNotFound)
	})
}

func TestAnAcceptanceReachesTheStore(t *testing.T) {
	onBothStores(t, func(w *world) {
		w.write("a.txt", w.says(ilse))
		w.ingest()
		w.decide(relata.Correction{Action: graph.Accept, Fact: w.facts()[0].ID})
		w.equal("accepted", w.facts()[0].Accepted, true)
		w.undo(0)
		w.equal("accepted after undoing", w.facts()[0].Accepted, false)
	})
}

func TestTheLatestRulingWinsAndADocumentNarrowsIt(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", w.says(ilse))
	w.write("b.txt", w.says(ilse))
	w.ingest()
	rule := func(action graph.Action, document string) {
		w.decide(relata.Correction{Action: action, Subject: "ilse", Predicate: "RUNS", Object: "Orlo", Document: document})
	}
	rule(graph.Reject, w.path("a.txt"))
	w.equal("the source left", w.facts()[0].Evidence[0].Document, graph.DocumentID("b.txt"))
	rule(graph.Reject, "")
	w.has()
	rule(graph.Accept, "")
	w.equal("accepted, and sources", []any{w.facts()[0].Accepted, w.facts()[0].Sources}, []any{true, 2})
	w.undo(3)
	w.has()
	_, err := w.tryDecision(relata.Correction{Action: graph.Reject, Subject: "Ilse", Predicate: "owns", Object: "Orlo"})
	w.fails(err, graph.ErrNotFound)
}

func TestARejectionFollowsMergesAndRetypes(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", w.says(ilse), w.says(velm))
	w.write("b.txt", w.says("Ilse:Person | runs | Millco:Company"), w.says("Millco:Company | pays | Tarn:Company"))
	w.ingest()
	w.decide(relata.Correction{Action: graph.Reject, Subject: "Ilse", Predicate: "runs", Object: "Orlo"})
	w.decide(relata.Correction{Action: graph.Merge, Subject: "Orlo", Object: "Millco"})
	w.decide(relata.Correction{Action: graph.Retype, Subject: "Orlo", To: "Town"})
	w.has("Orlo | is in | Velm", "Orlo | pays | Tarn")
	orlo := w.entities("Millco")[0]
	w.equal("the type and the reason", []string{orlo.Type, orlo.Aliases[0].Reason}, []string{"Town", "merged by decision 2"})
	w.sound()
}

func TestAnAddedFactNamesItsDecision(t *testing.T) {
	onBothStores(t, func(w *world) {
		w.config.Schema = w.beside("schema.yaml", "relations:\n  runs: {subject: Person, object: Company}\n  worth: {subject: Company, object: money}")
		w.write("a.txt", w.says(ilse))
		w.ingest()
		before := w.export()
		added := w.decide(relata.Correction{Action: graph.Add, Subject: "Piet", Predicate: "runs", Object: "orlo", From: "2003"}).Gained[0]
		w.equal("the fact", []any{added.SubjectType, added.Object, added.Accepted, added.Qualifiers[0].Value.Date, added.Evidence[0].Document},
			[]any{"Person", "Orlo", true, "2003", graph.DocumentID("decision:1")})
		worth := w.decide(relata.Correction{Action: graph.Add, Subject: "Orlo", Predicate: "worth", Object: "€2.5 million"}).Gained[0]
		w.equal("the amount", *worth.Value.Number, 2.5e6)
		_, err := w.tryDecision(relata.Correction{Action: graph.Add, Subject: "Piet", Predicate: "runz", Object: "Orlo"})
		w.fails(err, relata.ErrUsage, `"runs"`)

		w.equal("facts after an ingest", w.ingest().Facts, 3)
		w.sound()
		w.decide(relata.Correction{Action: graph.Reject, Subject: "Orlo", Predicate: "worth", Object: "EUR 2,500,000"})
		w.undo(1)
		w.equal("the graph", w.export(), before)
	})
}

func TestASplitHoldsAgainstAThirdName(t *testing.T) {
	onBothStores(t, func(w *world) {
		w.write("a.txt", w.says("Orlo Ltd:Company | is in | Leeds:City"))
		w.write("b.txt", w.says("Orlo Inc:Company | is in | Boston:City"))
		w.write("c.txt", w.says(ilse))
		w.equal("entities, joined through the plain name", w.ingest().Entities, 4)
		w.decide(relata.Correction{Action: graph.Split, Subject: "Orlo Ltd", Object: "Orlo Inc"})
		w.write("d.txt", w.says("Tarn:Company | supplies | ORLO:Company"))
		w.ingest()
		if w.entities("Orlo Ltd")[0].ID == w.entities("Orlo Inc")[0].ID {
			w.Fatal("the two firms are one again")
		}
		w.sound()
		w.decide(relata.Correction{Action: graph.Merge, Subject: "Orlo Ltd", Object: "Orlo Inc"})
		w.equal("facts after a later merge", w.entities("Orlo Inc")[0].TotalFacts, 4)
	})
}

func TestNamesakesAreSplitByDocument(t *testing.T) {
	onBothStores(t, func(w *world) {
		w.write("surgeon.txt", w.says("Ana Roth:Person | operates at | Velm Hospital:Company"))
		w.write("pilot.txt", w.says("Ana Roth:Person | flies for | Tarn Air:Company"))
		w.write("crew.txt", w.says("Ana Roth:Person | lands in | Velm:City"))
		w.ingest()
		_, err := w.tryDecision(relata.Correction{Action: graph.Split, Subject: "Ana Roth"})
		w.fails(err, relata.ErrUsage, "--document")
		pilot := w.decide(relata.Correction{Action: graph.Split, Subject: "Ana Roth", Document: "pilot.txt"}).Gained[0].SubjectID
		crew := w.decide(relata.Correction{Action: graph.Split, Subject: "Ana Roth", Document: "crew.txt"}).Gained[0].SubjectID
		_, err = w.tryDecision(relata.Correction{Action: graph.Rename, Subject: "Ana Roth", To: "Captain Roth"})
		w.fails(err, relata.ErrAmbiguous, string(pilot))

		w.decide(relata.Correction{Action: graph.Merge, Subject: string(pilot), Object: string(crew)})
		for _, e := range w.entities("Ana Roth") {
			if e.TotalFacts == 2 {
				w.decide(relata.Correction{Action: graph.Rename, Subject: string(e.ID), To: "Ana M. Roth"})
			}
		}
		w.ingest()
		w.has("Ana Roth | operates at | Velm Hospital", "Ana M. Roth | flies for | Tarn Air", "Ana M. Roth | lands in | Velm")
		w.sound()
	})
}

func TestAnAliasCanBeSplitOffOrMergedWithinADocument(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", w.says("Ilse Roth:Person | runs | Orlo:Company"), w.says("Roth:Person | likes | Tea:Drink"))
	w.write("b.txt", w.says("Chief:Person | shuns | Rum:Drink"))
	w.write("c.txt", w.says("Chief:Person | leads | Tarn:Company"))
	w.ingest()
	w.decide(relata.Correction{Action: graph.Split, Subject: "Roth", Object: "Ilse Roth"})
	w.decide(relata.Correction{Action: graph.Merge, Subject: "Ilse Roth", Object: "Chief", Document: "b.txt"})
	w.has("Ilse Roth | runs | Orlo", "Roth | likes | Tea", "Ilse Roth | shuns | Rum", "Chief | leads | Tarn")
	w.sound()
}

func TestARenamedEntityKeepsItsIDAndTakesItsNewName(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", w.says(ilse))
	w.ingest()
	id := w.entities("Orlo")[0].ID
	w.decide(relata.Correction{Action: graph.Rename, Subject: "Orlo", To: "Velm Textiles"})
	w.equal("the id", w.entities("Velm Textiles")[0].ID, id)
	w.write("b.txt", w.says("Velm Textiles:Company | pays | Tarn:Company"))
	w.ingest()
	w.has("Ilse | runs | Velm Textiles", "Velm Textiles | pays | Tarn")
	w.equal("facts under the old name", w.entities("Orlo")[0].TotalFacts, 2)
}
