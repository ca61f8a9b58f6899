package program

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"go.starlark.net/syntax"
)

const maxFormulaBytes = 1000

var errFormula = errors.New("a formula has only plain numbers such as 1200.5, the names a to d, + - * / and brackets")

// amount is a number and its unit, if it has one.
type amount struct {
	number float64
	unit   string
}

// parseFormula also returns the names and the numbers in a formula.
func parseFormula(text string) (formula syntax.Expr, variables, numbers []string, err error) {
	if len(text) > maxFormulaBytes {
		return nil, nil, nil, fmt.Errorf("the formula is over %d bytes; split it", maxFormulaBytes)
	}
	if formula, err = (&syntax.FileOptions{}).ParseExpr("", strings.TrimSpace(text), 0); err != nil {
		return nil, nil, nil, errFormula
	}
	syntax.Walk(formula, func(node syntax.Node) bool {
		allowed := false
		switch n := node.(type) {
		case nil, *syntax.ParenExpr:
			allowed = true
		case *syntax.Ident:
			variables, allowed = append(variables, n.Name), true
		case *syntax.Literal:
			number, _ := constant(n)
			numbers, allowed = append(numbers, number), n.Token == syntax.INT || n.Token == syntax.FLOAT
		case *syntax.UnaryExpr:
			allowed = n.Op == syntax.MINUS
		case *syntax.BinaryExpr:
			allowed = n.Op == syntax.PLUS || n.Op == syntax.MINUS || n.Op == syntax.STAR || n.Op == syntax.SLASH
		}
		if !allowed {
			err = errFormula
		}
		return allowed
	})
	return formula, variables, numbers, err
}

// evaluate takes a formula that parseFormula has passed.
func evaluate(formula syntax.Expr, inputs map[string]amount) (amount, error) {
	switch n := formula.(type) {
	case *syntax.ParenExpr:
		return evaluate(n.X, inputs)
	case *syntax.Ident:
		return inputs[n.Name], nil
	case *syntax.UnaryExpr:
		x, err := evaluate(n.X, inputs)
		return amount{-x.number, x.unit}, err
	case *syntax.BinaryExpr:
		x, err := evaluate(n.X, inputs)
		if err != nil {
			return amount{}, err
		}
		y, err := evaluate(n.Y, inputs)
		if err != nil {
			return amount{}, err
		}
		return apply(n.Op, x, y)
	}
	text, _ := constant(formula)
	number, ok := parseNumber(text)
	if !ok {
		return amount{}, errors.New("a number in the formula is too large")
	}
	return amount{number: number}, nil
}

func apply(op syntax.Token, x, y amount) (amount, error) {
	both := x.unit != "" && y.unit != ""
	unit := x.unit + y.unit
	switch op {
	case syntax.STAR:
		if both {
			unit = ""
		}
		return amount{x.number * y.number, unit}, nil
	case syntax.SLASH:
		if y.number == 0 {
			return amount{}, errors.New("the formula divides by zero")
		}
		if y.unit != "" {
			unit = ""
		}
		return amount{x.number / y.number, unit}, nil
	}
	if both && x.unit != y.unit {
		return amount{}, fmt.Errorf("cannot add or subtract amounts in different units, %q and %q", x.unit, y.unit)
	} else if both {
		unit = x.unit
	}
	if op == syntax.MINUS {
		y.number = -y.number
	}
	return amount{x.number + y.number, unit}, nil
}

func calculate(_ context.Context, c *call) (*value, error) {
	formula, variables, _, err := parseFormula(c.text("formula"))
	if err != nil {
		return nil, err
	}
	inputs, grounds := map[string]amount{}, textItem(c.text("formula"))
	for _, name := range variables {
		o, found, err := c.single(name)
		if err != nil || !found {
			return &value{}, err
		} else if o.number == nil {
			return nil, c.faultf("%s is %q, which is no number", name, o.text)
		}
		inputs[name] = amount{*o.number, o.unit}
		grounds = grounds.because(c.grounds(name)...)
	}
	result, err := evaluate(formula, inputs)
	if err != nil {
		return nil, c.faultf("%v", err)
	}
	return c.numberValue(result, []*item{grounds})
}

func percent(_ context.Context, c *call) (*value, error) {
	var numbers [2]operand
	for n, name := range []string{"part", "whole"} {
		o, found, err := c.single(name)
		if err != nil || !found {
			return &value{}, err
		} else if o.number == nil {
			return nil, c.faultf("%s is %q, which is no number", name, o.text)
		}
		numbers[n] = o
	}
	part, whole := numbers[0], numbers[1]
	if part.unit != "" && whole.unit != "" && part.unit != whole.unit {
		return nil, c.faultf("part and whole are in different units, %q and %q", part.unit, whole.unit)
	} else if *whole.number == 0 {
		return nil, c.faultf("whole is zero")
	}
	grounds := textItem("percent").because(c.grounds("part")...).because(c.grounds("whole")...)
	return c.numberValue(amount{100 * *part.number / *whole.number, "%"}, []*item{grounds})
}

// single reads an argument that must be one value. It is not found if its variable holds nothing.
func (c *call) single(name string) (o operand, found bool, err error) {
	v := c.input(name)
	if v == nil {
		return readOperand(c.text(name)), true, nil
	}
	operands := v.operands()
	if len(operands) > 1 {
		return o, false, c.faultf("%s holds %d values, and %s takes one; narrow it, or use total",
			c.inputs[name], len(operands), name)
	} else if len(operands) == 0 {
		return o, false, nil
	}
	if o = operands[0]; o.limits != nil {
		return o, false, c.faultf("%s is %q, which is a bound or a range and not one number", name, o.text)
	} else if o.rough {
		c.notef("%s is approximate: %s", name, o.text)
	}
	return o, true, nil
}

// grounds returns what an argument rests on; a constant rests on nothing.
func (c *call) grounds(name string) []*item {
	if v := c.input(name); v != nil {
		return v.items
	}
	return nil
}

// rounded drops the noise of binary fractions.
func rounded(n float64) (float64, bool) { return parseNumber(strconv.FormatFloat(n, 'g', 15, 64)) }

func (c *call) numberValue(result amount, grounds []*item) (*value, error) {
	number, ok := rounded(result.number)
	if !ok {
		return nil, c.faultf("the result is too large")
	}
	if result.unit != "" {
		c.notef("the unit is %s", result.unit)
	}
	return &value{items: grounds, scalar: number, unit: result.unit}, nil
}
