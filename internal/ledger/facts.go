package ledger

import (
	"cmp"
	"database/sql"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/store"
)

// support is what one document says of one fact.
type support struct {
	document  digest.Key
	citations []resolve.Citation
	supportExtra
}

type supportExtra struct {
	Accepted bool          `json:"accepted,omitempty"`
	Details  store.Details `json:"details,omitempty"`
}

// factChange is the supports that a fact loses and gains in a round. Its row is updated from these alone, so the
// cost does not grow with its other sources.
type factChange struct {
	subject, object digest.Key
	predicate       string
	lost            []digest.Key // documents
	gained          []*support
}

func (r *round) writeFacts() {
	changes := map[digest.Key]*factChange{}
	change := func(fact digest.Key) *factChange {
		if changes[fact] == nil {
			changes[fact] = &factChange{}
		}
		return changes[fact]
	}
	entities := map[resolve.NameID]digest.Key{}
	for _, s := range r.stems {
		for _, n := range s.names {
			entities[n.NameID] = n.Entity
		}
	}
	for _, doc := range r.documents {
		for _, fact := range doc.oldFacts {
			c := change(fact)
			c.lost = append(c.lost, doc.key)
		}
		var facts []digest.Key
		for _, s := range doc.statements {
			fact, subject, object := r.rules().Fact(s, entities[s.Subject], entities[s.Object])
			c := change(fact)
			c.subject, c.predicate, c.object = subject, s.Predicate.Key, object
			if len(c.gained) == 0 || c.gained[len(c.gained)-1].document != doc.key {
				c.gained, facts = append(c.gained, &support{document: doc.key}), append(facts, fact)
			}
			c.gained[len(c.gained)-1].add(s)
		}
		if doc.exists {
			r.exec("INSERT OR REPLACE INTO shares VALUES (?, ?, ?)", doc.key, pack(facts), r.encode(doc.share).String)
		} else {
			r.exec("DELETE FROM shares WHERE document = ?", doc.key)
		}
	}

	contests := map[contest]bool{}
	for _, fact := range sortedKeys(changes) {
		r.writeFact(fact, changes[fact], contests)
	}
	r.markConflicts(contests)
}

func (s *support) add(statement resolve.Statement) {
	s.citations = append(s.citations, statement.Citations...)
	s.Accepted = s.Accepted || statement.Accepted
	if statement.Value != nil {
		s.Details = s.Details.Count(graph.Qualifier{Value: *statement.Value}, 1)
	}
	for _, q := range statement.Qualifiers {
		s.Details = s.Details.Count(q, 1)
	}
}

// factRow is a row of facts.
type factRow struct {
	subject, predicate, object digest.Key
	sources, accepted          int
	details                    store.Details
}

func (f *factRow) count(extra supportExtra, n int) {
	f.sources += n
	if extra.Accepted {
		f.accepted += n
	}
	for _, detail := range extra.Details {
		f.details = f.details.Count(detail.Qualifier, n*detail.Sources)
	}
}

// insertFact writes a fact with its supports counted, unless it exists.
func (r *round) insertFact(fact digest.Key, row factRow, supports []*support) bool {
	for _, s := range supports {
		row.count(s.supportExtra, 1)
	}
	return r.exec("INSERT OR IGNORE INTO facts VALUES (?, ?, ?, ?, ?, ?, 0, ?)",
		fact, row.subject, row.predicate, row.object, row.sources, row.accepted, r.details(row)) > 0
}

func (t *tx) details(row factRow) (encoded sql.NullString) {
	if len(row.details) > 0 {
		encoded = t.encode(row.details)
	}
	return encoded
}

func (r *round) writeFact(fact digest.Key, c *factChange, contests map[contest]bool) {
	row := factRow{subject: c.subject, predicate: predicateKey(c.predicate), object: c.object}
	// Most facts are new, and one statement both finds that out and writes them.
	added := len(c.lost) == 0 && r.insertFact(fact, row, c.gained)
	if !added {
		r.query("SELECT subject, predicate, object, sources, accepted, details FROM facts WHERE id = ?", fact).
			one(&row.subject, &row.predicate, &row.object, &row.sources, &row.accepted, decoded(&row.details))
	}
	for _, document := range c.lost {
		row.count(r.removeSupport(supportKey{fact, document}), -1)
	}
	for _, s := range c.gained {
		slices.SortFunc(s.citations, func(a, b resolve.Citation) int {
			return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1]), cmp.Compare(a[3], b[3]))
		})
		var extra sql.NullString
		if s.Accepted || len(s.Details) > 0 {
			extra = r.encode(s.supportExtra)
		}
		r.addSupport(supportKey{fact, s.document}, supportRow{r.encode(slices.Compact(s.citations)).String, extra})
		row.count(s.supportExtra, 1)
	}

	switch {
	case row.sources == 0:
		r.exec("DELETE FROM facts WHERE id = ?", fact)
		r.changes.Dropped = append(r.changes.Dropped, [3]digest.Key{fact, row.subject, row.object})
		r.tally(fact, -1)
	case added:
		r.tally(fact, 1)
	default:
		r.exec("UPDATE facts SET sources = ?, accepted = ?, details = ? WHERE id = ?",
			row.sources, row.accepted, r.details(row), fact)
	}
	if row.sources > 0 {
		r.changes.Facts = append(r.changes.Facts, fact)
	}
	if symmetric, single := r.singles()[row.predicate]; single {
		contests[contest{row.subject, row.predicate}] = symmetric
		if symmetric && row.object != 0 {
			contests[contest{row.object, row.predicate}] = true
		}
	}
}
