package layout

import (
	"math"
	"slices"
)

// table is rows of cells. The columns of a ruled table reach to its rules; the others are as wide as their text.
type table struct {
	columns []span
	rows    []row
	bottom  float64
	ruled   bool
}

// row has the lines of each cell.
type row [][]line

func (r row) lines() []line { return slices.Concat(r...) }

func (r row) filled() int { return count(r, func(cell []line) bool { return len(cell) > 0 }) }

// base is the lowest baseline of the row.
func (r row) base() float64 {
	base := math.Inf(-1)
	for _, l := range r.lines() {
		base = max(base, l.base())
	}
	return base
}

func (r row) size() float64 { return r.lines()[0].size() }

// with returns the row with the lines of next below its own.
func (r row) with(next row) row {
	for c := range r {
		r[c] = append(r[c], next[c]...)
	}
	return r
}

func merge(rows []row) row {
	merged := make(row, len(rows[0]))
	for _, r := range rows {
		merged = merged.with(r)
	}
	return merged
}

func (t *table) column(c int) []line {
	var lines []line
	for _, r := range t.rows {
		lines = append(lines, r[c]...)
	}
	return lines
}

func (t *table) dropEmpty() {
	t.rows = slices.DeleteFunc(t.rows, func(r row) bool { return r.filled() == 0 })
	for c := len(t.columns) - 1; c >= 0; c-- {
		// An empty column that could hold text may be filled on the next page.
		if len(t.column(c)) == 0 && (t.columns[c].width() < 4*slack || len(t.rows) == 0) {
			t.dropColumn(c)
		}
	}
	if !slices.ContainsFunc(t.rows, func(r row) bool { return r.filled() > 1 }) {
		t.columns = nil
	}
}

func (t *table) dropColumn(c int) {
	t.columns = slices.Delete(t.columns, c, c+1)
	for i, r := range t.rows {
		t.rows[i] = slices.Delete(r, c, c+1)
	}
}

// rooms is the width that text may take in each column: at least that of its longest line, and at most what is there.
type rooms []span

func (t *table) rooms(size float64) rooms {
	widths := make(rooms, len(t.columns))
	for c, column := range t.columns {
		switch width, padding := column.width(), 1.2*size; {
		case t.ruled:
			widths[c] = span{width - padding, width - padding}
		case c+1 < len(t.columns):
			// The next column may be set to the right, so its text says little of where it starts.
			widths[c] = span{width, max(width, min(1.5*width, t.columns[c+1].from-column.from-2*padding))}
		default:
			widths[c] = span{width, width}
		}
	}
	return widths
}

// group joins single lines, with no rule between them, into rows. They are one row unless at least the given number of
// them surely start another.
func (w rooms) group(lines []row, proof int) []row {
	if !w.holdsRows(lines, proof) {
		return []row{merge(lines)}
	}
	return w.split(lines)
}

func (w rooms) holdsRows(lines []row, proof int) bool {
	sure, full := 0, 0
	for i := 1; i < len(lines); i++ {
		if w.startsRow(lines[i], merge(lines[max(0, i-4):i])) {
			sure++
		}
		if lines[i].filled() == len(w) && !lines[i].startsLower() {
			full++
		}
	}
	return sure >= proof || full > proof+1
}

// split joins single lines into rows: by the space between them if rows are padded, and else by their words.
func (w rooms) split(lines []row) []row {
	var rows []row
	groups := byPadding(lines)
	for _, group := range groups {
		if len(groups) > 1 && !w.holdsRows(group, 1) {
			// In a scan, the lines of a cell may seem to be a little further apart.
			if r, n := merge(group), len(rows)-1; n >= 0 && r.filled() == 1 && r.startsLower() &&
				isRestOfRow(r, rows[n]) {
				rows[n] = rows[n].with(r)
			} else {
				rows = append(rows, r)
			}
			continue
		}
		for i, l := range group {
			if n := len(rows) - 1; i > 0 && w.continuesRow(l, rows[n]) {
				rows[n] = rows[n].with(l)
			} else {
				rows = append(rows, merge(group[i:i+1]))
			}
		}
	}
	return rows
}

// byPadding cuts lines where they are further apart than the lines of one cell.
func byPadding(lines []row) [][]row {
	const maxLeading = 1.75
	leading := maxLeading
	for c := range lines[0] {
		last := math.Inf(-1)
		for _, r := range lines {
			if len(r[c]) > 0 {
				leading, last = min(leading, max(1, (r.base()-last)/r.size())), r.base()
			}
		}
	}
	groups := [][]row{{lines[0]}}
	for i := 1; i < len(lines); i++ {
		if lines[i].base()-lines[i-1].base() > (leading+0.12)*lines[i].size() {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], lines[i])
	}
	return groups
}

func (r row) startsLower() bool { return slices.ContainsFunc(r.lines(), line.startsLower) }

// startsRow reports whether a line has several cells, of which one cannot be the rest of the cell above.
func (w rooms) startsRow(l, above row) bool {
	hasFirst := len(l[0]) > 0 && len(above[0]) > 0
	for c, cell := range l {
		if len(cell) > 0 && len(above[c]) > 0 && l.filled() > 1 && (hasFirst || !cell[0].hasLetters()) &&
			!w.couldWrap(c, above[c], l) {
			return true
		}
	}
	return false
}

// couldWrap reports whether column c of line l could be the rest of cell. The less l looks like a row, the less room
// the column is taken to have.
func (w rooms) couldWrap(c int, cell []line, l row) bool {
	last, next, room := cell[len(cell)-1], l[c][0], w[c].to
	if next.startsLower() || l.filled() == 1 && next.bold() == last.bold() && !next.isLabel() {
		room = w[c].from
	}
	return (last.hasLetters() || next.hasLetters()) && !last.fits(next, room-last.width())
}

// continuesRow reports whether a line holds the rest of cells of the row above.
func (w rooms) continuesRow(l, above row) bool {
	if l.base()-above.base() < 0.9*l.size() {
		return true // cells are centred on the row
	}
	lower, phrases := false, true
	for c, cell := range l {
		switch {
		case len(cell) == 0:
		case len(above[c]) == 0:
			return false
		case cell[0].startsLower() && (!above[c][0].startsLower() || len(l[0]) == 0 && l.filled() < above.filled()):
			lower = true
		case len(l[0]) == 0 && l.filled() == 1 && above.filled() > 2 && cell[0].hasLetters():
		case !w.couldWrap(c, above[c], l):
			return false
		default:
			phrases = phrases && (len(above[c][0]) > 1 || isUnspaced(firstRune(cell[0][0].text)))
		}
	}
	return lower || len(l[0]) == 0 || phrases && l.filled() < above.filled()
}
