package layout

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// flow is one column of one page.
type flow struct {
	number int
	side   side
	lines  []line
	cells  [][]line // the fragments of each line
	// justified marks the lines of running text that are flush at both ends.
	justified []bool
	// separators are the level lines that may part the rows of a table.
	separators []rule
	edges      span
	leading    float64
}

// part is a paragraph or a table.
type part struct {
	lines []setLine
	table *table
	// flow is the number of the flow that it ends in, and left is where that starts.
	flow int
	left float64
	// separator stands between lines that were ended on purpose, if not a line break.
	separator string
	// inMargin is set for a line alone at the top or the foot of its page.
	inMargin bool
}

// setLine is a line of a paragraph, and the width that it leaves unused.
type setLine struct {
	line
	room float64
}

func newFlow(number int, s side, lines []line) flow {
	f := flow{number: number, side: s, lines: level(lines)}
	f.edges, f.leading = extent(f.lines), leadingOf(f.lines)
	for _, l := range f.lines {
		f.cells = append(f.cells, l.fragments())
	}
	f.findJustified()
	f.findTightCells()
	rules := slices.Clone(s.rules)
	for _, r := range s.shades {
		rules = append(rules, Rect{r.Left, r.Top, r.Right, r.Top}, Rect{r.Left, r.Bottom, r.Right, r.Bottom})
	}
	f.separators = joinRules(rules, false)
	f.separators = f.separators[:min(len(f.separators), maxRules)]
	return f
}

// findJustified keeps whole the lines that are stretched to the width of a line of running text above or below.
func (f *flow) findJustified() {
	f.justified = make([]bool, len(f.lines))
	follow := func(i, known int) {
		l, k := f.lines[i], f.lines[known]
		isText := f.justified[known] || len(f.cells[known]) == 1 && k.isWide()
		if isText && math.Abs(l.right()-k.right()) < 0.3*l.size() && math.Abs(l.left()-k.left()) < 3*l.size() &&
			f.distance(max(i, known)) < 1.1*f.leading && l.isEven() && l.hasLetters() {
			f.cells[i], f.justified[i], f.justified[known] = []line{l}, true, true
		}
	}
	for i := 1; i < len(f.lines); i++ {
		follow(i, i-1)
	}
	for i := len(f.lines) - 2; i >= 0; i-- {
		follow(i, i+1)
	}
}

func (f flow) distance(i int) float64 { return step(f.lines, i) }

func (f flow) parts() []part {
	var parts []part
	done := 0
	for i := 0; i < len(f.lines); {
		t, first, end := f.lines[i][0].table, i, i+1
		if t == nil {
			if first, end = f.tableAt(done, i); first == end {
				i++
				continue
			}
			// One row is no table, unless it turns out to go with a table in the next flow or the last.
			t = f.table(first, end)
			inside := first > edgeLines && end < len(f.lines)-edgeLines
			if t.isList() || len(t.rows) == 1 && !t.isForm() && (inside || f.isProse(first, end)) {
				i = end
				continue
			}
		}
		parts = append(parts, f.paragraphs(done, first)...)
		parts = append(parts, part{table: t, flow: f.number, left: f.edges.from})
		done, i = end, end
	}
	return append(parts, f.paragraphs(done, len(f.lines))...)
}

// isProse reports whether the lines from first up to end are within a paragraph, and only have a wide space.
func (f flow) isProse(first, end int) bool {
	return f.lines[first].startsLower() ||
		first > 0 && f.distance(first) < 1.1*f.leading && f.lines[first-1].isWide() &&
			!f.lines[first-1].endsSentence() ||
		end < len(f.lines) && f.distance(end) < 1.1*f.leading && f.lines[end].isWide()
}

func (f flow) paragraphs(from, to int) []part {
	var parts []part
	for i := from; i < to; i++ {
		if i == from || f.startsParagraph(i) {
			parts = append(parts, part{flow: f.number, left: f.edges.from, inMargin: f.isInMargin(i)})
		}
		p := &parts[len(parts)-1]
		p.lines = append(p.lines, setLine{f.lines[i], f.room(i)})
	}
	return parts
}

// room is the width left at the end of line i.
func (f flow) room(i int) float64 {
	l := f.lines[i]
	if isRightToLeft(f.lines[i:i+1]) != l[0].mirrored {
		return min(l.left()-f.edges.from, f.edges.width()-l.width())
	}
	return f.edges.to - l.right()
}

// isInMargin reports whether line i may be a header or footer that did not recur, and is no stray line of a paragraph.
func (f flow) isInMargin(i int) bool {
	l, all := f.lines[i], f.side.lines
	y := l.base() / f.side.height
	atTop := y < margin && l.base() < all[len(all)-1].base()
	atFoot := y > 1-margin && l.base() > all[0].base() && (l.width() < 0.75*f.edges.width() || y > 1-margin/2)
	return (atTop || atFoot) && !l.startsLower() && !l.endsSentence() &&
		(i == 0 || f.distance(i) > 2) && (i+1 == len(f.lines) || f.distance(i+1) > 2)
}

func (f flow) startsParagraph(i int) bool {
	a, b := f.lines[i-1], f.lines[i]
	ended := a.fits(b, f.room(i-1))
	switch {
	case !sameSize(a.size(), b.size()):
		// OCR may misjudge the size of one line.
		return !b.startsLower() || a.endsSentence() || f.distance(i) > 1.3*f.leading
	case b[0].raised || b[0].isTickBox() || isBullet(b):
		return true
	case a.isLabel() && b[0].field:
		return false
	case b.startsLower() && !a.endsSentence() && !b.isItem():
		return f.distance(i) > 2*f.leading
	case f.distance(i) > 1.2*f.leading && (ended || a.endsSentence() || !a.isWide() || f.distance(i) > 1.4*f.leading):
		// A raised mark may push two lines of a paragraph a little apart.
		return true
	case ended && (a.bold() != b.bold() || a.endsSentence()):
		return true
	}
	indented := math.Abs(b.left()-a.left()) > 0.7*a.size()
	return a.endsSentence() && indented && b.left() > a.left() || b.isItem() && (ended || indented || a.endsSentence())
}

func isBullet(l line) bool {
	r := firstRune(l[0].text)
	return strings.ContainsRune("•◦▪‣●■○", r) || unicode.Is(unicode.Co, r)
}

// isItem reports whether the line starts with a bullet or a number.
func (l line) isItem() bool { return len(l) > 1 && !l[1].glued && marker.MatchString(l[0].text) }
