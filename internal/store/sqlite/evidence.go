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
	"github.com/relata/relata/internal/digest"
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
	*list = (*list)[:0]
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
	document digest.Key
	span
}

func cite(ctx context.Context, q querier, facts []graph.Fact, sources int) error {
	keys := make([]digest.Key, len(facts))
	for i := range facts {
		keys[i], facts[i].Evidence = digest.Parse(facts[i].ID), nil
	}
	found := make([]unquoted, 0, len(facts)+len(facts)/4)
	var (
		place    int64
		document digest.Key
		cited    spans
	)
	err := each(ctx, q, `SELECT j.key, s.document, s.spans FROM json_each(?1) j
		CROSS JOIN supports s ON s.fact = j.value AND s.document <= coalesce(
			(SELECT document FROM supports WHERE ?2 > 0 AND fact = j.value ORDER BY document LIMIT 1 OFFSET ?2 - 1),
			0x7fffffffffffffff)`, []any{keyList(keys), sources}, func(rows *sql.Rows) error {
		err := rows.Scan(&place, &document, &cited)
		for _, s := range cited {
			found = append(found, unquoted{int(place), document, s})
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
	slices.SortFunc(found, func(a, b unquoted) int {
		return cmp.Or(cmp.Compare(a.document, b.document), cmp.Compare(a.start(), b.start()))
	})
	// The members of an object are pairs that SQLite need not parse again.
	var places []byte
	for i, u := range found {
		if i == 0 || u.document != found[i-1].document || u.start() != found[i-1].start() {
			places = fmt.Appendf(places, `,"%d":%d`, u.start(), u.document)
		}
	}
	err := each(ctx, q, `SELECT d.id, d.path, p.start, p.text FROM placements p CROSS JOIN documents d ON d.id = p.document
		WHERE p.id IN (
			SELECT (SELECT id FROM placements WHERE document = j.value AND start <= CAST(j.key AS INTEGER)
				ORDER BY start DESC LIMIT 1)
			FROM json_each(?) j)
		ORDER BY p.document, p.start`, []any{"{" + strings.TrimPrefix(string(places), ",") + "}"}, func(rows *sql.Rows) error {
		var (
			document digest.Key
			e        graph.Evidence
			start    int
			text     string
		)
		err := rows.Scan(&document, &e.Document, &start, &text)
		for ; len(found) > 0; found = found[1:] {
			u := found[0]
			if u.document != document || u.start() < start || u.end() < u.start() || u.end() > start+len(text) {
				break
			}
			// Facts that cite one sentence share one copy of it.
			if e.Start != u.start() || e.End != u.end() {
				e.Quote = strings.Clone(text[u.start()-start : u.end()-start])
			}
			e.Start, e.End, e.Page = u.start(), u.end(), u.page()
			facts[u.fact].Evidence = append(facts[u.fact].Evidence, e)
		}
		return err
	})
	if err == nil && len(found) > 0 {
		var path string
		err = each(ctx, q, `SELECT path FROM documents WHERE id = ?`, []any{found[0].document},
			func(rows *sql.Rows) error { return rows.Scan(&path) })
		return cmp.Or(err, strayEvidence(cmp.Or(path, "a lost document"), found[0].span))
	}
	return err
}

func strayEvidence(where string, s span) error {
	return fmt.Errorf("the evidence at bytes %d to %d of %s lies outside its chunks; run `relata rebuild`",
		s.start(), s.end(), where)
}
