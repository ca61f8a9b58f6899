package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// word is a run of glyphs in one style and one direction of writing.
type word struct {
	text                    string
	left, right, base, size float64
	box                     Rect
	page                    int
	// table is set for the word that stands in for a ruled table.
	table *table
	class class
	// glued says that no space parts it from the word before.
	glued bool
	// spaceBefore and spaceAfter say that a space was drawn there, which a gap between cells does not have.
	spaceBefore, spaceAfter       bool
	bold, raised, field, mirrored bool
}

// line is words on one baseline, from the left. It is never empty.
type line []word

// minGap is the least space between columns or cells.
const minGap = 0.75

func (l line) left() float64  { return l[0].left }
func (l line) right() float64 { return l[len(l)-1].right }
func (l line) width() float64 { return l.right() - l.left() }
func (l line) base() float64  { return l.main().base }
func (l line) size() float64  { return l.main().size }

// main returns the word that stands for the line's style: the widest of a few, since marks and bullets are narrow.
func (l line) main() *word {
	best := &l[0]
	for _, i := range [...]int{len(l) / 3, len(l) / 2, len(l) - 1} {
		if w := &l[i]; w.right-w.left > best.right-best.left {
			best = w
		}
	}
	return best
}

// bottom is the lowest baseline, which for a ruled table is its foot.
func (l line) bottom() float64 {
	if l[0].table != nil {
		return l[0].table.bottom
	}
	return l.base()
}

func (l line) bold() bool { return !slices.ContainsFunc(l, func(w word) bool { return !w.bold }) }

func (l line) String() string {
	var text strings.Builder
	for i, w := range l {
		if i > 0 && !w.glued {
			text.WriteByte(' ')
		}
		text.WriteString(w.text)
	}
	return text.String()
}

// fragments cuts the line at its wide gaps, other than the stretched spaces of justified text.
func (l line) fragments() []line {
	var parts []line
	start := 0
	for i := 1; i < len(l); i++ {
		if l.gap(i) >= minGap*min(l[i-1].size, l[i].size) && !l.isStretched(i) {
			parts, start = append(parts, l[start:i:i]), i
		}
	}
	return append(parts, l[start:])
}

// gap is the space before word i.
func (l line) gap(i int) float64 { return l[i].left - l[i-1].right }

// isStretched reports whether the gap before word i is a space, and as wide as the next one on either side.
func (l line) isStretched(i int) bool {
	w, before := l[i], l[i-1]
	widest := 0.0
	switch {
	case startsLower(w.text) && startsLower(before.text), w.spaceBefore && l[i-1:i+1].hasLetters():
		widest = 4
	case l[i-1 : i+1].hasLetters():
		widest = 1.5
	}
	for _, way := range [...]int{-1, 1} {
		j := i + way
		for j > 0 && j < len(l) && l[j].glued {
			j += way
		}
		if j > 0 && j < len(l) && l.gap(i) < widest*w.size && math.Abs(l.gap(j)-l.gap(i)) < 0.2*w.size {
			return true
		}
	}
	return false
}

// isEven reports whether all the spaces of the line are equally wide.
func (l line) isEven() bool {
	gaps := span{math.Inf(1), math.Inf(-1)}
	for i := 1; i < len(l); i++ {
		if !l[i].glued {
			gaps = gaps.union(span{l.gap(i), l.gap(i)})
		}
	}
	return gaps.width() < 0.25*l.size()
}

// firstWidth is the width of what could not be broken at the start of the line.
func (l line) firstWidth() float64 {
	if isUnspaced(firstRune(l[0].text)) {
		return 2 * l[0].size // a letter, and punctuation that may not start a line
	}
	if at := strings.IndexFunc(l[0].text, isUnspaced); at > 0 {
		return 0.6 * float64(at) * l[0].size
	}
	i := 1
	for i < len(l) && l[i].glued {
		i++
	}
	return l[i-1].right - l.left()
}

// fits reports whether next could have started in the room left after l, so that l was ended on purpose.
func (l line) fits(next line, room float64) bool { return next.firstWidth()+0.6*l.size() < room }

