package ledger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relata/relata/internal/digest"
)

func predicateKey(key string) digest.Key { return digest.Of("predicate", key) }

// namePredicates updates the predicates' counts of spellings, and finds their ids.
func (r *round) namePredicates() {
	byKey := map[string]map[string]int{}
	for p, n := range r.spellings {
		if byKey[p.Key] == nil {
			byKey[p.Key] = map[string]int{}
		}
		if n != 0 {
			byKey[p.Key][p.Spelling] = n
		}
	}
	r.predicates = make(map[string]int64, len(byKey))
	for _, key := range sortedKeys(byKey) {
		r.predicates[key] = r.writePredicate(predicateKey(key), byKey[key])
	}
}

// writePredicate adds to the counts of a predicate's spellings. The name shown does not follow the counts, because
// each change of name rewrites the predicate's edges in Neo4j.
func (r *round) writePredicate(key digest.Key, spellings map[string]int) (id int64) {
	var was string
	var stored map[string]int
	r.query("SELECT id, name, spellings FROM predicates WHERE key = ?", key).one(&id, &was, decoded(&stored))
	if len(spellings) == 0 {
		return id
	}
	for spelling, n := range stored {
		if spellings[spelling] += n; spellings[spelling] == 0 {
			delete(spellings, spelling)
		}
	}
	if len(spellings) == 0 {
		r.exec("DELETE FROM predicates WHERE id = ?", id)
		r.vocabulary = true
		return id
	}
	name := slices.MinFunc(sortedKeys(spellings), plainer)
	r.vocabulary = r.vocabulary || name != was
	if id == 0 {
		return r.insert("INSERT INTO predicates VALUES (NULL, ?, ?, ?)", key, name, r.encode(spellings))
	}
	r.exec("UPDATE predicates SET name = ?, spellings = ? WHERE id = ?", name, r.encode(spellings), id)
	if name != was {
		r.changes.Facts = append(r.changes.Facts, r.logDropped("f.predicate = ?", id)...)
	}
	return id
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
