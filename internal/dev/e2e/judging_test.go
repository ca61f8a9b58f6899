package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

// answers has the model give each answer to the pairs that are listed under it, as "A / B" in either order.
func (w *world) answers(pairs map[string][]string) {
	w.edit(func() {
		w.judge = func(a, b string) string {
			for answer, listed := range pairs {
				if slices.Contains(listed, a+" / "+b) || slices.Contains(listed, b+" / "+a) {
					return answer
				}
			}
			return ""
		}
	})
}

// each writes a document of its own about each name.
func (w *world) each(names ...string) {
	for i, name := range names {
		w.write(fmt.Sprint(i, ".txt"), w.says(fmt.Sprintf("%s | lists | part %d:Part", name, i)))
	}
}

func (w *world) joined(a, b string) bool { return w.entities(a)[0].ID == w.entities(b)[0].ID }

func (w *world) refreshStale() relata.Report {
	w.Helper()
	return get(w, func(s *relata.Workspace) (relata.Report, error) {
		return s.Refresh(w.Context(), relata.Selection{Stale: true}, relata.RunOptions{})
	})
}

func TestNamesOfOneThingMeetAcrossDocuments(t *testing.T) {
	w := newWorld(t)
	pairs := [][3]string{
		{"Vassar", "Vassar College", "College"}, {"TWB", "Tarn Water Board", "Organization"},
		{"Dr Ilse Roth", "Ilse Roth", "Person"}, {"Peggy Lunde", "Margaret Lunde", "Person"},
		{"Halden Group", "Halden Foods", "Company"}, {"Velm", "City of Velm", "City"}, {"青岚", "青岚茶厂", "企业"},
	}
	var names, same []string
	for _, p := range pairs {
		names, same = append(names, p[0]+":"+p[2], p[1]+":"+p[2]), append(same, p[0]+" / "+p[1])
	}
	w.each(names...)
	w.answers(map[string][]string{"same": same})
	w.equal("calls", w.ingest().Calls, len(names)+1)
	for _, p := range pairs {
		w.equal(p[0]+" and "+p[1]+" are one", w.joined(p[0], p[1]), true)
	}
	w.holds(w.calls()[len(names)].body, "~ | lists | part 1", "Vassar College lists part 1.")
	w.sound()
}

func TestAnAliasThatADocumentGivesMeetsThatNameElsewhere(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", `Orlo Mills ("Bluebird") signed.`, w.says("Bluebird:Company | pays | Tarn:Company"))
	w.write("b.txt", w.says("Bluebird:Company | is in | Velm:City"))
	w.answers(map[string][]string{"same": {"Bluebird / Orlo Mills"}})
	w.ingest()
	w.has("Orlo Mills | pays | Tarn", "Orlo Mills | is in | Velm")
}

func TestJoinsDoNotChain(t *testing.T) {
	for name, c := range map[string]struct {
		short   string
		verdict string
	}{
		"through a short name that fits two":    {"Roth", "unsure"},
		"across a verdict that two differ":      {"Dr Roth", "different"},
		"unless the two are the same after all": {"Roth", "same"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.each("Ana Roth:Person", "Piet Roth:Person", c.short+":Person")
			answers := map[string][]string{"same": {c.short + " / Ana Roth", c.short + " / Piet Roth"}}
			answers[c.verdict] = append(answers[c.verdict], "Ana Roth / Piet Roth")
			w.answers(answers)
			w.ingest()
			one := c.verdict == "same"
			w.equal("joined", []bool{w.joined("Ana Roth", "Piet Roth"), w.joined("Ana Roth", c.short)}, []bool{one, one})
			w.sound()
		})
	}
}

func TestAPlainNameDoesNotJoinAFirmToItsSubsidiary(t *testing.T) {
	w := newWorld(t)
	w.each("Orlo Ltd:Company", "Orlo GmbH:Company", "Orlo:Company")
	w.answers(map[string][]string{"different": {"Orlo Ltd / Orlo GmbH"}, "same": {"Orlo / Orlo Ltd"}})
	w.ingest()
	w.equal("joined", []bool{w.joined("Orlo Ltd", "Orlo GmbH"), w.joined("Orlo Ltd", "Orlo")}, []bool{false, true})
	w.sound()
}

