package program

import (
	"cmp"
	"slices"

	"github.com/relata/relata/graph"
)

// meaning checks what a call's arguments say together, and returns the entity types of its result if they are known.
func (c *checker) meaning(s step, first variable) []string {
	var reached []string
	name := cmp.Or(s.constants["relation"], s.constants["by"])
	if relation, ok := findRelation(c.schema, name); ok && first.holds != Facts {
		reached = c.direction(s, relation, first.entityTypes)
	}
	switch s.Function {
	case "union", "intersect", "difference":
		a, b := first.holds, c.variables[s.inputs["b"]].holds
		if a != b && a != 0 && b != 0 {
			c.problems.addf(s.Number, "%s takes two lists of one kind, not %s and %s", s.Function, a, b)
		}
	case "where", "rank", "group":
		if first.holds == Facts && name != "" {
			c.problems.addf(s.Number, "facts have no relations of their own; give the relation to facts(), or use ends()")
		}
	case "calculate":
		_, variables, _, _ := parseFormula(s.constants["formula"]) // a faulty one has been reported
		for _, name := range variables {
			if name == "formula" || s.inputs[name] == "" && s.constants[name] == "" {
				c.problems.addf(s.Number, `the formula uses %s, which is not given; write it as calculate("a - b", a=x, b=y)`, name)
			}
		}
	case "from_source":
		if s.constants["key"] == "" && (s.constants["document"] == "" || s.constants["value"] != "") {
			c.problems.addf(s.Number, "from_source needs a document, or a metadata key with its value")
		}
	}
	switch {
	case s.constants["type"] != "":
		return []string{s.constants["type"]}
	case s.Function == "follow":
		return reached
	case s.function.Stage == AnyStage && s.Function != "union":
		return first.entityTypes
	}
	return nil
}

// direction refuses a step that fits the schema only the other way round. One that fits neither way passes, because
// an entity keeps its facts when its mentions disagree about its type.
func (c *checker) direction(s step, relation graph.Relation, from []string) (reached []string) {
	direction := s.constants["direction"]
	if relation.Symmetric || direction != "out" && direction != "in" {
		return nil
	}
	fits := func(entityType string) bool {
		return from == nil || entityType == "" || slices.Contains(from, entityType)
	}
	var backward *graph.Arguments
	for _, pair := range relation.Arguments {
		near, far := pair.Subject, pair.Object
		if direction == "in" {
			near, far = far, near
		}
		if fits(near) {
			reached = append(reached, far)
		} else if far != "" && fits(far) {
			backward = &pair
		}
	}
	if reached == nil && backward != nil {
		c.problems.addf(s.Number, "%q goes from %s to %s, and this step starts at %s; use direction=%q",
			relation.Name, backward.Subject, backward.Object, from[0], opposite(direction))
	}
	if slices.Contains(reached, "") {
		return nil
	}
	return reached
}

func opposite(direction string) string {
	if direction == "in" {
		return "out"
	}
	return "in"
}

func findRelation(schema graph.Schema, name string) (graph.Relation, bool) {
	i := slices.IndexFunc(schema.Relations, func(r graph.Relation) bool { return r.Name == name })
	if i < 0 || name == "" {
		return graph.Relation{}, false
	}
	return schema.Relations[i], true
}
