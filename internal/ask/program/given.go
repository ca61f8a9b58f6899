package program

import (
	"context"
	"strconv"

	"github.com/relata/relata/graph"
	values "github.com/relata/relata/internal/text/value"
)

func listed(_ context.Context, c *call) (*value, error) {
	v, seen := &value{}, map[string]bool{}
	for n, text := range splitList(c.text("values"), ";") {
		o := readOperand(text)
		given := valueItem(&graph.Value{Kind: graph.Text, Text: text, Date: o.date, Number: o.number, Unit: o.unit})
		switch {
		case o.date != "":
			given.value.Kind = graph.Date
		case o.number != nil:
			given.value.Kind = graph.Number
		}
		// A value that is listed twice counts twice.
		if given.key = values.Key(*given.value); seen[given.key] {
			given.key += "#" + strconv.Itoa(n)
		}
		v.items, seen[given.key] = append(v.items, given), true
	}
	return v, nil
}

// Given is what a step computes from that the program states itself, and did not get from the graph.
type Given struct {
	Values []string
	// Mixed is set if the step also takes another's result.
	Mixed bool
}

// Given returns an entry for each step that computes from constants. Whoever did not write the program will want to
// know where they are from.
func (p *Checked) Given() (all []Given) {
	for _, s := range p.steps {
		given := Given{Mixed: len(s.inputs) > 0}
		for _, param := range s.function.Params {
			text, constant := s.constants[param.Name]
			switch {
			case !constant:
			case s.Function == "listed":
				given.Values = splitList(text, ";")
			case param.Literal == Formula:
				_, _, given.Values, _ = parseFormula(text) // the checker has read it
			case param.Quantity:
				given.Values = append(given.Values, text)
			}
		}
		if given.Values != nil {
			all = append(all, given)
		}
	}
	return all
}
