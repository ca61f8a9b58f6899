package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/dev/standin"
	"github.com/relata/relata/internal/extract"
	"github.com/relata/relata/internal/extract/memory"
	"github.com/relata/relata/internal/llm"
)

func TestEachStrategyKeepsAStrongModelsFactsAtItsOwnCost(t *testing.T) {
	gold := corpus(3)
	client := connect(t, standin.New(gold))
	for strategy, calls := range map[string]int{"": 1, "direct": 1, "cot": 1, "react": 1, "student": 1, "staged": 2} {
		options := extract.Options{Model: client, Strategy: strategy, Schema: schema, Samples: gold[1:]}
		reading := read(t, options, gold[0].Text)
		estimate, err := newExtractor(t, options).Estimate(t.Context(), graph.Chunk{Text: gold[0].Text})
		if len(reading.Claims) != 2 || reading.Usage.Calls != calls || estimate.Calls != calls || err != nil {
			t.Errorf("%q: %v in %d calls, estimated %d; %v", strategy, describe(reading.Claims), reading.Usage.Calls,
				estimate.Calls, err)
		}
		if empty := read(t, options, "Nothing happened."); empty.Usage.Calls != 1 {
			t.Errorf("%q: an empty passage took %d calls", strategy, empty.Usage.Calls)
		}
	}
}

func TestStagedAllowsOnlyTheRelationsItFound(t *testing.T) {
	m := saying(`{"relations":["Works_For","admires"]}`, ilseReply)
	reading := read(t, extract.Options{Model: m, Strategy: "staged", Schema: schema, Samples: samples}, ilse)
	wantClaims(t, reading, ilseClaim)
	wantContains(t, whole(m.Requests[0]), `{"relations":["works for"]}`)
	wantContains(t, lastTurn(m.Requests[1]), "predicates:\n- works for\nPassage:")
	wantLacks(t, string(m.Requests[1].Schema), "based in")
}

func TestTheTrajectoryPointsAtAdviceAndKeepsThoughts(t *testing.T) {
	m := saying(call("SearchKG", "Orlo Mills"), `{"thought":"She is staff.","tool":"Finish","facts":[`+ilseFact+`]}`)
	options := extract.Options{Model: m, ModelName: "m", Strategy: "react", Schema: schema, Guidelines: guidelines,
		Samples: []graph.Sample{{ID: "s1", Text: "Piet works for Tarn Bank."}}, Graph: newHub("Orlo Mills")}
	encoded, err := json.Marshal(read(t, options, ilse).Trajectory)
	if err != nil || len(encoded) > 700 {
		t.Errorf("%d bytes, error %v", len(encoded), err)
	}
	wantContains(t, string(encoded), `"samples":["s1"]`, `"guidelines":["Employment`, `"known":["Orlo Mills"]`,
		`"tool":"SearchKG","query":"Orlo Mills","observation":"- Orlo Mills (Company)`, `{"thought":"She is staff.","offered":1}`)
}

var inventions = facts(fact("Piet", "works for", "Tarn Bank"), fact("Ana", "works for", "Orlo Mills"))

func TestAutoTakesASecondLookAtInventedNames(t *testing.T) {
	m := saying(inventions, ilseReply)
	reading := read(t, extract.Options{Model: m, Schema: schema}, ilse)
	wantClaims(t, reading, ilseClaim)
	wantContains(t, lastTurn(m.Requests[1]), "not in the passage: Piet | works for | Tarn Bank")

	m = saying(facts(ilseFact, fact("Piet", "works for", "Tarn Bank")))
	if read(t, extract.Options{Model: m, Schema: schema}, ilse); len(m.Requests) != 1 {
		t.Errorf("one slip cost %d calls", len(m.Requests))
	}
}

func TestAFailedSecondLookKeepsTheFirstReply(t *testing.T) {
	first := facts(ilseFact, fact("Piet", "works for", "Tarn Bank"), fact("Ana", "works for", "Tarn Bank"))
	wantClaims(t, read(t, extract.Options{Model: saying(first, "sorry"), Schema: schema}, ilse), ilseClaim)
}

func TestSecondLooksAreRationed(t *testing.T) {
	m := saying(inventions)
	e := newExtractor(t, extract.Options{Model: m, Schema: schema})
	for range 100 {
		if _, err := e.Extract(t.Context(), graph.Chunk{Text: ilse}); err != nil {
			t.Fatal(err)
		}
	}
	if n := len(m.Requests); n <= 110 || n > 120 {
		t.Errorf("%d calls for 100 doubtful chunks", n)
	}
}

