package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/relata/relata/internal/ask/plan/wording"
	"github.com/relata/relata/internal/ask/program"
)

// maxSteps is the longest plan.
const maxSteps = 10

// steps is a program without its entities: it reads e1, e2, ... and assigns s1, s2, ...
type steps []program.Line

func stepName(i int) string { return fmt.Sprintf("s%d", i+1) }

// then appends a step, given as pairs of parameter and constant, whose first argument is the previous result.
func (s steps) then(function string, pairs ...string) steps {
	line := program.Line{Variable: stepName(len(s)), Function: function}
	for pair := range slices.Chunk(pairs, 2) {
		line.Args = append(line.Args, program.Arg{Name: pair[0], Constant: pair[1]})
	}
	return append(slices.Clip(s), s.complete(line))
}

// previous is what the next step takes if it names nothing.
func (s steps) previous() string {
	if len(s) == 0 {
		return slotName(0)
	}
	return s[len(s)-1].Variable
}

// complete tells variables from constants, supplies the first argument and puts all in the table's order.
func (s steps) complete(line program.Line) program.Line {
	function, known := program.Lookup(line.Function)
	if !known {
		return line
	}
	if first := function.Params[0]; first.Takes != 0 && line.Arg(first.Name).Name == "" {
		line.Args = append(line.Args, program.Arg{Name: first.Name, Variable: s.previous()})
	}
	for i, arg := range line.Args {
		param, _ := function.Param(arg.Name)
		step := param.Takes != 0 && slices.ContainsFunc(s, func(l program.Line) bool { return l.Variable == arg.Constant })
		if isSlot(arg.Constant) && (param.Takes != 0 || param.Literal == program.Words) || step {
			line.Args[i] = program.Arg{Name: arg.Name, Variable: arg.Constant}
		}
	}
	place := func(a program.Arg) int {
		return slices.IndexFunc(function.Params, func(p program.Param) bool { return p.Name == a.Name })
	}
	slices.SortStableFunc(line.Args, func(a, b program.Arg) int { return place(a) - place(b) })
	return line
}

func walk(path []wording.Hop) steps {
	var s steps
	for _, hop := range path {
		if hop.Direction == "out" {
			s = s.then("follow", "relation", hop.Relation)
		} else {
			s = s.then("follow", "relation", hop.Relation, "direction", hop.Direction)
		}
	}
	return s
}

// path returns the hops of the steps that start the plan by following one relation after another from e1.
func (s steps) path() (path []wording.Hop) {
	for i, line := range s {
		relation := line.Arg("relation").Constant
		if line.Function != "follow" || relation == "" || line.Arg("start").Variable != s[:i].previous() {
			break
		}
		path = append(path, wording.Hop{Relation: relation, Direction: cmp.Or(line.Arg("direction").Constant, "out")})
	}
	return path
}

func (s steps) uses(variable string) bool {
	return slices.ContainsFunc(s, func(line program.Line) bool {
		return slices.ContainsFunc(line.Args, func(arg program.Arg) bool { return arg.Variable == variable })
	})
}

func (s steps) String() string { return program.Program{Lines: s}.String() }
