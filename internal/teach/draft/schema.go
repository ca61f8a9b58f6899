package draft

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract/prompt"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/value"
)

// Found returns a line on each of the commonest predicates in what a model read, with an example.
func Found(read []graph.Sample) (lines []string) {
	const most = 120
	var firsts []graph.Triple
	counts := map[string]int{}
	for _, sample := range read {
		for _, t := range sample.Triples {
			key := resolve.PredicateKey(t.Predicate)
			if counts[key]++; counts[key] == 1 {
				firsts = append(firsts, t)
			}
		}
	}
	count := func(t graph.Triple) int { return counts[resolve.PredicateKey(t.Predicate)] }
	slices.SortStableFunc(firsts, func(a, b graph.Triple) int { return count(b) - count(a) })
	for _, t := range firsts[:min(len(firsts), most)] {
		line, _ := json.Marshal(struct { // strings always encode
			graph.Triple
			Times int `json:"times"`
		}{t, count(t)})
		lines = append(lines, string(line))
	}
	return lines
}

// schemaFile mends a design as it writes it, so that the file always loads. Go's quoting is valid YAML.
type schemaFile struct {
	types, relations strings.Builder
	// spellings has the types by their folded names, and taken the relations by their keys.
	spellings map[string]string
	taken     map[string]bool
}

// Files returns a design's schema file and guidelines file.
func Files(d prompt.Designed) (schema, guidelines string) {
	f := &schemaFile{spellings: map[string]string{}, taken: map[string]bool{}}
	for _, t := range d.Types {
		f.declare(t.Name, t.Definition, t.Family)
	}
	guidelines = "# General\n\nGive only what the text states.\n"
	for _, r := range d.Relations {
		key := resolve.PredicateKey(r.Name)
		if key == "" || f.taken[key] {
			continue
		}
		f.taken[key] = true
		f.relation(r)
		if guideline := prompt.Flat(r.Guideline); guideline != "" {
			guidelines += fmt.Sprintf("\n# %s\n\n%s\n", prompt.Flat(r.Name), guideline)
		}
	}
	schema = "# A model designed this from some passages. Delete what you do not need, and sharpen the rest.\n"
	if f.types.Len() > 0 {
		schema += "types:\n" + f.types.String() + "\n"
	}
	return schema + "relations:\n" + f.relations.String(), guidelines
}

func quoted(text string) string { return strconv.Quote(prompt.Flat(text)) }

// declare returns a type's one spelling, or "" for a kind of value.
func (f *schemaFile) declare(name, definition, family string) string {
	key := names.Fold(name)
	if _, isKind := value.KindOf(key); isKind || key == "" || f.spellings[key] != "" {
		return f.spellings[key]
	}
	f.spellings[key] = quoted(name)
	// The file's reader takes a type named "relations" with keys for a misplaced section.
	if family == "" || family == "other" || key == "relations" {
		fmt.Fprintf(&f.types, "  %s: %s\n", quoted(name), quoted(definition))
	} else {
		fmt.Fprintf(&f.types, "  %s: {definition: %s, family: %s}\n", quoted(name), quoted(definition), quoted(family))
	}
	return f.spellings[key]
}

func (f *schemaFile) relation(r prompt.DesignedRelation) {
	fmt.Fprintf(&f.relations, "  %s:\n", quoted(r.Name))
	f.field("definition", "%s", quoted(r.Definition))
	var subjects, objects, qualifiers []string
	for _, name := range r.Subject {
		subjects = append(subjects, f.declare(name, "", ""))
	}
	for _, name := range r.Object {
		kind, isKind := value.KindOf(names.Fold(name))
		r.Symmetric = r.Symmetric && !isKind
		objects = append(objects, cmp.Or(f.declare(name, "", ""), string(kind)))
	}
	met := map[string]bool{"": true, graph.From: true, graph.Until: true}
	for _, q := range r.Qualifiers {
		if name := names.Fold(q.Name); !met[name] {
			kind, _ := value.KindOf(q.Kind)
			met[name], qualifiers = true, append(qualifiers, quoted(name)+": "+string(cmp.Or(kind, graph.Text)))
		}
	}
	f.field("subject", "[%s]", subjects...)
	f.field("object", "[%s]", objects...)
	f.field("qualifiers", "{%s}", qualifiers...)
	if r.Single {
		f.field("single", "%s", "true")
	}
	if r.Symmetric {
		f.field("symmetric", "%s", "true")
	}
}

func (f *schemaFile) field(key, format string, items ...string) {
	if items = slices.DeleteFunc(items, func(item string) bool { return item == "" }); len(items) > 0 {
		fmt.Fprintf(&f.relations, "    %s: "+format+"\n", key, strings.Join(items, ", "))
	}
}