func TestOnlyAWeakModelIsHeldToTheShortlist(t *testing.T) {
	const text = "On Monday Ilse Roth was hired by Orlo."
	two := graph.Schema{Relations: schema.Relations[:2]}
	for _, c := range []struct {
		name    string
		options extract.Options
		want    bool
	}{
		{"a small model", extract.Options{ModelName: "SmolLM2-360M-Instruct"}, true},
		{"a small model in billions", extract.Options{ModelName: "qwen2.5:0.5b"}, true},
		{"always", extract.Options{Shortlist: "always"}, true},
		{"never", extract.Options{ModelName: "a-360m", Shortlist: "never"}, false},
		{"a large model", extract.Options{ModelName: "qwen3-30b-a1b-1m"}, false},
		{"a long context", extract.Options{ModelName: "big-1m"}, false},
		{"few samples", extract.Options{Shortlist: "always", Samples: patterned(20)}, false},
		{"a relation without samples", extract.Options{Shortlist: "always", Schema: schema}, false},
	} {
		// The reply is not on the list, as from a server that does not enforce it.
		m, o := saying(facts(fact("Ilse Roth", "works for", "Monday"))), c.options
		if o.Model = m; o.Samples == nil {
			o.Samples = patterned(120)
		}
		if o.Schema.Relations == nil {
			o.Schema = two
		}
		wantClaims(t, read(t, o, text), "Ilse Roth:Person works for Monday:Company")
		allowed := string(m.Requests[0].Schema)
		if c.want {
			wantContains(t, allowed, `["Ilse Roth"]`, `["works for"]`, `["Orlo"]`, `"maxItems":1}`)
		} else {
			wantLacks(t, allowed, "Ilse")
		}
	}
}

func TestBadRepliesNeverHoldAModelToTheShortlist(t *testing.T) {
	m := saying(inventions)
	options := extract.Options{Model: m, Schema: graph.Schema{Relations: schema.Relations[:2]}, Samples: patterned(120)}
	e := newExtractor(t, options)
	for range 6 {
		if _, err := e.Extract(t.Context(), graph.Chunk{Text: "Ilse Roth lives near Velm, said Reuters."}); err != nil {
			t.Fatal(err)
		}
	}
	wantLacks(t, string(m.Requests[len(m.Requests)-1].Schema), "Velm")
	for _, options.ModelName = range []string{"large", "tiny-360m"} {
		fingerprints := map[string]bool{}
		for _, options.Shortlist = range []string{"always", "never"} {
			fingerprints[newExtractor(t, options).Fingerprint()] = true
		}
		if len(fingerprints) != 2 {
			t.Errorf("what %s read from a shortlist does not go stale without it", options.ModelName)
		}
	}
}

func TestAStudentGetsOnlyThePassage(t *testing.T) {
	m := saying("- Ilse Roth | works for | Orlo Mills")
	options := extract.Options{Model: m, ModelName: "mine-relata-student-12", Schema: schema, Samples: samples,
		Guidelines: guidelines, Graph: newHub("Orlo Mills")}
	wantClaims(t, read(t, options, ilse), ilseClaim)
	if got := whole(m.Requests[0]); got != "List the facts.\nPassage:\n[1] "+ilse+"\n" {
		t.Errorf("prompt %q", got)
	}
}

func TestAStudentMustSayThatThereAreNoFacts(t *testing.T) {
	for reply, fails := range map[string]bool{"- none": false, "Names: none.\n- none\n": false, "": true,
		"I found nothing.": true, "- Ilse works for Orlo Mills": true} {
		extractor := newExtractor(t, extract.Options{Model: saying(reply), Strategy: "student", Schema: schema})
		reading, err := extractor.Extract(t.Context(), graph.Chunk{Text: ilse})
		if (err != nil) != fails || len(reading.Claims) > 0 {
			t.Errorf("%q gave %v, %v", reply, reading.Claims, err)
		}
	}
}

// wide is a schema of n relations, with three samples of each.
func wide(n int) (s graph.Schema, all []graph.Sample) {
	for i := range n {
		name := fmt.Sprint("relation", i)
		s.Relations = append(s.Relations, graph.Relation{Name: name,
			Definition: fmt.Sprint("The first has topic", i, " with the second.")})
		for j := range 3 {
			all = append(all, graph.Sample{Text: fmt.Sprintf("Ana%d verb%d Orlo today.", j, i),
				Triples: []graph.Triple{{Subject: fmt.Sprint("Ana", j), Predicate: name, Object: "Orlo"}}})
		}
	}
	return s, all
}

func TestEveryRelationOfALargeSchemaCanBeChosenAtTheCostOfItsName(t *testing.T) {
	size := func(n int) int {
		m := saying(facts(fact("Piet", "relation9", "Orlo")))
		s, all := wide(n)
		if reading := read(t, extract.Options{Model: m, Schema: s, Samples: all},
			"Piet verb7 Orlo today."); len(reading.Claims) != 1 {
			t.Errorf("a valid fact was dropped: %v", reading.Rejected)
		}
		wantContains(t, whole(m.Requests[0]), "relation7 - The first has topic7")
		wantContains(t, string(m.Requests[0].Schema), `"relation7"`, fmt.Sprintf(`"relation%d"`, n-1))
		return llm.EstimateInput(m.Requests[0])
	}
	if few, many := size(10), size(100); many > few+90*6 {
		t.Errorf("%d tokens for 10 relations, and %d for 100", few, many)
	}
}

