package read

import (
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"golang.org/x/text/unicode/norm"

	"github.com/relata/relata/ingest/internal/read/layout"
)

// maxPageGlyphs is the limit that docs/formats.md states for one page.
const maxPageGlyphs = 200_000

// pdfText reads the characters of a page. Each call into the engine takes about a microsecond, so it asks for a
// character's style only when its box is not like that of the one before.
type pdfText struct {
	*pdfPage
	text references.FPDF_TEXTPAGE
	// last is the character before, with its style.
	last     layout.Glyph
	fontSize float64
	// slanted is set while the text runs across the page at an angle, as a watermark does.
	slanted bool
	// suspect is set while the font may lack a map to Unicode.
	suspect bool
}

func (p *pdfPage) readGlyphs() error {
	loaded, err := p.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: p.ref})
	if err != nil {
		return err
	}
	t := pdfText{pdfPage: p, text: loaded.TextPage}
	defer func() { _, _ = p.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: t.text}) }()
	count, err := p.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: t.text})
	if err != nil {
		return err
	}
	if count.Count > maxPageGlyphs {
		p.warnings = append(p.warnings, fmt.Sprintf("only its first %d characters, the limit, were read",
			maxPageGlyphs))
	}
	p.Glyphs = make([]layout.Glyph, 0, max(0, min(count.Count, maxPageGlyphs)))
	for i := range cap(p.Glyphs) {
		if err := t.read(i, count.Count); err != nil {
			return err
		}
	}
	orderLigatures(p.Glyphs)
	turnUprightColumns(p.Glyphs)
	return nil
}

func (t *pdfText) letter(i int) (rune, error) {
	code, err := t.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: t.text, Index: i})
	if err != nil {
		return 0, err
	}
	return rune(code.Unicode), nil
}

// read adds character i of count to the page.
func (t *pdfText) read(i, count int) error {
	r, err := t.letter(i)
	if err != nil || r == '\r' || r == '\n' {
		return err
	}
	if utf16.IsSurrogate(r) && i+1 < count {
		low, err := t.letter(i + 1)
		if r = utf16.DecodeRune(r, low); err != nil || r == unicode.ReplacementChar {
			return err
		}
	}
	loose, err := t.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: t.text, Index: i})
	if err != nil {
		return err
	}
	box := t.shown.rect(loose.Rect)
	if box.Width() == 0 && box.Height() == 0 {
		// The engine guessed a space here. The letter before may lean over it, as an italic f does.
		if n := len(t.Glyphs) - 1; n >= 0 && t.Glyphs[n].Text == "f" {
			t.Glyphs[n].Width -= 0.1 * t.Glyphs[n].Size
		}
		return nil
	}
	g := t.last
	if t.follows(r, box) {
		g.X, g.Width, g.Box = box.Left, box.Width(), box
	} else if g, err = t.placed(i, box); err != nil {
		return err
	}
	// The letter after an accent of no width starts where the accent does.
	same := (box == t.last.Box || math.Abs(g.X-t.last.X)+math.Abs(g.Y-t.last.Y) < 0.03*g.Size) &&
		(t.last.Text < "\u0300" || t.last.Text >= "\u0370")
	if g.Text, err = t.spell(i, r); err != nil {
		return err
	}
	previous := t.last.Text
	t.last = g
	switch n := len(t.Glyphs) - 1; {
	case t.slanted || g.Text == "" || box.Right < 0 || box.Left > t.Width || box.Bottom < 0 || box.Top > t.Height:
		t.last.Text = ""
	case same && previous != "" && n >= 0 && g.Text != " " && previous != " ":
		// One glyph stands for several letters.
		t.Glyphs[n].Text += g.Text
		t.clustered = t.clustered || unicode.IsMark(r)
		t.Glyphs[n].Box, t.Glyphs[n].Width = t.Glyphs[n].Box.Union(box), max(t.Glyphs[n].Width, g.Width)
	default:
		t.Glyphs = append(t.Glyphs, g)
	}
	return nil
}

// follows reports whether r is plainly the next letter of the line, in the same style.
func (t *pdfText) follows(r rune, box layout.Rect) bool {
	g := t.last
	// Replacement text has the box of its ink, which is lower than its font's. Scripts that join letters use it most.
	return g.Turn == 0 && box.Top == g.Box.Top && box.Bottom == g.Box.Bottom && box.Height() > 0.9*g.Size &&
		math.Abs(box.Left-g.Box.Right) < g.Size && (r < 0x590 || r >= 0x1e00 && r < 0xfb1d || r > 0xff00) &&
		!t.mayEndBold(box)
}

