package ledger

import (
	"database/sql"
	"sort"

	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/store/sqlite"
)

// supportRow is the columns of supports that say something.
type supportRow struct {
	read, accepted, direct bool
	citations              string         // encoded
	encoded                sql.NullString // the details
}

// support is what one part says of one fact.
type support struct {
	fact digest.Key
	supportRow
	details store.Details
	// The rest is set only in a support that is not stored.
	triple
	turn  int64
	cited sqlite.Citations
	// claims has the confidence of each, unless one has none.
	claims  []store.Rating
	unrated bool
}

// supportChange is how a part's supports differ from those stored. One that has changed is both lost and gained.
type supportChange struct {
	part         *part
	lost, gained []*support
}

func (r *round) compareSupports(p *part) supportChange {
	c := supportChange{part: p}
	supports, byFact := r.supportsOf(p)
	if len(p.oldFacts) > 0 {
		var id int64
		var old support
		r.query(`SELECT f.id, f.key, s.read, s.accepted, s.direct, s.citations, s.details FROM json_each(?) j
			CROSS JOIN supports s ON s.fact = j.value AND s.document = ? AND s.part = ?
			CROSS JOIN facts f ON f.id = s.fact`, list(p.oldFacts), p.key, p.id).each(func() {
			if now := byFact[old.fact]; now != nil && now.supportRow == old.supportRow {
				delete(byFact, old.fact)
				p.facts = append(p.facts, id)
				return
			} else if now == nil || now.citations != old.citations {
				p.changed = true
			}
			lost := old
			lost.details = r.decodeDetails(lost.encoded)
			c.lost = append(c.lost, &lost)
		}, &id, &old.fact, &old.read, &old.accepted, &old.direct, &old.citations, &old.encoded)
	}
	for _, s := range supports {
		if byFact[s.fact] != nil {
			c.gained = append(c.gained, s)
		}
	}
	p.changed = p.changed || len(c.gained) != len(c.lost)
	return c
}

// supportsOf gathers a part's statements by fact.
func (r *round) supportsOf(p *part) (supports []*support, byFact map[digest.Key]*support) {
	byFact = make(map[digest.Key]*support, len(p.statements))
	entities := make(map[resolve.NameID]digest.Key, len(p.share.Uses))
	for _, use := range p.share.Uses {
		for _, n := range r.stem(stemKey(use.Stem)).names {
			entities[n.NameID] = n.Entity
		}
	}
	for _, statement := range p.statements {
		key, subject, object := r.rules().Fact(statement, entities[statement.Subject], entities[statement.Object])
		s := byFact[key]
		if s == nil {
			s = &support{
				fact: key, supportRow: supportRow{read: !given(p.doc.ID)},
				triple: triple{r.entities[subject], r.predicates[statement.Predicate.Key], r.entities[object], statement.Stance},
			}
			// Review goes chunk by chunk, and a fact that leaves and comes back has its old place.
			if len(statement.Citations) > 0 {
				s.turn = p.placements[statement.Citations[0].Chunk]<<16 | int64(key&0xffff)
			}
			supports, byFact[key] = append(supports, s), s
		}
		s.accepted, s.direct = s.accepted || statement.Accepted, s.direct || statement.Direct
		account := store.NewAccount(statement.Value, statement.Qualifiers)
		s.details.Count(account, 1)
		if s.unrated = s.unrated || statement.Confidence == 0; !s.unrated {
			s.claims = append(s.claims, store.Rating{Tag: account.Tag(), Confidence: statement.Confidence})
		}
		for _, citation := range statement.Citations {
			s.cited = append(s.cited, r.cite(p, citation, account.Tag()))
		}
	}
	p.statements = nil
	for _, s := range supports {
		if !s.unrated {
			s.details.Ratings = store.Rate(s.claims)
		}
		s.citations, s.cited, s.encoded = string(s.cited.Encode()), nil, r.encodeDetails(s.details)
	}
	return supports, byFact
}

// cite ties a span of the document to the placement that covers it, so that it holds wherever that moves.
func (t *tx) cite(p *part, c resolve.Citation, tag store.Tag) sqlite.Citation {
	chunks := p.doc.Chunks
	var placement int64
	var start int
	i := sort.Search(len(chunks), func(i int) bool { return chunks[i].Start > c.Start }) - 1
	if i >= 0 && c.Start < chunks[i].Start+len(chunks[i].Text) {
		placement, start = p.placements[i], chunks[i].Start
	} else {
		p.outside = true
		t.query("SELECT id, start FROM placements WHERE document = ? AND start <= ? ORDER BY start DESC LIMIT 1",
			p.document, c.Start).one(&placement, &start)
	}
	return sqlite.Citation{
		Placement: placement, Start: c.Start - start, End: c.End - start, Page: c.Page, Claimant: p.placements[c.Chunk],
		Tag: tag, Naming: c.Naming,
	}
}

// mayBeStored appends the keys of the change's facts, less those that must be new because an entity is.
func (r *round) mayBeStored(keys []digest.Key, c supportChange) []digest.Key {
	for _, s := range c.lost {
		keys = append(keys, s.fact)
	}
	for _, s := range c.gained {
		if r.joinsOld(s.triple) {
			keys = append(keys, s.fact)
		}
	}
	return keys
}

func (r *round) joinsOld(t triple) bool { return max(t.subject, t.object) < r.firstEntity }

// source is a fact in a document.
type source struct {
	fact     *fact
	document digest.Key
}

func (s *factSet) writeSupports(changes []supportChange) {
	// A document is one source however many of its parts state a fact, so in a divided one those are counted.
	type tally struct{ before, now int }
	divided := map[source]*tally{}
	count := func(p *part, sup *support, n int) *fact {
		f := s.factOf(sup)
		if f.count(sup, n); !p.divided {
			f.sources += n
			return f
		}
		at := source{f, p.key}
		if divided[at] == nil {
			divided[at] = &tally{}
			if !f.isNew() {
				s.query("SELECT count(*) FROM supports WHERE fact = ? AND document = ?", f.id, p.key).one(&divided[at].before)
			}
			divided[at].now = divided[at].before
		}
		divided[at].now += n
		return f
	}
	inserts := s.inserter("supports", 8)
	for _, c := range changes {
		var lost []int64
		for _, sup := range c.lost {
			lost = append(lost, count(c.part, sup, -1).id)
		}
		if len(lost) > 0 {
			s.exec("DELETE FROM supports WHERE fact IN (SELECT value FROM json_each(?)) AND document = ? AND part = ?",
				list(lost), c.part.key, c.part.id)
		}
		for _, sup := range c.gained {
			f := count(c.part, sup, 1)
			c.part.facts = append(c.part.facts, f.id)
			inserts.add(f.id, int64(c.part.key), int64(c.part.id), sup.read, sup.accepted, sup.direct,
				[]byte(sup.citations), sup.encoded)
		}
	}
	inserts.flush()
	for at, parts := range divided {
		at.fact.sources += number(parts.now > 0) - number(parts.before > 0)
	}
}

func (s *factSet) factOf(sup *support) *fact {
	if s.byKey[sup.fact] == nil {
		s.add(&fact{id: s.nextFact, key: sup.fact, triple: sup.triple, turn: sup.turn})
		s.nextFact++
	}
	return s.byKey[sup.fact]
}
