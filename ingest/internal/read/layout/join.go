package layout

import (
	"math"
	"slices"
	"unicode"
)

// maxAsides is how many notes, captions and tables may lie between the halves of a paragraph or a table.
const maxAsides = 40

// join puts together the paragraphs and tables that go on in another column or on another page. What lay between the
// halves follows the whole.
func join(parts []part) []part {
	var joined []part
	taken := make([]bool, len(parts))
	for i, p := range parts {
		if taken[i] {
			continue
		}
		for last, j := i, i+1; j < min(len(parts), last+maxAsides); j++ {
			if taken[j] {
				continue
			}
			next := parts[j]
			if next.flow != p.flow && !next.inMargin && p.take(next, j > last+1) {
				taken[j], last, p.flow, p.left = true, j, next.flow, next.left
			} else if !p.passesOver(next) {
				break
			}
		}
		joined = append(joined, p)
	}
	return joined
}

func (p part) size() float64 {
	if p.table != nil {
		return p.table.rows[len(p.table.rows)-1].size()
	}
	return p.lines[len(p.lines)-1].size()
}

// passesOver reports whether next may stand between the halves of p.
func (p part) passesOver(next part) bool {
	switch {
	case next.inMargin:
		return true
	case next.table != nil:
		return p.table == nil
	case next.lines[0].line[0].raised || next.size() < 0.94*p.size():
		return true
	case p.table != nil:
		return next.flow == p.flow && next.lines[0].isItem() // a footnote
	}
	// A title or a quotation in large type, or a caption.
	return next.size() > 1.06*p.size() || len(next.lines) <= 2 && (next.flow != p.flow || next.lines[0].isItem())
}

// take adds next to p, if it is the rest of it. Distant says that something stands between them.
func (p *part) take(next part, distant bool) bool {
	if p.table != nil || next.table != nil {
		return p.table != nil && next.table != nil && p.table.take(next.table, next.left-p.left)
	}
	last, first := p.lines[len(p.lines)-1], next.lines[0]
	if p.inMargin || last.endsSentence() && (distant || !first.startsLower()) || !sameSize(last.size(), first.size()) ||
		first.line[0].raised || isBullet(first.line) {
		return false
	}
	full := last.width() > 7*last.size() && !last.fits(first.line, last.room-2*last.size())
	isTitle := first.bold() && !last.bold() || distant && len(next.lines) == 1 && !first.endsSentence() &&
		!first.isWide()
	if !first.startsLower() && (!full || isTitle || last.isLabel()) {
		return false
	}
	p.lines[len(p.lines)-1].room = 0
	p.lines = append(p.lines, next.lines...)
	return true
}

// take adds the rows of next, if its columns line up with those of t once it is moved left by shift.
func (t *table) take(next *table, shift float64) bool {
	if t.ruled != next.ruled {
		return false
	}
	rows := next.rows
	repeats := slices.Equal(texts(t.rows[0]), texts(rows[0]))
	if !repeats || len(t.columns) != len(next.columns) {
		if rows = t.fit(next, 0); rows == nil {
			rows = t.fit(next, shift)
		}
		isHeader := func(r row) bool { return !slices.ContainsFunc(r.lines(), func(l line) bool { return !l.bold() }) }
		if rows == nil || !repeats && isHeader(rows[0]) && !isHeader(t.rows[len(t.rows)-1]) {
			return false
		}
	}
	if repeats {
		rows = rows[1:]
	}
	if last := len(t.rows) - 1; len(rows) > 0 && isRestOfRow(rows[0], t.rows[last]) {
		t.rows[last], rows = merge([]row{t.rows[last], rows[0]}), rows[1:]
	}
	t.rows = append(t.rows, rows...)
	return true
}

func texts(r row) []string {
	var all []string
	for _, l := range r.lines() {
		all = append(all, l.String())
	}
	return all
}

// fit returns the rows of next with the columns of t, or nil if they do not line up.
func (t *table) fit(next *table, shift float64) []row {
	places := make([]int, len(next.columns))
	for c, column := range next.columns {
		column = span{column.from - shift + slack, column.to - shift - slack}
		in := under(column.union(span{column.from, column.from + 1}), t.columns)
		if len(in) != 1 || c > 0 && in[0] <= places[c-1] ||
			t.ruled && math.Abs(t.columns[in[0]].width()-next.columns[c].width()) > 2*slack {
			return nil
		}
		places[c] = in[0]
	}
	var rows []row
	for _, r := range next.rows {
		fitted := make(row, len(t.columns))
		for c, cell := range r {
			fitted[places[c]] = cell
		}
		rows = append(rows, fitted)
	}
	return rows
}

// isRestOfRow reports whether r holds only the ends of cells that a page break cut off from the row above.
func isRestOfRow(r, above row) bool {
	lower := false
	for c, cell := range r {
		if len(cell) == 0 {
			continue
		}
		if len(above[c]) == 0 || !above[c][0].hasLetters() {
			return false
		}
		lower = lower || cell[0].startsLower() && !unicode.IsLower(firstRune(above[c][0][0].text))
	}
	return r.filled() < above.filled() && (lower || len(r[0]) == 0 && r.filled() == 1)
}
