package program

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/text/names"
	values "github.com/relata/relata/internal/text/value"
)

// Checked is a program that passed Check, the only kind that can be run.
type Checked struct {
	source Program
	steps  []step
	answer string
	env    Env
	schema graph.Schema
}

// step is a call with its constants in their canonical spelling, and defaults filled in.
type step struct {
	Line
	function  Function
	gives     Type
	constants map[string]string
	inputs    map[string]string
}

// variable is what the checker knows of one.
type variable struct {
	// turned is set for facts that were asked for under the inverse of their relation.
	turned   bool
	constant *string
	// holds is 0 after a faulty line, so that one fault is reported once.
	holds Type
	stage Stage
	// entityTypes is nil if they are unknown.
	entityTypes []string
}

type checker struct {
	env       Env
	schema    graph.Schema
	variables map[string]variable
	problems  Problems
}

// Check confirms that a program uses known functions, variables and schema names, with the right types, in stage
// order, and with no service that env lacks. Its error is Problems.
func Check(p Program, schema graph.Schema, env Env) (*Checked, error) {
	c := checker{env: env, schema: schema, variables: map[string]variable{}}
	checked := &Checked{source: p, env: env, schema: schema}
	for _, line := range p.Lines {
		if _, taken := c.variables[line.Variable]; taken {
			c.problems.addf(line.Number, "%s already has a value; choose another name", line.Variable)
		}
		if line.Function == "" {
			c.variables[line.Variable] = variable{constant: &line.Constant}
			continue
		}
		before := len(c.problems)
		s, result := c.call(line)
		if len(c.problems) > before {
			result = variable{}
		}
		c.variables[line.Variable], checked.steps = result, append(checked.steps, s)
		if checked.answer != "answer" {
			checked.answer = line.Variable
		}
	}
	if len(checked.steps) == 0 {
		c.problems.addf(1, "the program calls no function")
	}
	if c.problems != nil {
		return nil, c.problems
	}
	return checked, nil
}

func (c *checker) call(line Line) (step, variable) {
	function, known := Lookup(line.Function)
	s := step{Line: line, function: function, constants: map[string]string{}, inputs: map[string]string{}}
	if !known {
		c.problems.addf(line.Number, "unknown function %q%s", line.Function,
			names.Suggest(line.Function, namesOf(table, func(f Function) string { return f.Name })))
		return s, variable{}
	}
	if lack := c.env.Lacks(function); lack != "" {
		c.problems.addf(line.Number, "%s needs %s", function.Name, lack)
	}
	result := variable{holds: function.Gives, stage: function.Stage}
	given := map[string]bool{}
	for _, arg := range line.Args {
		param, known := function.Param(arg.Name)
		switch {
		case !known:
			c.problems.addf(line.Number, "%s has no parameter %q%s", function.Signature(), arg.Name,
				names.Suggest(arg.Name, namesOf(function.Params, func(p Param) string { return p.Name })))
		case given[arg.Name]:
			c.problems.addf(line.Number, "%s is given twice", arg.Name)
		default:
			if err := c.argument(&s, param, arg); err != nil {
				c.problems.addf(line.Number, "%v", err)
			}
		}
		given[arg.Name] = true
	}
	for _, param := range function.Params {
		if !given[param.Name] && param.Required {
			c.problems.addf(line.Number, "%s needs %s", function.Signature(), param.Name)
		} else if !given[param.Name] && param.Default != "" {
			s.constants[param.Name] = param.Default
		}
		result.stage = max(result.stage, c.variables[s.inputs[param.Name]].stage)
	}
	first := c.variables[s.inputs[function.Params[0].Name]]
	result.holds = cmp.Or(result.holds, first.holds)
	result.turned = c.unmerge(s, first.turned) && result.holds == Facts
	result.entityTypes = c.meaning(s, first)
	s.gives = result.holds
	return s, result
}

var opposites = map[string]string{"out": "in", "in": "out", "subject": "object", "object": "subject"}

// unmerge has a step ask for the relation that a merged one is stored as. It reports whether its facts are turned.
func (c *checker) unmerge(s step, turned bool) bool {
	turn := func(param string) {
		if opposite, ok := opposites[s.constants[param]]; ok {
			s.constants[param] = opposite
		}
	}
	if turned {
		turn("end")
	}
	for _, param := range s.function.Params {
		if param.Literal != RelationName {
			continue
		}
		if stored, inverse, ok := resolve.StoredAs(c.schema, s.constants[param.Name]); ok {
			if s.constants[param.Name], turned = stored.Name, inverse; inverse {
				turn("direction")
			}
		}
	}
	return turned
}

