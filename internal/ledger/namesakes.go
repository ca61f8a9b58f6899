package ledger

import (
	"cmp"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/store/sqlite"
)

// account is what one document says of a name.
type account struct {
	resolve.Account
	document   digest.Key
	facts      []digest.Key
	placements []int64
	// These are found only for an account that disagrees with another.
	chunk graph.ChunkID
	path  graph.DocumentID
}

// pairWithin finds the pairs that may be different things although they have one stem.
func (p *pairing) pairWithin(block resolve.Block, profile *resolve.Profile) {
	for _, c := range profile.Forms() {
		p.add(block, resolve.FormPair(c.A.NameID, c.B.NameID), c)
	}
	name, entities := profile.Shared()
	if name == nil {
		return
	}
	accounts := p.accounts(profile.Stem, entities)
	said := make([]resolve.Account, len(accounts))
	for i, a := range accounts {
		said[i] = a.Account
	}
	seen := set[[2]graph.ChunkID]{}
	for _, doubt := range resolve.Disagreeing(said, name.Family) {
		a, b := p.locate(accounts[doubt.A]), p.locate(accounts[doubt.B])
		if b.chunk < a.chunk {
			a, b = b, a
		}
		if chunks := [2]graph.ChunkID{a.chunk, b.chunk}; a.chunk != b.chunk && !seen.has(chunks) {
			seen.add(chunks)
			p.insertPair(block, resolve.NamesakePair(profile.Stem, a.chunk, b.chunk), doubt.Rank, false,
				[2]side{a.side(name.NameID), b.side(name.NameID)})
		}
	}
}

// accounts returns what each text that uses a stem says of its entities.
func (t *tx) accounts(stem string, entities []digest.Key) []*account {
	byDocument := map[digest.Key]*account{}
	var (
		document, fact       digest.Key
		predicate, id, other int64
		isSubject            bool
		otherType            string
		citations            sqlite.Citations
	)
	t.query(`SELECT s.document, f.key, f.id, f.predicate, f.subject = e.id, coalesce(o.id, 0), coalesce(o.type, ''), citations
		FROM json_each(?1) j CROSS JOIN entities e ON e.key = j.value
		CROSS JOIN facts f ON (f.subject = e.id OR f.object = e.id) AND f.stance = ''
		CROSS JOIN supports s ON s.fact = f.id AND s.read AND +s.part IN (SELECT rowid FROM mentions(?2))
		LEFT JOIN entities o ON o.id = iif(f.subject = e.id, f.object, f.subject)`,
		list(entities), stemKey(stem).String()).each(func() {
		a := byDocument[document]
		if a == nil {
			a = &account{document: document, Account: resolve.Account{Objects: map[int64][]int64{}}}
			byDocument[document] = a
		}
		a.Facts, a.facts = append(a.Facts, id), append(a.facts, fact)
		if other != 0 && !t.rules().IsPlace(otherType) {
			a.Company = append(a.Company, other)
		}
		if isSubject {
			a.Objects[predicate] = append(a.Objects[predicate], cmp.Or(other, -id))
		}
		for _, c := range citations {
			a.placements = append(a.placements, c.Claimant)
		}
	}, &document, &fact, &id, &predicate, &isSubject, &other, &otherType, &citations)
	var all []*account
	for _, key := range sortedKeys(byDocument) {
		all = append(all, byDocument[key])
	}
	return all
}

// locate finds the first chunk that makes an account.
func (t *tx) locate(a *account) *account {
	if a.chunk == "" {
		t.query(`SELECT chunk, d.path FROM json_each(?) j CROSS JOIN placements p ON p.id = j.value
			CROSS JOIN documents d ON d.id = p.document ORDER BY start LIMIT 1`, list(a.placements)).one(&a.chunk, &a.path)
		slices.Sort(a.facts)
	}
	return a
}

func (a *account) side(name resolve.NameID) side {
	return side{Name: name, Document: a.path, Facts: a.facts[:min(len(a.facts), namesakeFacts)]}
}
