package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// findLines groups upright glyphs by baseline, from the top.
func findLines(page int, glyphs []Glyph) []line {
	glyphs = withMarksAttached(glyphs)
	order := make([]*Glyph, len(glyphs))
	fromRight := 0
	for i := range glyphs {
		if order[i] = &glyphs[i]; order[i].isRightToLeft() {
			fromRight++
		}
	}
	alignFields(order)
	slices.SortStableFunc(order, func(a, b *Glyph) int { return cmp.Compare(a.Y, b.Y) })
	var lines []line
	for len(order) > 0 {
		n := 1
		for n < len(order) && order[n].Y-order[0].Y < 0.12*min(order[0].Size, order[n].Size) {
			n++
		}
		slices.SortStableFunc(order[:n], func(a, b *Glyph) int { return cmp.Compare(a.X, b.X) })
		if l := findWords(page, withoutLeaders(order[:n]), 3*fromRight > len(glyphs)); len(l) > 0 {
			lines = append(lines, l)
		}
		order = order[n:]
	}
	return withScriptsAttached(lines)
}

// accents are what TeX and others draw over a letter in place of an accented one.
var accents = map[string]string{
	"´": "\u0301", "¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c", "¸": "\u0327", "˚": "\u030a",
	"˘": "\u0306", "˙": "\u0307", "˝": "\u030b", "¯": "\u0304", "˛": "\u0328", "`": "\u0300",
}

// withMarksAttached adds accents and vowel marks to the letter that they stand over or under.
func withMarksAttached(glyphs []Glyph) []Glyph {
	for i, g := range glyphs {
		mark, isAccent := accents[g.Text]
		if r := firstRune(g.Text); r >= 0x300 && unicode.Is(unicode.Mn, r) {
			mark = g.Text
		}
		if mark == "" {
			continue
		}
		best, distance := -1, g.Size
		if isAccent {
			distance = 0.2 * g.Size
		}
		for j := max(0, i-3); j < min(len(glyphs), i+4); j++ {
			o := glyphs[j]
			d := math.Abs(o.X + o.Width/2 - (g.X + g.Width/2))
			if j != i && d < distance && math.Abs(o.Y-g.Y) < g.Size && isLetter(firstRune(o.Text)) {
				best, distance = j, d
			}
		}
		if best >= 0 {
			glyphs[best].Text = norm.NFC.String(strings.Replace(glyphs[best].Text, "ı", "i", 1) + mark)
			glyphs[i].Text = ""
		}
	}
	return slices.DeleteFunc(glyphs, func(g Glyph) bool { return g.Text == "" })
}

// alignFields puts each field on the baseline of the nearest text beside it.
func alignFields(glyphs []*Glyph) {
	for _, field := range glyphs {
		if field.Kind != Field {
			continue
		}
		y, distance := field.Y, math.Inf(1)
		for _, g := range glyphs {
			d := math.Abs(g.X-field.X) + 4*math.Abs(g.Y-field.Y)
			if g.Kind != Field && d < distance && math.Abs(g.Y-field.Y) < 0.9*g.Size {
				y, distance, field.Size = g.Y, d, g.Size
			}
		}
		field.Y = y
	}
}

// withoutLeaders drops the rows of dots that lead to a number, and the blanks of a form.
func withoutLeaders(glyphs []*Glyph) []*Glyph {
	var kept []*Glyph
	for i := 0; i < len(glyphs); {
		end, count := i, 0
		for j := i; j < len(glyphs) && strings.Contains("._… ", glyphs[j].Text); j++ {
			if glyphs[j].Text != " " {
				end, count = j+1, count+1
			}
		}
		if count < 5 {
			end = max(end, i+1)
			kept = append(kept, glyphs[i:end]...)
		}
		i = end
	}
	return kept
}

func (g *Glyph) isRightToLeft() bool { return g.Text >= "\u0590" && classOf(g.Text) == rightToLeft }

// findWords joins the glyphs of one baseline. Where text runs two ways, a word ends at each change of class.
func findWords(page int, glyphs []*Glyph, twoWays bool) line {
	twoWays = twoWays || slices.ContainsFunc(glyphs, (*Glyph).isRightToLeft)
	space := 0.15
	if slices.ContainsFunc(glyphs, func(g *Glyph) bool { return g.Text == " " }) {
		space = 0.18 // where spaces are drawn, a narrow gap is more likely part of a letter
	}
	var l line
	var letters []string
	finish := func() {
		if n := len(l) - 1; len(letters) > 0 {
			if l[n].class == rightToLeft {
				slices.Reverse(letters)
			}
			l[n].text, letters = strings.Join(letters, ""), letters[:0]
		}
	}
	var previous *Glyph
	spaced := false
	for i, g := range glyphs {
		if g.Text == " " {
			// A space that another glyph covers is not seen.
			if next := glyphs[min(i+1, len(glyphs)-1)]; next == g || next.X-g.X > 0.05*g.Size {
				spaced = true
				if previous != nil && g.X-previous.X-previous.Width < 0.5*g.Size {
					l[len(l)-1].spaceAfter = true
				}
			}
			continue
		}
		if previous != nil && previous.Text == g.Text && g.X-previous.X < 0.25*g.Width {
			continue // drawn twice, to look bold
		}
		glued := previous != nil && !spaced && touches(glyphs, i, l[len(l)-1].right, space)
		c := classOf(g.Text)
		if glued && continuesWord(previous, g) && (!twoWays || c == l[len(l)-1].class && c != neutral) {
			w := &l[len(l)-1]
			w.right, w.box, w.class = max(w.right, g.X+g.Width), w.box.Union(g.Box), max(w.class, c)
		} else {
			finish()
			l = append(l, word{
				left: g.X, right: g.X + max(g.Width, 0), base: g.Y, size: g.Size, box: g.Box, page: page, class: c,
				glued: glued, spaceBefore: spaced, bold: g.Bold, field: g.Kind == Field,
			})
		}
		letters, previous, spaced = append(letters, g.Text), g, false
	}
	finish()
	return l
}

