package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/store"
)

// Cite implements store.Reader.
func (s *Store) Cite(ctx context.Context, facts []graph.Fact, sources int) error {
	return s.snapshot(ctx, func(q querier) error { return cite(ctx, q, facts, sources) })
}

// unquoted is evidence that still lacks its words.
type unquoted struct {
	fact int // its place in the list
	Citation
}

func cite(ctx context.Context, q querier, facts []graph.Fact, sources int) error {
	keys := make([]digest.Key, len(facts))
	for i := range facts {
		keys[i] = digest.Parse(facts[i].ID)
	}
	tags, err := tagsOf(ctx, q, facts)
	var found []unquoted
	if err == nil {
		found, err = citations(ctx, q, keys, tags, sources)
	}
	quotes := make([][]store.Tagged, len(facts))
	if err == nil {
		err = quote(ctx, q, found, facts, quotes)
	}
	for i := range facts {
		store.Attach(&facts[i], quotes[i], tags[keys[i]], sources)
	}
	if err != nil {
		return err
	}
	return store.MarkOCR(ctx, func(ctx context.Context, ids []graph.DocumentID) (metadata, error) {
		return metadataOf(ctx, q, ids)
	}, facts)
}

// tagsOf returns the tags of those of the facts that have several occurrences.
func tagsOf(ctx context.Context, q querier, facts []graph.Fact) (map[digest.Key]store.Tags, error) {
	var qualified []digest.Key
	for _, f := range facts {
		if len(f.Occurrences) > 0 {
			qualified = append(qualified, digest.Parse(f.ID))
		}
	}
	if len(qualified) == 0 {
		return nil, nil
	}
	all := map[digest.Key]store.Tags{}
	return all, each(ctx, q, `SELECT key, details FROM facts WHERE key IN (SELECT value FROM json_each(?))`,
		[]any{List(qualified)}, func(rows *sql.Rows) error {
			var key digest.Key
			var details store.Details
			err := rows.Scan(&key, fromJSON{&details})
			if tags := details.Fill(&graph.Fact{ID: graph.FactID(key.String())}); len(tags) > 1 {
				all[key] = tags
			}
			return err
		})
}

// citations reads those of the facts' first sources, and all of a fact that has tags: each occurrence has its own first.
func citations(ctx context.Context, q querier, keys []digest.Key, tags map[digest.Key]store.Tags, sources int) (
	[]unquoted, error,
) {
	found := make([]unquoted, 0, len(keys)+len(keys)/4)
	var place int64
	var cited Citations
	err := each(ctx, q, `SELECT j.key, s.citations FROM json_each(?1) j CROSS JOIN facts f ON f.key = j.value
		CROSS JOIN supports s ON s.fact = f.id AND s.document <= iif(
			?2 BETWEEN 1 AND f.sources - 1 AND f.key NOT IN (SELECT value FROM json_each(?3)),
			(SELECT DISTINCT document FROM supports WHERE fact = f.id ORDER BY document LIMIT 1 OFFSET ?2 - 1),
			0x7fffffffffffffff)`, []any{List(keys), sources, List(slices.Collect(maps.Keys(tags)))},
		func(rows *sql.Rows) error {
			err := rows.Scan(&place, &cited)
			for _, c := range cited {
				found = append(found, unquoted{int(place), c})
			}
			return err
		})
	return found, err
}

// quote fills in each fact's quotes, sliced from the placements that cover it. Sorted, it meets each of those once.
func quote(ctx context.Context, q querier, found []unquoted, facts []graph.Fact, quotes [][]store.Tagged) error {
	slices.SortFunc(found, func(a, b unquoted) int { return cmp.Or(cmp.Compare(a.Placement, b.Placement), a.Start-b.Start) })
	placements := make([]int64, len(found))
	for i, u := range found {
		placements[i] = u.Placement
	}
	err := each(ctx, q, `SELECT p.id, d.path, p.start, p.text FROM json_each(?) j CROSS JOIN placements p ON p.id = j.value
		CROSS JOIN documents d ON d.id = p.document`, []any{List(slices.Compact(placements))}, func(rows *sql.Rows) error {
		var (
			placement int64
			e         graph.Evidence
			start     int
			text      string
		)
		err := rows.Scan(&placement, &e.Document, &start, &text)
		for ; len(found) > 0; found = found[1:] {
			u := found[0]
			if u.Placement != placement || u.Start < 0 || u.End < u.Start || u.End > len(text) {
				break
			}
			// Facts that cite one sentence share one copy of it.
			if e.Start != start+u.Start || e.End != start+u.End {
				e.Quote = strings.Clone(text[u.Start:u.End])
			}
			e.Start, e.End, e.Page, e.Naming = start+u.Start, start+u.End, u.Page, u.Naming
			quotes[u.fact] = append(quotes[u.fact], store.Tagged{Evidence: e, Tag: u.Tag})
		}
		return err
	})
	if err == nil && len(found) > 0 {
		return misplaced("fact " + string(facts[found[0].fact].ID))
	}
	return err
}

func misplaced(of string) error {
	return fmt.Errorf("the evidence of %s lies outside its chunks; run `relata rebuild`", of)
}
