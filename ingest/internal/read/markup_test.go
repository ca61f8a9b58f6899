package read_test

import (
	"archive/zip"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata/ingest/internal/chunk"
	"github.com/relata/relata/ingest/internal/read"
)

func TestFrontMatterIsMetadataAndInNoChunk(t *testing.T) {
	const text = "---\ntitle: \"Orlo: a history\"\nversion: 1.10\ntags: [mills, steel]\nnested: {a: 1}\n---\nOne.\n"
	r := newReader(t, read.Options{})
	expect(t, describe(r.File(t.Context(), writeFile(t, "a.md", text))),
		text+" {tags=mills, steel} {title=Orlo: a history} {version=1.10}")
	for text, want := range map[string]string{text: "One.", "---\nIlse runs Orlo.\n---": "---\nIlse runs Orlo.\n---"} {
		pieces := chunk.Split(text, only(t, r, "a.md", text).Layout, 4000)
		if len(pieces) != 1 || text[pieces[0].Start:pieces[0].End] != want {
			t.Errorf("%q has the pieces %v", text, pieces)
		}
	}
}

func TestMarkdownContext(t *testing.T) {
	text := "---\na: 1\n---\nOrlo\n====\n\n## Sites\n\n## Staff ##\n\n```sh\n# a comment\n```\n\nAll of them:\n" +
		"Name | Role\n--- | :-:\n" + strings.Repeat("Ilse | Director\n", 30)
	expect(t, lastContext(only(t, newReader(t, read.Options{}), "a.md", text), 100),
		"Orlo", "## Staff ##", "Name | Role")
}

func TestHTML(t *testing.T) {
	runFiles(t, []fileCase{
		{
			name: "main content.html",
			data: `<title>Orlo</title><style>p{}</style><div>Log in</div><main><nav>Home</nav><h1>Orlo <b>Mills</b></h1>
				<p>Ilse&nbsp;runs <a href=x>Or&shy;lo</a>
				&amp; Tarn.<br>Piet<script>x()</script> does not.<p hidden>Old<ul><li><p>One<li>Two</ul></main>`,
			want: []string{"# Orlo Mills\n\nIlse runs Orlo & Tarn.\nPiet does not.\n\n- One\n\n- Two {title=Orlo}"},
		},
		{
			name: "no main element.html",
			data: `<header><nav>Home</nav>Site</header><div class="x sidebar">More</div>
				<article><header>By Ilse</header>
				<h2 id=menu>Menu</h2>Tea</article><aside>Also</aside><footer>Imprint</footer>`,
			want: []string{"By Ilse\n\n## Menu\n\nTea"},
		},
		{
			name: "table.html",
			data: `<table><caption>Staff</caption><tr><th>Firm<th colspan=2>Name<th>Age
				<tr><td rowspan=2>Orlo<td><p>Ilse<p>M.<td>Roth<td>42<tr><td>Piet<td><td>7</table>`,
			want: []string{"Staff\n\n| Firm | Name |  | Age |\n| Orlo | Ilse; M. | Roth | 42 |\n| Orlo | Piet |  | 7 |"},
		},
		{
			name: "layout table.html", data: "<table><tr><td><h1>Orlo</h1>One<td>Two</table>",
			want: []string{"# Orlo\n\nOne\n\nTwo"},
		},
		{
			name: "application.html", data: "<div id=app></div><script src=a.js></script>",
			want: []string{"error: scripts"},
		},
	})
}

