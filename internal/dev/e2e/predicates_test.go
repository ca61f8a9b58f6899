package e2e

import (
	"fmt"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

// owners has three documents that say who owns a firm, in three ways.
func owners(w *world) {
	w.write("a.txt", w.says("Orlo:Company | owns | Tarn:Company"))
	w.write("b.txt", w.says("Tarn:Company | is owned by | Orlo:Company"))
	w.write("c.txt", w.says("Orlo:Company | now owns | Velm:Company"))
	w.answers(map[string][]string{
		"same": {"owns / now owns"}, "inverse": {"owns / is owned by", "now owns / is owned by"},
	})
}

func TestSynonymsAndInversesAreStoredAsOnePredicate(t *testing.T) {
	onBothStores(t, func(w *world) {
		owners(w)
		w.equal("calls", w.ingest().Calls, 4)
		w.has("Orlo | owns | Tarn", "Orlo | owns | Velm")
		w.sound()
		for program, want := range map[string]int{
			`a = entity(name="Orlo")` + "\n" + `b = follow(start=a, relation="now owns")`:    2,
			`a = entity(name="Tarn")` + "\n" + `b = follow(start=a, relation="is owned by")`: 1,
			`a = entity(name="Orlo")` + "\n" + `f = facts(of=a, relation="is owned by", direction="in")` + "\n" +
				`b = ends(facts=f, end="subject")`: 2,
		} {
			answer := get(w, func(s *relata.Workspace) (graph.Answer, error) {
				return s.Run(w.Context(), program+"\nn = count(items=b)", nil)
			})
			w.equal(program, answer.Value, float64(want))
		}

		load := w.beside("given.csv", "subject,predicate,object\nKest,is owned by,Orlo\n")
		get(w, func(s *relata.Workspace) (relata.Report, error) { return s.Import(w.Context(), load) })
		w.has("Orlo | owns | Tarn", "Orlo | owns | Velm", "Kest | is owned by | Orlo")
		w.equal("calls of a rerun", w.ingest().Calls, 0)
	})
}

func TestAPersonOverrulesTheModelOnPredicates(t *testing.T) {
	w := newWorld(t)
	owners(w)
	w.write("d.txt", w.says("Kest:Company | belongs to | Orlo:Company"))
	w.ingest()
	before := w.export()
	w.decide(relata.Correction{Action: graph.SplitRelations, Predicate: "owns", To: "owned by"})
	w.decide(relata.Correction{Action: graph.InvertRelations, Predicate: "belongs to", To: "owns"})
	facts := triples(w.facts())
	w.holds(fmt.Sprint(facts), "Kest | belongs to | Orlo", "Tarn | belongs to | Orlo", "Tarn | is owned by | Orlo")
	w.sound()
	w.undo(0)
	w.undo(0)
	w.equal("the graph", w.export(), before)
	_, err := w.tryDecision(relata.Correction{Action: graph.MergeRelations, Predicate: "owns", To: "ownz"})
	w.fails(err, graph.ErrNotFound, `"owns"`)
}

func TestARejectionOutlastsTheMergingAndPartingOfItsPredicate(t *testing.T) {
	w := newWorld(t)
	owners(w)
	w.config.Extract.SkipNearMatches = true
	w.ingest()
	w.decide(relata.Correction{Action: graph.Reject, Subject: "Tarn", Predicate: "is owned by", Object: "Orlo"})
	w.config.Extract.SkipNearMatches = false
	w.ingest()
	w.has("Orlo | owns | Velm")
	w.sound()

	w.decide(relata.Correction{Action: graph.Reject, Subject: "Velm", Predicate: "is owned by", Object: "Orlo"})
	w.decide(relata.Correction{Action: graph.SplitRelations, Predicate: "owns", To: "now owns"})
	w.decide(relata.Correction{Action: graph.SplitRelations, Predicate: "owns", To: "is owned by"})
	w.has("Orlo | owns | Tarn")
	w.sound()
}

func TestDeclaredRelationsAreNeverMerged(t *testing.T) {
	w := newWorld(t)
	w.config.Schema = w.beside("schema.yaml", "relations:\n  owns: {}\n  is owned by: {}\n  now owns: {}\n")
	owners(w)
	report := w.ingest()
	w.equal("calls and facts", [2]int{report.Calls, report.Facts}, [2]int{3, 3})
	_, err := w.tryDecision(relata.Correction{Action: graph.MergeRelations, Predicate: "owns", To: "now owns"})
	w.fails(err, relata.ErrUsage, "declared")
}

func TestTurkishCapitalsAreOneName(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", w.knows("IŞIK TEKSTİL, İzmir'de kuruldu.", "IŞIK TEKSTİL:Company | founded in | İzmir:City"),
		w.knows("Ayşe Yılmaz, Işık Tekstil'in müdürüdür.", "Ayşe Yılmaz:Person | runs | Işık Tekstil:Company"))
	w.ingest()
	w.has("Işık Tekstil | founded in | İzmir", "Ayşe Yılmaz | runs | Işık Tekstil")
	w.equal("entities named izmir", len(w.entities("izmir")), 1)
	for _, typed := range []string{"izmir", "IZMIR", "ışık", "isik"} {
		w.equal("a search for "+typed, w.search(typed, 5), []string{"a.txt"})
	}
}
