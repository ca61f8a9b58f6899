package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/llm"
)

var (
	greeting  = regexp.MustCompile(`Dear ([A-Z][\w. ]+?),`)
	addressee = regexp.MustCompile(`- Who: ([^(\n]+) \(Person\) = you`)
	dateline  = regexp.MustCompile(`Written on ([^.]+)\.`)
	clause    = regexp.MustCompile(`\[(\d+)\] Under clause \d+ you (pay|do not pay|will pay) (\w+)(?: on ([^.]+))?\.`)
)

// readsLetters has the model read clauses about "you" as a capable one does, from nothing but its prompt. Other
// sentences are left to the stand-in.
func (m *model) readsLetters() {
	m.intercept(func(c call, w http.ResponseWriter) bool {
		var request struct{ Messages []llm.Message }
		if json.Unmarshal([]byte(c.body), &request) != nil || !strings.Contains(c.passage, "Under clause") &&
			!greeting.MatchString(c.passage) {
			return false
		}
		turn := request.Messages[len(request.Messages)-1].Content
		who, date, names, facts := "you", "", "", []string{}
		if m := addressee.FindStringSubmatch(turn); m != nil {
			who = m[1]
		}
		if m := greeting.FindStringSubmatch(c.passage); m != nil {
			who, names = m[1], fmt.Sprintf(`{"name":%q,"type":"Person","also":[],"here":["you"]}`, m[1])
		}
		if m := dateline.FindStringSubmatch(c.passage); m != nil {
			date = m[1]
		}
		stances := map[string]graph.Stance{"pay": graph.Asserted, "do not pay": graph.Denied, "will pay": graph.Planned}
		for _, m := range clause.FindAllStringSubmatch(turn, -1) {
			facts = append(facts, fmt.Sprintf(`{"subject":%q,"subject_type":"Person","predicate":"pays","object":%q,`+
				`"object_type":"Company","sentences":[%s],"stance":%q,"qualifiers":[{"name":"on","value":%q}]}`,
				who, m[3], m[1], stances[m[2]], m[4]))
		}
		return reply(w, fmt.Sprintf(`{"date":%q,"names":[%s],"generic":[],"facts":[%s]}`,
			date, names, strings.Join(facts, ",")), "stop")
	})
}

// letter is long enough for its clauses to lie past its opening.
func letter(opening string, clauses ...string) []string {
	sentences := []string{opening}
	for i := range 16 {
		sentences = append(sentences, fmt.Sprintf("This is the remark number %d, which says nothing.", i))
	}
	return slices.Concat(sentences, []string{"\n\n"}, clauses)
}

func newLetterWorld(t *testing.T) *world {
	w := newWorld(t)
	w.config.Corpus.ChunkSize, w.config.Extract.SkipNearMatches = 200, true
	w.readsLetters()
	return w
}

func TestOneReadingOfAClauseGivesEachLetterItsOwnParty(t *testing.T) {
	w := newLetterWorld(t)
	const pays = "Under clause 1 you pay Orlo on 3 June."
	w.write("a.txt", letter("Dear Ana Roth, we write to you. Written on 10 June 2021.", pays)...)
	w.write("b.txt", letter("Dear Piet Maas, we and Ana Roth write to you. Written on 9 July 2023.", pays)...)
	w.ingest()
	w.has("Ana Roth | pays | Orlo", "Piet Maas | pays | Orlo")
	for _, f := range w.facts() {
		w.equal("sources", f.Sources, 1)
		w.holds(strings.Join(quotes(f), " "), pays, "Dear "+f.Subject)
		want := map[string]string{"Ana Roth": "2021-06-03", "Piet Maas": "2023-06-03"}[f.Subject]
		w.equal("the date", f.Qualifiers[0].Value, graph.Value{Kind: graph.Date, Text: "3 June", Date: want, Inferred: true})
	}
	asked := func() int {
		return len(slices.DeleteFunc(slices.Clone(w.calls()), func(c call) bool { return !strings.Contains(c.passage, pays) }))
	}
	w.equal("readings of the clause", asked(), 1)

	w.write("a.txt", letter("Dear Ilse Tarn, we write to you. Written on 10 June 2021.", pays)...)
	w.ingest()
	w.has("Ilse Tarn | pays | Orlo", "Piet Maas | pays | Orlo")
	w.equal("readings of the clause after a change of party", asked(), 1)

	get(w, func(s *relata.Workspace) (relata.Report, error) {
		return s.Refresh(w.Context(), relata.Selection{Entities: []string{"Piet Maas"}}, relata.RunOptions{})
	})
	w.equal("readings of the clause after a refresh of its party", asked(), 2)
	w.has("Ilse Tarn | pays | Orlo", "Piet Maas | pays | Orlo")
	w.sound()
}

