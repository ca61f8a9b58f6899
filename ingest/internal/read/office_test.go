package read_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/relata/relata/ingest/internal/read"
)

// stored returns a file's documents, with single line breaks.
func stored(t *testing.T, name string) []string {
	all := describe(newReader(t, read.Options{}).File(t.Context(), filepath.Join("testdata", name)))
	for i := range all {
		all[i] = strings.ReplaceAll(all[i], "\n\n", "\n")
	}
	return all
}

func TestFilesAreReadAsAPersonSeesThem(t *testing.T) {
	const (
		paid    = "Orlo Mills [1] paid €250 [2] for 10^6 m³ of H2O on 3rd May.\n[1] Formerly Orlo Looms.\n"
		clauses = "7. Delivery\n7.1 Orlo delivers.\n7.2 Tarn insures:\n(a) the goods\nBetween.\n8. Payment\n"
		owners  = "| Firm | Owners | Town |\n| Orlo | Ilse Roth; Piet Maas | Velm |\n| Orlo |  | Aske |\nIn a box.\nThe end."
		saved   = "## Article I Supply\n" + paid + "Ilse Roth owns of it.\n" + clauses +
			"## Article II Owners\n" + owners
	)
	for name, want := range map[string]string{
		"superscript.docx": "Orlo Mills [1] is based in Velm.\nTarn Paper raised €250 [2] in May.\n" +
			"The Aske reservoir holds 10^6 litres.",
		"fraction.docx": "Ilse Roth owns 1/3 of Orlo Mills.",
		"strike.docx":   "The supplier is Orlo Mills, and the fee is €55 a bale.",
		"marks.docx": "Orlo is in Lyon.\nRaised $5 million in 2019 [3] and 10^6 units.\nPrice 400\nDose 5 µg of TNF-α\n" +
			"See Clause 4\nIda runs Orlo. !the embedded document…",
		"alt-chunk.docx": " !the embedded document word/afchunk.mht…",
		"numbering.docx": "Article 7 Delivery\n7.1 Orlo Mills delivers to Velm.\n7.2 Tarn Paper insures the goods.\n" +
			"Clause 7.2 ends in 2030.",
		"cell-lines.docx": "| Company | Owners |\n| Orlo Mills | Ilse Roth; Piet Maas; Brenna Glass |\n" +
			"| Tarn Paper | Ada Lund |",
		"marks.html":        "Founded in 1998 [2] by Ida Berg [1,3] with 10^6 euros. Price 400.\n4. four",
		"hidden-cells.html": "| Year | Sum |\n| 2020 | 5 |\n| 2021 | 6 |",
		"empty-title.xhtml": "Orlo is in Lyon.",
		"merged.xlsx": "# Sheet\n| Owner | Company | Town |\n| Brenna Holdings | Orlo Mills | Velm |\n" +
			"| Brenna Holdings | Tarn Paper | Aske |\n| Brenna Holdings | Dorn Yarns | Dorn |\n" +
			"| Brenna Holdings | Aske Dyes | Aske |\n| Brenna Holdings | Velm Looms | Velm |",
		"uncalculated.xlsx": `#1  {who=Ida} !sheet "Sheet": formulas have no saved result (1, from B2 on)…`,

		// LibreOffice saved these three from one document, and python-pptx the last.
		"saved.docx": saved,
		"saved.odt":  saved,
		"saved.epub": "Supply\nOrlo Mills [1] never paid €250 [2] for 10^6 m³ of H2O on 3rd May.\n…",
		"saved.pptx": "# Orlo Mills\nRaised €250 [2] in May\nBased in Velm\nNotes: Ilse Roth signed it.\n# Owners\n" +
			"| Firm | Owner |\n| Orlo | Ilse Roth; Piet Maas |\n| Orlo | Ada Lund |\n|  | Share |\n| Orlo | 57% |\n" +
			"| Tarn | 43% | !page 2: the slide is hidden, and was left out",
	} {
		t.Run(name, func(t *testing.T) { expect(t, stored(t, name), want) })
	}
}

