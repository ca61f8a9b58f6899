package prompt

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract/ground"
)

// Finish is the tool that ends a conversation and gives the facts.
const Finish = "Finish"

// Tool is how the model is told of a tool.
type Tool struct{ Name, Description string }

// Shape is what a reply may hold.
type Shape struct {
	Style Style
	// Tools are those that a reply in Steps may pick.
	Tools []string
	// Predicates, if any, are the only ones allowed.
	Predicates []string
	// Shortlist, if any, is the only facts allowed.
	Shortlist []graph.Claim
}

// Schema returns the JSON Schema of a reply with at most the given number of facts. Every object requires all of its
// properties, as OpenAI's strict mode demands.
func (f *Format) Schema(shape Shape, facts int) json.RawMessage {
	if shape.Style == Student {
		return nil
	}
	if len(shape.Predicates)+len(shape.Shortlist) > 0 {
		return f.schema(shape, facts)
	}
	key := fmt.Sprint(shape.Style, facts, shape.Tools)
	schema, ok := f.schemas.Load(key)
	if !ok {
		schema, _ = f.schemas.LoadOrStore(key, f.schema(shape, facts))
	}
	return schema.(json.RawMessage)
}

func (f *Format) schema(shape Shape, facts int) json.RawMessage {
	if len(shape.Shortlist) > 0 {
		return json.RawMessage(f.reply(shape, f.shortlist(shape.Shortlist)))
	}
	var definitions []string
	define := func(name string, values []string) string {
		if len(values) == 0 {
			return text
		}
		definitions = append(definitions, quote(name)+":"+enum(values))
		return `{"$ref":"#/$defs/` + name + `"}`
	}
	subjects, predicates, objects, qualifiers := f.choices(shape.Predicates)
	if shape.Style == Relations {
		predicate := text
		if len(predicates) > 0 {
			predicate = enum(predicates)
		}
		return json.RawMessage(object(property{"relations", array(predicate, facts)}))
	}
	fact := []property{{"subject", text}}
	if f.subjectTypes {
		fact = append(fact, property{"subject_type", define("s", subjects)})
	}
	fact = append(fact, property{"predicate", define("p", predicates)}, property{"object", text})
	if f.objectTypes {
		fact = append(fact, property{"object_type", define("o", objects)})
	}
	fact = append(fact, property{"sentences", array(`{"type":"integer"}`, 3)})
	// Two shapes, so that a fact without qualifiers spends no tokens on saying so.
	plain, qualified := object(fact...), object(append(fact, f.qualified(qualifiers)...)...)

	schema := f.reply(shape, array(`{"anyOf":[`+plain+`,`+qualified+`]}`, facts))
	if len(definitions) > 0 {
		schema = strings.TrimSuffix(schema, "}") + `,"$defs":{` + strings.Join(definitions, ",") + "}}"
	}
	return json.RawMessage(schema)
}

// The bounds of a reply's other lists, which end a model's loop.
const maxQualifiers, maxNames, maxWords = 12, 40, 8

// qualified returns the properties that only some facts have. A small model may use only the listed qualifiers.
func (f *Format) qualified(listed []string) []property {
	if f.plain {
		return []property{{"qualifiers", array(object(property{"name", enum(listed)}, property{"value", text}), len(listed))}}
	}
	var stances []string
	for _, stance := range ground.Stances {
		stances = append(stances, string(stance))
	}
	return []property{{ground.Stance, enum(stances)},
		{"qualifiers", array(object(property{"name", text}, property{"value", text}), maxQualifiers)}}
}

func (f *Format) reply(shape Shape, facts string) string {
	var all []property
	switch thought := (property{"thought", shortText}); shape.Style {
	case Steps:
		all = []property{thought, {"tool", enum(shape.Tools)}, {"query", text}}
	case Reasoned:
		all = []property{thought}
	}
	if !f.plain {
		words := array(text, maxWords)
		name := object(property{"name", text}, property{"type", text}, property{"also", words}, property{"here", words})
		all = append(all, property{"date", text}, property{"names", array(name, maxNames)},
			property{"generic", array(text, maxNames)})
	}
	return object(append(all, property{"facts", facts})...)
}

// shortlist is a list of whole facts, so that a name cannot be put with another's predicate.
func (f *Format) shortlist(claims []graph.Claim) string {
	only := func(name, value string) property { return property{name, enum([]string{Flat(value)})} }
	choices := make([]string, len(claims))
	for i, claim := range claims {
		fact := []property{only("subject", claim.Subject)}
		if f.subjectTypes {
			fact = append(fact, only("subject_type", claim.SubjectType))
		}
		fact = append(fact, only("predicate", claim.Predicate), only("object", claim.Object))
		if f.objectTypes {
			fact = append(fact, only("object_type", claim.ObjectType))
		}
		choices[i] = object(append(fact, property{"sentences", array(`{"type":"integer"}`, 3)})...)
	}
	return array(`{"anyOf":[`+strings.Join(choices, ",")+"]}", len(claims))
}

// choices lists what a reply may put in each field. An empty list leaves the field free.
func (f *Format) choices(only []string) (subjects, predicates, objects, qualifiers []string) {
	v := f.vocabulary
	qualifiers = []string{graph.From, graph.Until}
	if v.Open() && len(v.EntityTypes) > 0 {
		subjects, objects = slices.Clone(v.EntityTypes), slices.Concat(v.EntityTypes, ground.Kinds)
	}
	for _, relation := range v.Relations {
		if len(only) > 0 && !slices.Contains(only, relation.Name) {
			continue
		}
		s, o := sides(relation)
		subjects, objects = append(subjects, s...), append(objects, o...)
		predicates = append(predicates, relation.Name)
		qualifiers = slices.AppendSeq(qualifiers, maps.Keys(relation.Qualifiers))
	}
	widen := func(types []string) []string {
		if !slices.Contains(types, "") {
			return types
		}
		if len(v.EntityTypes) == 0 {
			return nil
		}
		types = slices.DeleteFunc(types, func(t string) bool { return t == "" })
		return append(append(types, v.EntityTypes...), ground.AnyType)
	}
	return widen(subjects), predicates, widen(objects), qualifiers
}

// Schemas are written as text, because the order of properties is the order in which the model writes them.
type property struct{ name, schema string }

const (
	text = `{"type":"string"}`
	// shortText is for free words, which a small model would write until the cap.
	shortText = `{"type":"string","maxLength":400}`
)

func object(properties ...property) string {
	var fields, required []string
	for _, p := range properties {
		fields, required = append(fields, quote(p.name)+":"+p.schema), append(required, quote(p.name))
	}
	return `{"type":"object","properties":{` + strings.Join(fields, ",") + `},"required":[` +
		strings.Join(required, ",") + `],"additionalProperties":false}`
}

func array(items string, most int) string {
	return fmt.Sprintf(`{"type":"array","items":%s,"maxItems":%d}`, items, most)
}

func enum(values []string) string {
	return `{"type":"string","enum":` + compact(slices.Compact(slices.Sorted(slices.Values(values)))) + "}"
}

func quote(s string) string { return compact(s) }

// compact encodes strings and structs of them, which cannot fail. It leaves "&" as the passage has it.
func compact(v any) string {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v)
	return strings.TrimSuffix(b.String(), "\n")
}
