package llm

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// portable rewrites a JSON Schema in the subset that OpenAI, Anthropic, Gemini and Groq all take in strict mode: no
// bounds or patterns, no choice among objects, and every property required. It allows all that the original did,
// except that an optional property is null instead of absent, which nulls reports.
func portable(schema json.RawMessage) (_ json.RawMessage, nulls bool) {
	var root shape
	if json.Unmarshal(schema, &root) != nil {
		return schema, false
	}
	var s simplifier
	simpler, err := json.Marshal(s.simplify(root))
	if err != nil {
		return schema, false
	}
	return simpler, s.nulls
}

// shape has the keywords of the subset, so that decoding a schema drops the others.
type shape struct {
	Type        any               `json:"type,omitempty"`
	Description string            `json:"description,omitempty"`
	Ref         string            `json:"$ref,omitempty"`
	Const       json.RawMessage   `json:"const,omitempty"`
	Enum        []json.RawMessage `json:"enum,omitempty"`
	AnyOf       []shape           `json:"anyOf,omitempty"`
	Items       *shape            `json:"items,omitempty"`
	Properties  properties        `json:"properties,omitzero"`
	Required    []string          `json:"required,omitzero"`
	Additional  any               `json:"additionalProperties,omitempty"`
	Defs        properties        `json:"$defs,omitempty"`
}

type simplifier struct{ nulls bool }

func (s *simplifier) simplify(n shape) shape {
	if len(n.AnyOf) > 0 {
		defs := n.Defs
		n = union(n.AnyOf)
		n.Defs = defs
	}
	if n.Const != nil {
		n.Const, n.Enum = nil, []json.RawMessage{n.Const} // Gemini has no const
	}
	for i, branch := range n.AnyOf {
		n.AnyOf[i] = s.simplify(branch)
	}
	for i, def := range n.Defs {
		n.Defs[i].shape = s.simplify(def.shape)
	}
	if n.Items != nil {
		n.Items = new(s.simplify(*n.Items))
	}
	if n.Properties == nil {
		return n
	}
	required := make([]string, len(n.Properties))
	for i, p := range n.Properties {
		required[i], p.shape = p.name, s.simplify(p.shape)
		// An empty list says as much as null, and Anthropic allows only 16 unions.
		if !slices.Contains(n.Required, p.name) && p.Type != "array" {
			p.shape, s.nulls = shape{AnyOf: append(branches(p.shape), shape{Type: "null"})}, true
		}
		n.Properties[i] = p
	}
	n.Required, n.Additional = required, false
	return n
}

func branches(n shape) []shape {
	if len(n.AnyOf) > 0 {
		return slices.Clip(n.AnyOf)
	}
	return []shape{n}
}

// union allows all that any of the choices does, with one branch for each type.
func union(choices []shape) shape {
	var merged []shape
	for _, choice := range choices {
		for _, next := range branches(choice) {
			i := slices.IndexFunc(merged, func(m shape) bool {
				return m.Ref == next.Ref && reflect.DeepEqual(m.Type, next.Type)
			})
			if next.Const != nil {
				next.Const, next.Enum = nil, []json.RawMessage{next.Const}
			}
			if i < 0 {
				merged = append(merged, next)
			} else {
				merged[i] = merge(merged[i], next)
			}
		}
	}
	if len(merged) == 1 {
		return merged[0]
	}
	return shape{AnyOf: merged}
}

// merge joins two shapes of one type.
func merge(a, b shape) shape {
	if b.Enum == nil {
		a.Enum = nil
	}
	for _, value := range b.Enum {
		if a.Enum != nil && !slices.ContainsFunc(a.Enum, func(v json.RawMessage) bool { return bytes.Equal(v, value) }) {
			a.Enum = append(a.Enum, value)
		}
	}
	if a.Items != nil && b.Items != nil {
		a.Items = new(union([]shape{*a.Items, *b.Items}))
	}
	for _, p := range b.Properties {
		if i := slices.IndexFunc(a.Properties, func(own property) bool { return own.name == p.name }); i >= 0 {
			a.Properties[i].shape = union([]shape{a.Properties[i].shape, p.shape})
		} else {
			a.Properties = append(a.Properties, p)
		}
	}
	a.Required = slices.DeleteFunc(a.Required, func(name string) bool { return !slices.Contains(b.Required, name) })
	return a
}

// properties keeps its order, which is the order in which the model writes them.
type properties []property

type property struct {
	name string
	shape
}

func (all *properties) UnmarshalJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	_, err := decoder.Token()
	for *all = (properties{}); err == nil && decoder.More(); {
		var name json.Token
		var p property
		if name, err = decoder.Token(); err == nil {
			p.name, _ = name.(string)
			err = decoder.Decode(&p.shape)
		}
		*all = append(*all, p)
	}
	return err
}

func (all properties) MarshalJSON() ([]byte, error) {
	members := make([]string, len(all))
	for i, p := range all {
		member, err := json.Marshal(map[string]shape{p.name: p.shape})
		if err != nil {
			return nil, err
		}
		members[i] = string(member[1 : len(member)-1])
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}

// withoutNulls turns a reply to a portable schema into one to the original. It leaves anything but JSON alone.
func withoutNulls(content string) string {
	decoder := json.NewDecoder(strings.NewReader(content))
	decoder.UseNumber()
	var reply any
	if !json.Valid([]byte(content)) || decoder.Decode(&reply) != nil {
		return content
	}
	dropNulls(reply)
	var cleaned strings.Builder
	encoder := json.NewEncoder(&cleaned)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(reply) // it has just been decoded
	return strings.TrimSpace(cleaned.String())
}

func dropNulls(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			dropNulls(item)
		}
	case map[string]any:
		maps.DeleteFunc(value, func(_ string, member any) bool {
			dropNulls(member)
			return member == nil
		})
	}
}
