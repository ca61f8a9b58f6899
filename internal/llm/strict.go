package llm

import (
	"encoding/json"
	"slices"
)

// fitsStrictMode reports whether OpenAI's strict mode takes the schema. It is an error to ask with any other.
func fitsStrictMode(schema json.RawMessage) bool {
	var root map[string]any
	room := schemaRoom{properties: 5000, values: 1000}
	return json.Unmarshal(schema, &root) == nil && root["type"] == "object" && root["anyOf"] == nil &&
		room.admits(root, 10)
}

// schemaRoom is what is left of strict mode's limits on properties and enum values.
type schemaRoom struct{ properties, values int }

// admits reports whether node uses only strict mode's keywords, in closed objects with every property required.
func (r *schemaRoom) admits(node any, depth int) bool {
	schema, ok := node.(map[string]any)
	if !ok || depth < 0 || schema["type"] == nil && schema["anyOf"] == nil && schema["$ref"] == nil {
		return false
	}
	var children []any
	for keyword, value := range schema {
		list, _ := value.([]any)
		switch keyword {
		case "type", "description", "title", "required", "additionalProperties", "const", "$ref", "pattern",
			"minItems", "maxItems", "minLength", "maxLength", "minimum", "maximum":
		case "enum":
			r.values -= len(list)
		case "items":
			children = append(children, value)
		case "anyOf":
			children = append(children, list...)
		case "properties", "$defs":
			named, _ := value.(map[string]any)
			r.properties -= len(named)
			for _, child := range named {
				children = append(children, child)
			}
		default:
			return false
		}
	}
	types, _ := schema["type"].([]any)
	types = append(types, schema["type"])
	if slices.Contains(types, any("object")) {
		properties, _ := schema["properties"].(map[string]any)
		required, _ := schema["required"].([]any)
		if open, set := schema["additionalProperties"].(bool); open || !set || len(required) != len(properties) {
			return false
		}
	}
	if slices.Contains(types, any("array")) && schema["items"] == nil || r.properties < 0 || r.values < 0 {
		return false
	}
	return !slices.ContainsFunc(children, func(child any) bool { return !r.admits(child, depth-1) })
}
