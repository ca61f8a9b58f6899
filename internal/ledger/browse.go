package ledger

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/store/sqlite"
	"github.com/relata/relata/internal/text/names"
)

func tallies(r result) []graph.Tally {
	all := []graph.Tally{}
	var tally graph.Tally
	r.each(func() { all = append(all, tally) }, &tally.Name, &tally.Count)
	return all
}

// Degree is an entity and the number of facts at it.
type Degree struct {
	Entity graph.EntityID
	Facts  int
}

func degrees(r result) (all []Degree) {
	var key digest.Key
	var facts int
	r.each(func() { all = append(all, Degree{graph.EntityID(key.String()), facts}) }, &key, &facts)
	return all
}

// degreeOf counts the facts at the entity e.id.
const degreeOf = `(SELECT count(*) FROM facts WHERE subject = e.id AND stance = '') +
	(SELECT count(*) FROM facts WHERE object = e.id AND subject != e.id AND stance = '')`

// Census is what a graph is made of, the most frequent first.
type Census struct {
	Types, Relations []graph.Tally
	Hubs             []Degree
}

// Census counts entities by type and facts by relation, and finds the entities that are most often a subject or most
// often an object.
func (l *Ledger) Census(ctx context.Context, hubs int) (c Census, err error) {
	err = l.read(ctx, func(t *tx) {
		c.Types = tallies(t.query("SELECT type, count(*) n FROM entities GROUP BY type ORDER BY n DESC, type"))
		c.Relations = tallies(t.query(`SELECT name, n FROM (SELECT predicate, count(*) n FROM facts WHERE stance = '' GROUP BY predicate)
			JOIN predicates p ON p.id = predicate ORDER BY n DESC, name`))
		c.Hubs = degrees(t.query(`SELECT key, `+degreeOf+` n FROM entities e WHERE id IN (
			SELECT * FROM (SELECT subject FROM facts GROUP BY subject ORDER BY count(*) DESC LIMIT ?1) UNION
			SELECT * FROM (SELECT object FROM facts WHERE object > 0 GROUP BY object ORDER BY count(*) DESC LIMIT ?1))
			ORDER BY n DESC, name LIMIT ?1`, hubs))
	})
	return c, err
}

// Completions returns up to limit entities whose names have all of the words, the last perhaps unfinished, and any
// whose whole name they are.
func (l *Ledger) Completions(ctx context.Context, words string, limit int) (found []Degree, err error) {
	const maxTerms = 16
	terms := names.SearchTerms(words)
	terms = terms[max(0, len(terms)-maxTerms):]
	candidates, pattern := "SELECT ?3 LIMIT 0 * ?2", ""
	if len(terms) > 0 {
		candidates, pattern = "SELECT rowid FROM entity_words(?3) LIMIT ?2", sqlite.AllOf(terms)+"*"
	}
	err = l.read(ctx, func(t *tx) {
		found = degrees(t.query(`SELECT key, `+degreeOf+` FROM entities e WHERE id IN (
			SELECT entity FROM entity_names WHERE name = ?1 UNION SELECT id FROM entities WHERE key IN (`+candidates+`))
			ORDER BY key`, store.NameKey(words), limit, pattern))
	})
	return found, err
}

// Selection is a page of the facts at an entity. Empty Relations or Types mean all.
type Selection struct {
	Relations, Types []string
	Offset, Limit    int
}

// Vicinity is the facts that a Selection picks. Its tallies cover all the facts at the entity.
type Vicinity struct {
	Facts            []digest.Key
	Total, Selected  int
	Relations, Types []graph.Tally
}

