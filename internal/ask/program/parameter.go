package program

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/relata/relata/internal/text/names"
)

// parameter returns the constant that a run may replace: the line's own, or the name of the entity that it finds.
func (l *Line) parameter() *string {
	if l.Function == "" {
		return &l.Constant
	}
	for i, arg := range l.Args {
		if l.Function == "entity" && arg.Name == "name" && arg.Variable == "" {
			return &l.Args[i].Constant
		}
	}
	return nil
}

// nameParameter returns the variable by which With sets the name that a line of entity looks up.
func (l *Line) nameParameter() string {
	for _, arg := range l.Args {
		if arg.Name == "name" && arg.Variable != "" {
			return arg.Variable
		}
	}
	return l.Variable
}

// Parameters returns the variables that With can set, and their values.
func (p Program) Parameters() map[string]string {
	parameters := map[string]string{}
	for _, line := range p.Lines {
		if constant := line.parameter(); constant != nil {
			parameters[line.Variable] = *constant
		}
	}
	return parameters
}

// With returns a copy in which parameters have other values. They stay constants, whatever they hold.
func (p Program) With(values map[string]string) (Program, error) {
	known := slices.Sorted(maps.Keys(p.Parameters()))
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if len(known) == 0 {
			return Program{}, fmt.Errorf("cannot set %q: the program has no parameters", name)
		} else if !slices.Contains(known, name) {
			return Program{}, fmt.Errorf("the program has no parameter %q (it has %s)%s",
				name, strings.Join(known, ", "), names.Suggest(name, known))
		}
	}
	p.Lines = slices.Clone(p.Lines)
	for i := range p.Lines {
		line := &p.Lines[i]
		line.Args = slices.Clone(line.Args)
		if text, set := values[line.Variable]; set && line.parameter() != nil {
			*line.parameter() = text
		}
	}
	return p, nil
}