func TestCellsKeepTheirDatesAndCurrencies(t *testing.T) {
	const day = "1962-03-04"
	for name, want := range map[string][]string{
		"number-formats.xlsx": slices.Concat([]string{day, day, "1962-03", day + " 10:30"},
			slices.Repeat([]string{day}, 8),
			[]string{"$1,235", "$1,234.50", "$1,234.50", "$1,235", "1,234.50 €", "€1,234.50"}),
		"saved.xlsx": {"1,234.50 €", "-1,234.50 €", "0.00 €", "£12.50", "£(12.50)", "1,234.50 CHF", "USD 1,235",
			"¥1,235",
			"$1,234.50", "1,234.50 zł", "€ 1,234.50", "£1,235", "1.23E+03", "1234 1/2", "1234.5 kg", "1234.5 days",
			"R$ 1,234.50", "29628:00", "2019-11-11", "2019-11-11 12:00", "2019-11-11", "2019-11", "2019-11-11"},
	} {
		var got []string
		for _, line := range strings.Split(stored(t, name)[0], "\n")[2:][:len(want)] {
			got = append(got, strings.TrimSuffix(line[strings.LastIndex(line, " | ")+3:], " |"))
		}
		expect(t, got, want...)
	}
	// XlsxWriter saves 0 for a formula.
	if text := stored(t, "saved.xlsx")[0]; !strings.Contains(text, "| sum |\n| rich | €250 [2] |") ||
		!strings.Contains(text, "no saved result") {
		t.Errorf("got %s", text)
	}
}

func TestAMergedSubjectIsImportedInEachRow(t *testing.T) {
	parts := unzipped(t, "merged.xlsx")
	for i := range parts {
		parts[i] = strings.NewReplacer(">Owner<", ">subject<", ">Company<", ">object<", ">Town<",
			">type<").Replace(parts[i])
	}
	var subjects []string
	path := writeFile(t, "a.xlsx", zipped(t, parts...))
	for triple, err := range newReader(t, read.Options{}).Triples(t.Context(), path, ignore) {
		subjects = append(subjects, fmt.Sprint(triple.Subject, err))
	}
	expect(t, subjects, slices.Repeat([]string{"Brenna Holdings<nil>"}, 5)...)
}

func styled(properties, text string) string {
	return "<w:r><w:rPr>" + properties + "</w:rPr><w:t>" + text + "</w:t></w:r>"
}

func numbered(id, level int, text string) string {
	return fmt.Sprintf(`<w:p><w:pPr><w:numPr><w:ilvl w:val="%d"/><w:numId w:val="%d"/></w:numPr></w:pPr>%s</w:p>`,
		level, id, run(text))
}

var (
	wordBody = `<w:p><w:pPr><w:pStyle w:val="Klausel"/></w:pPr>` + run("Pay") +
		styled(`<w:rStyle w:val="Intern"/>`, " late") +
		styled(`<w:rStyle w:val="Intern"/><w:vanish w:val="0"/>`, " 5 ") + styled(`<w:rFonts w:ascii="Symbol"/>`, "m") +
		run("g") + `<w:r><w:endnoteReference w:id="2"/></w:r><w:del><w:r><w:endnoteReference w:id="3"/></w:r></w:del></w:p>` +
		numbered(1, 1, "first") + numbered(1, 1, "second") + numbered(1, 0, "Ship") + numbered(2, 0, "Again") +
		`<w:p>` + run("2") + `<m:oMath><m:f><m:num><m:t>1</m:t></m:num><m:den><m:t>a+b</m:t></m:den></m:f></m:oMath>` +
		`<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData></w:fldChar>` +
		`<w:t>inner</w:t><w:fldChar w:fldCharType="end"/><w:sym w:font="Webdings" w:char="F021"/></w:r></w:p>` +
		table(row(para("a"), para("b")), `<w:tr><w:trPr><w:del/></w:trPr><w:tc>`+para("gone")+`</w:tc></w:tr>`) +
		`<w:altChunk r:id="page"/><w:altChunk r:id="rich"/>`
	wordParts = []string{
		"word/numbering.xml", `<n><w:abstractNum w:abstractNumId="0">
			<w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="upperRoman"/><w:lvlText w:val="%1."/></w:lvl>
			<w:lvl w:ilvl="1"><w:start w:val="1"/><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="%1(%2)"/></w:lvl>
			</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2">
			<w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num></n>`,
		"word/endnotes.xml", `<n><w:endnote w:id="2">` + para("A day.") + `</w:endnote><w:endnote w:id="3">` +
			para("Deleted.") + `</w:endnote></n>`,
		"word/_rels/document.xml.rels", `<r><Relationship Id="page" Target="/word/a.mht"/>
			<Relationship Id="rich" Target="b.rtf"/></r>`,
		"word/a.mht", "Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n<p>Caf=C3=A9 Orlo",
		"word/b.rtf", `{\rtf1 Tarn}`,
	}
)

