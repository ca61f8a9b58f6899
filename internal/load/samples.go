package load

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/strictyaml"
	"github.com/relata/relata/internal/text/names"
)

const maxSamplesBytes = 256 << 20

// Samples reads labelled texts from JSON Lines or a JSON list, in the plain shape or DuIE's. A sample without an id
// gets its line number, or its position in a list. Object types that name values are spelt as in Schema.
func Samples(path string) ([]graph.Sample, error) {
	text, err := strictyaml.ReadText(path, maxSamplesBytes)
	if err != nil {
		return nil, err
	}
	var samples []graph.Sample
	subjectTypes := map[string]bool{}
	err = eachRecord(path, text, func(r record) error {
		sample, err := readSample(r.json)
		if err != nil {
			return fmt.Errorf("%s:%d: %w", path, r.line, err)
		}
		sample.ID = cmp.Or(sample.ID, strconv.Itoa(r.number))
		for _, triple := range sample.Triples {
			subjectTypes[triple.SubjectType] = true
		}
		samples = append(samples, sample)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(samples) == 0 {
		return nil, fmt.Errorf("%s holds no samples", path)
	}
	for _, sample := range samples {
		for i, triple := range sample.Triples {
			sample.Triples[i].ObjectType, _ = objectType(triple.ObjectType, subjectTypes)
		}
	}
	return samples, nil
}

// CheckSamples reports the first sample that uses a predicate which the schema lacks. An open schema lacks none.
func CheckSamples(schema graph.Schema, samples []graph.Sample) error {
	if len(schema.Relations) == 0 {
		return nil
	}
	var choices []string
	known := map[string]bool{}
	for _, relation := range schema.Relations {
		choices, known[names.Fold(relation.Name)] = append(choices, relation.Name), true
	}
	for _, sample := range samples {
		for _, triple := range sample.Triples {
			if !known[names.Fold(triple.Predicate)] {
				return fmt.Errorf("sample %s uses the predicate %q, which the schema lacks%s", sample.ID, triple.Predicate,
					cmp.Or(names.Suggest(triple.Predicate, choices), "; add it to the schema, or remove the triple"))
			}
		}
	}
	return nil
}

func readSample(data []byte) (graph.Sample, error) {
	var fields object
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber() // keeps every digit of a long id
	if err := decoder.Decode(&fields); err != nil {
		return graph.Sample{}, err
	}
	id, idErr := words("id", fields["id"])
	_, textErr := fields.required("text", fields["text"])
	if err := cmp.Or(idErr, textErr); err != nil {
		return graph.Sample{}, err
	}
	list, ok := fields["spo_list"].([]any)
	if !ok {
		return graph.Sample{}, fmt.Errorf(`"spo_list" must be a list of triples, or [] for none%s`, fields.near("spo_list"))
	}
	sample := graph.Sample{ID: id, Text: fmt.Sprint(fields["text"]), Triples: make([]graph.Triple, len(list))}
	for i, item := range list {
		var err error
		if sample.Triples[i], err = readTriple(item); err != nil {
			return graph.Sample{}, fmt.Errorf("triple %d: %w", i+1, err)
		}
	}
	sample.Entities = readAliased(fields["entities"])
	return sample, nil
}

// readAliased takes the entities that have a name and other aliases. Data sets use the key for spans too, so any other
// shape is passed over.
func readAliased(given any) (all []graph.Aliased) {
	items, _ := given.([]any)
	for _, item := range items {
		fields, _ := item.(map[string]any)
		name, _ := fields["name"].(string)
		aliases, _ := fields["aliases"].([]any)
		e := graph.Aliased{Name: name}
		for _, alias := range aliases {
			if text, ok := alias.(string); ok && text != name {
				e.Aliases = append(e.Aliases, text)
			}
		}
		if name != "" && len(e.Aliases) > 0 {
			all = append(all, e)
		}
	}
	return all
}

// valueKey is DuIE's name for the object itself, among its qualifiers.
const valueKey = "@value"

func readTriple(item any) (graph.Triple, error) {
	given, ok := item.(map[string]any)
	if !ok {
		return graph.Triple{}, errors.New("expected an object with a subject, a predicate and an object")
	}
	fields := object(given)
	target, targetType := fields["object"], fields["object_type"]
	qualifiers, ok := fields["qualifiers"].(map[string]any)
	if !ok && fields["qualifiers"] != nil {
		return graph.Triple{}, errors.New(`"qualifiers" must be an object, such as {"from": "1999"}`)
	}
	if slots, ok := target.(map[string]any); ok {
		target = slots[valueKey]
		delete(slots, valueKey)
		maps.Copy(slots, qualifiers)
		qualifiers = slots
	}
	if slots, ok := targetType.(map[string]any); ok {
		targetType = slots[valueKey]
	}

	var t graph.Triple
	var errs [6]error
	t.Subject, errs[0] = fields.required("subject", fields["subject"])
	t.Predicate, errs[1] = fields.required("predicate", fields["predicate"])
	t.Object, errs[2] = fields.required("object", target)
	t.SubjectType, errs[3] = words("subject_type", fields["subject_type"])
	t.ObjectType, errs[4] = words("object_type", targetType)
	t.Qualifiers, errs[5] = readQualifiers(qualifiers)
	if number, ok := fields["confidence"].(json.Number); ok {
		if confidence, _ := number.Float64(); 0 < confidence && confidence <= 1 { // other tools use other scales
			t.Confidence = confidence
		}
	}
	return t, cmp.Or(cmp.Or(errs[:]...), fields.misspelt("subject_type", "object_type", "qualifiers"))
}

func readQualifiers(given object) (map[string]string, error) {
	qualifiers := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		text, err := words(name, given[name])
		if err != nil {
			return nil, err
		}
		if text != "" {
			qualifiers[name] = text
		}
	}
	if len(qualifiers) == 0 {
		return nil, nil
	}
	return qualifiers, nil
}
