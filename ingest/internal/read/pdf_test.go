package read_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest/internal/chunk"
	"github.com/relata/relata/ingest/internal/read"
)

// pdf makes a file with a page for each content stream. Trailer is added to its trailer dictionary, and what a stream
// has before a NUL to its page's.
func pdf(trailer string, pages ...string) string {
	const fonts = "/F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>/B<</Type/Font/Subtype/Type1/BaseFont/" +
		"Helvetica-Bold>>" +
		"/U<</Type/Font/Subtype/Type0/BaseFont/X/Encoding/Identity-H/DescendantFonts[<</Type/Font/Subtype/" +
		"CIDFontType2" +
		"/BaseFont/X/DW 600/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>>>]>>"
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", "", "<<" + fonts + ">>"}
	kids := ""
	for _, page := range pages {
		entries, content, ok := strings.Cut(page, "\x00")
		if !ok {
			entries, content = "", page
		}
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(objects,
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font 3 0 R>>/Contents %d 0 R%s>>",
				len(objects)+2, entries),
			fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), content))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(pages), kids)
	return assemble(trailer, objects...)
}

func assemble(trailer string, objects ...string) string {
	data, table := "%PDF-1.4\n", "0000000000 65535 f \n"
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(data))
		data += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%sxref\n0 %d\n%strailer\n<</Size %[2]d/Root 1 0 R%[4]s>>\nstartxref\n%d\n%%%%EOF\n",
		data, len(objects)+1, table, trailer, len(data))
}

// lines draws text downwards from the height y.
func lines(y, size int, texts ...string) string { return linesAt(72, y, size, texts...) }

func linesAt(x, y, size int, texts ...string) string {
	content := ""
	for i, text := range texts {
		content += fmt.Sprintf("BT /F %d Tf %d %d Td (%s) Tj ET\n", size, x, y-i*size*12/10, text)
	}
	return content
}

// cells draws rows, whose cells are between bars, in columns 130 points apart.
func cells(y, step int, rows ...string) string {
	content := ""
	for i, row := range rows {
		for c, cell := range strings.Split(row, "|") {
			content += linesAt(72+130*c, y-i*step, 10, cell)
		}
	}
	return content
}

// rules draws lines, each from x and y to x and y.
func rules(ends ...[4]int) string {
	content := ""
	for _, e := range ends {
		content += fmt.Sprintf("%d %d m %d %d l S\n", e[0], e[1], e[2], e[3])
	}
	return content
}

const photo = "q 500 0 0 600 50 90 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q\n"

func pageOf(doc graph.Document, word string) int {
	page, _ := slices.BinarySearch(doc.Pages, strings.Index(doc.Text, word)+1)
	return page
}

