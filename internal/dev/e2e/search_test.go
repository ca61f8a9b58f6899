package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
)

func (w *world) passages(text string, limit int, in ...string) []graph.Passage {
	w.Helper()
	return get(w, func(s *relata.Workspace) (relata.Hits, error) {
		return s.In(in...).Search(w.Context(), text, relata.QueryOptions{Limit: limit})
	}).Passages
}

func (w *world) search(text string, limit int, in ...string) (documents []string) {
	w.Helper()
	for _, p := range w.passages(text, limit, in...) {
		documents = append(documents, string(p.Document))
	}
	return documents
}

// noise writes documents that share a question's common words, and none of its names.
func (w *world) noise(format string) {
	for i := range 20 {
		w.write(fmt.Sprintf("noise/%d.txt", i), fmt.Sprintf(format, i))
	}
}

func TestSearchFollowsNamesInAnyScript(t *testing.T) {
	for name, c := range map[string]struct{ question, first, second, noise, link string }{
		"capitals": {
			"Where was the director of Salt Harbour born?", "Salt Harbour is a 1951 drama directed by Ioana Drăguș.",
			"Ioana Dragus (1910–1988) grew up in Mediaș.", "The director of film %d was born in a town.", "Ioana Drăguș",
		},
		"lower case": {
			"where was the director of salt harbour born?", "salt harbour is a drama directed by ioana dragus.",
			"ioana dragus grew up in medias.", "the director of drama %d was born in a town.", "ioana dragus",
		},
		"Chinese": {
			"盐港的导演出生在哪里？", "盐港是一部电影，由林青岚执导。", "林青岚，苏州人，早年学画。", "第%d部电影的导演出生在小镇。", "林青岚",
		},
		"Arabic": {
			"أين ولد مخرج ميناء الملح؟", "ميناء الملح فيلم أخرجه يوسف الخطيب.", "يوسف الخطيب من حلب.",
			"ولد مخرج فيلم %d في قرية.", "يوسف الخطيب",
		},
	} {
		t.Run(name, func(t *testing.T) {
			onBothStores(t, func(w *world) {
				w.write("film.txt", c.first)
				w.write("person.txt", c.second)
				w.noise(c.noise)
				w.index()
				w.equal("found", w.search(c.question, 2), []string{"film.txt", "person.txt"})
				w.holds(w.passages(c.question, 2)[1].Why, "shares the name “"+c.link+"” with film.txt")
			})
		})
	}
}

func TestAComparisonFindsBothSidesAndWhatEachLeadsTo(t *testing.T) {
	w := newWorld(t)
	w.write("1.md", "# Salt Harbour\n\nSalt Harbour is a Dutch film directed by Piet Vos, starring Jon Berg and Ana Pop.")
	w.write("2.md", "# A Door in the Wind\n\nA Door in the Wind is a film that Henry II, Count of Tarn, directed.")
	w.write("3.md", "# Piet Vos (painter)\n\nPieter Jan Vos (1901–1970) made pictures.")
	w.write("4.md", "# Henry II of Tarn\n\nHenry II (1899–1950) made pictures.")
	w.write("5.md", "# Salt Lake\n\nSalt Lake is a film directed by Ilse Roth, starring Jon Berg.")
	w.noise("Wind %d is a Dutch film whose director died.")
	w.index()
	found := w.search("Which film has the director who died first, Salt Harbour or A Door In The Wind?", 4)
	w.equal("found", slices.Sorted(slices.Values(found)), []string{"1.md", "2.md", "3.md", "4.md"})
}

func TestSearchForANameListsThePassagesThatHaveItFirst(t *testing.T) {
	onBothStores(t, func(w *world) {
		w.write("a.txt", "Mediaș is the seat of Orlo Mills.")
		w.write("b.txt", "Orlo Mills makes cloth.")
		w.write("c.txt", strings.Repeat("The road goes on. ", 50), "It ends near MEDIAŞ.")
		w.index()
		w.equal("found", w.search("Medias", 5), []string{"a.txt", "c.txt", "b.txt"})
		w.equal("a word in another form", w.search("roads", 5)[0], "c.txt")
		for _, text := range []string{"", "?!", `" OR ^ NOT(`, "\xff", "nothing"} {
			w.equal("found for "+text, w.search(text, 5), []string(nil))
		}
	})
}