func (c *checker) argument(s *step, param Param, arg Arg) (err error) {
	if arg.Variable != "" {
		v, known := c.variables[arg.Variable]
		switch {
		case !known:
			hint := names.Suggest(arg.Variable, slices.Sorted(maps.Keys(c.variables)))
			if param.Literal != NoLiteral {
				hint = cmp.Or(hint, "; text needs quotes")
			}
			return fmt.Errorf("unknown variable %s%s", arg.Variable, hint)
		case v.constant == nil:
			s.inputs[param.Name] = arg.Variable
			return fits(s.function, param, arg.Variable, v)
		}
		arg.Constant = *v.constant
	}
	s.constants[param.Name], err = c.literal(param, arg.Constant)
	return err
}

func fits(function Function, param Param, name string, v variable) error {
	switch {
	case v.holds == 0:
		return nil
	case param.Takes == 0:
		return fmt.Errorf("%s takes a constant, but %s holds %s", param.Name, name, v.holds)
	case function.Stage != AnyStage && v.stage > function.Stage:
		return fmt.Errorf("%s belongs to the %s stage and cannot take %s, which comes from the later %s stage; "+
			"the order is gather, locate, decide, present", function.Name, function.Stage, name, v.stage)
	case param.Takes&v.holds == 0 && param.Takes&Places != 0 && v.holds == Items:
		return fmt.Errorf("%s takes %s, but %s holds items; geocode them first", param.Name, param.Takes, name)
	case param.Takes&v.holds == 0:
		return fmt.Errorf("%s takes %s, but %s holds %s", param.Name, param.Takes, name, v.holds)
	}
	return nil
}

// literal returns the constant's canonical spelling.
func (c *checker) literal(param Param, text string) (string, error) {
	switch param.Literal {
	case NoLiteral:
		return "", fmt.Errorf("%s takes a variable that holds %s, not the constant %q", param.Name, param.Takes, text)
	case Amount, Whole:
		n, ok := parseNumber(text)
		if !ok || n <= 0 || n > float64(param.Max) || param.Literal == Whole && n != math.Trunc(n) {
			kind := map[Literal]string{Amount: "number above 0 and", Whole: "whole number from 1"}[param.Literal]
			return "", fmt.Errorf("%s takes a %s up to %d, not %q", param.Name, kind, param.Max, text)
		}
	case Day:
		date := values.Parse(graph.Date, text).Date
		if date == "" {
			return "", fmt.Errorf("%s takes a date such as 1999, 1999-03 or 1999-03-14, not %q", param.Name, text)
		}
		return date, nil
	case Formula:
		_, _, _, err := parseFormula(text)
		return text, err
	case RelationName:
		if _, _, merged := resolve.StoredAs(c.schema, text); merged {
			return text, nil // see unmerge
		}
		return pick("relation", text, namesOf(c.schema.Relations, func(r graph.Relation) string { return r.Name }))
	case TypeName:
		return pick("type", text, namesOf(c.schema.Types, func(t graph.Type) string { return t.Name }))
	case Choice:
		return pick(param.Name, strings.Replace(text, "==", "=", 1), param.Choices)
	default:
		if strings.TrimSpace(text) == "" {
			return "", fmt.Errorf("%s is empty", param.Name)
		}
	}
	return text, nil
}

// pick finds a name whatever its case, and whether spaces or underscores part its words.
func pick(what, text string, choices []string) (string, error) {
	if slices.Contains(choices, text) {
		return text, nil
	}
	loose := func(s string) string { return names.Fold(strings.ReplaceAll(s, "_", " ")) }
	for _, choice := range choices {
		if loose(choice) == loose(text) {
			return choice, nil
		}
	}
	hint := names.Suggest(text, choices)
	switch {
	case len(choices) == 0:
		hint = "; the graph has none yet"
	case hint == "" && len(choices) <= 20:
		hint = "; choose from " + strings.Join(choices, ", ")
	}
	return "", fmt.Errorf("unknown %s %q%s", what, text, hint)
}

func namesOf[T any](list []T, name func(T) string) []string {
	all := make([]string, len(list))
	for i, element := range list {
		all[i] = name(element)
	}
	return all
}

func parseNumber(text string) (float64, bool) {
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return n, err == nil && !math.IsNaN(n) && !math.IsInf(n, 0)
}
