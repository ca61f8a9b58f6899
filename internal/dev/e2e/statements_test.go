package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata/graph"
)

// offers writes a reply's fact from "subject|predicate|object|object's type|[sentences]" and then any "name=value".
func offers(line string) string {
	parts := strings.Split(line, "|")
	qualifiers := map[string]string{}
	for _, pair := range parts[5:] {
		name, words, _ := strings.Cut(pair, "=")
		qualifiers[name] = words
	}
	encoded, _ := json.Marshal(qualifiers)
	return fmt.Sprintf(`{"subject":%q,"subject_type":"Person","predicate":%q,"object":%q,"object_type":%q,"sentences":%s,`+
		`"qualifiers":%s}`, parts[0], parts[1], parts[2], parts[3], parts[4], encoded)
}

func offering(declared string, lines ...string) string {
	for i, line := range lines {
		lines[i] = offers(line)
	}
	return `{` + declared + `"facts":[` + strings.Join(lines, ",") + `]}`
}

func TestALateChunkIsToldWhoTheOpeningSpokeOf(t *testing.T) {
	w := newLetterWorld(t)
	const hired, raised = "Orlo hired Ana Roth in 1990.", "The first employer added the title of chair in 2016."
	w.intercept(func(c call, r http.ResponseWriter) bool {
		switch {
		case strings.Contains(c.passage, hired):
			return reply(r, offering("", "Ana Roth|joins|Orlo|Company|[1]"), "stop")
		case strings.Contains(c.passage, raised) && strings.Contains(c.body, hired) && strings.Contains(c.body, "Who: Orlo"):
			cited := regexp.MustCompile(`(\[\d+\]) The first`).FindStringSubmatch(c.body)[1]
			return reply(r, offering("", "Ana Roth|works for|Orlo|Company|"+cited+"|role=chair|from=2016"), "stop")
		}
		return false
	})
	// The names stand past the first chunk, and nothing declares them.
	sentences := slices.Insert(letter("A life.", raised), 5, hired)
	w.write("a.txt", sentences...)
	w.ingest()
	w.has("Ana Roth | joins | Orlo", "Ana Roth | works for | Orlo")
	w.equal("quotes", quotes(w.stating("works for")[0]), []string{raised, hired})
	sentences[1] = "This is the remark number X, which says little."
	w.write("a.txt", sentences...)
	before := len(w.calls())
	w.ingest()
	if slices.ContainsFunc(w.calls()[before:], func(c call) bool { return strings.Contains(c.passage, raised) }) {
		t.Error("an edit to the opening had the late chunk read again")
	}
	w.sound()
}

func TestATablesFileNameMayNameItsSubject(t *testing.T) {
	w := newWorld(t)
	w.replies(map[string]string{"950.00": offering("", "Orlo|pays|Tarn|Company|[2]|amount=950.00|unit=eur")})
	w.write("Orlo_payments.csv", "vendor,amount_eur\nTarn,950.00\n")
	w.ingest()
	w.has("Orlo | pays | Tarn")
	amount := w.facts()[0].Qualifiers[0].Value
	w.equal("the amount", fmt.Sprint(*amount.Number, amount.Unit), "950EUR")

	w.remove("Orlo_payments.csv")
	w.write("Velm_payments.csv", "vendor,amount_eur\nTarn,950.00\n")
	w.equal("rejections under another name", w.ingest().Rejected, map[string]int{"name not in the text": 1})
	w.has()
}

func TestAStatementHasItsDocumentsDateAndLeadsWithItsOwnSentence(t *testing.T) {
	onBothStores(t, func(w *world) {
		const states = "You will get höchstens 2,5 Mio. € as chair."
		for i, day := range []string{"4 May 2021", "9 July 2020"} {
			w.write(fmt.Sprint(i, ".txt"), "Ana Roth, "+day+".", states)
		}
		w.intercept(func(c call, r http.ResponseWriter) bool {
			day := "4 May 2021"
			if !strings.Contains(c.passage, day) {
				day = "9 July 2020"
			}
			return reply(r, offering(`"date":"`+day+`","names":[{"name":"Ana Roth","type":"Person","here":["You"]}],`,
				"Ana Roth|bonus|höchstens 2,5 Mio. € = at most €2.5 million|money|[1,2]|role=chair"), "stop")
		})
		w.config.Extract.SkipNearMatches = true
		w.ingest()
		f := w.facts()[0]
		w.equal("the amount", []any{*f.Value.Number, f.Value.Bound, f.Value.Unit}, []any{2.5e6, graph.AtMost, "EUR"})
		w.equal("occurrences", len(f.Occurrences), 1)
		stated := f.Occurrences[0].Qualifiers[1]
		w.equal("the date", []string{stated.Name, stated.Value.Date}, []string{graph.Stated, "2020-07-09"})
		w.equal("the first quote", f.Evidence[0].Quote, states)
		w.sound()
	})
}

func TestAReaderSetsNamesakesApartWithinADocument(t *testing.T) {
	w := newWorld(t)
	w.replies(map[string]string{"pilot": offering(`"generic":["Ana Roth (pilot)"],`, "Ana Roth|runs|Orlo|Company|[1]",
		"Ana Roth (pilot)|flies for|Tarn|Company|[2]", "Ana Roth (cook)|cooks for|Tarn|Company|[2]")})
	w.write("a.txt", "Ana Roth runs Orlo.", "Another Ana Roth, a pilot, flies for Tarn.")
	w.ingest()
	w.has("Ana Roth | runs | Orlo", "Ana Roth (pilot) | flies for | Tarn")
	w.sound()
}
