package program

import (
	"context"
	"slices"
	"strings"
)

// Type is a set of the kinds of value that a variable can hold.
type Type uint

// The kinds of value. Those up to Measures are lists.
const (
	Items Type = 1 << iota // entities and values
	Facts
	Passages
	Trails
	Places
	Route
	Measures
	Number
	Truth
	Report
	Map

	located = Places | Route
	lists   = Items | Facts | Passages | Trails | located | Measures
)

var typeNames = []string{
	"items", "facts", "passages", "paths", "places", "route", "measures", "number", "truth", "report", "map",
}

func (t Type) String() string {
	if t == lists {
		return "any list"
	}
	var held []string
	for i, name := range typeNames {
		if t&(1<<i) != 0 {
			held = append(held, name)
		}
	}
	return strings.Join(held, " or ")
}

// Stage orders functions: none may take the result of a later stage.
type Stage int

// The stages. A function of AnyStage is in the latest stage of its inputs.
const (
	AnyStage Stage = iota
	Gather
	Locate
	Decide
	Present
)

func (s Stage) String() string {
	return [...]string{"any stage", "gather", "locate", "decide", "present"}[s]
}

// Literal is the kind of constant that a parameter takes.
type Literal int

// The kinds of constant.
const (
	NoLiteral Literal = iota
	Words
	Amount // a number, not below 0 unless the parameter's Max is 0
	Whole  // from 1 to the parameter's Max
	Day
	Formula
	RelationName
	TypeName
	Choice
)

// Service is something besides the store that a function needs.
type Service int

// The services.
const (
	NoService Service = iota
	ModelService
	WebService
	PlaceService
)

// Function is one entry of the table that drives the checker, the interpreter, the reference and the model's grammar.
type Function struct {
	Name  string
	Stage Stage
	// Brief is for a model's prompt, where every token costs; Details adds to it in the reference.
	Brief, Details string
	Params         []Param
	// Gives is 0 for a function that gives the type of its first argument.
	Gives Type
	Needs Service

	run func(context.Context, *call) (*value, error)
}

// Param is a function's parameter. It takes a variable, a constant or either.
type Param struct {
	Name     string
	Takes    Type
	Literal  Literal
	Required bool
	Default  string
	Choices  []string
	Max      int
	// Quantity is set where a constant is computed with, as opposed to looked up or tested against.
	Quantity bool
}

// Functions returns the table. Callers must not change it.
func Functions() []Function { return table }

// Lookup finds a function by name.
func Lookup(name string) (Function, bool) {
	i := slices.IndexFunc(table, func(f Function) bool { return f.Name == name })
	if i < 0 {
		return Function{}, false
	}
	return table[i], true
}

// Param finds a parameter by name.
func (f Function) Param(name string) (Param, bool) {
	i := slices.IndexFunc(f.Params, func(p Param) bool { return p.Name == name })
	if i < 0 {
		return Param{}, false
	}
	return f.Params[i], true
}

// Numeric reports whether the parameter's constant is a number.
func (p Param) Numeric() bool { return p.Literal == Amount || p.Literal == Whole }
