package plan

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/program"
)

// JSON Schemas are built as text, because a grammar follows the order of their properties.

const anyText = `{"type":"string"}`

func enum(choices []string) string { return `{"type":"string","enum":` + jsonText(choices) + `}` }

func list(of string, least, most int) string {
	return fmt.Sprintf(`{"type":"array","items":%s,"minItems":%d,"maxItems":%d}`, of, least, most)
}

// object takes pairs of name and schema. A name that ends in "?" is optional.
func object(pairs ...string) string {
	var properties, required []string
	for pair := range slices.Chunk(pairs, 2) {
		name, optional := strings.CutSuffix(pair[0], "?")
		if properties = append(properties, jsonText(name)+":"+pair[1]); !optional {
			required = append(required, name)
		}
	}
	return fmt.Sprintf(`{"type":"object","properties":{%s},"required":%s,"additionalProperties":false}`,
		strings.Join(properties, ","), jsonText(required))
}

// spoken returns a function's parameters as a model writes them. The first may go without saying, and the required
// ones lead, because llama.cpp's grammars put them first whatever the schema's order.
func spoken(f program.Function) []program.Param {
	var required, optional []program.Param
	for i, p := range f.Params {
		if p.Required = p.Required && (i > 0 || p.Takes == 0); p.Required {
			required = append(required, p)
		} else {
			optional = append(optional, p)
		}
	}
	return append(required, optional...)
}

// grammar allows only the table's functions, and the given relations, types and variables.
func grammar(env program.Env, relations []graph.Relation, types []graph.Type, slots int) json.RawMessage {
	var variables, typeNames, calls []string
	for i := range slots {
		variables = append(variables, slotName(i))
	}
	for i := range maxSteps - 1 {
		variables = append(variables, stepName(i))
	}
	for _, t := range types[:min(len(types), maxIndexed)] {
		typeNames = append(typeNames, t.Name)
	}
	definitions := []string{`"variable":` + enum(variables)}
	forms := map[program.Literal]string{
		program.NoLiteral: `{"$ref":"#/$defs/variable"}`, program.Words: anyText, program.Day: anyText,
		program.Amount: `{"type":"number"}`, program.Whole: `{"type":"integer"}`,
	}
	if len(relations) > 0 {
		definitions = append(definitions, `"relation":`+enum(namesOfRelations(relations)))
		forms[program.RelationName] = `{"$ref":"#/$defs/relation"}`
	}
	if len(types) > 0 {
		definitions = append(definitions, `"type":`+enum(typeNames))
		forms[program.TypeName] = `{"$ref":"#/$defs/type"}`
	}
	for _, f := range program.Functions() {
		pairs := []string{"do", enum([]string{f.Name})}
		for _, p := range spoken(f) {
			name, form := p.Name, forms[p.Literal]
			if p.Literal == program.Choice {
				form = enum(p.Choices)
			}
			if !p.Required {
				name += "?"
			}
			if form != "" {
				pairs = append(pairs, name, form)
			}
		}
		if env.Lacks(f) == "" {
			calls = append(calls, object(pairs...))
		}
	}
	reply := object("steps", list(`{"anyOf":[`+strings.Join(calls, ",")+`]}`, 0, maxSteps), "ask?", anyText)
	return json.RawMessage(strings.TrimSuffix(reply, "}") + `,"$defs":{` + strings.Join(definitions, ",") + "}}")
}
