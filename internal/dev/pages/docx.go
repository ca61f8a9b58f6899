package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
)

const (
	schemas    = "http://schemas.openxmlformats.org/"
	relations  = schemas + "officeDocument/2006/relationships"
	namespaces = ` xmlns:w="` + schemas + `wordprocessingml/2006/main" xmlns:r="` + relations + `"`
	// A4 with margins of an inch, in twentieths of a point.
	pageWidth, pageMargin = 11906, 1440
	raised                = `<w:vertAlign w:val="superscript"/>`
)

// run is text in the given size and style.
func (d document) run(size float64, style, content string) string {
	return fmt.Sprintf(`<w:r><w:rPr><w:rFonts w:ascii="%s" w:hAnsi="%[1]s" w:cs="%[1]s" w:eastAsia="%[1]s"/>%s`+
		`<w:sz w:val="%g"/><w:szCs w:val="%[3]g"/></w:rPr>%s</w:r>`, d.font, style, 2*size, content)
}

func text(s string) string {
	return `<w:t xml:space="preserve">` + strings.ReplaceAll(s, "\u00ad",
		`</w:t><w:softHyphen/><w:t xml:space="preserve">`) +
		`</w:t>`
}

func (d document) paragraph(style string, runs ...string) string {
	return "<w:p><w:pPr>" + choose(d.language == "ar", "<w:bidi/>", "") + style + "</w:pPr>" +
		strings.Join(runs, "") + "</w:p>"
}

// section ends what is set in so many columns.
func (d document) section(columns int) string {
	return fmt.Sprintf(`<w:sectPr><w:headerReference w:type="default" r:id="header"/>`+
		`<w:footerReference w:type="default" r:id="footer"/><w:type w:val="continuous"/><w:pgSz w:w="%d" w:h="16838"/>`+
		`<w:pgMar w:top="%d" w:bottom="%[2]d" w:left="%[2]d" w:right="%[2]d" w:header="720" w:footer="720"/>`+
		`<w:cols w:num="%d" w:space="%g"/>%s</w:sectPr>`,
		pageWidth, pageMargin, columns, 20*d.gap, choose(d.language == "ar", "<w:bidi/>", ""))
}

func (d document) table(b block) string {
	width := pageWidth - 2*pageMargin
	if !b.wide {
		width = (width - (d.columns-1)*int(20*d.gap)) / d.columns
	}
	var borders, grid, rows string
	for _, side := range [][]string{nil, {"top", "bottom", "insideH"},
		{"top", "left", "bottom", "right", "insideH", "insideV"}}[b.rules] {
		borders += `<w:` + side + ` w:val="single" w:sz="4"/>`
	}
	for c := range b.rows[0] {
		grid += fmt.Sprintf(`<w:gridCol w:w="%d"/>`, (4+max(0, 1-c))*width/(4*len(b.rows[0])+1))
	}
	for r, row := range b.rows {
		rows += "<w:tr><w:trPr><w:cantSplit/>" + choose(r == 0 && b.rules != levelRules, "<w:tblHeader/>", "") +
			"</w:trPr>"
		for c, cell := range row {
			rows += "<w:tc>" + d.paragraph(choose(b.isAmount(c), `<w:jc w:val="right"/>`, ""),
				d.run(d.size-1, choose(r == 0, "<w:b/><w:bCs/>", ""), text(cell))) + "</w:tc>"
		}
		rows += "</w:tr>"
	}
	return fmt.Sprintf(`<w:tbl><w:tblPr>%s<w:tblW w:w="%d" w:type="dxa"/><w:tblBorders>%s</w:tblBorders>`+
		`<w:tblLayout w:type="fixed"/><w:tblCellMar><w:top w:w="%g"/><w:left w:w="108"/><w:bottom w:w="%[4]g"/>`+
		`<w:right w:w="108"/></w:tblCellMar></w:tblPr><w:tblGrid>%s</w:tblGrid>%s</w:tbl>`,
		choose(d.language == "ar", "<w:bidiVisual/>", ""), width, borders, 20*b.padding, grid, rows)
}

