package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store"
)

// span is an entry of supports.spans.
type span [4]int

func (s span) start() int    { return s[0] }
func (s span) end() int      { return s[1] }
func (s span) page() int     { return s[2] }
func (s span) position() int { return s[3] }

// spans scans supports.spans. They are read for every fact that goes to Neo4j, where encoding/json is too slow.
type spans []span

func (list *spans) Scan(src any) error {
	text, _ := src.(string)
	var s span
	n := 0
	for digits := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < '0' || r > '9' }) {
		var err error
		if s[n%len(s)], err = strconv.Atoi(digits); err != nil {
			return err
		}
		if n++; n%len(s) == 0 {
			*list = append(*list, s)
		}
	}
	return nil
}

// Cite implements store.Reader.
func (s *Store) Cite(ctx context.Context, facts []graph.Fact, sources int) error {
	return s.snapshot(ctx, func(q querier) error { return cite(ctx, q, facts, sources) })
}

// unquoted is evidence that still lacks its words.
type unquoted struct {
	fact     int // its place in the list
	document store.Key
	graph.Evidence
}

func cite(ctx context.Context, q querier, facts []graph.Fact, sources int) error {
	keys := make([]store.Key, len(facts))
	for i := range facts {
		keys[i], facts[i].Evidence = store.ParseKey(facts[i].ID), nil
	}
	found := make([]unquoted, 0, 2*len(facts))
	err := each(ctx, q, `SELECT j.key, d.id, d.path, s.spans FROM json_each(?1) j
		CROSS JOIN supports s ON s.fact = j.value AND s.document <= coalesce(
			(SELECT document FROM supports WHERE ?2 > 0 AND fact = j.value ORDER BY document LIMIT 1 OFFSET ?2 - 1),
			0x7fffffffffffffff)
		CROSS JOIN documents d ON d.id = s.document`, []any{keyList(keys), sources}, func(rows *sql.Rows) error {
		var u unquoted
		var cited spans
		err := rows.Scan(&u.fact, &u.document, &u.Document, &cited)
		for _, s := range cited {
			u.Start, u.End, u.Page = s.start(), s.end(), s.page()
			found = append(found, u)
		}
		return err
	})
	if err != nil {
		return err
	}
	if err := quote(ctx, q, found); err != nil {
		return err
	}
	for _, u := range found {
		facts[u.fact].Evidence = append(facts[u.fact].Evidence, u.Evidence)
	}
	for i := range facts {
		facts[i].Evidence = store.SortEvidence(facts[i].Evidence)
	}
	return nil
}

// quote slices each quote from the placement that covers it. Sorted, the evidence meets each placement once.
func quote(ctx context.Context, q querier, found []unquoted) error {
	slices.SortFunc(found, func(a, b unquoted) int {
		return cmp.Or(cmp.Compare(a.document, b.document), cmp.Compare(a.Start, b.Start))
	})
	var places []store.Key // documents and offsets in turn
	for i, u := range found {
		if i == 0 || u.document != found[i-1].document || u.Start != found[i-1].Start {
			places = append(places, u.document, store.Key(u.Start))
		}
	}
	next := 0
	err := each(ctx, q, `SELECT document, start, text FROM placements WHERE id IN (
			SELECT (SELECT id FROM placements WHERE document = j.value ->> 0 AND start <= j.value ->> 1
				ORDER BY start DESC LIMIT 1)
			FROM json_each(?) j)
		ORDER BY document, start`, []any{pairList(places)}, func(rows *sql.Rows) error {
		var document store.Key
		var start int
		var text string
		err := rows.Scan(&document, &start, &text)
		for ; next < len(found); next++ {
			u := &found[next]
			if u.document != document || u.Start < start || u.End < u.Start || u.End > start+len(text) {
				break
			}
			// Facts that cite one sentence share one copy of it.
			if before := found[max(0, next-1)]; before.document == document && before.Start == u.Start && before.End == u.End {
				u.Quote = before.Quote
			}
			if u.Quote == "" {
				u.Quote = strings.Clone(text[u.Start-start : u.End-start])
			}
		}
		return err
	})
	if err == nil && next < len(found) {
		return strayEvidence(found[next].Document, found[next].Start, found[next].End)
	}
	return err
}

func pairList(numbers []store.Key) string {
	var pairs []string
	for pair := range slices.Chunk(numbers, 2) {
		pairs = append(pairs, keyList(pair))
	}
	return "[" + strings.Join(pairs, ",") + "]"
}

func strayEvidence(document graph.DocumentID, start, end int) error {
	return fmt.Errorf("the evidence at bytes %d to %d of %s lies outside its chunks; run `relata rebuild`",
		start, end, document)
}
