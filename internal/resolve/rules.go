// Package resolve turns claims into entities and facts. It is pure: it calls no model and does no I/O, and its
// results do not depend on the order of its inputs.
//
// It works at two levels, so that an edit costs only what it touches. Rules.Read settles all that one document can
// settle alone. Rules.Cluster then groups names from all documents, one connected set of stems at a time.
package resolve

import (
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/verdict"
)

// Rules is a schema and the decisions in force.
type Rules struct {
	families  map[string]string         // by folded type
	relations map[string]graph.Relation // by name, and by PredicateKey
	// decisions lists, for each stem, the decisions that name it, newest first.
	decisions map[string][]*graph.Decision
	added     map[graph.DocumentID]*graph.Decision
	rulings   map[string][]*Ruling // by stem
	forms     map[verdict.Pair]verdict.Answer
	namesakes map[string]map[graph.ChunkID]graph.DocumentID // scopes, by stem
	synonyms  map[string]Synonym

	minConfidence float64
}

// Given is what the rules take from people and from the model. The zero value is nothing.
type Given struct {
	// Decisions come oldest first; undone ones are ignored.
	Decisions []graph.Decision
	// Followed is by RulingKey.
	Followed map[int]Followed
	// Verdicts are those on forms, namesakes and predicates. Those on names reach Cluster as links.
	Verdicts []verdict.Verdict
	// MinConfidence makes a claim that has less count as rejected, unless a person accepted it.
	MinConfidence float64
}

// New prepares the rules.
func New(schema graph.Schema, given Given) *Rules {
	r := &Rules{
		families:  map[string]string{},
		relations: map[string]graph.Relation{},
		decisions: map[string][]*graph.Decision{},
		added:     map[graph.DocumentID]*graph.Decision{},
		rulings:   map[string][]*Ruling{},

		minConfidence: given.MinConfidence,
	}
	for _, t := range schema.Types {
		if family := names.Fold(t.Family); family != "" {
			r.families[names.Fold(t.Name)] = family
			if common, ok := commonFamilies[family]; ok {
				r.families[names.Fold(t.Name)] = common
			}
		}
	}
	for _, relation := range schema.Relations {
		r.relations[PredicateKey(relation.Name)] = relation
	}
	for _, relation := range schema.Relations {
		r.relations[relation.Name] = relation
	}
	for _, d := range slices.Backward(r.widen(Steps(given.Decisions...))) {
		for _, stem := range Stems(d) {
			r.decisions[stem] = append(r.decisions[stem], &d)
		}
		if rulesOnFact(d) {
			r.addRuling(Ruling{&d, given.Followed[RulingKey(d)]})
		}
		if d.Action == graph.Add {
			r.added[AddedDocument(d.ID)] = &d
		}
	}
	r.heed(given)
	return r
}

func (r *Rules) heed(given Given) {
	r.forms = map[verdict.Pair]verdict.Answer{}
	var namesakes []verdict.Pair
	for _, v := range given.Verdicts {
		switch {
		case v.Kind == verdict.Forms:
			r.forms[v.Pair] = v.Answer
		case v.Kind == verdict.Namesakes && v.Answer == verdict.Different:
			namesakes = append(namesakes, v.Pair)
		}
	}
	r.namesakes, r.synonyms = scopes(namesakes), r.findSynonyms(given)
}

// Predicate is a relation as one claim spells it.
type Predicate struct {
	// Key is the same for all spellings.
	Key      string `json:"key"`
	Spelling string `json:"spelling"`
}

var separators = strings.NewReplacer(" ", "", "_", "", "-", "")

// PredicateKey folds the ways that one predicate is typed: "works for", WORKS_FOR, worksFor.
func PredicateKey(spelling string) string {
	folded := names.Fold(spelling)
	if key := separators.Replace(folded); key != "" {
		return key
	}
	return folded
}

// Predicate finds the schema's relation for a spelling, or else folds it. A literal one keeps a leading "is".
func (r *Rules) Predicate(spelling string, literal bool) Predicate {
	relation, ok := r.relations[spelling]
	if ok {
		return Predicate{Key: relation.Name, Spelling: relation.Name}
	}
	key := PredicateKey(spelling)
	if relation, ok = r.relations[key]; ok {
		return Predicate{Key: relation.Name, Spelling: relation.Name}
	}
	words := strings.Fields(strings.ReplaceAll(names.Fold(spelling), "_", " "))
	if !literal && len(words) > 2 && (words[0] == "is" || words[0] == "are") {
		key = PredicateKey(strings.Join(words[1:], ""))
	}
	return Predicate{Key: key, Spelling: spelling}
}

// Relation returns the schema's rules for a predicate's key; they are zero outside the schema.
func (r *Rules) Relation(key string) graph.Relation {
	if relation := r.relations[key]; relation.Name == key {
		return relation
	}
	return graph.Relation{}
}
