package providers

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
)

// schema is as much of a JSON Schema as the providers' rules speak of.
type schema struct {
	Type                                   any
	Properties                             map[string]*schema
	Defs                                   map[string]*schema `json:"$defs"`
	Items                                  *schema
	AnyOf                                  []*schema
	Required                               []string
	AdditionalProperties                   *bool
	MinItems, MaxItems                     *int
	MinLength, MaxLength, Minimum, Maximum *float64

	firstKey string
}

func (s *schema) UnmarshalJSON(text []byte) error {
	type plain schema
	var ordered struct{ Properties json.RawMessage }
	if json.Unmarshal(text, &ordered) == nil {
		if pieces := bytes.SplitN(ordered.Properties, []byte(`"`), 3); len(pieces) == 3 {
			s.firstKey = string(pieces[1])
		}
	}
	return json.Unmarshal(text, (*plain)(s))
}

// count says how many nodes, at any depth, pass a test.
func (s *schema) count(test func(*schema) bool) (n int) {
	if s == nil {
		return 0
	}
	if test(s) {
		n++
	}
	children := slices.Concat(s.AnyOf, slices.Collect(maps.Values(s.Properties)), slices.Collect(maps.Values(s.Defs)))
	for _, child := range append(children, s.Items) {
		n += child.count(test)
	}
	return n
}

func (s *schema) has(test func(*schema) bool) bool { return s.count(test) > 0 }

func isOpen(s *schema) bool {
	return s.Type == "object" && (s.AdditionalProperties == nil || *s.AdditionalProperties)
}

func hasOptional(s *schema) bool { return len(s.Required) < len(s.Properties) }

func isUnion(s *schema) bool {
	_, several := s.Type.([]any)
	return several || len(s.AnyOf) > 0
}

func boundsList(s *schema) bool { return s.MaxItems != nil || s.MinItems != nil && *s.MinItems > 1 }

func boundsValue(s *schema) bool {
	return s.MinLength != nil || s.MaxLength != nil || s.Minimum != nil || s.Maximum != nil
}

func sharesFirstKey(s *schema) bool {
	seen := map[string]bool{}
	for _, branch := range s.AnyOf {
		if seen[branch.firstKey] {
			return true
		}
		seen[branch.firstKey] = branch.firstKey != ""
	}
	return false
}

// complete adds the empty lists and nulls that a model in strict mode would have to write.
func (s *schema) complete(value any) {
	if s == nil {
		return
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			s.Items.complete(item)
		}
	case map[string]any:
		for name := range value {
			if s.Properties[name] == nil {
				return // it is no answer to this schema
			}
		}
		for name, property := range s.Properties {
			switch member, given := value[name]; {
			case given:
				property.complete(member)
			case property.Type == "array":
				value[name] = []any{}
			case slices.ContainsFunc(property.AnyOf, func(branch *schema) bool { return branch.Type == "null" }):
				value[name] = nil
			}
		}
	}
}
