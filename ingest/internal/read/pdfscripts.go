package read

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/relata/relata/ingest/internal/read/layout"
)

// orderLigatures puts right the letters of right-to-left ligatures, which the engine reverses with the rest of a line.
func orderLigatures(glyphs []layout.Glyph) {
	for i, g := range glyphs {
		if len(g.Text) < 4 {
			continue
		}
		// Alef joins no letter after it, and marks follow their letter, so a ligature starts with neither.
		letters := []rune(g.Text)
		if strings.ContainsRune("اأإآ", letters[0]) && letters[len(letters)-1] == 'ل' ||
			unicode.Is(unicode.Mn, letters[0]) && unicode.In(letters[len(letters)-1], unicode.Arabic, unicode.Hebrew) {
			slices.Reverse(letters)
			glyphs[i].Text = string(letters)
		}
	}
}

// turnUprightColumns marks Chinese and Japanese that is set from top to bottom, if most of the page is.
func turnUprightColumns(glyphs []layout.Glyph) {
	below, all := 0, 0
	for i := 1; i < len(glyphs); i++ {
		g, last := glyphs[i], glyphs[i-1]
		if g.Text < "\u2e80" {
			continue
		}
		if all++; g.Turn == 0 && math.Abs(g.X-last.X) < 0.1*g.Size && math.Abs(g.Y-last.Y-g.Size) < 0.1*g.Size {
			below++
		}
	}
	for i := 0; i < len(glyphs) && 2*below > all && below > 3; i++ {
		if g := &glyphs[i]; g.Turn == 0 && g.Text >= "\u2e80" {
			g.Turn, g.X, g.Y, g.Width = 1, g.X+0.12*g.Size, g.Y-0.88*g.Size, g.Size
		}
	}
}

// widenClusters gives each syllable with vowel marks its whole width. The engine reports only the first of the glyphs
// that make it up, and the others would pass for a space. inked has the bounds of all that is drawn as text.
func widenClusters(glyphs []layout.Glyph, inked []layout.Rect) {
	const most = 10_000 // since each is compared with each
	if len(glyphs) > most || len(inked) > most {
		return
	}
	for _, r := range inked {
		var owner *layout.Glyph
		for i := range glyphs {
			g := &glyphs[i]
			if g.X < r.Left+0.15*g.Size && g.X > r.Left-1.5*g.Size && g.Y > r.Top && g.Y < r.Bottom+0.5*g.Size &&
				(owner == nil || g.X > owner.X) {
				owner = g
			}
		}
		if owner != nil && owner.Turn == 0 && strings.ContainsFunc(owner.Text, unicode.IsMark) {
			owner.Width = max(owner.Width, min(r.Right, r.Left+owner.Size)-owner.X)
		}
	}
}