func TestNamesakesComeApartWhenTheirFactsDisagree(t *testing.T) {
	w := newWorld(t)
	works, likes := w.says("Ana Roth:Person | works at | Velm Hospital:Company"), w.says("Ana Roth:Person | likes | Tea:Drink")
	w.write("surgeon.txt", works, likes)
	w.write("ward.txt", w.says("Velm Hospital:Company | promoted | Ana Roth:Person"), works, likes)
	pilot := w.says("Ana Roth:Person | works at | Tarn Air:Company")
	w.write("pilot.txt", pilot)
	w.answers(map[string][]string{"different": {"Ana Roth / Ana Roth"}})
	w.ingest()
	sizes := func() (facts []int) {
		for _, e := range w.entities("Ana Roth") {
			facts = append(facts, e.TotalFacts)
		}
		return slices.Sorted(slices.Values(facts))
	}
	w.equal("facts of each", sizes(), []int{1, 3})
	w.sound()

	w.remove("pilot.txt")
	w.write("crew/roth.txt", pilot)
	w.equal("calls after a move", w.ingest().Calls, 0)
	w.equal("facts of each after a move", sizes(), []int{1, 3})
	both := w.entities("Ana Roth")
	w.decide(relata.Correction{Action: graph.Merge, Subject: string(both[0].ID), Object: string(both[1].ID)})
	w.equal("facts once a person has overruled the model", sizes(), []int{4})
}

func TestWhichPairsAreJudgedDoesNotDependOnTheOrderOfArrival(t *testing.T) {
	var names []string
	for _, vowels := range []string{"aa", "ae", "ai", "ao", "au", "ea", "ee", "ei", "eo", "eu", "ia", "ie", "ii", "io", "iu", "oa", "oe", "oi"} {
		for _, last := range []string{"Mills", "Mells"} {
			names = append(names, fmt.Sprintf("H%cld%cn %s:Company", vowels[0], vowels[1], last))
		}
	}
	judged := func(seed uint64) []string {
		w := newWorld(t)
		var asked []string
		w.config.Extract.Concurrency = 1
		w.edit(func() { w.judge = func(a, b string) string { asked = append(asked, a+" / "+b); return "" } })
		rand.New(rand.NewPCG(seed, 1)).Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
		for _, n := range []int{len(names) / 2, len(names)} {
			w.each(names[:n]...)
			w.ingest()
		}
		w.refreshStale()
		return slices.Sorted(slices.Values(asked))
	}
	first, second := judged(1), judged(2)
	if len(first) < len(names) || !slices.Equal(first, second) {
		t.Errorf("%d pairs were judged in one order, and %d in another", len(first), len(second))
	}
}

func TestJudgingStopsAtAFifthOfTheTokens(t *testing.T) {
	w := newWorld(t)
	var names []string
	for i := range 45 {
		names = append(names, fmt.Sprintf("H%cld%cn M%clls:Company", "aeiou"[i%5], "aei"[i/5%3], "aei"[i/15]))
	}
	for i := 0; i < len(names); i += 3 {
		w.write(fmt.Sprint(i, ".txt"), w.says(names[i]+" | pays | "+names[i+1]), w.says(names[i]+" | sues | "+names[i+2]))
	}
	w.config.Extract.SkipNearMatches = true
	reading := w.ingest()
	w.config.Extract.SkipNearMatches = false
	judging := w.ingest()
	spent, allowed := judging.InputTokens+judging.OutputTokens, (reading.InputTokens+reading.OutputTokens)/4
	if spent == 0 || spent > allowed || judging.StaleVerdicts == 0 {
		t.Fatalf("judging took %d tokens of %d, and set %d pairs aside", spent, allowed, judging.StaleVerdicts)
	}
	w.equal("calls of a rerun", w.ingest().Calls, 0)
	for i := range 6 {
		w.write(fmt.Sprint("more", i, ".txt"), fmt.Sprintf("It rained for %d days.", i))
	}
	if left := w.ingest().StaleVerdicts; left >= judging.StaleVerdicts {
		t.Errorf("a run that read more left %d of %d pairs aside", left, judging.StaleVerdicts)
	}
	w.equal("pairs left after a refresh", w.refreshStale().StaleVerdicts, 0)
}