// Vicinity pages through the facts at an entity, those with most sources first. Among equals the relations take
// turns, so that the first page of a hub shows them all.
func (l *Ledger) Vicinity(ctx context.Context, entity digest.Key, s Selection) (v Vicinity, err error) {
	const around = `WITH around AS (
		SELECT f.key, f.sources, p.name relation, coalesce(o.type, f.details ->> '$.accounts[0].value.kind', '') type
		FROM entities e CROSS JOIN facts f ON f.subject = e.id OR f.object = e.id
		CROSS JOIN predicates p ON p.id = f.predicate
		LEFT JOIN entities o ON o.id = iif(f.subject = e.id, f.object, f.subject) WHERE e.key = ?1 AND f.stance = '') `
	type ranked struct {
		key           digest.Key
		sources, turn int
	}
	var picked []ranked
	relations, types, turns := map[string]int{}, map[string]int{}, map[string]int{}
	err = l.read(ctx, func(t *tx) {
		var r ranked
		var relation, kind string
		t.query(around+"SELECT * FROM around ORDER BY sources DESC, key", entity).each(func() {
			v.Total++
			relations[relation]++
			types[kind]++
			if allows(s.Relations, relation) && allows(s.Types, kind) {
				r.turn = turns[relation]
				turns[relation]++
				picked = append(picked, r)
			}
		}, &r.key, &r.sources, &relation, &kind)
	})
	slices.SortStableFunc(picked, func(a, b ranked) int { return cmp.Or(b.sources-a.sources, a.turn-b.turn) })
	for _, r := range Page(picked, s.Offset, s.Limit) {
		v.Facts = append(v.Facts, r.key)
	}
	v.Selected, v.Relations, v.Types = len(picked), sortedTallies(relations), sortedTallies(types)
	return v, err
}

func allows(only []string, name string) bool { return len(only) == 0 || slices.Contains(only, name) }

func sortedTallies(counts map[string]int) []graph.Tally {
	all := []graph.Tally{}
	for name, count := range counts {
		all = append(all, graph.Tally{Name: name, Count: count})
	}
	slices.SortFunc(all, func(a, b graph.Tally) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Name, b.Name)) })
	return all
}

// Page returns up to limit items from an offset on.
func Page[T any](all []T, offset, limit int) []T {
	all = all[min(offset, len(all)):]
	return all[:min(limit, len(all))]
}

// Excerpt returns the whole characters within a span of a document's text, where they start, and the size of the
// text. It reads only the chunks that it needs.
func (l *Ledger) Excerpt(
	ctx context.Context,
	id graph.DocumentID,
	span graph.Span,
) (text string, start, size int, err error) {
	var row int64
	found := false
	var all strings.Builder
	err = l.read(ctx, func(t *tx) {
		var tail, gap, chunk string
		var at, end int
		found = t.query("SELECT id, tail FROM documents WHERE key = ?", digest.Document(id)).one(&row, &tail)
		t.query("SELECT start + octet_length(text) FROM placements WHERE document = ? ORDER BY start DESC LIMIT 1", row).
			one(&end)
		size = end + len(tail)
		t.query(`SELECT start, gap, text FROM placements WHERE document = ?1
			AND start >= coalesce((SELECT max(start) FROM placements WHERE document = ?1 AND start <= ?2), 0)
			AND start <= coalesce((SELECT min(start) FROM placements WHERE document = ?1 AND start >= ?3), ?3)
			ORDER BY start`, row, span.Start, span.End).each(func() {
			if all.Len() == 0 {
				start = at - len(gap)
			}
			all.WriteString(gap)
			all.WriteString(chunk)
		}, &at, &gap, &chunk)
		if start+all.Len() == end {
			all.WriteString(tail)
		}
	})
	if err == nil && !found {
		err = fmt.Errorf("document %q: %w", id, graph.ErrNotFound)
	}
	text = all.String()
	from := min(max(span.Start-start, 0), len(text))
	for from < len(text) && !utf8.RuneStart(text[from]) {
		from++
	}
	to := min(max(span.End-start, from), len(text))
	for to > from && to < len(text) && !utf8.RuneStart(text[to]) {
		to--
	}
	return text[from:to], start + from, size, err
}
