package layout

import (
	"math"
	"slices"
)

// A table may have no more than a space between its longest cells, as a browser's has by default.

// findTightCells cuts lines where words start exactly one under another, after gaps of different widths.
func (f *flow) findTightCells() {
	for i, l := range f.lines {
		for j := 1; j < len(l) && !f.justified[i]; j++ {
			if l.isSpace(j) || l[j].glued {
				continue
			}
			first, end := i, i+1
			for first > 0 && i-first < 3 && f.distance(first) < maxRowGap && f.startsAt(first-1, l[j].left) > 0 {
				first--
			}
			for end < len(f.lines) && end-i < 4 && f.distance(end) < maxRowGap && f.startsAt(end, l[j].left) > 0 {
				end++
			}
			isRow := len(f.cells[i]) > 1 && end-first == 2 && len(f.cells[first]) > 1 && len(f.cells[end-1]) > 1
			for k := first; k < end && (end-first > 2 || isRow); k++ {
				f.cells[k] = cutAt(f.cells[k], f.lines[k][f.startsAt(k, l[j].left)].left)
			}
		}
	}
}

// isSpace reports whether the gap before word i is no more than a space, which in a typewriter's font is a letter wide.
func (l line) isSpace(i int) bool {
	w := l[i]
	return l.gap(i) < 0.43*w.size || math.Abs(l.gap(i)-(w.right-w.left)/float64(letters(w.text))) < 0.02*w.size
}

// startsAt returns the number of the word of line i that starts at x after a space, or else no more than 0.
func (f flow) startsAt(i int, x float64) int {
	if f.justified[i] {
		return 0
	}
	l := f.lines[i]
	at, _ := slices.BinarySearchFunc(l, x, func(w word, x float64) int {
		if w.left < x-0.03*w.size {
			return -1
		}
		return 1
	})
	if at == len(l) || l[at].glued || l[at].left > x+0.03*l[at].size {
		return 0
	}
	return at
}

// cutAt parts the cell in which a word other than the first starts at x.
func cutAt(cells []line, x float64) []line {
	for c, l := range cells {
		if i := slices.IndexFunc(l, func(w word) bool { return w.left == x }); i > 0 {
			return slices.Concat(cells[:c], []line{l[:i:i], l[i:]}, cells[c+1:])
		}
	}
	return cells
}

// realign cuts the cells that reach over two columns, where they have a gap between those that is more than a space,
// or a word in line with the second. If loose, a space will do.
func realign(cells []line, columns []span, loose bool) []line {
	var out []line
	for _, l := range cells {
		start := 0
		for i := 1; i < len(l); i++ {
			w, gap := l[i], span{l[i-1].right, l[i].left}
			isSpace := l.isSpace(i)
			for c := 1; c < len(columns) && !w.glued; c++ {
				inLine := math.Abs(w.left-columns[c].from) < 0.05*w.size && (!isSpace || !w.spaceBefore)
				between := (loose || !isSpace) && gap.overlaps(span{columns[c-1].to, columns[c].from})
				if (inLine || between) && l[start].left < columns[c-1].to && l.right() > columns[c].from {
					out, start = append(out, l[start:i:i]), i
					break
				}
			}
		}
		out = append(out, l[start:])
	}
	return out
}

// headerAbove returns the cells of line i, if it fits the columns of the table under it once it is cut between them.
func (f flow) headerAbove(i int, columns []span) []line {
	l, width := f.lines[i], span{columns[0].from, columns[len(columns)-1].to}
	if l[0].table != nil || f.justified[i] || f.distance(i+1) > max(2.4, 1.1*f.distance(i+2)) || l.endsSentence() ||
		l.isLabel() ||
		l.left() < width.from-2*l.size() || l.right() > width.to+3*l.size() ||
		!sameSize(l.size(), f.lines[i+1].size()) {
		return nil
	}
	cells := realign(f.cells[i], columns, l.bold() && width.width() < 1.5*l.width()+4*l.size() ||
		isTight(columns, l.size()))
	if len(cells) < max(2, len(columns)-1) || bridges(cells, columns) {
		return nil
	}
	return cells
}

func isTight(columns []span, size float64) bool {
	for c := 1; c < len(columns); c++ {
		if columns[c].from-columns[c-1].to > 2*size {
			return false
		}
	}
	return true
}

// bridges reports whether some cell lies in more than one column.
func bridges(cells []line, columns []span) bool {
	return slices.ContainsFunc(cells, func(l line) bool { return len(under(l.span(), columns)) > 1 })
}