func archive(t testing.TB, fill func(*zip.Writer) error) string {
	t.Helper()
	var data strings.Builder
	w := zip.NewWriter(&data)
	if err := fill(w); err != nil {
		t.Fatal(err)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

// claimsSize makes an archive whose directory says that it unpacks to size bytes.
func claimsSize(t testing.TB, size uint64) string {
	return archive(t, func(w *zip.Writer) error {
		_, err := w.CreateRaw(&zip.FileHeader{Name: "word/document.xml", UncompressedSize64: size})
		return err
	})
}

// zipped makes an archive of names and contents.
func zipped(t testing.TB, parts ...string) string {
	return archive(t, func(w *zip.Writer) error {
		for pair := range slices.Chunk(parts, 2) {
			part, err := w.CreateHeader(&zip.FileHeader{Name: pair[0]})
			if err != nil {
				return err
			}
			if _, err := io.WriteString(part, pair[1]); err != nil {
				return err
			}
		}
		return nil
	})
}

// docx makes a Word file with the given body and other parts, and German style ids.
func docx(t testing.TB, body string, parts ...string) string {
	return zipped(t, append(parts,
		"word/document.xml", "<w:document><w:body>"+body+"</w:body></w:document>",
		"word/styles.xml", `<w:styles><w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>
			<w:style w:styleId="Geheim"><w:rPr><w:vanish/></w:rPr></w:style>
			<w:style w:styleId="Intern"><w:basedOn w:val="Geheim"/></w:style>
			<w:style w:styleId="Klausel"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style></w:styles>`)...)
}

func run(text string) string  { return "<w:r><w:t>" + text + "</w:t></w:r>" }
func para(text string) string { return "<w:p>" + run(text) + "</w:p>" }

func row(cells ...string) string {
	return "<w:tr><w:tc>" + strings.Join(cells, "</w:tc><w:tc>") + "</w:tc></w:tr>"
}

func table(rows ...string) string { return "<w:tbl>" + strings.Join(rows, "") + "</w:tbl>" }

const heading = `<w:p><w:pPr><w:pStyle w:val="berschrift1"/></w:pPr><w:r><w:t>Staff</w:t></w:r></w:p>`

func TestDOCX(t *testing.T) {
	const merged = "<w:tcPr><w:vMerge/></w:tcPr><w:p/>"
	runFiles(t, []fileCase{
		{
			name: "tables in reading order.docx",
			data: docx(t, heading+table(row(para("Firm"), para("Name")), row(para("Orlo"), para("Ilse")+para("Roth")),
				row(merged, table(row(para("Piet"), para("Ana")))))+para("After")),
			want: []string{"## Staff\n\n| Firm | Name |\n| Orlo | Ilse; Roth |\n| Orlo | Piet, Ana |\n\nAfter"},
		},
		{
			name: "tracked changes and fields.docx",
			data: docx(t, "<w:p>"+run("Il")+run("se")+"<w:r><w:tab/><w:instrText>PAGE</w:instrText></w:r><w:del>"+
				run("ran")+"</w:del><w:ins>"+run("runs")+"</w:ins><w:moveFrom>"+run("Tarn")+"</w:moveFrom></w:p>"),
			want: []string{"Ilse runs"},
		},
		{
			name: "text box.docx",
			data: docx(t, "<w:p><w:r><AlternateContent><Choice><w:txbxContent>"+para("Box")+"</w:txbxContent></Choice>"+
				"<Fallback><w:txbxContent>"+para("Box")+"</w:txbxContent></Fallback></AlternateContent></w:r>"+
				run("One")+"</w:p>"),
			want: []string{"Box\n\nOne"},
		},
		{name: "pictures.docx", data: docx(t, "<w:p><w:r><w:drawing><blip/></w:drawing></w:r></w:p>"),
			want: []string{"error: OCR"}},
		{name: "broken.docx", data: docx(t, "<w:p>"), want: []string{"error: damaged"}},
		{name: "renamed.docx", data: xlsx(t), want: []string{"error: no Word document"}},
		{name: "empty.docx", want: []string{"error: empty"}},
	})
}

func TestDOCXHeaderIsRepeatedWhenATableIsSplit(t *testing.T) {
	data := docx(t, heading+table(row(para("Firm"), para("Name")), strings.Repeat(row(para("Orlo"), para("Ilse")), 30)))
	expect(t, lastContext(only(t, newReader(t, read.Options{}), "a.docx", data), 100),
		"## Staff", "| Firm | Name |")
}
