package serve_test

import (
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

// longReport has a fact at each end of three sections' worth of text.
func longReport() string {
	text := "青岚茶厂 sent its greetings 🙂. Zoë Roth runs Orlo Mills.\n\n"
	for i := range 70 {
		text += strings.Repeat(fmt.Sprintf("In week %d the café served what it always serves. ", i), 20) + "\n\n"
	}
	return text + "Velm Yarns supplies Orlo Mills. That is all.\n"
}

func TestSectionsCoverADocumentAndMarkItsFacts(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{files: map[string]string{"long.txt": longReport(), "trade.txt": corpus["trade.txt"]}})
	var text string
	var marked []string
	sections := 0
	for size := 1; len(text) < size; sections++ {
		section := fetch[relata.Section](s, fmt.Sprintf("GET /section?document=long.txt&at=%d", len(text)), nil)
		if section.Start != len(text) || section.Text == "" || len(section.Facts) != len(section.Marks) {
			t.Fatalf("after %d bytes came %d to %d, with %v", len(text), section.Start, section.End, section.Marks)
		}
		text, size = text+section.Text, section.Size
		for i, m := range section.Marks {
			marked = append(marked, text[m.Start:m.End]+" = "+words(section.Facts[i]))
		}
	}
	stored, err := s.workspace.Document(t.Context(), "long.txt")
	if s.ok(err); text != stored.Text || sections != 3 {
		t.Errorf("%d sections hold %d of %d bytes", sections, len(text), len(stored.Text))
	}
	want := []string{
		"Zoë Roth runs Orlo Mills. = Zoë Roth runs Orlo Mills", "Velm Yarns supplies Orlo Mills. = Velm Yarns supplies Orlo Mills",
	}
	if !slices.Equal(marked, want) {
		t.Errorf("the marks are %q", marked)
	}
	s.refused("GET /section?document=absent.txt", nil, http.StatusNotFound, "absent.txt")
	s.refused("GET /page?document=long.txt", nil, http.StatusNotFound, "no PDF or picture")
}

// pdfOf has a page for each line, on which it stands a little lower each time.
func pdfOf(lines ...string) string {
	var kids, pages string
	for i, line := range lines {
		content := fmt.Sprintf("BT /F 12 Tf 40 %d Td (%s) Tj ET", 150-50*i, line)
		kids += fmt.Sprintf("%d 0 R ", 4+2*i)
		pages += fmt.Sprintf("%d 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 400 200]/Resources<</Font<</F 3 0 R>>>>"+
			"/Contents %d 0 R>> endobj\n%[2]d 0 obj <</Length %d>> stream\n%s\nendstream endobj\n", 4+2*i, 5+2*i, len(content), content)
	}
	return fmt.Sprintf("%%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Kids[%s]/Count %d>> endobj\n"+
		"3 0 obj <</Type/Font/Subtype/Type1/BaseFont/Helvetica>> endobj\n%strailer <</Root 1 0 R>>\n%%%%EOF\n", kids, len(lines), pages)
}

var deed = pdfOf("This deed was signed at noon.", "Velm Yarns supplies Orlo Mills.")

