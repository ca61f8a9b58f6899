package e2e

import "testing"

func TestANameThatGrammarChangesIsKeptWithTheWordsAsWritten(t *testing.T) {
	w := newWorld(t)
	for name, c := range map[string]struct{ sentence, subject, object string }{
		"particle.txt":  {"افتتحت مكتبة الهلال فرعا ببيروت.", "مكتبة الهلال", "بيروت"},
		"inflected.txt": {"Marek Sowa spotkał się z Ewą Zielińską.", "Marek Sowa", "Ewa Zielińska"},
		"ordinal.txt":   {"Die Kolm AG lieferte am 4. März ca. 3 Mio. Stück für das 5. Werk der Sund KG.", "Kolm AG", "Sund KG"},
	} {
		w.replies(map[string]string{
			c.sentence: `{"facts":[{"subject":"` + c.subject + `","predicate":"knows","object":"` + c.object + `"}]}`,
		})
		w.write(name, c.sentence)
		w.ingest()
		found := w.entities(c.object)
		w.equal("entities named "+c.object, len(found), 1)
		w.equal("the quote", quotes(found[0].Facts[0]), []string{c.sentence})
	}
	w.sound()
}
