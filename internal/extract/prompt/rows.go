package prompt

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
)

var escaper = strings.NewReplacer(`\`, `\\`, "|", `\|`)

// Row writes a triple on one line: subject | predicate | object, then its types and qualifiers if it has any.
func Row(t graph.Triple) string {
	fields := []string{t.Subject, t.Predicate, t.Object}
	if t.SubjectType != "" || t.ObjectType != "" {
		fields = append(fields, t.SubjectType, t.ObjectType)
	}
	for _, name := range slices.Sorted(maps.Keys(t.Qualifiers)) {
		fields = append(fields, name+"="+t.Qualifiers[name])
	}
	for i, field := range fields {
		fields[i] = escaper.Replace(strings.Join(strings.Fields(field), " "))
	}
	return strings.Join(fields, " | ")
}

// ReadRow is the reverse of Row.
func ReadRow(line string) (graph.Triple, error) {
	fields := split(line)
	if len(fields) < 3 {
		return graph.Triple{}, errors.New("a fact is written as subject | predicate | object")
	}
	t := graph.Triple{Subject: fields[0], Predicate: fields[1], Object: fields[2], Qualifiers: map[string]string{}}
	var types []string
	for _, field := range fields[3:] {
		if name, words, ok := strings.Cut(field, "="); ok {
			t.Qualifiers[strings.TrimSpace(name)] = strings.TrimSpace(words)
		} else if types = append(types, field); len(types) > 2 && field != "" {
			return graph.Triple{}, fmt.Errorf("%q follows the two types; write a qualifier as name=words", field)
		}
	}
	types = append(types, "", "")
	t.SubjectType, t.ObjectType = types[0], types[1]
	return t, nil
}

// split takes the full-width bar too, which Chinese and Japanese keyboards type.
func split(line string) []string {
	if !strings.Contains(line, "|") {
		line = strings.ReplaceAll(line, "｜", "|")
	}
	fields, escaped := []string{""}, false
	for _, r := range line {
		switch {
		case !escaped && r == '\\':
			escaped = true
		case !escaped && r == '|':
			fields = append(fields, "")
		default:
			fields[len(fields)-1], escaped = fields[len(fields)-1]+string(r), false
		}
	}
	for i := range fields {
		fields[i] = strings.TrimSpace(fields[i])
	}
	return fields
}
