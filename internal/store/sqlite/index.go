package sqlite

import (
	"context"
	"database/sql"
	"math"
	"strconv"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store"
)

// index is the passages table, or the rows of some documents in it. A passage's id is its placement's.
type index struct {
	db          querier
	size        int
	first, last int64
	// only lists the ids, or is NULL for all.
	only sql.NullString
}

// Index implements store.Reader.
func (s *Store) Index(ctx context.Context, keep func(graph.DocumentID) bool) (store.Index, error) {
	x := &index{db: s.db}
	if keep == nil {
		return x, each(ctx, s.db, `SELECT coalesce((SELECT value ->> 'chunks' FROM meta WHERE key = 'totals'), 0),
			coalesce((SELECT min(id) FROM placements), 0), coalesce((SELECT max(id) FROM placements), 0)`, nil,
			func(rows *sql.Rows) error { return rows.Scan(&x.size, &x.first, &x.last) })
	}
	var documents, ids []int64
	err := each(ctx, s.db, `SELECT id, path FROM documents`, nil, func(rows *sql.Rows) error {
		var id int64
		var path graph.DocumentID
		err := rows.Scan(&id, &path)
		if keep(path) {
			documents = append(documents, id)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	x.first = math.MaxInt64
	err = each(ctx, s.db, `SELECT p.id FROM json_each(?) j CROSS JOIN placements p ON p.document = j.value`,
		[]any{List(documents)}, func(rows *sql.Rows) error {
			var id int64
			err := rows.Scan(&id)
			ids, x.first, x.last = append(ids, id), min(x.first, id), max(x.last, id)
			return err
		})
	x.size, x.only = len(ids), sql.NullString{String: List(ids), Valid: true}
	return x, err
}

func (x *index) Size() int { return x.size }

func (x *index) Holding(ctx context.Context, phrases []store.Phrase, limit int) ([]store.Postings, error) {
	var patterns []string
	var asked []int
	for i, p := range phrases {
		if terms := store.PassageTerms(p.Words); len(terms) > 0 {
			pattern := AllOf(terms)
			if p.Opening {
				pattern = "^" + pattern
			}
			patterns, asked = append(patterns, pattern), append(asked, i)
		}
	}
	all := make([]store.Postings, len(phrases))
	found, err := x.matching(ctx, patterns, "ASC", limit+1)
	if err != nil {
		return nil, err
	}
	var common []string
	var cut []*store.Postings
	for i, ids := range found {
		if all[asked[i]] = (store.Postings{IDs: ids, Count: len(ids)}); len(ids) > limit {
			common, cut = append(common, patterns[i]), append(cut, &all[asked[i]])
		}
	}
	// Counting a common word would take longer than the search. Its share of the first rows or of the last, whichever
	// is less, stands in, so that a word which fills one document is not taken to fill them all.
	const probe = 20
	found, err = x.matching(ctx, common, "DESC", probe)
	for i, last := range found {
		p := cut[i]
		share := float64(len(p.IDs)) / float64(int64(p.IDs[limit])-x.first+1)
		if n := len(last); n > 0 {
			share = min(share, float64(n)/float64(x.last-int64(last[n-1])+1))
		}
		estimate := int(share * float64(x.last-x.first+1))
		p.IDs, p.Count = p.IDs[:limit], max(limit+1, min(estimate, x.size))
	}
	return all, err
}

// matching returns the first ids, in an order, that match each full-text pattern. Nothing is ranked, which is what
// costs time.
func (x *index) matching(ctx context.Context, patterns []string, order string, limit int) ([][]store.PassageID, error) {
	if len(patterns) == 0 {
		return nil, nil
	}
	where, args := "rowid BETWEEN ?3 AND ?4", []any{textList(patterns), limit, x.first, x.last}
	if x.only.Valid {
		where, args = where+" AND +rowid IN (SELECT value FROM json_each(?5))", append(args, x.only.String)
	}
	found := make([][]store.PassageID, len(patterns))
	return found, each(ctx, x.db, `SELECT j.key, (SELECT group_concat(rowid) FROM (
			SELECT rowid FROM passages(j.value) WHERE `+where+` ORDER BY rowid `+order+` LIMIT ?2))
		FROM json_each(?1) j`, args, func(rows *sql.Rows) error {
		var i int
		var list sql.NullString
		if err := rows.Scan(&i, &list); err != nil || !list.Valid {
			return err
		}
		found[i] = make([]store.PassageID, 0, 1+strings.Count(list.String, ","))
		for printed := range strings.SplitSeq(list.String, ",") {
			id, err := strconv.ParseInt(printed, 10, 64)
			if err != nil {
				return err
			}
			found[i] = append(found[i], store.PassageID(id))
		}
		return nil
	})
}

func (x *index) Read(ctx context.Context, ids []store.PassageID) ([]graph.Passage, error) {
	return passagesOf(ctx, x.db, `SELECT d.path, p.start, p.page, p.text FROM json_each(?) j
		CROSS JOIN placements p ON p.id = j.value CROSS JOIN documents d ON d.id = p.document`, List(ids))
}
