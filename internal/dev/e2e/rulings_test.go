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

func (w *world) stating(predicate string) []graph.Fact {
	return slices.DeleteFunc(w.facts(), func(f graph.Fact) bool { return f.Predicate != predicate })
}

func TestARejectedFactStaysAwayWhenItsEntityGetsAnotherName(t *testing.T) {
	const short, full = "Orlo:Company | supplies | Tarn Paper:Company", "Orlo Mills:Company | supplies | Tarn Paper:Company"
	const based = "Orlo Mills:Company | is based in | Velm:City"
	const formerly = "Velm Textiles, formerly Orlo Mills, grew."
	type files map[string][]string
	for name, c := range map[string]struct{ before, after files }{
		"a fuller name at the top": {files{"a": {short}}, files{"a": {based, short}}},
		"and in another document":  {files{"a": {short}}, files{"a": {based, short}, "b": {full}}},
		"and the file is renamed":  {files{"a": {short}}, files{"b": {based, short}}},
		"the fuller name goes":     {files{"a": {based, short}}, files{"a": {short}}},
		"a near match": {files{"a": {full}},
			files{"a": {full}, "b": {"Orlo Mils:Company | supplies | Tarn Paper:Company"}}},
		"formerly": {files{"a": {full}},
			files{"a": {full}, "b": {formerly, "Velm Textiles:Company | supplies | Tarn Paper:Company"}}},
		"formerly, and the old name is out of use": {files{"a": {full}},
			files{"b": {formerly, "Velm Textiles:Company | supplies | Tarn Paper:Company"}}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.edit(func() { w.same = func(a, b string) bool { return strings.Contains(a+b, "Mils") } })
			ingest := func(all files) {
				w.remove("")
				for name, lines := range all {
					var sentences []string
					for _, line := range lines {
						if strings.Contains(line, " | ") {
							line = w.says(line)
						}
						sentences = append(sentences, line)
					}
					w.write(name+".txt", sentences...)
				}
				w.ingest()
			}
			ingest(c.before)
			w.decide(relata.Correction{Action: graph.Reject, Fact: w.stating("supplies")[0].ID})
			ingest(c.after)
			w.equal("rejected facts", triples(w.stating("supplies")), []string(nil))
			w.sound()
			w.equal("facts back by undoing it", len(w.undo(0).Gained), 1)
			w.sound()
		})
	}
}

func TestARejectionSparesTheSameClauseAboutAnotherFirm(t *testing.T) {
	w := newWorld(t)
	clause := w.says("The Supplier:Company | delivers | steel:Material")
	w.write("a.txt", `Orlo Mills (the "Supplier") signed.`, clause)
	w.write("b.txt", `Tarn Steel (the "Supplier") signed.`, clause)
	w.ingest()
	w.decide(relata.Correction{Action: graph.Reject, Subject: "Orlo Mills", Predicate: "delivers", Object: "steel"})
	w.has("Tarn Steel | delivers | steel")
}

// renameAfterRejecting rejects a new fact, and then has its document and others call its entities by other names.
func renameAfterRejecting(w *world, r *rand.Rand, sentences []string) {
	name := pick(r, tangledNames)
	statement := w.says(pick(r, []string{name + " | supplies | Quill:Company", "Quill:Company | supplies | " + name}))
	w.write("ruled.txt", statement)
	w.ingest()
	w.decide(relata.Correction{Action: graph.Reject, Fact: w.stating("supplies")[0].ID})
	for i := range 3 {
		w.write("ruled.txt", pick(r, sentences[:4]), pick(r, sentences), pick(r, sentences), statement)
		w.write(fmt.Sprint("renaming", i, ".txt"), pick(r, sentences[:4]), pick(r, sentences))
		w.ingest()
		w.equal("rejected facts", triples(w.stating("supplies")), []string(nil))
	}
}
