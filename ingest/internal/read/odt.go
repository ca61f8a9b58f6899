package read

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"path"
	"strings"

	"golang.org/x/net/html"
)

// odt writes OpenDocument text.
type odt struct {
	builder
	archive  *archive
	styles   odtStyles
	lists    odtLists
	notes    notes
	pictures bool
	err      error // the first
}

func readODT(ctx context.Context, data *io.SectionReader) (Item, error) {
	a, err := openArchive(ctx, data)
	if err != nil {
		return Item{}, err
	}
	manifest, err := a.optionalTree("META-INF/manifest.xml")
	if err != nil {
		return Item{}, err
	}
	if manifest.first("encryption-data") != nil {
		return Item{}, errors.New("locked with a password; save an unlocked copy")
	}
	d := odt{archive: a, styles: odtStyles{}, lists: newODTLists()}
	common, err := a.optionalTree("styles.xml")
	if err != nil {
		return Item{}, err
	}
	for _, e := range common.first("styles").nodes() {
		d.define(e)
	}
	isText := false
	err = a.each("content.xml", []string{"automatic-styles", "text"}, func(e *element) {
		if !d.define(e) {
			isText = true
			d.block(e, &d.builder, nil)
			d.notes.flush(&d.builder)
		}
	})
	switch err = cmp.Or(err, d.err); {
	case err != nil:
		return Item{}, err
	case !isText:
		return Item{}, errDamaged(errors.New("it holds no OpenDocument text"))
	case d.text.Len() == 0 && d.pictures:
		return Item{}, errOnlyPictures
	}
	return d.item(nil)
}

// define takes in a style, and reports whether e was one.
func (d *odt) define(e *element) bool {
	switch e.name {
	case "style":
		d.styles.define(e)
	case "list-style", "outline-style":
		d.lists.define(e)
	}
	return strings.HasSuffix(e.name, "style")
}

// block writes an element. Item is the list item that holds it, if any.
func (d *odt) block(e *element, out blocks, item *odtItem) {
	switch {
	case d.err != nil || d.full() || e.attr("display") == "none" || e.flag("is-hidden"):
	case e.name == "p" || e.name == "h":
		d.writeParagraph(e, out, item)
	case e.name == "list":
		list := d.lists.open(e, item)
		for entry := range e.all("list-item", "list-header") {
			d.children(entry, out, list.item(entry))
		}
	case e.name == "table":
		d.table(e, out)
	case e.name == "frame":
		d.frame(e, out, new(inline))
	case e.name == "tracked-changes" || e.name == "forms" || strings.HasSuffix(e.name, "-source"):
	default:
		d.children(e, out, item)
	}
}

func (d *odt) children(parent *element, out blocks, item *odtItem) {
	for _, e := range parent.nodes() {
		d.block(e, out, item)
	}
}

func (d *odt) writeParagraph(p *element, out blocks, item *odtItem) {
	if p.child("hidden-paragraph").flag("is-hidden") {
		return
	}
	var line inline
	style := d.styles.get("paragraph", p.attr("style-name"))
	d.inline(p, style, &line, out)
	text, label := strings.TrimSpace(line.take()), item.takeLabel()
	level := min(max(p.number("outline-level"), 1), listLevels)
	if p.name == "h" && item == nil && !p.flag("is-list-header") && style["list"] != "none" {
		label = d.lists.heading(p, level-1)
	}
	switch {
	case text == "":
	case p.name == "h":
		out.heading(level+1, strings.TrimPrefix(label, bullet)+text)
	case style.level() > 0:
		out.heading(style.level(), text)
	default:
		out.paragraph(label + text)
	}
}

func (d *odt) inline(parent *element, style properties, line *inline, out blocks) {
	shown := !style.on("vanish") && !style.on("strike")
	for _, e := range parent.nodes() {
		switch {
		case e.name == "span":
			d.inline(e, style.under(d.styles.get("text", e.attr("style-name"))), line, out)
		case e.name == "a":
			d.inline(e, style, line, out)
		case !shown || isODTAside(e):
		case e.name == "":
			line.add(d.inFont(style["font"], strings.ReplaceAll(e.text, "\n", " ")), style.lift())
		case e.name == "s" || e.name == "tab":
			line.add(" ", onLine)
		case e.name == "line-break":
			line.add("\n", onLine)
		case e.name == "note":
			var text cell
			mark := oneLine(e.child("note-citation").content())
			line.note(mark)
			d.children(e.child("note-body"), &text, nil)
			d.notes.add(mark, &text)
		case e.name == "frame":
			d.frame(e, out, line)
		case e.name == "p" || e.name == "h" || e.name == "list" || e.name == "table": // in a shape
			d.block(e, out, nil)
		default:
			d.inline(e, style, line, out)
		}
	}
}

// isODTAside reports whether an element of a paragraph is no part of its text.
func isODTAside(e *element) bool {
	switch e.name {
	case "annotation", "placeholder", "ruby-text", "number", "desc", "script":
		return true
	}
	return e.flag("is-hidden") || e.flag("showing-place-holder") || e.attr("display") == "none"
}

// frame writes a text box ahead of its paragraph, and a formula within it.
func (d *odt) frame(frame *element, out blocks, line *inline) {
	object := cmp.Or(frame.child("object"), frame.child("object-ole"))
	if object == nil {
		d.pictures = d.pictures || frame.child("image") != nil
		d.children(frame.child("text-box"), out, nil)
		return
	}
	if part := path.Join(object.attr("href"), "content.xml"); part != "content.xml" && d.archive.has(part) {
		source, err := d.archive.bytes(part)
		d.err = cmp.Or(d.err, err)
		if bytes.Contains(source[:min(len(source), 300)], []byte("/Math/MathML")) {
			if formula, err := html.Parse(strings.NewReader(closeTags(string(source)))); err == nil {
				line.addMath(mathML(formula))
				return
			}
		}
	}
	d.warn(0, "the embedded object %.40q was not read", cmp.Or(frame.attr("name"), object.attr("href")))
}

func (d *odt) table(table *element, out blocks) {
	g := grid{document: &d.builder, out: out}
	for row := range table.all("table-row") {
		if row.attr("visibility") == "collapse" {
			continue
		}
		for c := range row.all("table-cell") {
			var text cell
			d.children(c, &text, nil)
			content := text.String()
			for range min(max(c.number("number-columns-repeated"), 1), maxSpan) {
				g.add(content, c.number("number-columns-spanned"), c.number("number-rows-spanned"))
			}
		}
		g.endRow()
	}
	out.endTable()
}