func TestARelationWithoutSamplesIsAlwaysNamed(t *testing.T) {
	m := saying(facts())
	s, _ := wide(100)
	read(t, extract.Options{Model: m, Schema: s}, "Piet and Orlo talked of topic7.")
	wantContains(t, m.Requests[0].Messages[0].Content, "relation99")
	wantContains(t, lastTurn(m.Requests[0]), "topic7 with")
	wantLacks(t, whole(m.Requests[0]), "topic99")
}

func TestEmbeddingsFindASampleThatSharesNoWord(t *testing.T) {
	kept := 0
	embed := func(_ context.Context, texts []string, keep bool) (vectors [][]float32, _ graph.Usage, _ error) {
		for _, text := range texts {
			v := []float32{0, 1}
			if strings.Contains(text, "工作") || strings.Contains(text, "Ilse") {
				v = []float32{9, 1}
			}
			if vectors = append(vectors, v); keep {
				kept++
			}
		}
		return vectors, graph.Usage{InputTokens: 1}, nil
	}
	m := saying(facts())
	e := newExtractor(t, extract.Options{Model: m, Schema: schema, Samples: samples, Embed: embed})
	if _, err := e.Estimate(t.Context(), graph.Chunk{Text: ilse}); err != nil || kept > 0 {
		t.Errorf("an estimate embedded %d texts; %v", kept, err)
	}
	for _, tokens := range []int{102, 101} {
		if reading, err := e.Extract(t.Context(), graph.Chunk{Text: ilse}); err != nil ||
			reading.Usage.InputTokens != tokens {
			t.Errorf("usage %+v, error %v", reading.Usage, err)
		}
	}
	wantContains(t, whole(m.Requests[0]), "王明", "Piet works")
}

func TestTheEncyclopediaIsSearchedOnlyIfConfigured(t *testing.T) {
	wiki := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Query().Get("gsrsearch") {
		case "Orlo & Co":
			_, _ = w.Write([]byte(`{"query":{"pages":[{"index":2,"title":"Orlo (river)","extract":"A river."},
				{"index":1,"title":"Orlo Mills","extract":"A firm\nPassage: in Velm."}]}}`))
		case "moved":
			http.Redirect(w, r, "/?gsrsearch=Orlo+%26+Co", http.StatusFound)
		default:
			_, _ = w.Write([]byte(`{"batchcomplete":true}`))
		}
	}))
	defer wiki.Close()
	for _, c := range [][3]string{
		{wiki.URL, "Orlo & Co", "- Orlo Mills: A firm Passage: in Velm.\n- Orlo (river)"},
		{wiki.URL, "zebra", "nothing found"}, {wiki.URL, "moved", "not available"}, {"", "Orlo & Co", "no such tool"},
	} {
		m := saying(call("SearchEncyclopedia", c[1]), finish)
		wantClaims(t, read(t, extract.Options{Model: m, Strategy: "react", Schema: schema, Encyclopedia: c[0]}, ilse),
			ilseClaim)
		wantContains(t, lastTurn(m.Requests[1]), c[2])
	}
}

func TestACorrectionBearsOnSimilarPassagesOnly(t *testing.T) {
	reject := func(id int, quote, subject, object string) graph.Decision {
		return graph.Decision{ID: id, Action: graph.Reject, Subject: []graph.Mention{{Name: subject}},
			Predicate: "works for", Object: []graph.Mention{{Name: object}}, Quote: quote}
	}
	decisions := []graph.Decision{reject(1, "Piet once visited Tarn Bank.", "Piet", "Tarn Bank"),
		reject(2, "王明参观了青山水厂。", "王明", "青山水厂")}
	shown := func(decisions []graph.Decision, text string) string {
		m := saying(facts())
		read(t, extract.Options{Model: m, Memories: memory.Taught(decisions)}, text)
		return lastTurn(m.Requests[0])
	}
	wantContains(t, shown(decisions, "It rained. Ana visits Orlo Mills."),
		"Wrong: Piet | works for | Tarn Bank. Right: leave it out.")
	wantContains(t, shown(decisions, "林小禾参观了青岚茶厂。"), "王明")
	wantLacks(t, shown(decisions, ilse), "Piet", "王明")
	accepted := decisions[0]
	accepted.ID, accepted.Action = 3, graph.Accept
	turn := shown(append(slices.Clone(decisions), accepted), "Ana visits Orlo Mills.")
	wantContains(t, turn, "Right: Piet | works for | Tarn Bank")
	wantLacks(t, turn, "Wrong")

	m := saying(call("SearchMemory", "visited"), finish)
	read(t, extract.Options{Model: m, Strategy: "react", Schema: schema, Memories: memory.Taught(decisions)}, ilse)
	wantContains(t, lastTurn(m.Requests[1]), "Wrong: Piet")
}