// touches reports whether glyph i follows what ends at right with less than a space between.
func touches(glyphs []*Glyph, i int, right, space float64) bool {
	g, previous := glyphs[i], glyphs[i-1]
	gap, size := g.X-right, min(g.Size, previous.Size)
	switch before, after := isUnspaced(lastRune(previous.Text)), isUnspaced(firstRune(g.Text)); {
	case g.Kind == Field || previous.Kind == Field:
		return false
	case before || after:
		return gap < minGap*size
	case g.Kind == Word || previous.Kind == Word:
		return false
	case gap < space*size:
		return true
	}
	// In letter-spaced text, the gaps on both sides are as wide.
	spacing := math.Inf(1)
	for _, j := range [...]int{i - 2, i - 1, i + 1, i + 2} {
		if j > 0 && j < len(glyphs) {
			spacing = min(spacing, glyphs[j].X-glyphs[j-1].X-glyphs[j-1].Width)
		}
	}
	return spacing < 0.5*size && gap < spacing+0.1*size
}

// continuesWord also ends words at the punctuation of unspaced scripts, so that a sentence has boxes of its own.
func continuesWord(previous, g *Glyph) bool {
	last := lastRune(previous.Text)
	return sameSize(previous.Size, g.Size) && g.X-previous.X-previous.Width < 0.5*g.Size &&
		(!isUnspaced(last) || !unicode.IsPunct(last))
}

// withScriptsAttached moves superscripts, subscripts and dropped capitals into the line of the word that they touch.
func withScriptsAttached(lines []line) []line {
	for i := range lines {
		for at := 0; at < len(lines[i]); {
			end := at + 1
			for end < len(lines[i]) && lines[i].gap(end) < 0.5*lines[i][end].size &&
				sameSize(lines[i][end].size, lines[i][at].size) {
				end++
			}
			if run := lines[i][at:end]; run.width() < 8*run.size() && attach(lines, i, run) {
				lines[i] = slices.Delete(lines[i], at, end)
			} else {
				at = end
			}
		}
	}
	return slices.DeleteFunc(lines, func(l line) bool { return len(l) == 0 })
}

// attach copies run, which is in line i, to the nearby line that it belongs to, if there is one.
func attach(lines []line, i int, run line) bool {
	const reach = 6 // lines; other columns may have baselines in between
	for j := max(0, i-reach); j < min(len(lines), i+reach+1); j++ {
		host := lines[j]
		if j == i || len(host) == 0 || math.Abs(host[0].base-run.base()) > 1.5*run.size() {
			continue
		}
		at, _ := slices.BinarySearchFunc(host, run.left(), func(w word, x float64) int {
			return cmp.Compare(w.left, x)
		})
		before := at > 0 && belongs(run, host[at-1], run.left()-host[at-1].right)
		after := at < len(host) && belongs(run, host[at], host[at].left-run.right())
		if !before && !after {
			continue
		}
		w := host[min(at, len(host)-1)]
		if before {
			w = host[at-1]
		}
		moved := slices.Clone(run)
		for k := range moved {
			moved[k].raised = w.base-moved[k].base > 0.15*w.size && moved[k].size < 0.92*w.size
			moved[k].base, moved[k].size = w.base, w.size
		}
		moved[0].glued = before && run.left()-w.right < 0.15*w.size
		if after {
			host[at].glued = !host[at].spaceBefore && !run[len(run)-1].spaceAfter &&
				host[at].left-run.right() < 0.15*w.size
		}
		lines[j] = slices.Insert(host, at, moved...)
		return true
	}
	return false
}

// belongs reports whether run is part of the line of w, from which gap parts it.
func belongs(run line, w word, gap float64) bool {
	rise := w.base - run.base()
	switch {
	case gap < -0.3*w.size || gap > 0.6*w.size:
		return false
	case run.size() > 2*w.size:
		// A dropped capital belongs to the first line beside it.
		return w.left > run.left() && len([]rune(run.String())) == 1 && rise < 0 && -rise < 0.7*run.size() &&
			startsLower(w.text)
	case run.size() > 0.92*w.size:
		return math.Abs(rise) < 0.3*w.size && run.width() < w.right-w.left
	}
	return rise < 0.65*w.size && rise > -0.4*w.size && run.size() > 0.4*w.size
}
