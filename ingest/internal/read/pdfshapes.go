package read

import (
	"math"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"

	"github.com/relata/relata/ingest/internal/read/layout"
)

const (
	// maxShapeWork bounds the objects and path segments that are looked at on a page. One with more holds a drawing.
	maxShapeWork = 30_000
	maxFormDepth = 8
	// Shapes up to ruleWidth points thick are rules, and those up to iconSide points across may be tick boxes.
	ruleWidth = 3
	iconSide  = 20
)

// pdfShapes finds the rules, shading, tick boxes and pictures of a page.
type pdfShapes struct {
	*pdfPage
	work int
	// inked has the bounds of the text objects, on a page that needs them.
	inked []layout.Rect
}

func (p *pdfPage) readShapes() error {
	count, err := p.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: p.ref})
	if err != nil {
		return err
	}
	s := pdfShapes{pdfPage: p}
	for i := 0; i < count.Count && s.work < maxShapeWork; i++ {
		object, err := p.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: p.ref, Index: i})
		if err != nil {
			return err
		}
		if err := s.object(object.PageObject, p.shown, 0); err != nil {
			return err
		}
	}
	widenClusters(p.Glyphs, s.inked)
	return nil
}

func (s *pdfShapes) object(object references.FPDF_PAGEOBJECT, outer matrix, depth int) error {
	s.work++
	kind, err := s.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object})
	if err == nil && kind.Type == enums.FPDF_PAGEOBJ_TEXT && s.clustered {
		b, err := s.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: object})
		if err == nil {
			s.inked = append(s.inked, outer.rect(structs.FPDF_FS_RECTF{Left: b.Left, Top: b.Top, Right: b.Right,
				Bottom: b.Bottom}))
		}
		return err
	}
	if err != nil || kind.Type == enums.FPDF_PAGEOBJ_TEXT || kind.Type == enums.FPDF_PAGEOBJ_SHADING {
		return err
	}
	own, err := s.FPDFPageObj_GetMatrix(&requests.FPDFPageObj_GetMatrix{PageObject: object})
	if err != nil {
		return err
	}
	m := matrixOf(own.Matrix).then(outer)
	switch kind.Type {
	case enums.FPDF_PAGEOBJ_PATH:
		return s.path(object, m)
	case enums.FPDF_PAGEOBJ_IMAGE:
		s.picture(object, m)
		return nil
	}
	count, err := s.FPDFFormObj_CountObjects(&requests.FPDFFormObj_CountObjects{PageObject: object})
	if err != nil {
		return err
	}
	for i := 0; i < count.Count && s.work < maxShapeWork && depth < maxFormDepth; i++ {
		inner, err := s.FPDFFormObj_GetObject(&requests.FPDFFormObj_GetObject{PageObject: object, Index: uint64(i)})
		if err != nil {
			return err
		}
		if err := s.object(inner.PageObject, m, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (s *pdfShapes) picture(object references.FPDF_PAGEOBJECT, m matrix) {
	r := m.rect(structs.FPDF_FS_RECTF{Right: 1, Top: 1})
	if min(r.Width(), r.Height()) <= ruleWidth {
		s.Rules = append(s.Rules, r)
		return
	}
	s.pictures = append(s.pictures, r)
	size, err := s.FPDFImageObj_GetImagePixelSize(&requests.FPDFImageObj_GetImagePixelSize{ImageObject: object})
	if err == nil && r.Width()*r.Height() > 0.1*s.Width*s.Height {
		s.dpi = max(s.dpi, 72*float64(size.Width)/math.Hypot(m.a, m.b))
	}
}

// figure is one stroke of the pen.
type figure struct {
	points [][2]float64
	curved bool
}

func (s *pdfShapes) path(object references.FPDF_PAGEOBJECT, m matrix) error {
	mode, err := s.FPDFPath_GetDrawMode(&requests.FPDFPath_GetDrawMode{PageObject: object})
	if err != nil {
		return err
	}
	inked := false
	if mode.FillMode != enums.FPDF_FILLMODE_NONE {
		// A fill with a pattern has no colour, and counts as ink.
		fill, err := s.FPDFPageObj_GetFillColor(&requests.FPDFPageObj_GetFillColor{PageObject: object})
		inked = err != nil || fill.FillColor.A > 0 && min(fill.FillColor.R, fill.FillColor.G, fill.FillColor.B) < 252
	}
	if !inked && !mode.Stroke {
		return nil
	}
	figures, err := s.figures(object, m)
	for _, f := range figures {
		s.add(f, inked, mode.Stroke)
	}
	return err
}

func (s *pdfShapes) figures(object references.FPDF_PAGEOBJECT, m matrix) ([]figure, error) {
	count, err := s.FPDFPath_CountSegments(&requests.FPDFPath_CountSegments{PageObject: object})
	if err != nil {
		return nil, err
	}
	var figures []figure
	for i := 0; i < count.Count && s.work < maxShapeWork; i++ {
		s.work++
		segment, err := s.FPDFPath_GetPathSegment(&requests.FPDFPath_GetPathSegment{PageObject: object, Index: i})
		if err != nil {
			return nil, err
		}
		kind, err := s.FPDFPathSegment_GetType(&requests.FPDFPathSegment_GetType{PathSegment: segment.PathSegment})
		if err != nil {
			return nil, err
		}
		at, err := s.FPDFPathSegment_GetPoint(&requests.FPDFPathSegment_GetPoint{PathSegment: segment.PathSegment})
		if err != nil {
			return nil, err
		}
		if kind.Type == enums.FPDF_SEGMENT_MOVETO || i == 0 {
			figures = append(figures, figure{})
		}
		f := &figures[len(figures)-1]
		x, y := m.point(float64(at.X), float64(at.Y))
		f.points, f.curved = append(f.points, [2]float64{x, y}), f.curved || kind.Type == enums.FPDF_SEGMENT_BEZIERTO
	}
	return figures, nil
}

func (s *pdfShapes) add(f figure, inked, stroked bool) {
	first := f.points[0]
	bounds := between(first[0], first[1], first[0], first[1])
	var straight []layout.Rect
	for i := 1; i < len(f.points); i++ {
		side := between(f.points[i-1][0], f.points[i-1][1], f.points[i][0], f.points[i][1])
		if bounds = bounds.Union(side); min(side.Width(), side.Height()) < 0.5 {
			straight = append(straight, side)
		}
	}
	closed := len(f.points) > 3 && f.points[len(f.points)-1] == first
	switch long, short := max(bounds.Width(), bounds.Height()), min(bounds.Width(), bounds.Height()); {
	case short <= ruleWidth && long > 2*short && !f.curved:
		s.Rules = append(s.Rules, bounds)
	case long <= iconSide:
		s.Icons = append(s.Icons, layout.Icon{Rect: bounds, Hollow: closed && !inked, Stroke: !closed && !inked})
		if f.curved && inked {
			s.outlines++
		}
	case stroked:
		s.Rules = append(s.Rules, straight...)
	case len(straight) == len(f.points)-1:
		s.Shades = append(s.Shades, bounds)
	}
}
