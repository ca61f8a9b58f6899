package layout

import (
	"math"
	"slices"
)

// maxSplits is how deep columns and bands may lie within each other.
const maxSplits = 24

// gutters are those found so far in a document. They settle the cases that have too few lines to speak for themselves.
type gutters []span

// split cuts lines into flows, each of which is read from top to bottom, and returns those in reading order.
func (g *gutters) split(lines []line, depth int) [][]line {
	const remembered = 8
	if len(lines) == 0 {
		return nil
	}
	c, ok := g.find(lines)
	if !ok || depth == maxSplits {
		return [][]line{lines}
	}
	if !g.has(c) && c.end-c.first > 5 {
		*g = append((*g)[max(0, len(*g)-remembered):], c.span)
	}
	left, right := c.sides(lines[c.first:c.end])
	var flows [][]line
	for _, part := range [][]line{lines[:c.first], left, right, lines[c.end:]} {
		flows = append(flows, g.split(part, depth+1)...)
	}
	return flows
}

// has reports whether a known gutter is about where c is, and ends where it does.
func (g gutters) has(c channel) bool {
	return slices.ContainsFunc(g, func(s span) bool {
		return c.holds((s.from+s.to)/2) && math.Abs(s.to-c.to) < max(2*slack, s.width()/2)
	})
}

// find returns the tallest channel that parts columns of text, and not cells of a table.
func (g gutters) find(lines []line) (channel, bool) {
	var refused []channel
	var best channel
	for _, c := range findChannels(lines) {
		if best.end > 0 && c.height(lines) <= best.height(lines) {
			break
		}
		known := g.has(c)
		if !known && slices.ContainsFunc(refused, func(r channel) bool {
			return r.overlaps(c.span) && r.first <= c.first && c.end <= r.end
		}) {
			continue // one row of a table may look like two columns
		}
		whole := weigh(c, lines)
		if whole.prose > 0 || whole.beside || known {
			core := c.trimmed(lines)
			part := weigh(core, lines)
			if part.isGutter() && (whole.isGutter() || part.crossed > 0 || part.runsOn || part.even &&
				whole.shared <= 2) ||
				known && part.sentences && part.shared <= 2+part.crossed {
				if best.end == 0 || core.height(lines) > best.height(lines) {
					best = core
				}
				continue
			}
		}
		refused = append(refused, c)
	}
	return best, best.end > 0
}

// evidence is what tells columns from cells. Cells start together, row by row; columns take no notice of each other.
type evidence struct {
	prose int // how many of the two sides hold running text
	// sentences says that either side has at least two lines of it.
	sentences bool
	// narrow says that it could be the spaces of a justified paragraph, by chance one above another.
	narrow bool
	// shared counts the paragraph ends at which the other side ends too, and crossed those at which it runs on.
	shared, crossed int
	runsOn          bool // the left side ends in the middle of a sentence, and the right side could finish it
	// even says that the sides are equally wide, and start with running text and not with a header.
	even   bool
	beside bool // a ruled table has text beside it
}

func (e evidence) isGutter() bool {
	switch {
	case e.beside:
		return true
	case e.prose == 2:
		return e.shared <= 5*e.crossed || (e.runsOn || e.even) && e.shared <= 2
	case e.prose == 1:
		return !e.narrow && e.crossed > e.shared/2 || e.runsOn && e.shared <= 1
	}
	return false
}

func weigh(c channel, lines []line) evidence {
	left, right := c.banks(lines[c.first:c.end])
	if len(left) == 0 || len(right) == 0 {
		return evidence{}
	}
	a, b := findJoints(left), findJoints(right)
	e := evidence{beside: hasTextBeside(left, right) || hasTextBeside(right, left)}
	for _, joints := range [][]joint{a, b} {
		e.sentences = e.sentences || slices.ContainsFunc(joints, func(j joint) bool { return j.prose })
		if isProse(joints) {
			e.prose++
		}
	}
	sharedA, crossedA := compareJoints(a, b)
	sharedB, crossedB := compareJoints(b, a)
	e.shared, e.crossed = max(sharedA, sharedB), crossedA+crossedB
	widthA, widthB := extent(left).width(), extent(right).width()
	e.even = e.prose == 2 && min(widthA, widthB) > 0.85*max(widthA, widthB) && (a[0].prose || b[0].prose)
	e.narrow = c.width() < 1.2*left[0].size() && max(len(left), len(right)) < 6
	last, first := left[len(left)-1], right[0]
	e.runsOn = isProse(a) && len(left) >= len(right) && first.hasLetters() &&
		(first.isWide() || first.endsSentence()) &&
		(first.startsLower() || right[len(right)-1].endsSentence() && !last.endsSentence() && last.isWide())
	return e
}

