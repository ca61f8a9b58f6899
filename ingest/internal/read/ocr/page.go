package ocr

import (
	"math"
	"slices"
	"strings"

	"github.com/relata/relata/ingest/internal/read/layout"
)

// speck is the confidence below which a lone letter is taken for dirt.
const speck = 15

// emPerHeight turns the height of a line, from ascender to descender, into the size of its type.
const emPerHeight = 1.05

// Layout returns the words for a page of the given width in points, set straight. With width 0, its text gets a common
// size, since a picture's own resolution is seldom right.
func (p Page) Layout(width float64) layout.Page {
	usual := p.median(func(l line) float64 { return l.size })
	scale := width / p.width
	if width == 0 {
		scale = 11 / max(1, emPerHeight*usual)
	}
	scaled := func(r layout.Rect) layout.Rect {
		return layout.Rect{Left: scale * r.Left, Top: scale * r.Top, Right: scale * r.Right, Bottom: scale * r.Bottom}
	}
	skew := p.median(func(l line) float64 { return l.slope })
	straight := func(x, y float64) (float64, float64) {
		return scale * (x + skew*(y-p.height/2)), scale * (y - skew*(x-p.width/2))
	}
	page := layout.Page{Width: scale * p.width, Height: scale * p.height, Scanned: true}
	body := p.median(func(l line) float64 { return l.body })
	for i, l := range p.lines {
		size := usual * p.relativeSize(i, body)
		for _, w := range l.words {
			// Rules and specks beside a word are read as these.
			text := strings.Trim(w.text, "|_")
			if text == "" || len(text) == 1 && w.confidence < speck {
				continue
			}
			g := layout.Glyph{
				Text: text, Width: scale * w.box.Width(), Size: scale * emPerHeight * size,
				Box: scaled(w.box), Turn: l.turn, Kind: layout.Word,
			}
			x, y := l.origin(w, skew)
			if g.X, g.Y = straight(x, y); l.turn%2 == 1 {
				g.Width = scale * w.box.Height()
			}
			page.Glyphs = append(page.Glyphs, g)
		}
	}
	for _, r := range p.rules {
		x, y := straight((r.Left+r.Right)/2, (r.Top+r.Bottom)/2)
		if half := scale * max(r.Width(), r.Height()) / 2; r.Width() > r.Height() {
			page.Rules = append(page.Rules, layout.Rect{Left: x - half, Top: y, Right: x + half, Bottom: y})
		}
	}
	return page
}

// relativeSize returns the size of line i as a share of the usual. Tesseract's estimate depends on the letters that a
// line happens to have, so the lines around it in its paragraph count too, and small differences do not.
func (p Page) relativeSize(i int, usual float64) float64 {
	var near Page
	for _, l := range p.lines[max(0, i-2):min(len(p.lines), i+3)] {
		if l.paragraph == p.lines[i].paragraph && math.Abs(l.body-p.lines[i].body) < 0.35*l.body {
			near.lines = append(near.lines, l)
		}
	}
	switch share := near.median(func(l line) float64 { return l.body }) / usual; {
	case share > 1.18:
		return share
	case share > 0 && share < 0.89:
		return 0.8
	}
	return 1
}

// origin returns where the baseline of a word starts. All words of a line get the page's skew, so that they stay level.
func (l line) origin(w word, skew float64) (x, y float64) {
	switch l.turn {
	case 1:
		return l.box.Left + l.descent, w.box.Top
	case 2:
		return w.box.Right, l.box.Top + l.descent
	case 3:
		return l.box.Right - l.descent, w.box.Bottom
	}
	half := l.box.Width() / 2
	return w.box.Left, l.box.Bottom + l.offset + l.slope*half + skew*(w.box.Left-l.box.Left-half)
}

// median weighs each line by its words.
func (p Page) median(of func(line) float64) float64 {
	values := []float64{}
	for _, l := range p.lines {
		values = append(values, slices.Repeat([]float64{of(l)}, len(l.words))...)
	}
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[len(values)/2]
}
