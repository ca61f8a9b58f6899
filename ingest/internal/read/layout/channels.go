package layout

import (
	"cmp"
	"math"
	"slices"
)

// channel is a strip of white that runs down through the lines from first up to end.
type channel struct {
	span
	first, end int
}

func (c channel) height(lines []line) float64 { return lines[c.end-1].bottom() - lines[c.first].base() }

// maxChannels bounds the work for a page of scattered words.
const maxChannels = 200

// findChannels returns the channels that have text on both sides, the tallest first.
func findChannels(lines []line) []channel {
	sizes := make([]float64, len(lines))
	for i, l := range lines {
		sizes[i] = l.size()
	}
	least := minGap * quantile(sizes, 0.5)
	var open, found []channel
	end := func(c channel, at int) {
		if c.end = at; at-c.first >= 2 && !math.IsInf(c.width(), 0) {
			found = append(found, c)
		}
	}
	for i, l := range lines {
		free := l.free(least)
		var next []channel
		add := func(c channel) {
			if len(next) < maxChannels && !slices.ContainsFunc(next, func(o channel) bool { return o.span == c.span }) {
				next = append(next, c)
			}
		}
		for _, c := range open {
			goesOn := false
			for _, gap := range free {
				if rest := c.within(gap); rest.width() >= least {
					add(channel{span: rest, first: c.first})
					// A line that cuts a channel in two may be a column of its own, or may stand across both columns.
					goesOn = goesOn || rest.from == c.from || rest.to == c.to || rest.width() > c.width()/2
				}
			}
			if !goesOn {
				end(c, i)
			}
		}
		for _, gap := range free {
			add(channel{span: gap, first: i})
		}
		open = next
	}
	for _, c := range open {
		end(c, len(lines))
	}
	slices.SortStableFunc(found, func(a, b channel) int {
		return cmp.Or(cmp.Compare(b.height(lines), a.height(lines)), cmp.Compare(a.from, b.from))
	})
	return found[:min(len(found), maxChannels)]
}

// free returns the margins of the line, and its gaps of at least the given width.
func (l line) free(least float64) []span {
	var gaps []span
	at := math.Inf(-1)
	for _, w := range l {
		if w.left-at >= least {
			gaps = append(gaps, span{at, w.left})
		}
		at = max(at, w.right)
	}
	return append(gaps, span{at, math.Inf(1)})
}

// sides returns the parts of lines on the left and on the right of the channel.
func (c channel) sides(lines []line) (left, right []line) {
	for _, l := range lines {
		at := slices.IndexFunc(l, func(w word) bool { return w.left >= c.to })
		if at < 0 {
			at = len(l)
		}
		if at > 0 {
			left = append(left, l[:at:at])
		}
		if at < len(l) {
			right = append(right, l[at:])
		}
	}
	return left, right
}

// banks returns the text of the column or cells next to the channel, on either side.
func (c channel) banks(lines []line) (left, right []line) {
	left, right = c.sides(lines)
	var ends, starts []line
	for _, l := range left {
		parts := l.fragments()
		ends = append(ends, parts[len(parts)-1])
	}
	for _, l := range right {
		starts = append(starts, l.fragments()[0])
	}
	return clip(left, span{farEdge(ends, line.right, line.left, -1), c.from}),
		clip(right, span{c.to, farEdge(starts, line.left, line.right, 1)})
}

// farEdge returns where the column ends that the fragments nearest to a channel are in. Sign is 1 to the right of it.
func farEdge(fragments []line, near, far func(line) float64, sign float64) float64 {
	nearest := math.Inf(1)
	for _, l := range fragments {
		nearest = min(nearest, sign*near(l))
	}
	var all, wide []float64
	for _, l := range fragments {
		if sign*near(l) < nearest+2*l.size() {
			if all = append(all, sign*far(l)); l.isWide() {
				wide = append(wide, sign*far(l))
			}
		}
	}
	if len(wide) > 0 {
		return sign * quantile(wide, 0.75)
	}
	return sign * quantile(all, 1)
}

// clip returns the words that overlap s.
func clip(lines []line, s span) []line {
	var kept []line
	for _, l := range lines {
		for len(l) > 0 && l[0].right <= s.from {
			l = l[1:]
		}
		for len(l) > 0 && l[len(l)-1].left >= s.to {
			l = l[:len(l)-1]
		}
		if len(l) > 0 {
			kept = append(kept, l)
		}
	}
	return kept
}
