package read

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
)

// deck writes the slides of a PowerPoint file. Each is a page.
type deck struct{ officeFile }

func readPPTX(ctx context.Context, data *io.SectionReader) (Item, error) {
	a, err := openArchive(ctx, data)
	if err != nil {
		return Item{}, err
	}
	main, slides, err := a.mainPart("ppt/presentation.xml", "PowerPoint presentation")
	if err != nil {
		return Item{}, err
	}
	presentation, err := a.tree(main)
	if err != nil {
		return Item{}, err
	}
	d := deck{officeFile{archive: a}}
	var pages []int
	for slide := range presentation.first("sldIdLst").all("sldId") {
		if d.page++; d.page > maxPages {
			return Item{}, errors.New("more slides than the limit of 20,000; split it into smaller files")
		}
		pages = append(pages, d.text.Len())
		if d.slide(slides.byID[slide.link("id")]); d.err != nil {
			return Item{}, d.err
		}
	}
	item, err := d.item(nil)
	item.Document.Pages = pages
	return item, err
}

func (d *deck) slide(part string) {
	tree, err := d.archive.tree(part)
	d.fail(err)
	d.links, err = d.archive.links(part)
	d.fail(err)
	slide := tree.child("sld")
	if isOff(slide.attr("show")) {
		d.warn(d.page, "the slide is hidden, and was left out")
		return
	}
	shapes := shownShapes(slide.child("cSld", "spTree"))
	// The rest keep the order in which they were added, as for a screen reader.
	if i := slices.IndexFunc(shapes, isTitle); i >= 0 {
		var title cell
		d.shapeText(shapes[i], &title)
		d.heading(1, strings.Join(title.lines, " "))
		shapes = slices.Delete(shapes, i, i+1)
	} else {
		// No earlier title is this slide's.
		d.heading(1, "Slide "+itemNumber(d.page, "1"))
	}
	start := d.text.Len()
	d.pictures = false
	for _, shape := range shapes {
		d.shape(shape)
	}
	if d.pictures && d.text.Len() == start {
		d.warn(d.page, "the slide shows only pictures, which were not read; export it as PDF to have it read by OCR")
	}
	d.speakerNotes()
}

// shownShapes lists the shapes of a slide or a group, less the hidden ones and the footers.
func shownShapes(group *element) (shapes []*element) {
	for shape := range group.all("sp", "pic", "graphicFrame", "grpSp", "Fallback") {
		switch {
		case shape.name == "Fallback" || shape.first("cNvPr").flag("hidden"):
		case shape.name == "grpSp":
			shapes = append(shapes, shownShapes(shape)...)
		case !slices.Contains([]string{"sldNum", "dt", "ftr", "hdr", "sldImg"}, placeholder(shape)):
			shapes = append(shapes, shape)
		}
	}
	return shapes
}

func placeholder(shape *element) string { return shape.child("nvSpPr", "nvPr", "ph").attr("type") }

func isTitle(shape *element) bool {
	kind := placeholder(shape)
	return (kind == "title" || kind == "ctrTitle") && !isBlank(shape.child("txBody").content())
}

func (d *deck) shape(shape *element) {
	for e := range shape.all("txBody", "tbl", "chart", "relIds", "oleObj", "blip", "Fallback") {
		switch e.name {
		case "txBody":
			d.shapeText(e, &d.builder)
		case "tbl":
			d.table(e)
		default:
			d.graphic(e, &d.builder)
		}
	}
}

func (d *deck) table(table *element) {
	g := grid{document: &d.builder, out: &d.builder}
	for row := range table.all("tr") {
		for c := range row.all("tc") {
			if !c.flag("hMerge") && !c.flag("vMerge") {
				var text cell
				d.shapeText(c, &text)
				g.add(text.String(), c.number("gridSpan"), c.number("rowSpan"))
			}
		}
		g.endRow()
	}
	d.endTable()
}

func (d *deck) speakerNotes() {
	page, err := d.archive.optionalTree(d.links.byType["notesSlide"])
	d.fail(err)
	var text cell
	for _, shape := range shownShapes(page) {
		d.shapeText(shape.child("txBody"), &text)
	}
	if len(text.lines) > 0 {
		d.paragraph("Notes: " + strings.Join(text.lines, "\n\n"))
	}
}
