package program

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"unicode"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
	values "github.com/relata/relata/internal/text/value"
)

// operand is one side of a comparison, in every reading that it has.
type operand struct {
	text   string // folded
	entity graph.EntityID
	date   string
	number *float64
	unit   string
	// rate is what an amount is per. limits is set in the place of number for a bound or a range.
	rate   string
	limits *limits
	rough  bool
}

func (i *item) operand() operand {
	o := operand{text: names.Fold(i.label), entity: i.entity, number: i.measure}
	if i.fact != nil {
		o.text, o.entity = names.Fold(i.fact.Object), i.fact.ObjectID
	}
	switch {
	case i.measure != nil:
	case i.value != nil:
		o.date = i.value.Date
		o.measure(*i.value)
	case strings.ContainsAny(o.text, "0123456789"):
		// An import may hold a date or a number as an entity. "3 Rivers" is a name, though, and no amount.
		if o.date = values.Parse(graph.Date, o.text).Date; !strings.ContainsFunc(o.text, unicode.IsLetter) {
			o.number = readOperand(o.text).number
		}
	}
	return o
}

func readOperand(text string) operand {
	o := operand{text: names.Fold(text), date: values.Parse(graph.Date, text).Date}
	amount := values.Read(graph.Money, text)
	if amount.Number == nil || amount.Unit == "" {
		amount = cmp.Or(withNumber(values.Read(graph.Number, text)), amount)
	}
	o.measure(amount)
	if n, ok := parseNumber(text); ok {
		o.number = &n
	}
	return o
}

func (v *value) operands() []operand {
	if v.kind == Number {
		if n, ok := v.scalar.(float64); ok {
			o := readOperand(strconv.FormatFloat(n, 'f', -1, 64))
			o.unit = v.unit
			return []operand{o}
		}
		return nil
	}
	operands := make([]operand, len(v.items))
	for n, i := range v.items {
		operands[n] = i.operand()
	}
	return operands
}

// operands reads an argument that is a variable or a constant. A constant also stands for the entities of that name.
func (c *call) operands(ctx context.Context, name string) ([]operand, error) {
	const most = 1000
	if v := c.input(name); v != nil {
		if len(v.items) > most && v.kind != Number {
			return nil, c.faultf("%s holds over %d items; use intersect", c.inputs[name], most)
		}
		return v.operands(), nil
	}
	named, err := Named(ctx, c.env.Store, c.text(name))
	operands := []operand{readOperand(c.text(name))}
	if len(named) == 1 {
		operands[0].entity = named[0].ID
	}
	return operands, err
}

func order(a, b operand) (sign int, ordered bool) {
	switch {
	case a.date != "" && b.date != "":
		return compareDates(a.date, b.date), true
	case !a.commensurate(b):
	case a.number != nil && b.number != nil:
		return cmp.Compare(*a.number, *b.number), true
	case a.below(b):
		return -1, true
	case b.below(a):
		return 1, true
	}
	return 0, false
}

// compareDates compares at the coarser precision, so 1999-03 equals 1999.
func compareDates(a, b string) int {
	n := min(len(a), len(b))
	return strings.Compare(a[:n], b[:n])
}

// passes reports whether a passes against any of the others, and whether any could be compared with it.
func passes(a operand, op string, others []operand) (passed, decided bool) {
	if op == "!=" {
		equal, decided := passes(a, "=", others)
		return decided && !equal, decided
	}
	for _, b := range others {
		sign, ordered := order(a, b)
		switch {
		case op == "contains":
			passed = strings.Contains(a.text, b.text)
		case op == "=" && a.entity != "" && b.entity != "":
			passed = a.entity == b.entity
		case !ordered && a.text != b.text && (a.limits != nil || b.limits != nil):
			var sure bool
			if passed, sure = a.touches(op, b); !sure {
				continue
			}
		case op == "=":
			passed = a.text == b.text || ordered && sign == 0
		case !ordered:
			continue
		default:
			passed = sign < 0 && op[0] == '<' || sign > 0 && op[0] == '>' || sign == 0 && len(op) == 2
		}
		if decided = true; passed {
			break
		}
	}
	return passed, decided
}

// Same reports whether words, as a person would type them, mean a fact's value. decided is false if that is unclear:
// the words or the value cannot be read, their units differ, or the words are the more precise date.
func Same(text string, v graph.Value) (same, decided bool) {
	a, b := readOperand(text), valueItem(&v).operand()
	sign, ordered := order(a, b)
	switch {
	case a.text == b.text:
		return true, true
	case ordered && sign == 0 && b.date != "" && len(a.date) > len(b.date):
		return false, false
	}
	return ordered && sign == 0, ordered || v.Kind == graph.Text
}
