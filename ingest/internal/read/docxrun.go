package read

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// inline adds a part of a paragraph.
func (f *docxFlow) inline(e *element, paragraph properties) {
	switch {
	case isLeftOut(e):
	case e.name == "oMath" || e.name == "oMathPara":
		f.line.addMath(officeMath(e))
	case e.name == "sdt" && e.child("sdtPr", "checkbox") != nil:
		f.line.add(tickBox(isOn(e.child("sdtPr", "checkbox", "checked"))), onLine)
	case e.name == "r":
		style := f.styles.ofRun(e.child("rPr"), paragraph)
		for _, c := range e.children {
			f.runContent(c, style)
		}
	case e.name == "p":
		f.block(e)
	default:
		for _, c := range e.children {
			f.inline(c, paragraph)
		}
	}
}

func (f *docxFlow) runContent(e *element, style properties) {
	shown := !style.on("vanish") && !style.on("strike") && !style.on("dstrike") && f.instructions == 0
	if e.name == "fldChar" {
		f.field(e, shown)
	}
	if !shown {
		return
	}
	switch e.name {
	case "t":
		f.addText(f.inFont(style["font"], e.content()), style.lift())
	case "sym":
		code, _ := strconv.ParseUint(e.attr("char"), 16, 16)
		f.addText(f.inFont(e.attr("font"), string(rune(code))), style.lift())
	case "tab", "ptab":
		f.line.add(" ", onLine)
	case "br", "cr":
		f.line.add("\n", onLine)
	case "noBreakHyphen":
		f.line.add("-", style.lift())
	case "footnoteReference", "endnoteReference":
		f.cite(e)
	case "ruby":
		f.inline(e, style)
	case "drawing", "pict", "object", "AlternateContent":
		f.drawing(e)
	}
}

func (f *docxFlow) addText(text string, at lift) {
	if f.ownMark == nil {
		f.line.add(text, at)
		return
	}
	reference := f.ownMark
	f.ownMark = nil
	f.addNote(reference, strings.TrimSpace(text))
}

// field follows the start, the middle and the end of a field. Only what stands after the middle is shown.
func (f *docxFlow) field(e *element, shown bool) {
	kind, last := e.attr("fldCharType"), len(f.fields)-1
	if kind == "begin" {
		f.fields, f.instructions = append(f.fields, true), f.instructions+1
		if shown {
			f.line.add(formValue(e.child("ffData")), onLine)
		}
		return
	}
	if last >= 0 && f.fields[last] {
		f.fields[last], f.instructions = false, f.instructions-1
	}
	if last >= 0 && kind == "end" {
		f.fields = f.fields[:last]
	}
}

// formValue returns what a tick box or a list of the older kind of form shows.
func formValue(field *element) string {
	if box := field.child("checkBox"); box != nil {
		return tickBox(isOn(cmp.Or(box.child("checked"), box.child("default"))))
	}
	list := field.child("ddList")
	entries := slices.Collect(list.all("listEntry"))
	if i := cmp.Or(list.child("result"), list.child("default")).number("val"); i >= 0 && i < len(entries) {
		return entries[i].attr("val")
	}
	return ""
}

func (f *docxFlow) cite(reference *element) {
	if reference.flag("customMarkFollows") {
		f.ownMark = reference
		return
	}
	f.cited[reference.name]++
	first := "1"
	if reference.name == "endnoteReference" {
		first = "i"
	}
	f.addNote(reference, itemNumber(f.cited[reference.name], first))
}

func (f *docxFlow) addNote(reference *element, mark string) {
	key := [2]string{strings.TrimSuffix(reference.name, "Reference"), reference.attr("id")}
	f.line.note(mark)
	// A note cites no other, so they are put aside while it is read.
	unread := f.unread
	f.unread = nil
	var text cell
	f.read(unread[key], &text)
	delete(unread, key)
	f.unread = unread
	f.notes.add(mark, &text)
}

// drawing writes the text boxes, charts and diagrams in a drawing, ahead of the paragraph that holds it.
func (f *docxFlow) drawing(drawing *element) {
	for e := range drawing.all("Fallback", "txbxContent", "chart", "relIds", "OLEObject", "blip", "imagedata") {
		if e.name == "txbxContent" {
			f.read(e, f.out)
		} else {
			f.graphic(e, f.out)
		}
	}
}
