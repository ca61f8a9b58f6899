package ledger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relata/relata/internal/digest"
)

func predicateKey(key string) digest.Key { return digest.Of("predicate", key) }

// namePredicates updates the predicates' counts of spellings. The name shown does not follow the counts, because
// each change of name rewrites the predicate's edges in Neo4j.
func (r *round) namePredicates() {
	byKey := map[string]map[string]int{}
	for p, n := range r.predicates {
		if n != 0 {
			if byKey[p.Key] == nil {
				byKey[p.Key] = map[string]int{}
			}
			byKey[p.Key][p.Spelling] = n
		}
	}
	for _, key := range sortedKeys(byKey) {
		id, spellings := predicateKey(key), byKey[key]
		var was string
		var stored map[string]int
		r.query("SELECT name, spellings FROM predicates WHERE id = ?", id).one(&was, decoded(&stored))
		for spelling, n := range stored {
			if spellings[spelling] += n; spellings[spelling] == 0 {
				delete(spellings, spelling)
			}
		}
		if len(spellings) == 0 {
			r.exec("DELETE FROM predicates WHERE id = ?", id)
			r.vocabulary = true
			continue
		}
		name := slices.MinFunc(sortedKeys(spellings), plainer)
		r.exec("INSERT OR REPLACE INTO predicates VALUES (?, ?, ?)", id, name, r.encode(spellings))
		r.vocabulary = r.vocabulary || name != was
		if name != was && was != "" {
			var edge [3]digest.Key
			r.query("SELECT id, subject, object FROM facts WHERE predicate = ?", id).each(func() {
				r.changes.Dropped, r.changes.Facts = append(r.changes.Dropped, edge), append(r.changes.Facts, edge[0])
			}, &edge[0], &edge[1], &edge[2])
		}
	}
}

// plainer prefers "works for" to works_for, and that to WORKS_FOR.
func plainer(a, b string) int {
	oddities := func(s string) (n int) {
		if s != strings.ToLower(s) {
			n += 2
		}
		if !strings.Contains(s, " ") {
			n++
		}
		return n
	}
	return cmp.Or(cmp.Compare(oddities(a), oddities(b)), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}