func TestAClauseIsReadAgainForALetterThatItsReadingCannotServe(t *testing.T) {
	w := newLetterWorld(t)
	const pays = "Under clause 1 you pay Orlo."
	w.write("a.txt", letter("To whom it may concern.", pays)...)
	w.equal("rejections", w.ingest().Rejected, map[string]int{"pronoun instead of a name": 1})
	w.write("b.txt", letter("Dear Piet Maas, we write to you.", pays)...)
	w.ingest()
	w.has("Piet Maas | pays | Orlo")
	w.equal("sources", w.facts()[0].Sources, 1)

	w.write("a.txt", letter("To anyone.", pays)...)
	w.equal("calls for an edit that leaves both readings of use", w.ingest().Calls, 1)
	w.sound()
}

var letterEdits = flag.Int("edits", 20, "how many one-sentence edits to make to a long letter")

func TestAOneSentenceEditToALongLetterCostsFewCalls(t *testing.T) {
	w, r := newLetterWorld(t), rand.New(rand.NewPCG(1, 1))
	w.config.Corpus.ChunkSize = 400
	sentence := func(i int) string { return fmt.Sprintf("Under clause %d you pay Mill%d.", i, r.IntN(1000)) }
	sentences := []string{"Dear Ana Roth, we write to you."}
	for i := range 120 {
		sentences = append(sentences, sentence(i))
	}
	w.write("a.txt", sentences...)
	w.ingest()
	edits, dear := *letterEdits, 0
	for edit := range edits {
		i := r.IntN(len(sentences))
		if sentences[i] = sentence(i); i == 0 {
			sentences[0] = fmt.Sprintf("Dear Ana Roth%d, we write to you.", edit)
		}
		w.write("a.txt", sentences...)
		if w.ingest().Calls > 4 {
			dear++
		}
	}
	if t.Logf("%d of %d edits cost more than four calls", dear, edits); 20*dear > edits {
		t.Fail()
	}
	fresh := w.fresh()
	fresh.ingest()
	w.equal("the export", w.export(), fresh.export())
}

func TestAnyHistoryOfLettersGivesTheGraphOfAFreshBuild(t *testing.T) {
	openings := []string{"Dear Ana Roth, we write to you.", "Dear Piet Maas, we write to you. Written on 9 July 2023.",
		"Dear Ana Roth, we write to you. Written on 2 May 2020.", "To whom it may concern."}
	for seed := range *propertySeeds {
		w, r := newLetterWorld(t), rand.New(rand.NewPCG(seed, 9))
		var clauses []string
		for i := range 6 {
			clauses = append(clauses, fmt.Sprintf("Under clause %d you %s %s%s.", i,
				pick(r, []string{"pay", "pay", "do not pay", "will pay"}), pick(r, []string{"Orlo", "Tarn"}),
				pick(r, []string{"", " on 3 June", " on 4 May 2019", " on 4 May 2021"})))
		}
		for step := range 12 {
			name, first := fmt.Sprint(r.IntN(4), ".txt"), r.IntN(3)
			if step > 3 && r.IntN(5) == 0 {
				w.remove(name)
			} else {
				w.write(name, letter(pick(r, openings), clauses[first:first+4]...)...)
			}
			w.ingest()
		}
		w.sound()
		fresh := w.fresh()
		fresh.ingest()
		w.equal("the export", w.export(), fresh.export())
		w.holds(w.export(), "pays")
	}
}

// replies has the model give a reply to each passage that holds a key.
func (m *model) replies(byWords map[string]string) {
	m.intercept(func(c call, w http.ResponseWriter) bool {
		for words, content := range byWords {
			if strings.Contains(c.passage, words) {
				return reply(w, content, "stop")
			}
		}
		return false
	})
}

