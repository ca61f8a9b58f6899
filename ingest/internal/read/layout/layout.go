// Package layout turns glyphs at positions into headings, paragraphs and tables, in the order in which a person
// reads them. It never relies on the order in which they were drawn.
//
// Lengths are in points from the top left of the page as it is shown. Thresholds are in ems: multiples of the size of
// the text at hand.
package layout

import (
	"math"
	"slices"
)

// Rect is a rectangle on a page.
type Rect struct{ Left, Top, Right, Bottom float64 }

// Width is from left to right.
func (r Rect) Width() float64 { return r.Right - r.Left }

// Height is from top to bottom.
func (r Rect) Height() float64 { return r.Bottom - r.Top }

// Union returns the smallest rectangle around both.
func (r Rect) Union(o Rect) Rect {
	return Rect{min(r.Left, o.Left), min(r.Top, o.Top), max(r.Right, o.Right), max(r.Bottom, o.Bottom)}
}

// Holds reports whether a point lies in r.
func (r Rect) Holds(x, y float64) bool {
	return r.Left <= x && x <= r.Right && r.Top <= y && y <= r.Bottom
}

// GlyphKind says how much text a Glyph is.
type GlyphKind uint8

// The kinds of glyph.
const (
	Letter GlyphKind = iota // one letter, ligature or space
	Word                    // a whole word, as OCR gives it
	Field                   // the value of a form's field, which is only roughly in line with its label
)

// Glyph is a piece of text at its place. Text of several letters is in reading order.
type Glyph struct {
	Text string
	// X and Y are where its baseline starts, and Width is how far that runs.
	X, Y, Width, Size float64
	// Box is where it is shown.
	Box Rect
	// Turn is the direction of the baseline, in quarter turns clockwise.
	Turn uint8
	Kind GlyphKind
	Bold bool
}

// Page is what is drawn on one page.
type Page struct {
	Width, Height float64
	Glyphs        []Glyph
	// Rules are level and upright lines. Shades are filled rectangles.
	Rules, Shades []Rect
	// Icons are the shapes of about a letter's size, among which may be tick boxes.
	Icons []Icon
	// Scanned says that sizes and places are estimates.
	Scanned bool
}

// Kind is the kind of a Block.
type Kind int

// The kinds of block.
const (
	Paragraph Kind = iota
	Heading
	Table
)

// Block is a paragraph, a heading or a table.
type Block struct {
	Kind  Kind
	Level int      // of a heading; 1 is outermost
	Text  Text     // of a paragraph or a heading
	Rows  [][]Text // of a table
}

// Text is text and the places of its words.
type Text struct {
	String string
	Words  []Placed
}

// Placed locates the bytes from Start to End of a Text.
type Placed struct {
	Start, End int
	Page       int // counts from 1
	Box        Rect
}

// Sheet is a page reduced to its lines, which take much less memory than its glyphs.
type Sheet struct {
	number  int
	scanned bool
	// sides has the text of each direction, the commonest first.
	sides []side
}

// side is the text of one direction, turned upright. Right-to-left text is mirrored, so that all later steps read from
// the left.
type side struct {
	lines         []line
	rules, shades []Rect
	width, height float64
	mirrored      bool
}

// Prepare finds the words and lines of the page with this number.
func Prepare(number int, p Page) Sheet {
	var turned [4][]Glyph
	for _, g := range withTicks(p.Glyphs, p.Icons) {
		if sum := g.X + g.Y + g.Width + g.Size; g.Text != "" && g.Size > 0 && !math.IsNaN(sum) && !math.IsInf(sum, 0) {
			turned[g.Turn%4] = append(turned[g.Turn%4], g)
		}
	}
	turns := []int{0, 1, 2, 3}
	slices.SortStableFunc(turns, func(a, b int) int { return len(turned[b]) - len(turned[a]) })
	sheet := Sheet{number: number, scanned: p.Scanned}
	for _, turn := range turns {
		if len(turned[turn]) > 0 {
			sheet.sides = append(sheet.sides, newSide(number, p, turned[turn], turn))
		}
	}
	return sheet
}

func newSide(number int, p Page, glyphs []Glyph, turn int) side {
	upright := func(x, y float64) (float64, float64) {
		switch turn {
		case 1:
			return y, p.Width - x
		case 2:
			return p.Width - x, p.Height - y
		case 3:
			return p.Height - y, x
		}
		return x, y
	}
	for i := range glyphs {
		glyphs[i].X, glyphs[i].Y = upright(glyphs[i].X, glyphs[i].Y)
	}
	s := side{lines: findLines(number, glyphs), width: p.Width, height: p.Height}
	if turn%2 == 1 {
		s.width, s.height = s.height, s.width
	}
	s.mirrored = isRightToLeft(s.lines)
	place := func(rects []Rect) (placed []Rect) {
		for _, r := range rects {
			x1, y1 := upright(r.Left, r.Top)
			x2, y2 := upright(r.Right, r.Bottom)
			if s.mirrored {
				x1, x2 = -x1, -x2
			}
			placed = append(placed, Rect{min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)})
		}
		return placed
	}
	s.rules, s.shades = place(p.Rules), place(p.Shades)
	if s.mirrored {
		for _, l := range s.lines {
			l.mirror()
		}
	}
	if !p.Scanned {
		s.lines = withoutStruckWords(s.lines, joinRules(s.rules, false))
	}
	return s
}

// Superscript returns how raised text is written after the text before it.
type Superscript func(before, raised string) string

// Read returns the text of a document's pages, without their running headers and footers.
func Read(sheets []Sheet, superscript Superscript) []Block {
	var parts []part
	var known gutters
	flows := 0
	for _, sheet := range withoutRunningLines(sheets) {
		for _, s := range sheet.sides {
			for _, lines := range known.split(s.withGrids(), 0) {
				flows++
				parts = append(parts, newFlow(flows, s, lines).parts()...)
			}
		}
	}
	return write(join(parts), superscript)
}
