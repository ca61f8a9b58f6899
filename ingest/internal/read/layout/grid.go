package layout

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

const (
	// slack is how far apart, in points, rules may be and still count as one, or as meeting.
	slack = 3.5
	// maxRules and maxGridCells bound the work for a page. One with more holds a drawing.
	maxRules     = 1000
	maxGridCells = 20000
)

// rule is a level line at a height, or an upright one at a distance from the left.
type rule struct {
	at float64
	span
}

// joinRules returns the level or the upright rules, with those that continue each other as one, in order.
func joinRules(rects []Rect, upright bool) []rule {
	var rules []rule
	for _, r := range rects {
		if upright && r.Height() > r.Width() {
			rules = append(rules, rule{(r.Left + r.Right) / 2, span{r.Top, r.Bottom}})
		} else if !upright && r.Width() > r.Height() {
			rules = append(rules, rule{(r.Top + r.Bottom) / 2, span{r.Left, r.Right}})
		}
	}
	slices.SortFunc(rules, func(a, b rule) int { return cmp.Compare(a.at, b.at) })
	for i := 1; i < len(rules); i++ {
		if rules[i].at-rules[i-1].at < slack {
			rules[i].at = rules[i-1].at
		}
	}
	slices.SortFunc(rules, func(a, b rule) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.from, b.from)) })
	var joined []rule
	for _, r := range rules {
		if n := len(joined) - 1; n >= 0 && joined[n].at == r.at && r.from-joined[n].to < slack {
			joined[n].to = max(joined[n].to, r.to)
		} else {
			joined = append(joined, r)
		}
	}
	return slices.DeleteFunc(joined, func(r rule) bool { return r.width() < 2*slack })
}

func (r rule) reaches(at float64) bool { return r.from-slack <= at && at <= r.to+slack }

// grid is rules that meet. xs and ys are the edges of its cells.
type grid struct {
	level, upright []rule
	xs, ys         []float64
}

// findGrids returns the sets of rules that part at least two columns, the smallest first.
func findGrids(rects []Rect) []grid {
	level, upright := joinRules(rects, false), joinRules(rects, true)
	if len(level) > maxRules || len(upright) > maxRules {
		return nil
	}
	var grids []grid
	for len(upright) > 0 {
		g := grid{upright: []rule{upright[0]}}
		upright = upright[1:]
		for u, l := 0, 0; u < len(g.upright) || l < len(g.level); {
			if u < len(g.upright) {
				g.level, level = takeMeeting(g.upright[u], g.level, level)
				u++
			} else {
				g.upright, upright = takeMeeting(g.level[l], g.upright, upright)
				l++
			}
		}
		g.xs, g.ys = edges(g.upright, g.level), edges(g.level, g.upright)
		if len(g.level) > 0 && len(g.xs) > 2 && len(g.ys) > 1 && len(g.xs)*len(g.ys) <= maxGridCells {
			grids = append(grids, g)
		}
	}
	area := func(g grid) float64 { return g.bounds().Width() * g.bounds().Height() }
	slices.SortStableFunc(grids, func(a, b grid) int { return cmp.Compare(area(a), area(b)) })
	return grids
}

// takeMeeting moves the rules that meet r from rest to taken.
func takeMeeting(r rule, taken, rest []rule) (_, _ []rule) {
	rest = slices.DeleteFunc(rest, func(o rule) bool {
		meets := r.reaches(o.at) && o.reaches(r.at)
		if meets {
			taken = append(taken, o)
		}
		return meets
	})
	return taken, rest
}

// edges returns the places of rules, and the ends of those across them, since a table may have no border.
func edges(rules, across []rule) []float64 {
	ends := span{math.Inf(1), math.Inf(-1)}
	var places []float64
	for _, r := range across {
		ends = ends.union(r.span)
	}
	for _, r := range rules {
		places = append(places, r.at)
	}
	if len(across) > 0 {
		places = append(places, ends.from, ends.to)
	}
	slices.Sort(places)
	return slices.CompactFunc(places, func(a, b float64) bool { return math.Abs(a-b) < 1.5*slack })
}

func (g grid) bounds() Rect { return Rect{g.xs[0], g.ys[0], g.xs[len(g.xs)-1], g.ys[len(g.ys)-1]} }