// body returns the text and its footnotes.
func (d document) body() (body, notes string) {
	body = d.paragraph(choose(d.columns > 1, d.section(1), ""), d.run(2*d.size, "", text(d.title)))
	style := choose(d.indented, `<w:ind w:firstLine="300"/>`, `<w:spacing w:after="140"/>`) +
		choose(d.justified, `<w:jc w:val="both"/>`, "")
	for i, b := range d.blocks {
		switch space := languages[d.language].space; {
		case b.heading != "":
			body += d.paragraph(`<w:keepNext/><w:spacing w:before="240" w:after="100"/>`,
				d.run(d.size+3, "<w:b/><w:bCs/>", text(b.heading)))
		case b.note != "":
			body += d.paragraph(style, d.run(d.size, "", text(b.sentences[0])),
				d.run(d.size, raised, fmt.Sprintf(`<w:footnoteReference w:id="%d"/>`, i+2)),
				d.run(d.size, "", text(space+strings.Join(b.sentences[1:], space))))
			notes += fmt.Sprintf(`<w:footnote w:id="%d">%s</w:footnote>`, i+2,
				d.paragraph("", d.run(d.size-2, raised, "<w:footnoteRef/>"), d.run(d.size-2, "", text(" "+b.note))))
		case b.rows == nil:
			body += d.paragraph(style, d.run(d.size, "", text(strings.Join(b.sentences, space))))
		case b.wide:
			body += d.paragraph(d.section(d.columns)) + d.paragraph("") + d.table(b) + d.paragraph(d.section(1))
		default:
			body += d.paragraph("") + d.table(b)
		}
	}
	return body + d.paragraph("") + d.section(d.columns), notes
}

// docx sets the document for LibreOffice.
func (d document) docx() ([]byte, error) {
	body, notes := d.body()
	files := map[string]string{}
	var types, links string
	for _, part := range [][3]string{
		{"document", "document", "<w:body>" + body + "</w:body>"},
		{"footnotes", "footnotes", `<w:footnote w:type="separator" w:id="0"><w:p><w:r><w:separator/></w:r></w:p></` +
			`w:footnote>` +
			`<w:footnote w:type="continuationSeparator" w:id="1"><w:p/></w:footnote>` + notes},
		{"header", "hdr", d.paragraph("", d.run(8, "", text(d.title)))},
		{"footer", "ftr", d.paragraph(`<w:jc w:val="center"/>`,
			`<w:fldSimple w:instr="PAGE">`+d.run(d.size, "", text("1"))+`</w:fldSimple>`)},
	} {
		name := part[0]
		files["word/"+name+".xml"] = "<w:" + part[1] + namespaces + ">" + part[2] + "</w:" + part[1] + ">"
		types += `<Override PartName="/word/` + name +
			`.xml" ContentType="application/vnd.openxmlformats-officedocument.` +
			`wordprocessingml.` + choose(name == "document", "document.main", name) + `+xml"/>`
		links += choose(name == "document", "", link(name, name+".xml"))
	}
	const open, end = `<Relationships xmlns="` + schemas + `package/2006/relationships">`, `</Relationships>`
	files["_rels/.rels"] = open + link("officeDocument", "word/document.xml") + end
	files["word/_rels/document.xml.rels"] = open + links + end
	files["[Content_Types].xml"] = `<Types xmlns="` + schemas +
		`package/2006/content-types"><Default Extension="rels" ` +
		`ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` + types + `</Types>`
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, content := range files {
		file, err := archive.Create(name)
		if err == nil {
			_, err = io.WriteString(file, content)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return packed.Bytes(), err
}

func link(kind, target string) string {
	return `<Relationship Id="` + kind + `" Type="` + relations + "/" + kind + `" Target="` + target + `"/>`
}
