// Package ground turns what a reader proposes into claims: it checks each triple against the schema and locates it in
// the chunk's own words.
package ground

import (
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/value"
)

// AnyType is the type of an entity that neither the schema nor the model has a better one for.
const AnyType = "Entity"

// Kinds are the object types that mean a value.
var Kinds = []string{string(graph.Date), string(graph.Number), string(graph.Money), string(graph.Text)}

// Vocabulary is a schema, indexed by the ways in which models spell its names.
type Vocabulary struct {
	graph.Schema
	// EntityTypes are the declared types, and then those that only relations name.
	EntityTypes []string

	relations, types spellings
}

// NewVocabulary indexes a schema.
func NewVocabulary(schema graph.Schema) *Vocabulary {
	v := &Vocabulary{Schema: schema, relations: spellings{}, types: spellings{}}
	addType := func(name string) {
		if name != "" && !slices.Contains(v.EntityTypes, name) {
			v.types.add(name, len(v.EntityTypes))
			v.EntityTypes = append(v.EntityTypes, name)
		}
	}
	for _, t := range schema.Types {
		addType(t.Name)
	}
	for i, relation := range schema.Relations {
		v.relations.add(relation.Name, i)
		for _, pair := range relation.Arguments {
			addType(pair.Subject)
			if !IsKind(pair.Object) {
				addType(pair.Object)
			}
		}
	}
	return v
}

// Open reports whether the model chooses the predicates.
func (v *Vocabulary) Open() bool { return len(v.Relations) == 0 }

// IsKind reports whether an object type, as a schema spells it, means a value.
func IsKind(objectType string) bool { return slices.Contains(Kinds, objectType) }

// Pairs returns the relation's pairs of types; there is at least one.
func Pairs(relation graph.Relation) []graph.Arguments {
	if len(relation.Arguments) == 0 {
		return []graph.Arguments{{}}
	}
	return relation.Arguments
}

// Relation returns the relation that a predicate, however it is spelt, stands for.
func (v *Vocabulary) Relation(predicate string) (graph.Relation, bool) {
	if v.Open() {
		return graph.Relation{Name: strings.Join(strings.Fields(predicate), " ")}, true
	}
	i, ok := v.relations.find(predicate)
	if !ok {
		return graph.Relation{}, false
	}
	return v.Relations[i], true
}

// typing is the types that a claim gets.
type typing struct {
	subject, object string
	isValue         bool
}

// typesFor reconciles the types that a model gave, if any, with those that the relation allows.
func (v *Vocabulary) typesFor(relation graph.Relation, subject, object string) (typing, bool) {
	if v.Open() {
		return v.openTypes(subject, object)
	}
	var fits []graph.Arguments
	for _, pair := range Pairs(relation) {
		if v.allows(pair.Subject, subject, false) && v.allows(pair.Object, object, true) {
			fits = append(fits, pair)
		}
	}
	if len(fits) == 0 {
		return typing{}, false
	}
	pair := fits[0]
	if i := slices.IndexFunc(fits, func(p graph.Arguments) bool { return v.states(p.Object, object) }); i >= 0 {
		pair = fits[i]
	}
	t := typing{subject: pair.Subject, object: pair.Object, isValue: IsKind(pair.Object)}
	for _, other := range fits {
		// Where the model left a choice open, no type is better than a guessed one.
		if other.Subject != pair.Subject && !v.states(pair.Subject, subject) {
			t.subject, subject = "", AnyType
		}
		if other.Object != pair.Object && !v.states(pair.Object, object) && !t.isValue {
			t.object, object = "", AnyType
		}
	}
	if t.subject == "" {
		t.subject = v.entityType(subject)
	}
	if t.object == "" {
		t.object = v.entityType(object)
	}
	return t, true
}

func (v *Vocabulary) openTypes(subject, object string) (typing, bool) {
	known := func(given string) bool {
		_, ok := v.types.find(given)
		return ok || given == "" || len(v.EntityTypes) == 0
	}
	if _, declared := v.types.find(object); !declared {
		if kind, ok := value.KindOf(object); ok {
			return typing{subject: v.entityType(subject), object: string(kind), isValue: true}, known(subject)
		}
	}
	return typing{subject: v.entityType(subject), object: v.entityType(object)}, known(subject) && known(object)
}

// states reports whether the given type is the wanted one.
func (v *Vocabulary) states(wanted, given string) bool {
	if i, ok := v.types.find(given); ok && v.EntityTypes[i] == wanted {
		return true
	}
	if !IsKind(wanted) {
		return false
	}
	kind, ok := value.KindOf(given)
	return ok && string(kind) == wanted
}

// allows reports whether the given type does not contradict the wanted one. A type that the schema does not know, such
// as Company for Organization, says nothing either way.
func (v *Vocabulary) allows(wanted, given string, isObject bool) bool {
	if v.states(wanted, given) {
		return true
	}
	if _, isEntity := v.types.find(given); isEntity {
		return wanted == ""
	}
	_, isValue := value.KindOf(given)
	return !isValue || isObject && IsKind(wanted)
}

func (v *Vocabulary) entityType(given string) string {
	if i, ok := v.types.find(given); ok {
		return v.EntityTypes[i]
	}
	if given = strings.Join(strings.Fields(given), " "); given == "" || tooLong(given, maxName) {
		return AnyType
	}
	return given
}

// spellings finds a name's position by its exact spelling, or else whatever its case and separators.
type spellings map[spelling]int

type spelling struct {
	text  string
	exact bool
}

func (s spellings) add(name string, position int) {
	for _, key := range []spelling{{name, true}, {loose(name), false}} {
		if _, taken := s[key]; !taken {
			s[key] = position
		}
	}
}

func (s spellings) find(name string) (int, bool) {
	position, ok := s[spelling{name, true}]
	if !ok && name != "" {
		position, ok = s[spelling{loose(name), false}]
	}
	return position, ok
}

var separators = strings.NewReplacer(" ", "", "_", "", "-", "")

func loose(name string) string { return separators.Replace(names.Fold(name)) }
