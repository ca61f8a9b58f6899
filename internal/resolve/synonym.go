package resolve

import (
	"cmp"
	"maps"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/verdict"
)

// Synonym is a predicate that is stored as another.
type Synonym struct {
	Spelling string
	Of       Predicate
	// Inverse is set if subject and object change places.
	Inverse bool
}

// Synonyms returns them by their own keys. The map is the rules' own.
func (r *Rules) Synonyms() map[string]Synonym { return r.synonyms }

// merged returns a statement under the predicate that its own is stored as. A value cannot become a subject.
func (r *Rules) merged(s Statement) Statement {
	synonym, ok := r.synonyms[s.Predicate.Key]
	if !ok || synonym.Inverse && s.Value != nil {
		return s
	}
	if s.Predicate = synonym.Of; synonym.Inverse {
		s.Subject, s.Object = s.Object, s.Subject
	}
	return s
}

// relate reports whether two spellings are stored as one predicate, and whether one is the other's inverse.
func (r *Rules) relate(a, b string) (same, inverse bool) {
	x, y := r.Predicate(a, false).Key, r.Predicate(b, false).Key
	of, other := r.synonyms[x], r.synonyms[y]
	return cmp.Or(of.Of.Key, x) == cmp.Or(other.Of.Key, y), of.Inverse != other.Inverse
}

// classes is a partition of predicates that only ever gets coarser.
type classes struct {
	of    map[string]*class
	apart map[string][]string
	// spellings has the first that each predicate was met under.
	spellings map[string]string
}

type class struct {
	// inverse has the members, and says which run against the first.
	inverse map[string]bool
	// kept is the member that the latest merge by a person named first.
	kept     string
	decision int
}

func (c *classes) get(p Predicate) *class {
	if c.of[p.Key] == nil {
		c.of[p.Key], c.spellings[p.Key] = &class{inverse: map[string]bool{p.Key: false}}, p.Spelling
	}
	return c.of[p.Key]
}

func (c *classes) join(a, b Predicate, inverse bool, decision int) {
	x, y := c.get(a), c.get(b)
	for member := range y.inverse {
		if x == y || slices.ContainsFunc(c.apart[member], func(other string) bool { return c.of[other] == x }) {
			return
		}
	}
	turn := x.inverse[a.Key] != y.inverse[b.Key] != inverse
	for member, against := range y.inverse {
		x.inverse[member], c.of[member] = against != turn, x
	}
	if y.decision > x.decision {
		x.kept, x.decision = y.kept, y.decision
	}
	if decision > x.decision {
		x.kept, x.decision = a.Key, decision
	}
}

func (c *classes) part(a, b string) {
	c.apart[a], c.apart[b] = append(c.apart[a], b), append(c.apart[b], a)
}

// findSynonyms applies decisions, newest first, and then verdicts. No chain of verdicts crosses a "different".
func (r *Rules) findSynonyms(given Given) map[string]Synonym {
	c := &classes{of: map[string]*class{}, apart: map[string][]string{}, spellings: map[string]string{}}
	join := func(first, second string, inverse bool, decision int) {
		if a, b := r.Predicate(first, false), r.Predicate(second, false); r.open(a) && r.open(b) {
			c.join(a, b, inverse, decision)
		}
	}
	for _, d := range slices.Backward(given.Decisions) {
		switch {
		case d.Undone:
		case d.Action == graph.MergeRelations || d.Action == graph.InvertRelations:
			join(d.Predicate, d.To, d.Action == graph.InvertRelations, d.ID)
		case d.Action == graph.SplitRelations:
			c.part(r.Predicate(d.Predicate, false).Key, r.Predicate(d.To, false).Key)
		}
	}
	var joins []verdict.Verdict
	for _, v := range given.Verdicts {
		if v.Kind == verdict.Predicates && v.Answer == verdict.Different {
			c.part(v.A, v.B)
		} else if v.Kind == verdict.Predicates && v.Answer.Joins() {
			joins = append(joins, v)
		}
	}
	// Those with the shortest keys go first, so that a predicate which is split off leaves the others where they were.
	least := func(v verdict.Verdict) string { return slices.MinFunc([]string{v.A, v.B}, shorter) }
	slices.SortFunc(joins, func(x, y verdict.Verdict) int {
		return cmp.Or(shorter(least(x), least(y)), cmp.Compare(x.A, y.A), cmp.Compare(x.B, y.B))
	})
	for _, v := range joins {
		join(v.Names[0], v.Names[1], v.Answer == verdict.Inverse, 0)
	}

	synonyms := map[string]Synonym{}
	for key, class := range c.of {
		// The shortest names its class. The commonest would change, and every fact's id with it.
		class.kept = cmp.Or(class.kept, slices.MinFunc(slices.Collect(maps.Keys(class.inverse)), shorter))
		if key != class.kept {
			synonyms[key] = Synonym{
				Spelling: c.spellings[key], Of: Predicate{Key: class.kept, Spelling: c.spellings[class.kept]},
				Inverse: class.inverse[key] != class.inverse[class.kept],
			}
		}
	}
	return synonyms
}

func shorter(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }

// open reports whether the schema leaves a predicate undeclared.
func (r *Rules) open(p Predicate) bool { return r.Relation(p.Key).Name == "" }

// StoredAs returns the relation of a published schema that lists a spelling as merged into it.
func StoredAs(schema graph.Schema, spelling string) (relation graph.Relation, inverse, ok bool) {
	key := PredicateKey(spelling)
	is := func(name string) bool { return PredicateKey(name) == key }
	// An import may use the spelling as it is.
	if slices.ContainsFunc(schema.Relations, func(r graph.Relation) bool { return is(r.Name) }) {
		return graph.Relation{}, false, false
	}
	for _, r := range schema.Relations {
		if inverse := slices.ContainsFunc(r.Inverses, is); inverse || slices.ContainsFunc(r.Synonyms, is) {
			return r, inverse, true
		}
	}
	return graph.Relation{}, false, false
}

// OnRelations reports whether a decision is about two predicates, and so names no entity.
func OnRelations(action graph.Action) bool {
	return action == graph.MergeRelations || action == graph.InvertRelations || action == graph.SplitRelations
}
