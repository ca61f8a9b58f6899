package program

import (
	"math"
	"strconv"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
	values "github.com/relata/relata/internal/text/value"
)

// limits are the least and the most that an amount may be.
type limits struct{ low, high float64 }

// measure takes an amount's number, or else its limits: no step may mistake "up to 40" for 40.
func (o *operand) measure(v graph.Value) {
	if v.Number == nil {
		return
	}
	o.unit, o.rate = names.Fold(v.Unit), values.Rate(v)
	n, floor := *v.Number, math.Inf(-1)
	if n > 0 {
		floor = 0
	}
	switch v.Bound {
	case graph.AtMost:
		o.limits = &limits{floor, n}
	case graph.LessThan:
		o.limits = &limits{floor, math.Nextafter(n, math.Inf(-1))}
	case graph.AtLeast:
		o.limits = &limits{n, math.Inf(1)}
	case graph.MoreThan:
		o.limits = &limits{math.Nextafter(n, math.Inf(1)), math.Inf(1)}
	case graph.Between:
		o.limits = &limits{n, *v.Upper}
	default:
		o.number, o.rough = v.Number, v.Bound == graph.About
	}
}

// withNumber is the zero value for one that has no number.
func withNumber(v graph.Value) graph.Value {
	if v.Number == nil {
		return graph.Value{}
	}
	return v
}

// span returns the limits of any amount, and nil for all else.
func (o operand) span() *limits {
	if o.number != nil {
		return &limits{*o.number, *o.number}
	}
	return o.limits
}

func (o operand) commensurate(other operand) bool {
	fit := func(a, b string) bool { return a == b || a == "" || b == "" }
	return o.span() != nil && other.span() != nil && fit(o.unit, other.unit) && fit(o.rate, other.rate)
}

func (o operand) below(other operand) bool { return o.span().high < other.span().low }

// touches tests amounts whose limits overlap. That is sure only where they share just an end: "up to 40" is <= 40.
func (o operand) touches(op string, other operand) (passed, sure bool) {
	switch {
	case !o.commensurate(other):
	case *o.span() == *other.span():
		return true, op == "="
	case o.span().high == other.span().low:
		return op == "<=", op == "<=" || op == ">"
	case o.span().low == other.span().high:
		return op == ">=", op == ">=" || op == "<"
	}
	return false, false
}

// noteLimits says which amounts are approximate, and which are left out for being bounds or ranges. It returns the
// number of the latter. For a sum, it says how far they could take it.
func (c *call) noteLimits(items []*item, op string) int {
	const mostShown = 5
	var left []string
	var sum limits
	rough, units := 0, map[string]bool{}
	for _, i := range items {
		if i.measure == nil && i.value == nil {
			continue
		}
		o := i.operand()
		if span, weight := o.span(), float64(i.weight()); span != nil {
			sum.low, sum.high = sum.low+weight*span.low, sum.high+weight*span.high
			units[o.unit+" "+o.rate] = true
		}
		if o.limits != nil {
			left = append(left, i.value.Text)
		} else if o.rough {
			rough++
		}
	}
	if rough > 0 {
		c.notef("amounts that are only approximate: %d", rough)
	}
	if left == nil {
		return 0
	}
	c.notef("bounds and ranges left out: %d (%s)", len(left), strings.Join(left[:min(len(left), mostShown)], "; "))
	if words := sum.String(); op == "sum" && len(units) == 1 && words != "" {
		c.notef("with them the sum is %s", words)
	}
	return len(left)
}

func (l limits) String() string {
	words := func(n float64) string {
		n, _ = rounded(n)
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	switch low, high := !math.IsInf(l.low, 0), !math.IsInf(l.high, 0); {
	case low && high:
		return "between " + words(l.low) + " and " + words(l.high)
	case low:
		return "at least " + words(l.low)
	case high:
		return "at most " + words(l.high)
	}
	return ""
}