func TestAVerdictGoesStaleWithItsModelAndHoldsUntilAskedAgain(t *testing.T) {
	w := newWorld(t)
	w.each("Orlo Mills:Company", "Orlo Mils:Company", "Vassar:College", "Vassar College:College")
	state := func() []any {
		return []any{w.joined("Orlo Mills", "Orlo Mils"), w.joined("Vassar", "Vassar College"), w.status().StaleVerdicts}
	}
	w.answers(map[string][]string{"same": {"Orlo Mills / Orlo Mils"}})
	w.ingest()
	w.config.Model.Name = "better"
	w.answers(map[string][]string{"same": {"Vassar / Vassar College"}})
	w.equal("calls", w.ingest().Calls, 0)
	w.equal("joins and stale verdicts", state(), []any{true, false, 2})
	w.refreshStale()
	w.equal("joins and stale verdicts after a refresh", state(), []any{false, true, 0})
	w.equal("calls of another refresh", w.refreshStale().Calls, 0)
	w.sound()
}

func TestALookUpPassesOverMiddleNames(t *testing.T) {
	w := newWorld(t)
	w.each("Ana M. Roth:Person", "Ana Roth Foundation:Organization")
	w.ingest()
	found := w.entities("ana roth")
	if len(found) != 1 || !strings.Contains(found[0].Name, "M.") {
		t.Errorf("found %v", found)
	}
}

func TestNamesWithinOneChunkAreLeftToItsReader(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", w.says("Velm:City | lies on | Velm River:River"), w.says("Velm Harbour:Place | serves | Tarn:Company"))
	w.equal("calls", w.ingest().Calls, 1)
	w.write("b.txt", w.says("Velm:City | has | Orlo:Company"))
	w.equal("calls once another document has a name", w.ingest().Calls, 2)
}

func TestNamesakesInOneCompanyComeApart(t *testing.T) {
	w := newWorld(t)
	works := w.says("Ana Roth:Person | works at | Orlo:Company")
	w.write("board.txt", works, w.says("Ana Roth:Person | chairs | Audit:Committee"))
	w.write("yard.txt", w.says("Ana Roth:Person | repairs | Looms:Machine"), works)
	w.answers(map[string][]string{"different": {"Ana Roth / Ana Roth"}})
	w.ingest()
	w.equal("entities", len(w.entities("Ana Roth")), 2)
	w.sound()
}

func TestNicknamesAndPlacesThatNameABodyAreJudged(t *testing.T) {
	w := newWorld(t)
	w.each("Bea:Person", "Beatrix Lunde:Person", "Kathy:Person", "Katherine Maas:Person", "Tarn Bay:Place",
		"Tarn Bay Ice:Company", "Velm Quay:Place", "Velm Quay:Company", "Jordan:Country", "Jordan Roth:Person")
	w.edit(func() { w.judge = func(string, string) string { return "same" } })
	w.ingest()
	w.equal("joined", []bool{w.joined("Bea", "Beatrix Lunde"), w.joined("Kathy", "Katherine Maas"),
		w.joined("Tarn Bay", "Tarn Bay Ice"), len(w.entities("Velm Quay")) == 1, w.joined("Jordan", "Jordan Roth")},
		[]bool{true, true, true, true, false})
	w.sound()
}

func TestAJudgeIsShownEachNamesOwnFactsOnceTheyAreJoined(t *testing.T) {
	w := newWorld(t)
	w.each("Vassar:College", "Vassar College:College")
	w.answers(map[string][]string{"same": {"Vassar / Vassar College"}})
	w.ingest()
	w.config.Model.Name = "better"
	w.refreshStale()
	asked := w.calls()[len(w.calls())-1].body
	w.equal("times that each fact is shown", []int{strings.Count(asked, "| part 0"), strings.Count(asked, "| part 1")}, []int{1, 1})
}

func TestEvenOneShortDocumentHasItsNamesJudged(t *testing.T) {
	w := newWorld(t)
	w.answers(map[string][]string{"same": {"Orlo Mills / Orlo Mils"}})
	w.write("a.txt", w.says("Orlo Mills:Company | pays | Tarn:Company"), w.says("Orlo Mils:Company | is in | Velm:City"))
	small := w.ingest()
	w.equal("calls, and pairs set aside", []int{small.Calls, small.StaleVerdicts}, []int{2, 0})
	w.equal("joined", w.joined("Orlo Mills", "Orlo Mils"), true)
}