func TestPDF(t *testing.T) {
	r := newReader(t, read.Options{}) // shared, since the engine is slow to start
	file := func(data string) []string { return describe(r.File(t.Context(), writeFile(t, "a.pdf", data))) }
	framed := func(page int, body string) string {
		return lines(760, 9, "Orlo annual report") + body + lines(30, 9, fmt.Sprintf("Page %d of 4", page))
	}
	report := pdf("",
		framed(1, lines(680, 20, "History")+lines(650, 11, "Ilse founded the manu-", "facturer of the KT-", "310 in")),
		framed(2, lines(680, 11, "the town of Velm, with a loan from", "Tarn Bank")+lines(620, 11, "Piet joined.")),
		framed(3, ""),
		framed(4, lines(680, 11, "Ana left.")))

	t.Run("bad files are explained", func(t *testing.T) {
		key := "<" + strings.Repeat("ab", 32) + ">"
		locked := "/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O" + key + "/U" + key + ">>"
		expect(t, file(pdf(locked, lines(680, 11, "Secret"))), "error: locked with a password")
		expect(t, file(report[:len(report)/2]), "error: cut short")
		expect(t, file("<html>Not found</html>"), "error: no PDF header")
		expect(t, file("%PDF-1.4\n%%EOF"), "error: damaged")
	})
	t.Run("pages without running lines", func(t *testing.T) {
		expect(t, file(report), "# History\n\nIlse founded the manufacturer of the KT-310 in the town of Velm, "+
			"with a loan from Tarn Bank\n\nPiet joined.\n\nAna left.")
		doc := only(t, r, "a.pdf", report).Document
		for word, want := range map[string]int{"# History": 1, "310": 1, "the town": 2, "joined": 2, "Ana": 4} {
			if page := pageOf(doc, word); page != want {
				t.Errorf("%s is on page %d, want %d", word, page, want)
			}
		}
	})
	t.Run("similar sentences are not running lines", func(t *testing.T) {
		part := func(n int) string { return lines(730, 11, fmt.Sprintf("Orlo makes part %d.", n)) }
		expect(t, file(pdf("", part(1), part(2), part(3))),
			"Orlo makes part 1.\n\nOrlo makes part 2.\n\nOrlo makes part 3.")
		expect(t, file(pdf("", lines(763, 11, "Invoice 1041")+part(1), lines(763, 11, "Invoice 1042")+part(2))),
			"Invoice 1041\n\nOrlo makes part 1.\n\nInvoice 1042\n\nOrlo makes part 2.")
	})
	t.Run("more pages than one instance reads", func(t *testing.T) {
		pages := slices.Repeat([]string{""}, 402)
		pages[200], pages[401] = lines(400, 11, "Ilse came."), lines(400, 11, "Piet left.")
		doc := only(t, r, "a.pdf", pdf("", pages...)).Document
		if got := [2]int{pageOf(doc, "Ilse"), pageOf(doc, "Piet")}; got != [2]int{201, 402} {
			t.Errorf("pages %v in %q", got, doc.Text)
		}
	})
	for name, want := range savedPDFs {
		t.Run(name, func(t *testing.T) {
			if got := only(t, r, name, testdata(t, name)).Document.Text; got != want {
				t.Errorf("\n got %q\nwant %q", got, want)
			}
		})
	}
	for _, c := range drawnPDFs() {
		t.Run(c.name, func(t *testing.T) { expect(t, file(pdf("", c.pages...)), c.want) })
	}
	t.Run("fields", func(t *testing.T) {
		expect(t, file(form(true)), "Company: Orlo Mills\n\nTown: Velm\n\nExports: [x]\n\nImports: [ ]")
		// Without their form, as in files that were joined, fields have only their own values.
		expect(t, file(form(false)), "Company: Orlo Mills\n\nTown: 2\n\nExports: [x]\n\nImports: [ ]")
	})
	for _, name := range printedPDFs {
		t.Run(name, func(t *testing.T) {
			text := only(t, r, "a.pdf", testdata(t, name+".pdf")).Document.Text
			for want := range strings.Lines(testdata(t, name+".txt")) {
				if want = strings.TrimSpace(want); !strings.Contains(text, want) {
					t.Errorf("no %q", want)
				}
			}
		})
	}
	t.Run("a table's header goes with its chunks", func(t *testing.T) {
		item := only(t, r, "a.pdf", testdata(t, "table-order.pdf"))
		pieces := chunk.Split(item.Document.Text, item.Layout, 70)
		context := pieces[len(pieces)-1].Context
		if len(context) != 1 || item.Document.Text[context[0].Start:context[0].End] != "| Company | Town | Owner |" {
			t.Errorf("context %v", context)
		}
	})
	t.Run("boxes", func(t *testing.T) { testBoxes(t, r) })
	t.Run("a few unmapped glyphs are marked", func(t *testing.T) {
		item := only(t, r, "a.pdf", pdf("", lines(700, 11, "Orlo Mills paid Tarn Paper a sum of")+
			"BT /U 11 Tf 250 700 Td <00050006> Tj ET"))
		if !strings.HasSuffix(item.Document.Text, "of \ufffd\ufffd") || len(item.Warnings) != 1 ||
			item.Warnings[0].Page != 1 {
			t.Errorf("%q with warnings %v", item.Document.Text, item.Warnings)
		}
	})
}

func testBoxes(t *testing.T, r *read.Reader) {
	of := func(item read.Item, quote string) []graph.Box {
		start := strings.Index(item.Document.Text, quote)
		found, err := item.Boxes.Of(graph.Span{Start: start, End: start + len(quote)})
		if err != nil || start < 0 {
			t.Fatal(quote, err)
		}
		return found
	}
	near := func(b graph.Box, page int, x, y float64) bool {
		return b.Page == page && math.Abs(b.Left-x) < 0.02 && b.Top < y && y < b.Bottom && b.Bottom-b.Top < 0.2
	}
	item := only(t, r, "a.pdf", testdata(t, "page-break.pdf"))
	if b := of(item, "Brenna Holdings for"); len(b) != 2 || !near(b[0], 1, 0.78, 0.89) || !near(b[1], 2, 0.1, 0.095) {
		t.Errorf("a quote over two pages: %v", b)
	}
	if b := of(item, "Figures are unaudited."); len(b) != 1 || !near(b[0], 1, 0.11, 0.938) {
		t.Errorf("a note: %v", b)
	}
	item = only(t, r, "a.pdf", testdata(t, "table-gaps.pdf"))
	if b := of(item, "| Brenna Glass |  | Tarn Paper |"); len(b) != 2 || !near(b[1], 1, 0.6, 0.13) {
		t.Errorf("a row: %v", b)
	}
	item = only(t, r, "a.pdf", pdf("", "/Rotate 90\x00"+lines(700, 11, "Ilse came.")))
	if b := of(item, "Ilse came."); len(b) == 0 || !near(b[0], 1, 0.88, 0.13) {
		t.Errorf("a turned page: %v", b)
	}
}

func testdata(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// printedPDFs were made by internal/dev/pages. Beside each are its sentences and rows.
var printedPDFs = []string{"printed/chromium-en-1", "printed/office-en-2", "printed/office-ar-6", "printed/office-zh-9"}

func BenchmarkPDF(b *testing.B) {
	r := newReader(b, read.Options{})
	pages := func(name string) (n int) {
		for item, err := range r.File(b.Context(), filepath.Join("testdata", name+".pdf")) {
			if n = len(item.Document.Pages); err != nil {
				b.Fatal(err)
			}
		}
		return n
	}
	pages(printedPDFs[0]) // starts the engine
	total := 0
	for b.Loop() {
		for _, name := range printedPDFs {
			total += pages(name)
		}
	}
	b.ReportMetric(float64(total)/b.Elapsed().Seconds(), "pages/s")
}
