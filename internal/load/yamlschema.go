package load

import (
	"cmp"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/strictyaml"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/value"
)

// maxPairs bounds what lists of subjects and objects multiply out to, over the whole schema.
const maxPairs = 200_000

type typeFields struct {
	Name       string `yaml:"name"`
	Definition string `yaml:"definition"`
	Family     string `yaml:"family"`
}

type relationFields struct {
	Name       string          `yaml:"name"`
	Definition string          `yaml:"definition"`
	Subject    strictyaml.Node `yaml:"subject"`
	Object     strictyaml.Node `yaml:"object"`
	Arguments  strictyaml.Node `yaml:"arguments"`
	Symmetric  bool            `yaml:"symmetric"`
	Single     bool            `yaml:"single"`
	Qualifiers strictyaml.Node `yaml:"qualifiers"`
}

type argumentFields struct {
	Subject strictyaml.Node `yaml:"subject"`
	Object  strictyaml.Node `yaml:"object"`
}

// alternatives lists the relation's arguments, in either way of writing them.
func (f relationFields) alternatives() ([]argumentFields, error) {
	items, err := f.Arguments.List("arguments")
	if err != nil {
		return nil, err
	}
	all := make([]argumentFields, len(items))
	for i, item := range items {
		if err := item.Decode(&all[i]); err != nil {
			return nil, err
		}
	}
	if len(f.Subject.Items())+len(f.Object.Items()) > 0 {
		all = append(all, argumentFields{f.Subject, f.Object})
	}
	return all, nil
}

// schemaBuilder checks a written schema as it turns it into a graph.Schema.
type schemaBuilder struct {
	schema graph.Schema
	// open is set when the file declares no types, so that the relations introduce them.
	open      bool
	typeNames spellings
	subjects  map[string]bool
	pairs     int
}

func schemaFromYAML(root strictyaml.Node) (graph.Schema, error) {
	var file struct {
		Types     strictyaml.Node `yaml:"types"`
		Relations strictyaml.Node `yaml:"relations"`
	}
	if err := root.Decode(&file); err != nil {
		return graph.Schema{}, err
	}
	b := schemaBuilder{open: file.Types.Empty(), typeNames: spellings{}, subjects: map[string]bool{}}
	if err := b.addTypes(file.Types); err != nil {
		return graph.Schema{}, err
	}
	if err := b.addRelations(file.Relations); err != nil {
		return graph.Schema{}, err
	}
	b.schema.Types = slices.DeleteFunc(b.schema.Types, func(t graph.Type) bool {
		_, isValue := objectType(t.Name, b.subjects)
		return isValue
	})
	return b.schema, nil
}

func (b *schemaBuilder) addTypes(section strictyaml.Node) error {
	all, err := declarations("types", section)
	if err != nil {
		return err
	}
	for _, d := range all {
		if d.name == "relations" && d.body.IsMapping() {
			return d.at.Errorf("relations is indented under types; move it to the start of the line")
		}
		var fields typeFields
		if err := d.decode(&fields, &fields.Name, &fields.Definition); err != nil {
			return err
		}
		b.typeNames.add(d.name)
		b.schema.Types = append(b.schema.Types,
			graph.Type{Name: d.name, Definition: fields.Definition, Family: fields.Family})
	}
	return nil
}

func (b *schemaBuilder) addRelations(section strictyaml.Node) error {
	all, err := declarations("relations", section)
	if err != nil {
		return err
	}
	for _, d := range all {
		var fields relationFields
		if err := d.decode(&fields, &fields.Name, &fields.Definition); err != nil {
			return err
		}
		r := graph.Relation{Name: d.name, Definition: fields.Definition, Symmetric: fields.Symmetric, Single: fields.Single}
		alternatives, err := fields.alternatives()
		if err != nil {
			return err
		}
		for _, arguments := range alternatives {
			if err := b.addArguments(&r, d.at, arguments); err != nil {
				return err
			}
		}
		if err := addQualifiers(&r, fields.Qualifiers); err != nil {
			return err
		}
		b.schema.Relations = append(b.schema.Relations, r)
	}
	// Only now is it known which types are subjects, and so which objects are values.
	for i, r := range b.schema.Relations {
		for j, pair := range r.Arguments {
			var isValue bool
			if r.Arguments[j].Object, isValue = objectType(pair.Object, b.subjects); isValue && r.Symmetric {
				return all[i].at.Errorf("%q cannot be symmetric, because its object is a value", r.Name)
			}
		}
		b.schema.Relations[i].Arguments = tidy(r.Arguments)
	}
	return nil
}

func (b *schemaBuilder) addArguments(r *graph.Relation, at strictyaml.Node, fields argumentFields) error {
	subjects, subjectErr := b.types("subject", fields.Subject, false)
	objects, objectErr := b.types("object", fields.Object, true)
	if err := cmp.Or(subjectErr, objectErr); err != nil {
		return err
	}
	if b.pairs += len(subjects) * len(objects); b.pairs > maxPairs {
		return at.Errorf("more than %d pairs of subject and object types; leave a list out to allow any type", maxPairs)
	}
	for _, subject := range subjects {
		b.subjects[subject] = true
		for _, object := range objects {
			r.Arguments = append(r.Arguments, graph.Arguments{Subject: subject, Object: object})
		}
	}
	return nil
}

// types gives the declared spelling of each type. No type at all stands for any entity.
func (b *schemaBuilder) types(key string, list strictyaml.Node, valuesAllowed bool) ([]string, error) {
	nodes, err := list.List(key)
	if len(nodes) == 0 {
		return []string{""}, err
	}
	found := make([]string, len(nodes))
	for i, node := range nodes {
		name, err := readName(node)
		if err != nil {
			return nil, err
		}
		kind, isKind := value.KindOf(name)
		switch declared := b.typeNames.of(name); {
		case name == "":
		case isKind && !valuesAllowed && (cmp.Or(declared, name) == string(kind) || (declared == "" && !b.open)):
			return nil, node.Errorf("%s is a kind of value, and a subject must be a type of entity", kind)
		case isKind && valuesAllowed && name == string(kind):
			found[i] = name
		case declared != "":
			found[i] = declared
		case b.open:
			b.typeNames.add(name)
			b.schema.Types = append(b.schema.Types, graph.Type{Name: name})
			found[i] = name
		case isKind:
			found[i] = name
		default:
			return nil, node.Errorf("the type %q is not declared%s", name,
				cmp.Or(names.Suggest(name, b.choices()), "; add it under types, or use date, number, money or text"))
		}
	}
	return found, nil
}

var kinds = []string{string(graph.Date), string(graph.Number), string(graph.Money), string(graph.Text)}

func (b *schemaBuilder) choices() []string {
	var choices []string
	for _, t := range b.schema.Types {
		choices = append(choices, t.Name)
	}
	return append(choices, kinds...)
}

func addQualifiers(r *graph.Relation, section strictyaml.Node) error {
	if !section.Empty() && !section.IsMapping() {
		return section.Errorf("qualifiers takes names with their kinds, as in {price: money, role: text}")
	}
	for _, entry := range section.Entries() {
		name, given := entry.Key.Text(), entry.Value.Text()
		kind, ok := value.KindOf(given)
		if !ok {
			return entry.Key.Errorf("the qualifier %q must be date, number, money or text, not %q%s", name, given,
				names.Suggest(given, kinds))
		}
		if (name == graph.From || name == graph.Until) && kind != graph.Date {
			return entry.Key.Errorf("the qualifier %q is always a date; give this one another name", name)
		}
		addQualifier(r, name, kind)
	}
	return nil
}