// isWide reports whether the line is long enough to be running text.
func (l line) isWide() bool {
	return l.width() >= 8*l.size() && (len(l) >= 3 || strings.ContainsFunc(l.main().text, isUnspaced))
}

// endsSentence looks past closing quotes and note marks.
func (l line) endsSentence() bool {
	for _, w := range slices.Backward(l) {
		text := strings.TrimRightFunc(w.text, func(r rune) bool {
			return unicode.In(r, unicode.Pe, unicode.Pf, unicode.Quotation_Mark)
		})
		if !w.raised && text != "" {
			return unicode.Is(unicode.Sentence_Terminal, lastRune(text))
		}
	}
	return false
}

func (l line) startsLower() bool { return startsLower(l[0].text) }

// hasLetters is false for numbers, dates and amounts, which do not wrap.
func (l line) hasLetters() bool {
	return slices.ContainsFunc(l, func(w word) bool { return strings.ContainsFunc(w.text, isLetter) })
}

// reverse turns the order of the words round, and keeps each gap between the same two.
func (l line) reverse() {
	glued := l[0].glued
	for i := range l {
		l[i].glued = i+1 < len(l) && l[i+1].glued
		l[i].spaceBefore, l[i].spaceAfter = l[i].spaceAfter, l[i].spaceBefore
	}
	slices.Reverse(l)
	l[0].glued = glued
}

func (l line) mirror() {
	l.reverse()
	for i := range l {
		l[i].left, l[i].right, l[i].mirrored = -l[i].right, -l[i].left, true
	}
}

func (l line) sort() {
	slices.SortStableFunc(l, func(a, b word) int { return cmp.Compare(a.left, b.left) })
}

// level joins the lines that are nearly on one baseline, as a label and its value may be.
func level(lines []line) []line {
	var out []line
	for _, l := range lines {
		if n := len(out) - 1; n >= 0 && l[0].table == nil && out[n][0].table == nil &&
			l.base()-out[n].base() < 0.35*min(l.size(), out[n].size()) {
			out[n] = slices.Concat(out[n], l)
			out[n].sort()
		} else {
			out = append(out, l)
		}
	}
	return out
}

// extent returns the left and right edges of lines.
func extent(lines []line) span {
	s := span{math.Inf(1), math.Inf(-1)}
	for _, l := range lines {
		s = s.union(l.span())
	}
	return s
}

func (l line) span() span { return span{l.left(), l.right()} }

// span is a stretch of one axis.
type span struct{ from, to float64 }

func (s span) width() float64        { return s.to - s.from }
func (s span) union(o span) span     { return span{min(s.from, o.from), max(s.to, o.to)} }
func (s span) within(o span) span    { return span{max(s.from, o.from), min(s.to, o.to)} }
func (s span) overlaps(o span) bool  { return s.within(o).width() > 0 }
func (s span) holds(at float64) bool { return s.from <= at && at <= s.to }
func sameSize(a, b float64) bool     { return math.Abs(a-b) <= 0.06*max(a, b) }
func isLetter(r rune) bool           { return unicode.IsLetter(r) }
func startsLower(text string) bool   { return unicode.IsLower(firstRune(text)) }
func firstRune(text string) (r rune) { r, _ = utf8.DecodeRuneInString(text); return r }
func lastRune(text string) (r rune)  { r, _ = utf8.DecodeLastRuneInString(text); return r }

// isUnspaced reports whether r belongs to a script that has no spaces between words.
func isUnspaced(r rune) bool {
	return r >= 0x2e80 && (unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) ||
		r >= 0x3000 && r <= 0x30ff || r >= 0xff00 && r <= 0xff65)
}

func count[T any](all []T, counts func(T) bool) int {
	n := 0
	for _, one := range all {
		if counts(one) {
			n++
		}
	}
	return n
}

// quantile returns the value that the given share of values lie below, or 0 if there are none. It sorts them.
func quantile(values []float64, share float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[int(share*float64(len(values)-1))]
}
