package ledger

import (
	"context"
	"fmt"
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
	err = l.read(ctx, func(t *tx) {
		ids, args := completing(words, limit)
		found = degrees(t.query(`SELECT key, `+degreeOf+` FROM entities e WHERE id IN (`+ids+`) ORDER BY key`, args...))
	})
	return found, err
}

// CountCompletions counts what Completions would return without a limit.
func (l *Ledger) CountCompletions(ctx context.Context, words string) (n int, err error) {
	err = l.read(ctx, func(t *tx) {
		ids, args := completing(words, -1)
		t.query(`SELECT count(*) FROM (`+ids+`)`, args...).one(&n)
	})
	return n, err
}

// completing is a query for the ids of Completions.
func completing(words string, limit int) (query string, args []any) {
	const maxTerms = 16
	query, args = "SELECT entity FROM entity_names WHERE name = ?", []any{store.NameKey(words)}
	if terms := names.SearchTerms(words); len(terms) > 0 {
		query += " UNION SELECT id FROM entities WHERE key IN (SELECT rowid FROM entity_words(?) LIMIT ?)"
		args = append(args, sqlite.AllOf(terms[max(0, len(terms)-maxTerms):])+"*", limit)
	}
	return query, args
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
