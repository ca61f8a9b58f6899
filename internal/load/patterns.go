package load

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/strictyaml"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/value"
)

// pattern is one use of a predicate.
type pattern struct {
	subject, predicate, object string
	qualifiers                 map[string]graph.Kind
}

// Implied returns the schema that the samples use, whatever their order. A qualifier is a date, or else a number, if
// all its values read as one.
func Implied(samples []graph.Sample) graph.Schema {
	var patterns []pattern
	for _, sample := range samples {
		for _, t := range sample.Triples {
			p := pattern{t.SubjectType, t.Predicate, t.ObjectType, map[string]graph.Kind{}}
			for name, words := range t.Qualifiers {
				switch {
				case value.Parse(graph.Date, words).Date != "":
					p.qualifiers[name] = graph.Date
				case value.Parse(graph.Number, words).Number != nil:
					p.qualifiers[name] = graph.Number
				default:
					p.qualifiers[name] = graph.Text
				}
			}
			patterns = append(patterns, p)
		}
	}
	return merge(patterns)
}

func schemaFromLines(path, text string) (graph.Schema, error) {
	var patterns []pattern
	err := eachRecord(path, text, func(r record) error {
		p, err := strictyaml.Parse(path, r.line, jsonAsYAML(string(r.json)), readPattern)
		patterns = append(patterns, p)
		return err
	})
	if err != nil {
		return graph.Schema{}, err
	}
	if len(patterns) == 0 {
		return graph.Schema{}, fmt.Errorf("%s holds no schema lines", path)
	}
	return merge(patterns), nil
}

func readPattern(line strictyaml.Node) (pattern, error) {
	var fields struct {
		Subject   string          `yaml:"subject_type"`
		Predicate string          `yaml:"predicate"`
		Object    strictyaml.Node `yaml:"object_type"`
	}
	if err := line.Decode(&fields); err != nil {
		return pattern{}, err
	}
	slots := map[string]string{valueKey: fields.Object.Text()}
	if fields.Object.IsMapping() {
		if err := fields.Object.Decode(&slots); err != nil {
			return pattern{}, err
		}
	}
	p := pattern{fields.Subject, fields.Predicate, slots[valueKey], map[string]graph.Kind{}}
	if p.subject == "" || p.predicate == "" || p.object == "" {
		return pattern{}, line.Errorf(`each line needs subject_type, predicate and object_type (or its "@value")`)
	}
	delete(slots, valueKey)
	for name, typeName := range slots {
		kind, _ := value.KindOf(typeName)
		p.qualifiers[name] = cmp.Or(kind, graph.Text)
	}
	return p, nil
}

// merge gathers patterns into a sorted schema. Of names that differ only in case, the first in order stands for all.
func merge(patterns []pattern) graph.Schema {
	typeNames, predicates := spellings{}, spellings{}
	for _, p := range patterns {
		typeNames.add(p.subject)
		typeNames.add(p.object)
		predicates.add(p.predicate)
	}
	subjectTypes := map[string]bool{}
	for _, p := range patterns {
		subjectTypes[typeNames.of(p.subject)] = true
	}
	types, relations := maps.Clone(subjectTypes), map[string]graph.Relation{}
	for _, p := range patterns {
		object, isValue := objectType(typeNames.of(p.object), subjectTypes)
		if !isValue {
			types[object] = true
		}
		r := relations[predicates.of(p.predicate)]
		r.Name = predicates.of(p.predicate)
		r.Arguments = append(r.Arguments, graph.Arguments{Subject: typeNames.of(p.subject), Object: object})
		for name, kind := range p.qualifiers {
			addQualifier(&r, name, kind)
		}
		relations[r.Name] = r
	}
	delete(types, "")

	var schema graph.Schema
	for _, name := range slices.Sorted(maps.Keys(types)) {
		schema.Types = append(schema.Types, graph.Type{Name: name})
	}
	for _, name := range slices.Sorted(maps.Keys(relations)) {
		r := relations[name]
		r.Arguments = tidy(r.Arguments)
		schema.Relations = append(schema.Relations, r)
	}
	return schema
}

func addQualifier(r *graph.Relation, name string, kind graph.Kind) {
	if name == graph.From || name == graph.Until {
		return
	}
	if r.Qualifiers == nil {
		r.Qualifiers = map[string]graph.Kind{}
	}
	if earlier, seen := r.Qualifiers[name]; seen && earlier != kind {
		kind = graph.Text
	}
	r.Qualifiers[name] = kind
}

// tidy sorts pairs and drops repeats, so that their order in a file does not make a different schema.
func tidy(pairs []graph.Arguments) []graph.Arguments {
	slices.SortFunc(pairs, func(a, b graph.Arguments) int {
		return cmp.Or(cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Object, b.Object))
	})
	if pairs = slices.Compact(pairs); len(pairs) == 1 && pairs[0] == (graph.Arguments{}) {
		return nil
	}
	return slices.Clone(pairs)
}

// spellings maps a folded name to its chosen spelling.
type spellings map[string]string

func (s spellings) add(name string) {
	if chosen, ok := s[names.Fold(name)]; !ok || name < chosen {
		s[names.Fold(name)] = name
	}
}

func (s spellings) of(name string) string { return s[names.Fold(name)] }
