package read

import (
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"

	"github.com/relata/relata/ingest/internal/read/layout"
	"github.com/relata/relata/ingest/internal/read/ocr"
)

// pdfPage is a page on its way from the engine to the layout.
type pdfPage struct {
	*pdfDocument
	layout.Page
	ref requests.Page
	// shown maps the file's coordinates to those of the page as it is shown.
	shown matrix
	// unmapped counts the glyphs whose font does not say what letters they are.
	unmapped int
	// clustered says that some glyphs are syllables with vowel marks.
	clustered bool
	// pictures are where images are drawn, and dpi is the resolution of the largest.
	pictures []layout.Rect
	dpi      float64
	// outlines counts the small curved shapes, which may be letters.
	outlines int
	warnings []string
}

func (d *pdfDocument) readPage(into *pages, index int) error {
	p := &pdfPage{pdfDocument: d, ref: requests.Page{ByIndex: &requests.PageByIndex{Document: d.ref, Index: index}}}
	for _, step := range []func() error{p.measure, p.readGlyphs, p.readShapes, p.readAnnotations} {
		if err := step(); err != nil {
			return err
		}
	}
	if d.xfa && index == 0 {
		p.warnings = append(p.warnings, "this is an XFA form, whose fields cannot be read; print it to a plain PDF")
	}
	page := pageState{Page: p.Page, warnings: p.warnings}
	switch {
	case p.unmapped > 0 && 10*p.unmapped > len(p.Glyphs):
		page.lacks = "its fonts do not say which letters they show"
		if page.garbled = true; 2*p.unmapped > len(p.Glyphs) {
			page.Glyphs = nil
		}
	case p.isScan():
		page.lacks = "it is a picture with no text layer"
	case p.unmapped > 0:
		page.warnings = append(page.warnings,
			fmt.Sprintf("its fonts do not say which letters %d of its glyphs show; those are stored as \ufffd",
				p.unmapped))
	}
	if page.lacks == "" {
		return into.add(index, page)
	}
	into.addScan(index, page, p.render)
	return nil
}

// measure finds the size of the page and how it is turned.
func (p *pdfPage) measure() error {
	bounds, err := p.FPDF_GetPageBoundingBox(&requests.FPDF_GetPageBoundingBox{Page: p.ref})
	if err != nil {
		return err
	}
	rotation, err := p.FPDFPage_GetRotation(&requests.FPDFPage_GetRotation{Page: p.ref})
	if err != nil {
		return err
	}
	r := bounds.Rect
	p.Width, p.Height = float64(r.Right-r.Left), float64(r.Top-r.Bottom)
	p.shown = matrix{a: 1, d: -1, e: -float64(r.Left), f: float64(r.Top)}
	for range int(rotation.PageRotation) {
		p.shown = p.shown.then(matrix{b: 1, c: -1, e: p.Height})
		p.Width, p.Height = p.Height, p.Width
	}
	return nil
}

// isScan reports whether the page's words may be in its pictures or shapes. Stamps in the margins do not count as text.
func (p *pdfPage) isScan() bool {
	const few, some, manyOutlines = 20, 200, 40
	middle := layout.Rect{Right: p.Width, Top: 0.12 * p.Height, Bottom: 0.88 * p.Height}
	pictured, area := layout.Rect{Left: p.Width, Top: p.Height}, 0.0
	for _, r := range p.pictures {
		pictured, area = pictured.Union(r), area+r.Width()*r.Height()/(p.Width*p.Height)
	}
	glyphs, over := 0, 0
	for _, g := range p.Glyphs {
		if middle.Holds(g.X, g.Y) {
			glyphs++
			if pictured.Holds(g.X, g.Y) {
				over++
			}
		}
	}
	switch {
	case over >= few:
		return false
	case glyphs < few && p.outlines > manyOutlines, len(p.Glyphs) == 0 && area > 0:
		return true
	}
	return area > 0.6 || area > 0.25 && glyphs < some || area > 0.05 && glyphs == 0
}

// render draws the page at about the resolution of its picture, since that is what Tesseract reads best.
func (p *pdfPage) render() (ocr.Picture, error) {
	const least, most, pointsPerInch = 200, 300, 72
	dpi := float64(most)
	if p.dpi > 0 {
		dpi = min(most, max(least, p.dpi))
	}
	// Some scanners make a point of each pixel, and so a page of a square metre.
	inches := p.Width * p.Height / (pointsPerInch * pointsPerInch)
	if dpi = min(dpi, math.Sqrt(ocr.MaxPixels/4/inches)); dpi < min(pointsPerInch, max(p.dpi, 1))-1 || !(dpi >= 1) {
		return ocr.Picture{}, ocr.ErrTooLarge
	}
	rendered, err := p.RenderPageInDPI(&requests.RenderPageInDPI{
		Page: p.ref, DPI: int(math.Round(dpi)), ImageFormat: requests.RenderImageFormatGrayscale,
		RenderFlags: enums.FPDF_RENDER_FLAG_ANNOT,
	})
	if err != nil {
		return ocr.Picture{}, err
	}
	defer rendered.Cleanup()
	gray, ok := rendered.Result.RenderedImage.(*image.Gray)
	if !ok {
		return ocr.Picture{}, errors.New("the page was not drawn in grey")
	}
	return ocr.Gray(gray, int(max(least, math.Round(dpi)))), nil
}

// matrix is an affine map, with PDF's names for its parts.
type matrix struct{ a, b, c, d, e, f float64 }

func matrixOf(m structs.FPDF_FS_MATRIX) matrix {
	return matrix{float64(m.A), float64(m.B), float64(m.C), float64(m.D), float64(m.E), float64(m.F)}
}

func (m matrix) point(x, y float64) (float64, float64) {
	return m.a*x + m.c*y + m.e, m.b*x + m.d*y + m.f
}

// then returns the map that applies m and then n.
func (m matrix) then(n matrix) matrix {
	e, f := n.point(m.e, m.f)
	return matrix{m.a*n.a + m.b*n.c, m.a*n.b + m.b*n.d, m.c*n.a + m.d*n.c, m.c*n.b + m.d*n.d, e, f}
}

func (m matrix) rect(r structs.FPDF_FS_RECTF) layout.Rect {
	x1, y1 := m.point(float64(r.Left), float64(r.Top))
	x2, y2 := m.point(float64(r.Right), float64(r.Bottom))
	return between(x1, y1, x2, y2)
}

func between(x1, y1, x2, y2 float64) layout.Rect {
	return layout.Rect{Left: min(x1, x2), Top: min(y1, y2), Right: max(x1, x2), Bottom: max(y1, y2)}
}
