package resolve

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/verdict"
)

// A document's use of a name is known by a chunk that makes it, so a verdict outlasts a new path and most edits.

const namesakePrefix = "namesake:"

// Namesake reports whether the model told this name from others that are spelt the same.
func (a NameID) Namesake() bool { return strings.HasPrefix(string(a.Scope), namesakePrefix) }

// NamesakePair is what the verdict on two uses of a stem is stored under.
func NamesakePair(stem string, a, b graph.ChunkID) verdict.Pair {
	return verdict.Pair{Kind: verdict.Namesakes, A: stem + "\n" + string(min(a, b)), B: stem + "\n" + string(max(a, b))}
}

// StemIn returns the stem that one side of a pair of forms or namesakes is about.
func StemIn(side string) string {
	stem, _, _ := strings.Cut(side, "\n")
	return stem
}

// scopes sorts each stem's uses into as few groups as part all that were judged different. The group that fewest
// disagree with keeps the plain name, and the others get a scope.
func scopes(different []verdict.Pair) map[string]map[graph.ChunkID]graph.DocumentID {
	rivals := map[string][]string{}
	for _, p := range different {
		rivals[p.A], rivals[p.B] = append(rivals[p.A], p.B), append(rivals[p.B], p.A)
	}
	groups, all := map[string][][]string{}, map[string]map[graph.ChunkID]graph.DocumentID{}
	for _, use := range slices.SortedFunc(maps.Keys(rivals), func(a, b string) int {
		return cmp.Or(len(rivals[a])-len(rivals[b]), cmp.Compare(a, b))
	}) {
		stem, chunk, _ := strings.Cut(use, "\n")
		i := slices.IndexFunc(groups[stem], func(group []string) bool {
			return !slices.ContainsFunc(group, func(other string) bool { return slices.Contains(rivals[use], other) })
		})
		if i < 0 {
			i, groups[stem] = len(groups[stem]), append(groups[stem], nil)
		}
		if groups[stem][i] = append(groups[stem][i], use); i == 0 {
			continue
		}
		if all[stem] == nil {
			all[stem] = map[graph.ChunkID]graph.DocumentID{}
		}
		all[stem][graph.ChunkID(chunk)] = graph.DocumentID(namesakePrefix + groups[stem][i][0][len(stem)+1:])
	}
	return all
}

// namesake gives a mention the scope that verdicts give its document's use of it.
func (r *Rules) namesake(m graph.Mention, doc Document) graph.Mention {
	if len(r.namesakes) == 0 || m.Document != "" {
		return m
	}
	if scopes := r.namesakes[StemOf(m.Name)]; scopes != nil {
		for _, chunk := range doc.Chunks {
			m.Document = cmp.Or(m.Document, scopes[chunk.ID])
		}
	}
	return m
}

// Account is what one document says of a name.
type Account struct {
	// Company is the other entities that it is seen with, less places, which strangers share.
	Company []int64
	// Objects lists, for each predicate that it is the subject of, the objects' ids; those of values are negative.
	Objects map[int64][]int64
	// Facts are the ids of all that it says.
	Facts []int64
}

// Doubt is two accounts that may be of different things.
type Doubt struct {
	A, B int
	Rank Rank
}

// Disagreeing returns the doubts among a name's accounts: those that no shared company connects, if they give one
// predicate different objects, or for a person say enough to be compared. Namesakes may also be in one company, so a
// person's other accounts are doubted last, unless they mostly repeat each other.
func Disagreeing(accounts []Account, family string) (doubts []Doubt) {
	circle := make([]int, len(accounts))
	for i, a := range accounts {
		circle[i] = i
		for j, b := range accounts[:i] {
			if from := circle[j]; slices.ContainsFunc(a.Company, func(e int64) bool { return slices.Contains(b.Company, e) }) {
				for k := range circle[:i] {
					if circle[k] == from {
						circle[k] = i
					}
				}
			}
		}
	}
	for i, a := range accounts {
		for j, b := range accounts[:i] {
			clash, ofValues := a.clashes(b)
			strangers := circle[i] != circle[j]
			telling := family == person && len(a.Facts)+len(b.Facts) > 2
			switch {
			case strangers && (clash || telling) || family == person && ofValues:
				doubts = append(doubts, Doubt{j, i, Namesake})
			case (telling || family == person && clash) && !a.repeats(b):
				doubts = append(doubts, Doubt{j, i, Colleagues})
			}
		}
	}
	return doubts
}

// repeats reports whether two accounts share two facts. One may be only an employer.
func (a Account) repeats(b Account) bool {
	shared := 0
	for _, fact := range a.Facts {
		if slices.Contains(b.Facts, fact) {
			if shared++; shared == 2 {
				return true
			}
		}
	}
	return false
}

func (a Account) clashes(b Account) (clash, ofValues bool) {
	for predicate, x := range a.Objects {
		if y := b.Objects[predicate]; len(x) == 1 && len(y) == 1 && x[0] != y[0] {
			clash, ofValues = true, ofValues || x[0] < 0 && y[0] < 0
		}
	}
	return clash, ofValues
}

// IsPlace reports whether a type is of the family of places.
func (r *Rules) IsPlace(entityType string) bool { return r.family(entityType) == place }

// Shared returns the name that may have namesakes, if there is one, and its entities: several, once the model has told
// them apart. Names of different families are apart already.
func (p *Profile) Shared() (name *Name, entities []digest.Key) {
	if len(p.words) == 0 || p.Documents < 2 || p.Documents > p.mostDocuments() && len(p.namesakes) == 0 {
		return nil, nil
	}
	for _, n := range slices.Concat(p.Names, p.namesakes) {
		if name == nil || name.Family == "" {
			name = n
		}
		if compatible(n.Family, name.Family) && !slices.Contains(entities, n.Entity) {
			entities = append(entities, n.Entity)
		}
	}
	return name, entities
}

// mostDocuments is in how many a name is searched for namesakes, since each is compared with each. A firm or a place
// that many documents name is seldom two.
func (p *Profile) mostDocuments() int {
	if p.has(person) {
		return 12
	}
	return 3
}