// mayEndBold reports whether a word starts after a bold one. Its box would not show that it is lighter.
func (t *pdfText) mayEndBold(box layout.Rect) bool {
	return t.last.Bold && (t.last.Text == " " || box.Left-t.last.Box.Right > 0.15*t.last.Size)
}

// placed asks where character i starts, and for its style if that may be new.
func (t *pdfText) placed(i int, box layout.Rect) (layout.Glyph, error) {
	origin, err := t.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: t.text, Index: i})
	if err != nil {
		return layout.Glyph{}, err
	}
	size, err := t.FPDFText_GetFontSize(&requests.FPDFText_GetFontSize{TextPage: t.text, Index: i})
	if err != nil {
		return layout.Glyph{}, err
	}
	g := t.last
	g.X, g.Y = t.shown.point(origin.X, origin.Y)
	// Some files give all text size 1, and scale it. Then only the box shows a change.
	scaled := size.FontSize < 2 && box.Top != g.Box.Top && box.Bottom != g.Box.Bottom
	if g.Turn != 0 || g.Y != t.last.Y || size.FontSize != t.fontSize || scaled || t.mayEndBold(box) ||
		math.Abs(g.X-t.last.X) > 6*g.Size || box.Left-g.Box.Right > g.Size && g.Text < "\u0590" {
		t.fontSize = size.FontSize
		if err := t.style(i, &g); err != nil {
			return layout.Glyph{}, err
		}
	}
	if grown := (layout.Rect{Left: box.Left - 2*g.Size, Top: box.Top - g.Size, Right: box.Right + g.Size,
		Bottom: box.Bottom + g.Size}); !grown.Holds(g.X, g.Y) && g.Turn == 0 {
		// Within a form object, the engine misplaces the origin of replacement text.
		g.X, g.Y = box.Left, box.Bottom
		if math.Abs(t.last.Y-box.Bottom) < 0.6*g.Size {
			g.Y = t.last.Y
		}
	}
	g.Box, g.Width = box, [...]float64{box.Right - g.X, box.Bottom - g.Y, g.X - box.Left, g.Y - box.Top}[g.Turn]
	return g, nil
}

func (t *pdfText) style(i int, g *layout.Glyph) error {
	turned, err := t.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: t.text, Index: i})
	if err != nil {
		return err
	}
	m := matrix{a: t.fontSize, d: t.fontSize}.then(matrixOf(turned.Matrix)).then(t.shown)
	quarters := math.Atan2(m.b, m.a) / (math.Pi / 2)
	g.Size, g.Turn = math.Abs(m.a*m.d-m.b*m.c)/math.Hypot(m.a, m.b), uint8(int(math.Round(quarters))&3)
	t.slanted = math.Abs(quarters-math.Round(quarters)) > 0.15 && g.Size > 24
	// A font without a name is an error to the engine, and is not bold.
	font, err := t.FPDFText_GetFontInfo(&requests.FPDFText_GetFontInfo{TextPage: t.text, Index: i})
	g.Bold = err == nil && strings.Contains(strings.ToLower(font.FontName), "bold")
	t.suspect = true
	return nil
}

// spell returns the text for character i, which the engine takes to be r.
func (t *pdfText) spell(i int, r rune) (string, error) {
	const lineEndHyphen = 2
	if t.suspect || r < ' ' || t.last.Text == " " {
		bad, err := t.FPDFText_HasUnicodeMapError(&requests.FPDFText_HasUnicodeMapError{TextPage: t.text, Index: i})
		if err != nil {
			return "", err
		}
		if t.suspect = bad.HasUnicodeMapError || r == ' '; bad.HasUnicodeMapError {
			r = unicode.ReplacementChar
		}
	}
	switch {
	case r > ' ' && r < unicode.MaxASCII:
		return asciiLetters[r : r+1], nil
	case r == lineEndHyphen:
		return "-", nil
	case unicode.IsSpace(r):
		return " ", nil
	case r == unicode.ReplacementChar || unicode.IsControl(r) && r != 0:
		t.unmapped++
		return "\ufffd", nil
	case r == 0 || r == 0xfffe || unicode.Is(unicode.Cf, r) && r != '\u00ad' && r != '\u200c':
		return "", nil
	case r >= 0x2e80 && r <= 0x2fdf || r >= 0xfb00 && r <= 0xfdff || r >= 0xfe70 && r <= 0xfefc:
		// Ligatures, the joined forms of Arabic letters, and the radicals that fonts confuse with Han characters.
		return strings.TrimSpace(norm.NFKC.String(string(r))), nil
	}
	return string(r), nil
}

// asciiLetters spares an allocation for each letter.
var asciiLetters = func() string {
	var all []byte
	for b := range byte(unicode.MaxASCII) {
		all = append(all, b)
	}
	return string(all)
}()
