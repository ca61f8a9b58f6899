package load

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// object is a JSON object that may have fields of the user's own beside ours.
type object map[string]any

// words reads a field that holds text or a number.
func words(key string, v any) (string, error) {
	switch v := v.(type) {
	case nil:
		return "", nil
	case string:
		return strings.TrimSpace(v), nil
	case json.Number:
		return v.String(), nil
	}
	return "", fmt.Errorf("%q must be one piece of text", key)
}

func (o object) required(key string, v any) (string, error) {
	text, err := words(key, v)
	if err == nil && text == "" {
		err = fmt.Errorf("%q is missing or empty%s", key, o.near(key))
	}
	return text, err
}

// misspelt reports an optional field that would otherwise pass for one of the user's own.
func (o object) misspelt(keys ...string) error {
	for _, key := range keys {
		if hint := o.near(key); hint != "" {
			return fmt.Errorf("no %q%s", key, hint)
		}
	}
	return nil
}

var ourKeys = []string{
	"id", "text", "spo_list", "subject", "subject_type", "predicate", "object", "object_type", "qualifiers",
}

// near points at a field that looks like a slip for an absent one.
func (o object) near(key string) string {
	if _, present := o[key]; present {
		return ""
	}
	for _, other := range slices.Sorted(maps.Keys(o)) {
		if len(other) <= 2*len(key) && !slices.Contains(ourKeys, other) &&
			levenshtein.ComputeDistance(strings.ToLower(other), key) <= 2 {
			return fmt.Sprintf("; found %q: did you mean %q?", other, key)
		}
	}
	return ""
}
