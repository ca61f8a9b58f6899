package layout

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// maxRowGap is the most that baselines in a table without rules are apart.
const maxRowGap = 3.6

// tableAt returns the lines of the table without upright rules that has line seed in its first row, if there is one.
// The table starts no earlier than at line from.
func (f flow) tableAt(from, seed int) (first, end int) {
	end = seed + 1
	if f.isStaggered(end) {
		end++
	} else if len(f.cells[seed]) < 2 {
		return seed, seed
	}
	columns, rows, pitch := columnsOf(f.cells[seed:end]), 1, 0.0
	for i := end; i < len(f.lines) && f.lines[i][0].table == nil && !f.justified[i] && f.distance(i) < maxRowGap; i++ {
		cells := realign(f.cells[i], columns, len(f.cells[i]) > 1 && rows > 1)
		spans := bridges(cells, columns)
		if spans && i-seed < 20 {
			if merged := columnsOf(append(f.cells[seed:i:i], cells)); len(merged) > 1 && !bridges(cells, merged) {
				columns, spans = merged, false
			}
		}
		if len(cells) == 1 {
			// Only a label in the first column may stand well apart.
			apart := rows > 1 && f.distance(i) > 1.4*max(pitch, 1.4) && cells[0].left() > columns[0].to
			if spans || apart || f.lines[i].size() > 1.1*f.lines[seed].size() {
				break
			}
			if f.isStaggered(i) {
				end, columns = i+1, widen(widen(columns, f.cells[i-1]), cells)
			}
			continue
		}
		// A header may stand over several columns, and so may a total, but then no other line comes between.
		if !sharesGap(cells, columns) || spans && (i > end && f.distance(i) > 1.6 || rows > 1 && f.distance(i) > 2.4) {
			break
		}
		f.cells[i], end, rows, pitch = cells, i+1, rows+1, max(pitch, f.distance(i))
		columns = widen(columns, cells)
		if rows <= 3 {
			columns = columnsOf(f.cells[seed:end])
		}
	}
	for end < len(f.lines) && f.isRestOfCell(end, end-1, columns) {
		end++
	}
	for first = seed; first > from && f.isRestOfCell(first-1, first, columns); {
		first--
	}
	for i := first; i < end; i++ {
		f.cells[i] = realign(f.cells[i], columns, false)
	}
	if first > from && rows > 1 {
		if header := f.headerAbove(first-1, columnsOf(f.cells[first:end])); header != nil {
			first--
			f.cells[first] = header
		}
	}
	return first, end
}

// isStaggered reports whether line i is beside the one before and half a line lower, as centred cells are.
func (f flow) isStaggered(i int) bool {
	return i < len(f.lines) && f.lines[i][0].table == nil && f.distance(i) < 0.9 &&
		sameSize(f.lines[i].size(), f.lines[i-1].size()) && !f.lines[i].span().overlaps(f.lines[i-1].span())
}

// isRestOfCell reports whether line i, which is next to line edge of a table, is a further line of a cell.
func (f flow) isRestOfCell(i, edge int, columns []span) bool {
	l, distance := f.lines[i], f.distance(max(i, edge))
	in := under(l.span(), columns)
	switch {
	case l[0].table != nil || len(f.cells[i]) > 1 || len(in) != 1 || distance > max(1.65, 1.05*f.leading) ||
		!sameSize(l.size(), f.lines[edge].size()):
		return false
	case distance < 0.9 || in[0] > 0:
		return true
	}
	above := f.cells[edge][0]
	return i > edge && above.span().overlaps(columns[0]) && l.width() < columns[0].width()+l.size() &&
		!above.fits(l, columns[0].width()-above.width()) && !l.endsSentence()
}

// under returns the numbers of the columns that s overlaps, but for one that it only grazes.
func under(s span, columns []span) []int {
	var found []int
	for c, column := range columns {
		if column.overlaps(s) {
			found = append(found, c)
		}
	}
	if len(found) == 2 {
		a, b := columns[found[0]], columns[found[1]]
		if in := a.within(s).width(); b.within(s).width() < min(0.1*in, b.width()/2) {
			return found[:1]
		}
	}
	return found
}

// sharesGap reports whether some gap between cells is also one between columns.
func sharesGap(cells []line, columns []span) bool {
	for i := 1; i < len(cells); i++ {
		for c := 1; c < len(columns); c++ {
			if (span{cells[i-1].right(), cells[i].left()}).overlaps(span{columns[c-1].to, columns[c].from}) {
				return true
			}
		}
	}
	return false
}

// columnsOf finds columns from the lines with the most cells first, so that a cell that spans two does not join them.
func columnsOf(lines [][]line) []span {
	lines = slices.Clone(lines)
	slices.SortStableFunc(lines, func(a, b []line) int { return len(b) - len(a) })
	var columns []span
	for _, cells := range lines {
		columns = widen(columns, cells)
	}
	// Two that lie under one cell, and never side by side, are short cells of one column that are set differently.
	for c := len(columns) - 2; c >= 0; c-- {
		spanned, sideBySide := false, false
		for _, cells := range lines {
			left := slices.IndexFunc(cells, func(l line) bool { return l.span().overlaps(columns[c]) })
			right := slices.IndexFunc(cells, func(l line) bool { return l.span().overlaps(columns[c+1]) })
			spanned, sideBySide = spanned || left >= 0 && left == right, sideBySide || left >= 0 && right > left
		}
		if spanned && !sideBySide {
			columns = slices.Replace(columns, c, c+2, columns[c].union(columns[c+1]))
		}
	}
	for _, cells := range lines {
		columns = widen(columns, cells)
	}
	return columns
}

