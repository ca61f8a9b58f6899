package plan

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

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

// constants returns the arguments of one kind, each once.
func (s steps) constants(kind program.Literal) (found []string) {
	for _, line := range s {
		function, _ := program.Lookup(line.Function)
		for _, arg := range line.Args {
			if param, _ := function.Param(arg.Name); param.Literal == kind && arg.Variable == "" &&
				!slices.Contains(found, arg.Constant) {
				found = append(found, arg.Constant)
			}
		}
	}
	return found
}

func (s steps) uses(variable string) bool {
	return slices.ContainsFunc(s, func(line program.Line) bool {
		return slices.ContainsFunc(line.Args, func(arg program.Arg) bool { return arg.Variable == variable })
	})
}

func jsonText(v any) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // only strings, and lists and structs of them, come here
	return strings.TrimSpace(b.String())
}

// encode writes the steps as a model does, leaving out what goes without saying.
func (s steps) encode() string {
	objects := make([]string, len(s))
	for i, line := range s {
		function, _ := program.Lookup(line.Function)
		fields := []string{`"do":` + jsonText(line.Function)}
		for _, param := range spoken(function) {
			arg := line.Arg(param.Name)
			implied := param.Name == function.Params[0].Name && param.Takes != 0 && arg.Variable == s[:i].previous()
			if implied || arg.Variable == "" && (arg.Constant == param.Default || arg.Name == "") {
				continue
			}
			text := jsonText(cmp.Or(arg.Variable, arg.Constant))
			if param.Numeric() && json.Valid([]byte(arg.Constant)) {
				text = arg.Constant
			}
			fields = append(fields, jsonText(param.Name)+":"+text)
		}
		objects[i] = "{" + strings.Join(fields, ",") + "}"
	}
	return `{"steps":[` + strings.Join(objects, ",") + "]}"
}

// proposal is a model's reply.
type proposal struct {
	Steps []map[string]any `json:"steps"`
	Ask   string           `json:"ask"`
}

func (p proposal) decode() (steps, error) {
	if len(p.Steps) > maxSteps {
		return nil, fmt.Errorf("use at most %d steps", maxSteps)
	}
	var s steps
	for i, fields := range p.Steps {
		function, _ := fields["do"].(string)
		if function == "" {
			return nil, fmt.Errorf(`step %d lacks "do", the name of its function`, i+1)
		}
		var pairs []string
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			switch v := fields[name].(type) {
			case nil:
			case float64:
				pairs = append(pairs, name, strconv.FormatFloat(v, 'f', -1, 64))
			case string:
				if name != "do" && v != "" {
					pairs = append(pairs, name, v)
				}
			default:
				return nil, fmt.Errorf("step %d: %s must be a string or a number", i+1, name)
			}
		}
		s = s.then(function, pairs...)
	}
	return s, nil
}