// boxedPage returns the page of a document's only mark, and checks that all its ink is in that mark's box.
func (s *site) boxedPage(document string) (drawn string) {
	s.Helper()
	section := fetch[relata.Section](s, "GET /section?document="+document, nil)
	if len(section.Marks) != 1 || len(section.Marks[0].Boxes) != 1 {
		s.Fatalf("%s reads %q, with the marks %v", document, section.Text, section.Marks)
	}
	m := section.Marks[0]
	boxes := fetch[struct{ Items []graph.Box }](s, fmt.Sprintf("GET /boxes?document=%s&start=%d&end=%d", document, m.Start, m.End), nil)
	if !slices.Equal(boxes.Items, m.Boxes) {
		s.Errorf("the quote's boxes are %v, and its mark's %v", boxes.Items, m.Boxes)
	}
	b := m.Boxes[0]
	status, drawn := s.call(fmt.Sprintf("GET /page?document=%s&page=%d", document, b.Page), nil)
	page, err := jpeg.Decode(strings.NewReader(drawn))
	if err != nil {
		s.Fatalf("status %d, %.200s: %v", status, drawn, err)
	}
	const step, slack = 3, 40
	var ink image.Rectangle
	size := page.Bounds().Size()
	for y := 0; y < size.Y; y += step {
		for x := 0; x < size.X; x += step {
			if color.GrayModel.Convert(page.At(x, y)).(color.Gray).Y < 100 {
				ink = ink.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	w, h := float64(size.X), float64(size.Y)
	box := image.Rect(int(b.Left*w), int(b.Top*h), int(b.Right*w), int(b.Bottom*h))
	if ink.Empty() || !ink.In(box.Inset(-step)) || !box.In(ink.Inset(-slack)) {
		s.Errorf("%s has ink in %v, and its box is %v", document, ink, box)
	}
	return drawn
}

func TestAQuoteIsBoxedOnItsPage(t *testing.T) {
	t.Parallel()
	s := newSite(t, setup{files: map[string]string{"deed.pdf": deed}})
	drawn := s.boxedPage("deed.pdf")
	s.refused("GET /page?document=deed.pdf&page=3", nil, http.StatusNotFound, "the last one is page 2")

	s.file("docs/deed.pdf", strings.Replace(deed, "\n", "\n% saved again\n", 1))
	s.boxedPage("deed.pdf")
	s.file("docs/deed.pdf", pdfOf("Another text."))
	s.refused("GET /page?document=deed.pdf", nil, http.StatusNotFound, "has changed since it was read")
	s.ok(os.Remove(filepath.Join(s.dir, "docs/deed.pdf")))
	s.refused("GET /page?document=deed.pdf", nil, http.StatusNotFound, "no longer where it was read")

	s.await(s.start("", "sent.pdf", pdfOf("Zoe sent this.", "Orlo Mills is based in Lyon.")), nil)
	s.boxedPage("stdin:sent.pdf")
	s.ok(s.workspace.Backup(t.Context(), filepath.Join(s.dir, "backup")))
	if kept, err := os.ReadDir(filepath.Join(s.dir, "backup/originals")); err != nil || len(kept) != 1 {
		t.Errorf("the backup has the originals %v, %v", kept, err)
	}
	_, err := s.workspace.Remove(t.Context(), []string{"stdin:sent.pdf"})
	s.ok(err)
	if left, err := os.ReadDir(filepath.Join(s.dir, "workspace/originals")); err != nil || len(left) > 0 {
		t.Errorf("a removed upload left %v, %v", left, err)
	}

	mail := "From: zoe@example.org\nSubject: Deed\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n" +
		"--b\nContent-Type: text/plain\n\nHere it is.\n--b\nContent-Type: application/pdf\n" +
		"Content-Disposition: attachment; filename=copy.pdf\n\n" + pdfOf("Orlo Mills is based in Turin.") + "\n--b--\n"
	_, err = s.workspace.Ingest(t.Context(), []string{s.file("docs/post.eml", mail)}, relata.RunOptions{})
	s.ok(err)
	attached := fetch[struct{ Items []string }](s, "GET /documents?q=copy.pdf", nil).Items
	if len(attached) != 1 {
		t.Fatalf("the attachments are %q", attached)
	}
	s.boxedPage(url.QueryEscape(attached[0]))

	t.Run("in a scan, and on the screen", func(t *testing.T) {
		if _, err := exec.LookPath("tesseract"); err != nil && os.Getenv("RELATA_TEST_REQUIRE") != "1" {
			t.Skip("there is no Tesseract on PATH")
		}
		s.await(s.start("", "scan.jpg", drawn), nil)
		s.boxedPage("stdin:scan.jpg")
		b := newBrowser(t)
		b.open(s.url + "/#/documents?id=stdin:scan.jpg")
		b.see(".page-label", "OCR")
		b.see(".sheet canvas", "")
		b.click("a.box", "")
		b.click(".triple", "Velm Yarns")
		b.see("#evidence summary", "OCR")
		b.see("#evidence .note", "may be misread")
		b.see("#evidence canvas ~ .box", "")
		b.see("#evidence .note", "no longer where it was read") // the other source, whose text is still shown
		b.until(`document.querySelectorAll("#evidence mark").length === 2`)
	})
}
