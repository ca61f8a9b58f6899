package load

import (
	"cmp"
	"strings"

	"github.com/relata/relata/internal/strictyaml"
	"github.com/relata/relata/internal/text/names"
)

// declaration is a type or a relation, in any of the ways to write one:
//
//	Person: A human being.          - Person
//	Person: {definition: …}         - Person: A human being.
//	                                - {name: Person, definition: …}
type declaration struct {
	name string
	// at is where the name stands.
	at   strictyaml.Node
	body strictyaml.Node
}

func declarations(key string, section strictyaml.Node) ([]declaration, error) {
	entries := section.Entries()
	if !section.IsMapping() {
		items, err := section.List(key)
		if err != nil {
			return nil, err
		}
		for _, item := range items {
			entry, err := listed(item)
			if err != nil {
				return nil, err
			}
			entries = append(entries, entry)
		}
	}
	var all []declaration
	lines := map[string]int{}
	for _, entry := range entries {
		d := declaration{at: entry.Key, body: entry.Value}
		var err error
		if d.name, err = readName(d.at); err != nil {
			return nil, err
		}
		switch folded := names.Fold(d.name); {
		case folded == "":
			return nil, d.at.Errorf("a name is missing")
		case lines[folded] != 0:
			return nil, d.at.Errorf("%q is already declared on line %d; keep one", d.name, lines[folded])
		case !section.IsList() && !section.IsMapping() && strings.ContainsAny(d.name, ":："):
			return nil, d.at.Errorf("put a plain colon and a space after each name")
		case isProperty(d):
			return nil, d.at.Errorf("%q stands where a name should; indent it under its type or relation", d.name)
		default:
			lines[folded] = d.at.Line()
		}
		all = append(all, d)
	}
	return all, nil
}

const maxNameBytes = 300

func readName(n strictyaml.Node) (string, error) {
	var name string
	if err := n.Decode(&name); err != nil {
		return "", err
	}
	if len(name) > maxNameBytes {
		return "", n.Errorf("a name may be at most %d bytes; put the rest in a definition", maxNameBytes)
	}
	return strings.Join(strings.Fields(name), " "), nil
}

// isProperty notices a property that lost its indentation. A relation really called "subject" has keys below it.
func isProperty(d declaration) bool {
	switch d.name {
	case "definition", "family", "subject", "object", "symmetric", "single":
		return !d.body.Empty() && !d.body.IsMapping()
	}
	return false
}

func listed(item strictyaml.Node) (strictyaml.Entry, error) {
	if !item.IsMapping() {
		return strictyaml.Entry{Key: item}, nil
	}
	entries, hint := item.Entries(), ""
	for _, entry := range entries {
		if entry.Key.Text() == "name" {
			return strictyaml.Entry{Key: entry.Value, Value: item}, nil
		}
		hint = cmp.Or(hint, names.Suggest(entry.Key.Text(), []string{"name"}))
	}
	if len(entries) != 1 {
		return strictyaml.Entry{}, item.Errorf(`this item has no "name"%s`, hint)
	}
	return entries[0], nil
}

// decode reads the declaration's keys into fields, or its bare text into definition.
func (d declaration) decode(fields any, name, definition *string) error {
	if !d.body.IsMapping() {
		if d.body.IsList() {
			return d.body.Errorf("%q takes a definition, or keys without dashes", d.name)
		}
		fields = definition
	}
	if err := d.body.Decode(fields); err != nil {
		return err
	}
	if *name != "" && strings.Join(strings.Fields(*name), " ") != d.name {
		return d.at.Errorf("%q has a second name, %q; keep one", d.name, *name)
	}
	return nil
}
