package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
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
		keys[i], facts[i].Evidence = digest.Parse(facts[i].ID), nil
	}
	found := make([]unquoted, 0, len(facts)+len(facts)/4)
	var place int64
	var cited Citations
	err := each(ctx, q, `SELECT j.key, s.citations FROM json_each(?1) j CROSS JOIN facts f ON f.key = j.value
		CROSS JOIN supports s ON s.fact = f.id AND s.document <= iif(?2 BETWEEN 1 AND f.sources - 1,
			(SELECT DISTINCT document FROM supports WHERE fact = f.id ORDER BY document LIMIT 1 OFFSET ?2 - 1),
			0x7fffffffffffffff)`, []any{List(keys), sources}, func(rows *sql.Rows) error {
		err := rows.Scan(&place, &cited)
		for _, c := range cited {
			found = append(found, unquoted{int(place), c})
		}
		return err
	})
	if err == nil {
		err = quote(ctx, q, found, facts)
	}
	for i := range facts {
		facts[i].Evidence = store.SortEvidence(facts[i].Evidence)
	}
	return err
}

// quote gives the facts their evidence, sliced from the placements that cover it. Sorted, it meets each of those once.
func quote(ctx context.Context, q querier, found []unquoted, facts []graph.Fact) error {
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
			e.Start, e.End, e.Page = start+u.Start, start+u.End, u.Page
			facts[u.fact].Evidence = append(facts[u.fact].Evidence, e)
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
