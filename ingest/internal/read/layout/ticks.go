package layout

import (
	"math"
	"slices"
	"strings"
)

// Icon is a small shape.
type Icon struct {
	Rect
	// Hollow is set for a closed outline with nothing but white in it.
	Hollow bool
	// Stroke is set for an open line, such as a tick or half of a cross.
	Stroke bool
}

// Ticked and Unticked are the text of a tick box.
const (
	Ticked   = "[x]"
	Unticked = "[ ]"
)

// maxIcons bounds the work for a page. One with more holds a chart or a map.
const maxIcons = 600

// tickBoxes are the characters that show a tick box, in Unicode and in Wingdings.
var tickBoxes = map[string]string{
	"☐": Unticked, "\uf0a8": Unticked, "\uf06f": Unticked,
	"☑": Ticked, "☒": Ticked, "\uf0fe": Ticked, "\uf0fd": Ticked, "\uf078": Ticked,
}

// withTicks returns the glyphs with every tick box and bullet as text, whether it is a character or is drawn.
func withTicks(glyphs []Glyph, icons []Icon) []Glyph {
	glyphs = slices.Clone(glyphs)
	for i, g := range glyphs {
		if g.Text >= "☐" && tickBoxes[g.Text] != "" {
			glyphs[i].Text, glyphs[i].Kind = tickBoxes[g.Text], Word
		}
	}
	if len(icons) > maxIcons {
		return glyphs
	}
	for _, icon := range icons {
		side := icon.Width()
		surrounds := func(o Icon) bool { return o.Width() > 1.25*side && o.Holds(icon.Left, icon.Top) }
		switch {
		case icon.Stroke || math.Abs(side-icon.Height()) > 0.12*side:
		case slices.ContainsFunc(icons, surrounds):
			// It is the mark in a box.
		case side >= 6:
			glyphs = withDrawnBox(glyphs, icon, icons)
		case side >= 2:
			glyphs = withDrawnBullet(glyphs, icon.Rect)
		}
	}
	return glyphs
}

// withDrawnBullet adds a bullet for a dot that has text after it and none before, as browsers draw it.
func withDrawnBullet(glyphs []Glyph, dot Rect) []Glyph {
	var first *Glyph
	for i, g := range glyphs {
		if g.Y > dot.Bottom && g.Y < dot.Bottom+0.4*g.Size && math.Abs(g.X-dot.Left) < 1.5*g.Size {
			if first != nil && g.X > dot.Left != (first.X > dot.Left) || dot.Holds(g.X+g.Width/2, dot.Top) {
				return glyphs
			}
			first = &glyphs[i]
		}
	}
	if first == nil {
		return glyphs
	}
	return append(glyphs, Glyph{Text: "•", X: dot.Left, Y: first.Y, Width: dot.Width(), Size: first.Size, Box: dot,
		Kind: Word})
}

func withDrawnBox(glyphs []Glyph, box Icon, icons []Icon) []Glyph {
	holds := func(r Rect) bool { return box.Holds((r.Left+r.Right)/2, (r.Top+r.Bottom)/2) }
	ticked := slices.ContainsFunc(icons, func(o Icon) bool {
		return holds(o.Rect) && !o.Hollow && (o.Stroke || box.Hollow && o.Width() < 0.8*box.Width())
	})
	labelled, mark := false, -1
	for i, g := range glyphs {
		switch {
		case g.Text == " ":
		case holds(g.Box) && (g.Kind == Field || !strings.Contains("xX×✓✔✕✗✘\uf0fc\uf0fb", g.Text)):
			return glyphs // read already, or a box for one letter
		case holds(g.Box):
			ticked, mark = true, i
		case g.Y > box.Top && g.Y < box.Bottom+0.4*g.Size && math.Abs(g.X-box.Left) < 12*g.Size:
			labelled = true
		}
	}
	if !labelled || !ticked && !box.Hollow {
		return glyphs
	}
	if mark >= 0 {
		glyphs = slices.Delete(glyphs, mark, mark+1)
	}
	return append(glyphs, TickBox(box.Rect, ticked))
}

// TickBox returns the glyph for a tick box.
func TickBox(box Rect, ticked bool) Glyph {
	g := Glyph{Text: Unticked, X: box.Left, Y: box.Bottom - 0.2*box.Height(), Width: box.Width(), Size: box.Height(),
		Box: box, Kind: Field}
	if ticked {
		g.Text = Ticked
	}
	return g
}

func (w word) isTickBox() bool { return w.text == Ticked || w.text == Unticked }