func TestSearchWithinPatternsNeitherCutsFirstNorPassesThroughOthers(t *testing.T) {
	onBothStores(t, func(w *world) {
		w.write("film.txt", "Salt Harbour was directed by Piet Vos.")
		w.write("kept/person.txt", "Piet Vos grew up in Velm.")
		w.write("kept/long.txt", strings.Repeat("The road goes on. ", 50), "It ends at a harbour.")
		for i := range 80 {
			w.write(fmt.Sprintf("other/%d.txt", i), "A harbour, and harbour ", fmt.Sprint(i))
		}
		w.index()
		w.equal("found", w.search("Salt Harbour", 3, "kept"), []string{"kept/long.txt"})
	})
}

func TestSearchUsesAliasesAndFacts(t *testing.T) {
	onBothStores(t, func(w *world) {
		w.write("a.txt", w.knows("Orlo Mills buys from Skar Boats and is run by Ilse Roth.",
			"Orlo Mills:Company | buys from | Skar Boats:Company", "Orlo Mills:Company | run by | Ilse Roth:Person"))
		w.write("b.txt", w.says("Tarn Weaving:Company | owns | Velm Glass:Company"))
		w.write("c.txt", w.says("Ilse Berg:Person | lives in | Porto:Place"))
		w.write("d.txt", w.says("Ilka Nagy:Person | plays | Chess:Game"))
		w.noise("Nothing is said in note %d.")
		w.ingest()
		w.decide(relata.Correction{Action: graph.Merge, Subject: "Orlo Mills", Object: "Tarn Weaving"})
		w.decide(relata.Correction{Action: graph.Merge, Subject: "Ilse Roth", Object: "Ilka Nagy"})
		why := map[graph.DocumentID]string{}
		for _, p := range w.passages("Which game does the person who runs Orlo Mills like?", 4) {
			why[p.Document] = p.Why
		}
		w.holds(why["b.txt"], "“Tarn Weaving”, another name of “Orlo Mills”")
		w.holds(why["d.txt"], "“Ilka Nagy” with a.txt (there as “Ilse Roth”)")
	})
}

func TestSearchForWordsThatAreEverywhereStillRanks(t *testing.T) {
	w := newWorld(t)
	var rows []string
	for i := range 1600 {
		rows = append(rows, fmt.Sprintf(`{"id":%d,"text":"a risk is listed here as number %d"}`+"\n", i, i))
	}
	w.write("rows.jsonl", append(rows, `{"id":"best","text":"risk upon risk"}`)...)
	w.index()
	w.equal("found", w.search("risk", 1), []string{"rows.jsonl#best"})
}

func TestRecallIsScoredWithNoModel(t *testing.T) {
	w := newWorld(t)
	w.write("in/rows.jsonl", `{"id":"p1","text":"Orlo makes cloth."}`+"\n"+`{"id":"p11","text":"Tarn sells water."}`)
	w.write("in/b.txt", "Velm is a town.")
	w.index()
	w.config.Model = config.Model{}
	questions, err := relata.ReadQuestions(w.beside("questions.jsonl",
		`{"question":"Orlo and Velm?","accepted":["cloth"],"documents":["p1","b.txt"]}`+"\n"+
			`{"question":"Tarn?","documents":["p11","1"]}`+"\n"+`{"question":"Who?","answers":[]}`))
	w.must(err)
	marks := get(w, func(s *relata.Workspace) (graph.Marks, error) {
		return s.EvalQuestions(w.Context(), questions, relata.AskOptions{}, nil)
	})
	w.equal("searched, recall, all", []any{marks.Searched, *marks.RecallAt5, *marks.AllIn8}, []any{2, 0.75, 0.5})
}