func TestWordStylesNumbersAndEmbeddedDocuments(t *testing.T) {
	got := describe(newReader(t, read.Options{}).File(t.Context(), writeFile(t, "a.docx", docx(t, wordBody,
		wordParts...))))
	expect(t, strings.Split(strings.ReplaceAll(got[0], " !", "\n\n"), "\n\n"),
		"I. Pay 5 µg [i]", "[i] A day.", "I(a) first", "I(b) second", "II. Ship", "I. Again",
		"2 1/(a+b)[x]\uFFFD", "| a | b |",
		"Café Orlo", `a character of the font "webdings"…`, "the embedded document word/b.rtf was not read…")
}

func TestPagesAreReadAsShown(t *testing.T) {
	const (
		links = `<ul><li><a href=a>Tarn Paper</a><li><a href=b>Aske Dyes</a><li><a href=c>Dorn Yarns</a></ul>`
		firms = "- Tarn Paper\n\n- Aske Dyes\n\n- Dorn Yarns"
	)
	for page, want := range map[string]string{
		`<style>.x,#y b{display:none} .x.on{display:inline} @media print{p{display:none}} .c1{vertical-align:super}
			.old{text-decoration:line-through} a:hover{display:none}</style><p id=y>Orlo<b>x</b><i class=x>x</i>
			<i class="x on">paid</i> €<i class=old>4</i>5<i class=c1>2</i> <a>now</a>`: "Orlo paid €5 [2] now",
		`2<sup>1</sup>/<sub>3</sub> of 40 km<sup>2</sup>, $5m<sup>2</sup>, €10<sup>3</sup>, 5×10<sup>−3</sup>, ` +
			`Orlo<sup>TM</sup>, 10<sup><a href=#n>4</a></sup>, Mills<a href=#n>1</a>, clause <a href=#c>7</a>`: "2 1/3 of " +
			"40 km², $5m [2], €10 [3], 5×10^-3, Orlo™, 10 [4], Mills [1], clause 7",
		`<sup>1</sup>Orlo owns <math><mfrac><mn>1</mn><msup><mi>x</mi><mn>2</mn></msup></mfrac>` +
			`<annotation>tex</annotation></math>.`: "[1] Orlo owns 1/(x^2).",
		`<ol type=a><li>One<li value=5>Two</ol><ol style="list-style:none"><li>7.1 Three</ol>`: "a. One\n\ne. Two\n\n7.1 Three",
		`<table><tr><th>A<th>B<th>C<tr><td style="visibility:hidden">x<td><ul><li>Ilse<li>Piet</ul><td rowspan=2>z` +
			`<tr><td>Total<br>sum<tbody hidden><tr><td>x</table>`: "| A | B | C |\n|  | Ilse; Piet | z |\n| Total sum |  | z |",

		links + `<p>Orlo is in Velm.<div class=topMenu><a href=a>Up</a> <a href=b>Down</a></div>`: "Orlo is in Velm.",
		`<p>Orlo owns:` + links:                "Orlo owns:\n\n" + firms,
		`<p>Orlo<h2>Subsidiaries</h2>` + links: "Orlo\n\n## Subsidiaries\n\n" + firms,
		links:                                  firms,
		`<p>Orlo<div class=menu>Tea costs €2</div>`:                                   "Orlo\n\nTea costs €2",
		`<?xml version="1.0" encoding="windows-1252"?><script/><p>Caf` + "\xe9<br/>a": "Café\na",
	} {
		expect(t, describe(newReader(t, read.Options{}).Stream(t.Context(), "a.html", strings.NewReader(page))), want)
	}
}

func TestLockedAndMisnamedArchivesAreRefused(t *testing.T) {
	book := unzipped(t, "saved.epub")
	runFiles(t, []fileCase{
		{name: "locked.epub", want: []string{"error: DRM"}, data: zipped(t, append(book, "META-INF/encryption.xml",
			`<e><CipherReference URI="OEBPS/sections/section0001.xhtml"/></e>`)...)},
		{name: "locked.odt", want: []string{"error: password"},
			data: zipped(t, "META-INF/manifest.xml", "<m><encryption-data/></m>")},
		{name: "sheet.odt", data: zipped(t, "content.xml", "<d><spreadsheet/></d>"),
			want: []string{"error: no OpenDocument"}},
		{name: "renamed.pptx", data: docx(t, ""), want: []string{"error: no PowerPoint"}},
		{name: "renamed.epub", data: docx(t, ""), want: []string{"error: damaged"}},
		{name: "deep.odt", data: zipped(t, "content.xml", strings.Repeat("<a>", 1000)), want: []string{"error: 512"}},
	})
}