func widen(columns []span, cells []line) []span {
	for _, l := range cells {
		switch in := under(l.span(), columns); len(in) {
		case 0:
			columns = append(columns, l.span())
		case 1:
			columns[in[0]] = columns[in[0]].union(l.span())
		}
	}
	slices.SortFunc(columns, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	return columns
}

// table builds the table that has the lines from first up to end.
func (f flow) table(first, end int) *table {
	t := &table{columns: columnsOf(f.cells[first:end])}
	for _, cells := range f.cells[first:end] {
		r := make(row, len(t.columns))
		for _, l := range cells {
			c := 0
			if in := under(l.span(), t.columns); len(in) > 0 {
				c = in[0]
			}
			r[c] = []line{slices.Concat(append(r[c], l)...)}
		}
		t.rows = append(t.rows, r)
	}
	t.joinColumns()
	rooms := t.rooms(f.lines[first].size())
	width := extent(f.lines[first:end]).width()
	if width < 0.6*f.side.width && (width < 0.8*f.edges.width() || end-first == len(f.lines)) {
		// A table with room to spare is as wide as its longest cells, and wraps none.
		for c := range rooms {
			rooms[c].to = max(rooms[c].to, 12*f.lines[first].size())
		}
	}
	bands := f.byRules(t, first)
	t.rows = nil
	for _, band := range bands {
		if len(bands) > 3 || len(bands) > 1 && len(t.rows) == 0 {
			t.rows = append(t.rows, rooms.group(band, 1)...)
		} else {
			t.rows = append(t.rows, rooms.split(band)...)
		}
	}
	return t
}

// joinColumns mends a column that seems to be two: its header is set to one side and its cells to the other, or its
// currency signs stand apart.
func (t *table) joinColumns() {
	isSign := func(l line) bool {
		return len(l) == 1 && strings.TrimFunc(l[0].text, func(r rune) bool { return unicode.Is(unicode.Sc, r) }) == ""
	}
	for c := len(t.columns) - 2; c >= 0 && len(t.columns) > 2; c-- {
		together := slices.ContainsFunc(t.rows, func(r row) bool { return len(r[c]) > 0 && len(r[c+1]) > 0 })
		left, right := t.column(c), t.column(c+1)
		headerOnly := len(t.rows[0][c]) == len(left) || len(t.rows[0][c+1]) == len(right)
		signs := !slices.ContainsFunc(left, func(l line) bool { return !isSign(l) })
		if !signs && (together || !headerOnly) {
			continue
		}
		for _, r := range t.rows {
			if l := slices.Concat(slices.Concat(r[c], r[c+1])...); len(l) > 0 {
				r[c] = []line{l}
			}
		}
		t.columns[c] = t.columns[c].union(t.columns[c+1])
		t.dropColumn(c + 1)
	}
}

// byRules cuts the single lines of a table, which start at line first, at level rules and at the edges of shading.
func (f flow) byRules(t *table, first int) [][]row {
	width := span{t.columns[0].from, t.columns[len(t.columns)-1].to}
	bands := [][]row{{t.rows[0]}}
	for i := 1; i < len(t.rows); i++ {
		between := span{f.lines[first+i-1].base(), f.lines[first+i].base() - 0.5*f.lines[first+i].size()}
		covered := 0.0
		for _, r := range f.separators {
			if between.holds(r.at) {
				covered += max(0, r.within(width).width())
			}
		}
		if covered > 0.8*width.width() {
			bands = append(bands, nil)
		}
		bands[len(bands)-1] = append(bands[len(bands)-1], t.rows[i])
	}
	return bands
}

var marker = regexp.MustCompile(`^([^\pL\pN]|o|\[[ x]\]|[(\[]?(\d{1,3}(\.\d{1,3})*[.)\]]?|(\pL|[ivxIVX]{1,5})[.)\]]))$`)

// isList reports whether the first of two columns has only bullets, numbers or tick boxes.
func (t *table) isList() bool {
	isText := func(l line) bool { return !marker.MatchString(l.String()) }
	return len(t.columns) == 2 && !slices.ContainsFunc(t.column(0), isText)
}

// isForm reports whether the cells are labels that end in a colon, and their values.
func (t *table) isForm() bool {
	labels := 0
	for _, r := range t.rows {
		if n := len(r[0]); n > 0 && r[0][n-1].isLabel() {
			labels++
		}
	}
	return 3*labels > 2*len(t.rows)
}

func (l line) isLabel() bool {
	last := lastRune(l[len(l)-1].text)
	return last == ':' || last == '：'
}
