package ledger

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/occurrence"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/text/names"
)

// Order is how the facts at an entity are listed.
type Order string

// The orders. ByName goes by the other end, and ByDate has the undated facts last.
const (
	BySources  Order = "sources"
	ByName     Order = "name"
	ByRelation Order = "relation"
	ByDate     Order = "date"
)

// Selection is a page of the facts at an entity. Empty Relations or Types mean all.
type Selection struct {
	Relations, Types []string
	// Text has words that must each be part of a fact's relation, other end or qualifiers.
	Text          string
	Order         Order
	Offset, Limit int
}

// Vicinity is the facts that a Selection picks.
type Vicinity struct {
	Facts           []digest.Key
	Total, Selected int
	// Relations and Types cover all the facts at the entity. The Matching ones cover those that pass the other filters.
	Relations, Types                 []graph.Tally
	MatchingRelations, MatchingTypes []graph.Tally
}

// spoke is a statement as seen from one of its ends: Object and ObjectType are the other end's.
type spoke struct {
	graph.Fact
	key digest.Key
}

// spokes visits the statements at an entity, those with most sources first. Decoding their details takes most of the
// time, so without detailed they have no qualifiers, and a value has only its kind.
func (t *tx) spokes(entity digest.Key, detailed bool, visit func(spoke)) {
	var row spoke
	var details store.Details
	t.query(`SELECT f.key, f.sources, f.stance, p.name, coalesce(o.name, ''),
			coalesce(o.type, f.details ->> '$.accounts[0].value.kind', ''), iif(?2, f.details, NULL)
		FROM entities e CROSS JOIN facts f ON f.subject = e.id OR f.object = e.id
		CROSS JOIN predicates p ON p.id = f.predicate
		LEFT JOIN entities o ON o.id = iif(f.subject = e.id, f.object, f.subject)
		WHERE e.key = ?1 ORDER BY f.sources DESC, f.key`, entity, detailed).each(func() {
		s := row
		s.ID = graph.FactID(s.key.String())
		details.Fill(&s.Fact)
		visit(s)
	}, &row.key, &row.Sources, &row.Stance, &row.Predicate, &row.Object, &row.ObjectType, decoded(&details))
}

func searchable(text string) string { return strings.Join(names.SearchTerms(text), " ") }

// holds reports whether every term is part of the statement's words or of the qualifiers'.
func (s spoke) holds(terms []string, qualifiers []graph.Qualifier) bool {
	if len(terms) == 0 {
		return true
	}
	words := []string{s.Predicate, s.Object}
	for _, q := range qualifiers {
		words = append(words, q.Value.Text, q.Value.Date)
	}
	text := searchable(strings.Join(words, " "))
	return !slices.ContainsFunc(terms, func(term string) bool { return !strings.Contains(text, term) })
}

// date is when an occurrence of the statement starts, or else the date that is its object, or "".
func (s spoke) date(o graph.Occurrence) string {
	if date := occurrence.Date(o.Qualifiers); date != "" || s.Value == nil {
		return date
	}
	return s.Value.Date
}

// compareDates has no date last, in either direction.
func compareDates(a, b string, direction int) int {
	return cmp.Or(number(a == "")-number(b == ""), direction*strings.Compare(a, b))
}

// Vicinity pages through the facts at an entity. Among those with equally many sources the relations take turns, so
// that the first page of a hub shows them all.
func (l *Ledger) Vicinity(ctx context.Context, entity digest.Key, s Selection) (v Vicinity, err error) {
	var picked []listed
	terms, turns := names.SearchTerms(s.Text), map[string]int{}
	relations, types, matchingRelations, matchingTypes := map[string]int{}, map[string]int{}, map[string]int{}, map[string]int{}
	err = l.read(ctx, func(t *tx) {
		t.spokes(entity, len(terms) > 0 || s.Order != BySources, func(f spoke) {
			if f.Stance != "" {
				return
			}
			v.Total++
			relations[f.Predicate]++
			types[f.ObjectType]++
			if !f.holds(terms, f.Qualifiers) {
				return
			}
			byRelation, byType := allows(s.Relations, f.Predicate), allows(s.Types, f.ObjectType)
			if byType {
				matchingRelations[f.Predicate]++
			}
			if byRelation {
				matchingTypes[f.ObjectType]++
			}
			if byRelation && byType {
				picked = append(picked, f.listed(s.Order, turns[f.Predicate]))
				turns[f.Predicate]++
			}
		})
	})
	slices.SortStableFunc(picked, listed.compare)
	for _, f := range Page(picked, s.Offset, s.Limit) {
		v.Facts = append(v.Facts, f.key)
	}
	v.Selected, v.Relations, v.Types = len(picked), sortedTallies(relations), sortedTallies(types)
	v.MatchingRelations, v.MatchingTypes = sortedTallies(matchingRelations), sortedTallies(matchingTypes)
	return v, err
}

// listed is a fact's place in a list. Only the fields that the order uses are set.
type listed struct {
	key                  digest.Key
	date, relation, name string
	sources, turn        int
}

func (s spoke) listed(order Order, turn int) listed {
	place := listed{key: s.key}
	switch order {
	case BySources:
		place.sources, place.turn = s.Sources, turn
		return place
	case ByDate:
		place.date = s.date(store.Occurrences(s.Fact)[0])
	case ByRelation:
		place.relation = searchable(s.Predicate)
	}
	place.name = searchable(s.Object)
	return place
}

func (a listed) compare(b listed) int {
	return cmp.Or(b.sources-a.sources, a.turn-b.turn, compareDates(a.date, b.date, 1),
		strings.Compare(a.relation, b.relation), strings.Compare(a.name, b.name))
}

func allows[T comparable](only []T, name T) bool {
	return len(only) == 0 || slices.Contains(only, name)
}

func sortedTallies(counts map[string]int) []graph.Tally {
	all := []graph.Tally{}
	for name, count := range counts {
		all = append(all, graph.Tally{Name: name, Count: count})
	}
	slices.SortFunc(all, func(a, b graph.Tally) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Name, b.Name)) })
	return all
}
