package read

import (
	"cmp"
	"context"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
)

// docx writes WordprocessingML as text.
type docx struct {
	officeFile
	reader    *Reader
	styles    docxStyles
	numbering docxNumbering
	// unread holds the notes that nothing has cited yet, by kind and id; cited counts the others, by kind.
	unread map[[2]string]*element
	cited  map[string]int
	notes  notes
	// fields holds, for each open field, whether its instruction is still going on.
	fields       []bool
	instructions int
	stray        string
}

// readDOCX reads the body in reading order, with tracked changes accepted.
func (r *Reader) readDOCX(ctx context.Context, data *io.SectionReader) (Item, error) {
	a, err := openArchive(ctx, data)
	if err != nil {
		return Item{}, err
	}
	body, links, err := a.mainPart("word/document.xml", "Word document")
	if err != nil {
		return Item{}, err
	}
	d := docx{reader: r, unread: map[[2]string]*element{}, cited: map[string]int{}}
	d.archive, d.links = a, links
	part := func(kind string) *element {
		tree, err := a.optionalTree(cmp.Or(links.byType[kind], path.Dir(body)+"/"+kind+".xml"))
		d.fail(err)
		return tree
	}
	d.styles = newDOCXStyles(part("styles"))
	d.numbering = newDOCXNumbering(part("numbering"))
	for _, kind := range []string{"footnote", "endnote"} {
		for note := range part(kind + "s").all(kind) {
			d.unread[[2]string{kind, note.attr("id")}] = note
		}
	}
	flow := docxFlow{docx: &d, out: &d.builder, top: true}
	d.fail(a.each(body, []string{"body"}, flow.block))
	flow.end()
	switch {
	case d.err != nil:
		return Item{}, d.err
	case d.text.Len() == 0 && d.pictures:
		return Item{}, errOnlyPictures
	}
	return d.item(nil)
}

// docxFlow is a run of paragraphs: the body, a cell, a note or a text box.
type docxFlow struct {
	*docx
	out blocks
	top bool
	// line is the open paragraph, and unended is set while it waits for the next because its end was deleted.
	line    inline
	unended bool
	// ownMark is set if the next text is the mark of a note that is not numbered.
	ownMark *element
}

// read writes the blocks inside an element.
func (d *docx) read(parent *element, out blocks) {
	flow := docxFlow{docx: d, out: out}
	for _, e := range parent.nodes() {
		flow.block(e)
	}
	flow.end()
}

func (f *docxFlow) end() {
	if f.unended {
		f.out.paragraph(f.line.take())
		f.unended = false
	}
}

func (f *docxFlow) block(e *element) {
	switch {
	case f.err != nil || f.full() || isLeftOut(e):
	case e.name == "p":
		f.writeParagraph(e)
	case e.name == "tbl":
		f.end()
		f.writeTable(e)
	case e.name == "altChunk":
		f.end()
		f.embed(e.link("id"))
	default:
		for _, c := range e.children {
			f.block(c)
		}
	}
	if f.top && !f.unended {
		f.notes.flush(&f.builder)
	}
}

// isLeftOut reports whether an element is deleted, a prompt in an empty form field, or a second copy of a drawing.
func isLeftOut(e *element) bool {
	switch e.name {
	case "del", "moveFrom", "Fallback", "rt", "pPr", "rPr", "sdtPr":
		return true
	case "sdt":
		return isOn(e.child("sdtPr", "showingPlcHdr"))
	}
	return false
}

// isOn reads a property that is set by being there.
func isOn(e *element) bool { return e != nil && !isOff(e.attr("val")) }

func isOff(value string) bool { return value == "0" || value == "false" || value == "off" }

func (f *docxFlow) writeParagraph(p *element) {
	properties := p.child("pPr")
	style := f.styles.ofParagraph(properties)
	for _, c := range p.children {
		f.inline(c, style)
	}
	end := properties.child("rPr")
	f.unended = end.child("del") != nil || end.child("moveFrom") != nil
	if f.unended {
		return
	}
	text := f.line.take()
	if isBlank(text) && f.styles.ofRun(end, style).on("vanish") {
		return
	}
	label := f.numbering.next(style)
	switch {
	case isBlank(text):
	case style.level() > 0:
		f.out.heading(style.level(), strings.TrimPrefix(label, bullet)+text)
	default:
		f.out.paragraph(label + strings.TrimSpace(text))
	}
}

func (f *docxFlow) writeTable(table *element) {
	g := grid{document: &f.builder, out: f.out}
	for row := range table.all("tr", "sdt", "del") {
		f.writeRow(row, &g)
	}
	f.out.endTable()
}

func (f *docxFlow) writeRow(row *element, g *grid) {
	if isLeftOut(row) || row.child("trPr", "del") != nil || isOn(row.child("trPr", "hidden")) {
		return
	}
	if row.name == "sdt" {
		for inner := range row.all("tr") {
			f.writeRow(inner, g)
		}
		return
	}
	if before := row.child("trPr", "gridBefore").number("val"); before > 0 {
		g.add("", before, 1)
	}
	f.writeCells(row, g, true)
	g.endRow()
}

// writeCells keeps the place of a cell that shows only a prompt.
func (f *docxFlow) writeCells(parent *element, g *grid, shown bool) {
	for c := range parent.all("tc", "sdt") {
		if c.name == "sdt" {
			f.writeCells(c, g, shown && !isLeftOut(c))
			continue
		}
		var text cell
		properties := c.child("tcPr")
		if shown && properties.child("cellDel") == nil {
			f.read(c, &text)
		}
		content := text.String()
		if merge := properties.child("vMerge"); merge != nil && merge.attr("val") != "restart" && content == "" {
			content = g.textAbove()
		}
		g.add(content, properties.child("gridSpan").number("val"), 1)
	}
}

// strayPart names the part that is likeliest to be an embedded document.
func (d *docx) strayPart() string {
	if d.stray == "" {
		d.stray = "without a part"
		for _, name := range slices.Sorted(maps.Keys(d.archive.parts)) {
			if f := d.reader.formatOf(name); f != nil && path.Dir(name) == "word" {
				d.stray = name
			}
		}
	}
	return d.stray
}

// embed reads a page, a text or another document that Word would merge in when it opens the file.
func (f *docxFlow) embed(id string) {
	part := f.links.byID[id]
	if !f.archive.has(part) {
		f.warn(0, "the embedded document %s (an altChunk) has a broken link, and was not read", f.strayPart())
		return
	}
	data, err := f.archive.bytes(part)
	if err != nil {
		f.fail(err)
		return
	}
	format := f.reader.formatOf(part)
	// Generators give these parts any name.
	switch start := strings.TrimLeft(string(data[:min(len(data), 64)]), "\ufeff \t\r\n"); {
	case strings.HasPrefix(start, "<"):
		format = f.reader.formats[".html"]
	case strings.HasPrefix(start, "PK\x03\x04"):
		format = f.reader.formats[".docx"]
	}
	if err = errExtension(part); format != nil {
		err = f.reader.nested(f.archive.ctx, format, data, "", func(item Item, err error) error {
			f.include(item, f.out)
			return err
		})
	}
	if isPassing(f.archive.ctx, err) {
		f.fail(err)
	} else if err != nil {
		f.warn(0, "the embedded document %s was not read: %v", part, err)
	}
}