func TestDeclaredNamesAreOneEntityAndGenericOnesStayInTheirDocument(t *testing.T) {
	w := newWorld(t)
	w.config.Extract.SkipNearMatches = true
	fact := func(subject, predicate, object string) string {
		return fmt.Sprintf(`{"subject":%q,"subject_type":"Company","predicate":%q,"object":%q,"object_type":"Company"}`,
			subject, predicate, object)
	}
	answer := func(names string, facts ...string) string {
		return `{"names":[` + names + `],"generic":["the Board"],"facts":[` + strings.Join(facts, ",") + `]}`
	}
	w.replies(map[string]string{
		"Big Blue": answer(`{"name":"Velm Textile Works","type":"Company","also":["Big Blue","VTW","Nowhere"],"here":["the Firm"]}`,
			fact("the Firm", "has", "the Board"), fact("Velm Textile Works", "is called", "Big Blue")),
		"buys":  answer("", fact("VTW", "buys", "Tarn"), fact("Tarn", "has", "the Board")),
		"Vilna": answer(`{"name":"Vilna Tram Wagons","type":"Company","also":["VTW"]}`, fact("VTW", "sues", "Tarn")),
	})
	w.write("a.txt", "People call Velm Textile Works Big Blue, or else VTW.", "In it the Firm has the Board.")
	w.write("b.txt", "VTW buys Tarn.", "Tarn has the Board.")
	w.ingest()
	w.has("Velm Textile Works | has | the Board", "Velm Textile Works | buys | Tarn", "Tarn | has | the Board")
	w.equal("entities called Big Blue", len(w.entities("Big Blue")), 1)
	w.equal("entities called Nowhere", len(w.entities("Nowhere")), 0)
	w.equal("boards", len(w.entities("the Board")), 2)

	w.write("d.txt", "Then the Firm left.")
	w.ingest()
	if last := w.calls()[len(w.calls())-1].body; strings.Contains(last, "Velm") || !strings.Contains(last, `fits: has\n`) {
		t.Errorf("the prompt has another document's term, or other than the shared predicates: %s", last)
	}

	w.write("c.txt", "Vilna Tram Wagons is new.", "VTW sues Tarn.")
	w.ingest()
	w.has("Velm Textile Works | has | the Board", "VTW | buys | Tarn", "Tarn | has | the Board",
		"Vilna Tram Wagons | sues | Tarn")
	w.sound()
}

func TestATablesScaleAndPeriodsApplyToItsCells(t *testing.T) {
	w := newWorld(t)
	cell := func(predicate, object string, sentence int, scale string) string {
		return fmt.Sprintf(`{"subject":"Orlo","predicate":%q,"object":%q,"object_type":"money","sentences":[%d],`+
			`"qualifiers":[{"name":"period","value":"Q3 2023"},{"name":"unit","value":"$"},{"name":"scale","value":%q}]}`,
			predicate, object, sentence, scale)
	}
	w.replies(map[string]string{"Revenue": `{"facts":[` + strings.Join([]string{
		cell("revenue", "$211,915", 4, "In millions"), cell("profit", "(1,250)", 5, "In millions"),
		cell("earns", "9.68", 6, "In millions"), cell("debt", "$7", 7, "in billions"),
	}, ",") + `]}`})
	w.write("a.md", "Orlo reports.\n\n(In millions, except per share amounts)\n\n| Item | Q3 2023 |\n"+
		"| Revenue | $211,915 |\n| Profit | (1,250) |\n| Earnings per share | 9.68 |\n| Debt | $7 |\n")
	w.equal("rejections", w.ingest().Rejected, map[string]int{"qualifier not in the text": 1})
	got := map[string]string{}
	for _, f := range w.facts() {
		period := f.Qualifiers[0].Value
		w.holds(f.Evidence[0].Quote, "| "+f.Object+" |")
		got[f.Predicate] = fmt.Sprint(*f.Value.Number, " ", f.Value.Unit, " ", period.Date, "/", period.End)
	}
	w.equal("amounts", got, map[string]string{"revenue": "2.11915e+11 USD 2023-07/2023-09",
		"profit": "-1.25e+09 USD 2023-07/2023-09", "earns": "9.68 USD 2023-07/2023-09", "debt": "7 USD 2023-07/2023-09"})
	w.sound()
}

func TestANameThatGrammarChangedIsFoundChecksAndIsRefreshed(t *testing.T) {
	w := newWorld(t)
	w.replies(map[string]string{"Krakowie": `{"facts":[{"subject":"Orlo","predicate":"based in","object":"Kraków"}]}`})
	w.write("a.txt", "Firma Orlo ma siedzibę w Krakowie.")
	w.ingest()
	w.has("Orlo | based in | Kraków")
	w.sound()
	w.equal("chunks read again", get(w, func(s *relata.Workspace) (relata.Report, error) {
		return s.Refresh(w.Context(), relata.Selection{Entities: []string{"Kraków"}}, relata.RunOptions{})
	}).Chunks, 1)
}
