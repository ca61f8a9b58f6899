package read_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/relata/relata/ingest/internal/read"
)

// pdf makes a file with a page for each content stream. Trailer is added to its trailer dictionary.
func pdf(trailer string, pages ...string) string {
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"}
	kids := ""
	for _, content := range pages {
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(objects,
			"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"+
				fmt.Sprintf("/Contents %d 0 R>>", len(objects)+2),
			fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), content))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(pages), kids)
	data, table := "%PDF-1.4\n", "0000000000 65535 f \n"
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(data))
		data += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%sxref\n0 %d\n%strailer\n<</Size %[2]d/Root 1 0 R%[4]s>>\nstartxref\n%d\n%%%%EOF\n",
		data, len(objects)+1, table, trailer, len(data))
}

// lines draws text downwards from the height y.
func lines(y, size int, texts ...string) string {
	content := ""
	for i, text := range texts {
		content += fmt.Sprintf("BT /F %d Tf 72 %d Td (%s) Tj ET\n", size, y-i*size*12/10, text)
	}
	return content
}

const image = "q 500 0 0 600 50 90 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q\n"

func TestPDF(t *testing.T) {
	r := newReader(t, read.Options{}) // shared, since the engine is slow to start
	file := func(data string) []string { return describe(r.File(t.Context(), writeFile(t, "a.pdf", data))) }
	framed := func(page int, body string) string {
		return lines(760, 9, "Orlo annual report") + body + lines(30, 9, fmt.Sprintf("Page %d of 4", page))
	}
	report := pdf("",
		framed(1, lines(680, 20, "History")+lines(650, 11, "Ilse founded the manu-", "facturer of the KT-", "310 in")),
		framed(2, lines(680, 11, "Velm in 1999, with a loan from", "Tarn Bank")+lines(620, 11, "Piet joined.")),
		framed(3, image),
		framed(4, lines(680, 11, "Ana left.")))

	t.Run("bad files are explained", func(t *testing.T) {
		key := "<" + strings.Repeat("ab", 32) + ">"
		locked := "/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O" + key + "/U" + key + ">>"
		expect(t, file(pdf(locked, lines(680, 11, "Secret"))), "error: locked with a password")
		expect(t, file(pdf("", image)), "error: ocrmypdf")
		expect(t, file(pdf("", framed(1, image), framed(2, image))), "error: ocrmypdf")
		expect(t, file(report[:len(report)/2]), "error: cut short")
		expect(t, file("<html>Not found</html>"), "error: no PDF header")
		expect(t, file("%PDF-1.4\n%%EOF"), "error: damaged")
	})
	t.Run("pages without running lines", func(t *testing.T) {
		expect(t, file(report), "# History\n\nIlse founded the manufacturer of the KT-310 in\n"+
			"Velm in 1999, with a loan from\nTarn Bank\n\nPiet joined.\nAna left. {unread_pages=3}")
		doc := only(t, r, "a.pdf", report).Document
		for word, want := range map[string]int{"History": 1, "310": 1, "Velm": 2, "joined": 2, "Ana": 4} {
			page := 0
			for page < len(doc.Pages) && doc.Pages[page] <= strings.Index(doc.Text, word) {
				page++
			}
			if page != want {
				t.Errorf("%s is on page %d, want %d", word, page, want)
			}
		}
	})
	t.Run("similar sentences are not running lines", func(t *testing.T) {
		part := func(n int) string { return lines(750, 11, fmt.Sprintf("Orlo makes part %d.", n)) }
		expect(t, file(pdf("", part(1), part(2), part(3))),
			"Orlo makes part 1.\nOrlo makes part 2.\nOrlo makes part 3.")
		expect(t, file(pdf("", lines(763, 11, "Invoice 1041")+part(1), lines(763, 11, "Invoice 1042")+part(2))),
			"Invoice 1041\nOrlo makes part 1.\nInvoice 1042\nOrlo makes part 2.")
	})
}
