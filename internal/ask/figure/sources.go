package figure

import (
	"cmp"
	"math"
	"regexp"
	"slices"
)

// Sources holds the figures of some texts. The zero value is empty.
type Sources struct {
	dates   []Figure
	numbers []number
}

type number struct {
	Figure
	// scalable is set where a heading such as "in millions" may apply to it.
	scalable bool
	// computed numbers may be rounded at will.
	computed bool
}

// tabular matches a row of a table, or a magnitude that stands apart from any number.
var tabular = regexp.MustCompile(`(?i)\|.*\||\t|(?:^|[^\d\s])\s*(?:thousands?|millions?|billions?)\b|['’]000`)

// Add takes in the figures of a text.
func (s *Sources) Add(text string) { s.add(text, tabular.MatchString(text), false) }

// AddComputed takes in a step's result. Its scale is that of what it was computed from, so any will do.
func (s *Sources) AddComputed(text string) { s.add(text, true, true) }

func (s *Sources) add(text string, scalable, computed bool) {
	for _, f := range All(text) {
		if f.isDate() {
			s.dates = append(s.dates, f)
		} else {
			s.numbers = append(s.numbers, number{f, scalable && f.scale == 1, computed})
		}
	}
}

// Lacks returns the figures that a text states and the sources do not have.
func (s *Sources) Lacks(text string) (missing []string) {
	for _, f := range Stated(text) {
		if !s.Has(f) {
			missing = append(missing, f.Text)
		}
	}
	return missing
}

// Has reports whether the sources have a figure, in any notation. An amount may be rounded, and a date less precise.
func (s *Sources) Has(f Figure) bool {
	if f.isDate() {
		return s.hasDate(f)
	}
	if slices.ContainsFunc(s.numbers, func(n number) bool { return n.gives(f) }) {
		return true
	}
	return f.scale == 1 && f.sign == 0 && slices.ContainsFunc(s.dates, func(d Figure) bool {
		return f.is(d.Year) || f.is(d.Day)
	})
}

func (f Figure) is(n int) bool {
	return n != 0 && slices.ContainsFunc(f.readings, func(r reading) bool { return r.number*f.scale == float64(n) })
}

func (s *Sources) hasNumber(n int) bool {
	return slices.ContainsFunc(s.numbers, func(own number) bool { return own.is(n) })
}

func (s *Sources) hasDate(f Figure) bool {
	year := f.Year == 0 || s.hasNumber(f.Year) ||
		slices.ContainsFunc(s.dates, func(d Figure) bool { return d.Year == f.Year })
	for _, d := range s.dates {
		sameYear := d.Year == f.Year || f.Year == 0 || d.Year == 0 && year
		// In "3 to 5 June", the 3 stands alone.
		if sameYear && d.Month == f.Month && (f.Day == 0 || d.Day == f.Day || s.hasNumber(f.Day)) {
			return true
		}
	}
	// A date in another language, or in an unclear order, is only its numbers.
	return f.Year != 0 && s.hasNumber(f.Year) && s.hasNumber(cmp.Or(f.Day, f.Month))
}

func (n number) gives(f Figure) bool {
	if n.sign != 0 && f.sign != 0 && n.sign != f.sign {
		return false
	}
	scales := []float64{n.scale}
	if f.scale == 1 {
		scales = append(scales, 1) // the 48.2 of 48.2 million
	}
	if n.scalable && (f.scale > 1 || f.sign != 0 || f.readings[0].number >= 1e5) {
		scales = append(scales, 1e3, 1e6, 1e9)
	}
	for _, scale := range scales {
		for _, own := range n.readings {
			for _, stated := range f.readings {
				wanted, margin := stated.number*f.scale, 0.0
				// A source's 2.4 million is not 2 million.
				if n.computed && stated.number > 0 || stated.number >= 10*stated.step {
					margin = stated.step * f.scale / 2
				}
				if math.Abs(own.number*scale-wanted) <= margin+1e-12*wanted {
					return true
				}
			}
		}
	}
	return false
}

// Compare orders two texts that each state one figure. Dates are compared at the coarser of their precisions.
func Compare(a, b string) (sign int, ordered bool) {
	first, second := Stated(a), Stated(b)
	if len(first) != 1 || len(second) != 1 {
		return 0, false
	}
	x, y := first[0], second[0]
	if !x.isDate() && !y.isDate() {
		return cmp.Compare(x.readings[0].number*x.scale, y.readings[0].number*y.scale),
			x.sign == y.sign || x.sign == 0 || y.sign == 0
	}
	p, q := x.parts(), y.parts()
	n := min(len(p), len(q))
	return slices.Compare(p[:n], q[:n]), p[0] != 0 && q[0] != 0
}

// parts takes a number for a year.
func (f Figure) parts() []int {
	switch {
	case !f.isDate():
		return []int{int(f.readings[0].number * f.scale)}
	case f.Day == 0:
		return []int{f.Year, f.Month}
	}
	return []int{f.Year, f.Month, f.Day}
}