func hasTextBeside(side, other []line) bool {
	return slices.ContainsFunc(side, func(t line) bool {
		return t[0].table != nil && slices.ContainsFunc(other, func(l line) bool {
			return l.bottom() > t.base() && l.base() < t.bottom()
		})
	})
}

// trimmed leaves out what only happens not to cross the gutter: headings and tables above, below or between the
// columns. Of what is left it returns the longest stretch.
func (c channel) trimmed(lines []line) channel {
	left, right := c.banks(lines[c.first:c.end])
	texts := slices.Concat(textHeights(left), textHeights(right))
	isText := func(i int) bool {
		return slices.ContainsFunc(texts, func(s span) bool { return s.holds(lines[i].base()) })
	}
	best, start := channel{span: c.span}, c.first
	cut := func(from, to int) {
		if from-start > best.end-best.first {
			best.first, best.end = start, from
		}
		start = to
	}
	if c.first > 0 && step(lines, c.first) < 1.55 {
		// The last lines of a paragraph or a cell above may be short.
		for i := c.first + 1; i < min(c.end, c.first+3) && !isText(i-1); i++ {
			if step(lines, i) > 1.15*step(lines, c.first) {
				start = i
				break
			}
		}
	}
	for at := start; at < c.end; at++ {
		end := at
		for end < c.end && !isText(end) {
			end++
		}
		if from, to := c.tableAcross(lines, at, end); from < to {
			cut(from, to)
		} else if at < end && c.isHeadingAcross(lines, at, end) {
			cut(at, end)
		}
		at = end
	}
	cut(c.end, c.end)
	return best
}

// textHeights returns the heights at which a bank has running text or a ruled table.
func textHeights(bank []line) []span {
	var heights []span
	for _, j := range findJoints(bank) {
		if j.prose {
			heights = append(heights, span{j.from - 1, j.to + 1})
		}
	}
	for _, l := range bank {
		if l[0].table != nil {
			heights = append(heights, span{l.base(), l.bottom()})
		}
	}
	return heights
}

// step is how far line i is below the one before, in ems.
func step(lines []line, i int) float64 {
	return (lines[i].base() - lines[i-1].bottom()) / min(lines[i].size(), lines[i-1].size())
}

// tableAcross returns those of the lines from at up to end that are rows of a table across both columns.
func (c channel) tableAcross(lines []line, at, end int) (from, to int) {
	var both []int
	for i := at; i < end; i++ {
		if lines[i].left() < c.from && lines[i].right() > c.to {
			both = append(both, i)
		}
	}
	if len(both) == 0 || len(both) == 1 && !c.isStrayRow(lines, both[0]) {
		return 0, 0
	}
	left, right := c.sides(lines[at:end])
	if parts := slices.Concat(left, right); 3*count(parts, line.endsSentence) >= len(parts) {
		return 0, 0 // notes at the foot of both columns
	}
	from, to = both[0], both[len(both)-1]+1
	reach := 1.5
	for i := from + 1; i < to; i++ {
		reach = max(reach, 1.05*step(lines, i))
	}
	for from > at && step(lines, from) < min(reach, 1.7) {
		from--
	}
	for to < end && step(lines, to) < reach && sameSize(lines[to].size(), lines[to-1].size()) {
		to++
	}
	if from > c.first && step(lines, from) < 1.3 || to < c.end && step(lines, to) < 1.3 {
		return 0, 0
	}
	return from, to
}

// isStrayRow reports whether line i is a row, although no other row near it keeps clear of the channel.
func (c channel) isStrayRow(lines []line, i int) bool {
	isRow := func(j int) bool {
		return j >= 0 && j < len(lines) && len(lines[j].fragments()) > 1 && step(lines, max(i, j)) < 2.6
	}
	return len(lines[i].fragments()) > 2 || i == c.first && isRow(i-1) || i == c.end-1 && isRow(i+1)
}

// isHeadingAcross reports whether the lines from one up to another are a heading for both columns.
func (c channel) isHeadingAcross(lines []line, from, to int) bool {
	left, right := c.sides(lines[from:to])
	switch {
	case len(right) > 0 || from > 0 && step(lines, from) < 1.7:
		return false
	case from == c.first:
		return to < len(lines) && step(lines, to) > 1.5 && lines[from].size() > 1.1*lines[to].size()
	case to == c.end:
		return to < len(lines) && (left[0].size() > 1.1*lines[from-1].size() || left[0].bold())
	}
	_, above := c.sides(lines[c.first:from])
	return len(above) > 0 && above[len(above)-1].endsSentence() && left[0].size() > 1.1*lines[from-1].size() &&
		step(lines, to) > 1.5
}