// isRuled reports whether one of rules lies along an edge, and passes the given place.
func isRuled(rules []rule, edge, place float64) bool {
	return slices.ContainsFunc(rules, func(r rule) bool { return math.Abs(r.at-edge) < 2*slack && r.holds(place) })
}

// withGrids returns the lines with each ruled table as a single word.
func (s side) withGrids() []line {
	lines := s.lines
	for _, g := range findGrids(s.rules) {
		bounds := g.bounds()
		var inside, outside []line
		for _, l := range lines {
			isIn := func(w word) bool { return w.table == nil && bounds.Holds((w.left+w.right)/2, w.base-0.3*w.size) }
			if !slices.ContainsFunc(l, isIn) {
				outside = append(outside, l)
				continue
			}
			inside = append(inside, slices.DeleteFunc(slices.Clone(l), func(w word) bool { return !isIn(w) }))
			if rest := slices.DeleteFunc(slices.Clone(l), isIn); len(rest) > 0 {
				outside = append(outside, rest)
			}
		}
		if t := g.table(inside); t != nil {
			first := inside[0][0]
			stand := line{{left: bounds.Left, right: bounds.Right, base: bounds.Top + first.size, size: first.size,
				page: first.page, table: t}}
			at := sort.Search(len(outside), func(i int) bool { return outside[i].base() > stand.base() })
			lines = slices.Insert(outside, at, stand)
		}
	}
	return lines
}

// table puts lines into the cells of the grid. It returns nil for a frame or a chart.
func (g grid) table(lines []line) *table {
	if len(lines) == 0 {
		return nil
	}
	t := &table{bottom: g.bounds().Bottom, ruled: true}
	for i := 1; i < len(g.xs); i++ {
		t.columns = append(t.columns, span{g.xs[i-1], g.xs[i]})
	}
	bands := make([][]line, len(g.ys)-1)
	for _, l := range level(lines) {
		band := indexOf(g.ys, l.base()-0.3*l.size())
		bands[band] = append(bands[band], l)
	}
	if len(bands) <= 3 && slices.ContainsFunc(bands, func(band []line) bool {
		const manyLines = 20
		_, hasColumns := gutters(nil).find(band)
		return len(band) > manyLines && hasColumns
	}) {
		return nil
	}
	rooms := t.rooms(lines[0].size())
	var firsts []int // the first row of each band
	for b, band := range bands {
		var rows []row
		for _, l := range band {
			rows = append(rows, g.cut(l, (g.ys[b]+g.ys[b+1])/2))
		}
		firsts = append(firsts, len(t.rows))
		if len(rows) == 0 {
			rows = []row{make(row, len(t.columns))}
		}
		t.rows = append(t.rows, rooms.group(rows, 2)...)
	}
	g.repeatSpans(t, firsts)
	if t.dropEmpty(); len(t.columns) < 2 {
		return nil
	}
	return t
}

// indexOf returns the number of the stretch between edges that holds a place, or of the nearest one.
func indexOf(edges []float64, place float64) int {
	return max(0, min(len(edges)-2, sort.SearchFloat64s(edges, place)-1))
}

// cut parts a line at the rules that pass height y. A cell that spans columns is in the first of them.
func (g grid) cut(l line, y float64) row {
	r := make(row, len(g.xs)-1)
	for _, w := range l {
		column := indexOf(g.xs, (w.left+w.right)/2)
		for column > 0 && !isRuled(g.upright, g.xs[column], y) {
			column--
		}
		if r[column] == nil {
			r[column] = []line{nil}
		}
		r[column][0] = append(r[column][0], w)
	}
	return r
}

// repeatSpans writes a cell that spans rows into each of them.
func (g grid) repeatSpans(t *table, firsts []int) {
	if len(firsts) != len(t.rows) {
		return
	}
	for c, column := range t.columns {
		for first := 0; first < len(t.rows); {
			whole, end := slices.Clone(t.rows[first][c]), first+1
			for ; end < len(t.rows) && !isRuled(g.level, g.ys[end], (column.from+column.to)/2); end++ {
				whole = append(whole, t.rows[end][c]...)
			}
			for ; first < end; first++ {
				t.rows[first][c] = whole
			}
		}
	}
}
