package ledger

import (
	"context"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/verdict"
)

// A block's pairs are a function of its members, and are found again whenever one comes, goes or changes. So they do
// not depend on the order of arrival. That waits for the end of a run, when many stems share the work.

// One transaction pairs up to pairingShare stems, which bounds how long a decision waits. The more it takes, the fewer
// times a block is compared. It works a page at a time, which bounds memory.
const pairingShare, pairingPage = 48_000, 8000

// Pair brings the candidates for judging up to date with the graph.
func (l *Ledger) Pair(ctx context.Context) (err error) {
	for more := true; more && err == nil; {
		err = l.write(ctx, func(t *tx) { more = t.pairPage() })
	}
	return err
}

func (t *tx) pairAll() {
	for more := true; more && t.ok(t.ctx.Err()); {
		more = t.pairPage()
	}
}

// pairing is one transaction's work.
type pairing struct {
	*tx
	profiles  map[int64]*resolve.Profile
	onlyParts map[string]partID
	pairs     *inserter
}

func (t *tx) pairPage() (more bool) {
	ids := column[int64](t.query("SELECT stem FROM unpaired LIMIT ?", pairingShare))
	p := &pairing{
		tx: t, profiles: map[int64]*resolve.Profile{}, onlyParts: map[string]partID{},
		pairs: t.inserter("pairs", 7),
	}
	if len(ids) > 0 {
		t.exec("DELETE FROM unpaired WHERE stem <= ?", ids[len(ids)-1])
	}
	var stems int
	t.query("SELECT coalesce(max(id), 0) FROM stems").one(&stems)
	if len(ids) > min(stems/4, pairingShare-1) {
		// Each look-up below would otherwise search every segment that the run has left.
		t.exec("INSERT INTO mentions (mentions) VALUES ('optimize')")
	}
	var blocks []resolve.Block
	for page := range slices.Chunk(ids, pairingPage) {
		p.forget()
		blocks = append(blocks, p.reblock(page)...)
	}
	slices.Sort(blocks)
	for page := range slices.Chunk(slices.Compact(blocks), pairingPage) {
		p.forget()
		p.compare(page)
	}
	if more = len(ids) == pairingShare; !more {
		p.pairPhrases()
	}
	p.pairs.flush()
	return more
}

func (p *pairing) forget() {
	if len(p.profiles) >= 2*pairingPage {
		clear(p.profiles)
	}
}

func (p *pairing) load(ids []int64) {
	var id int64
	var all resolve.Names
	ids = slices.DeleteFunc(slices.Clone(ids), func(id int64) bool { return p.profiles[id] != nil })
	p.query("SELECT s.id, names FROM json_each(?) j CROSS JOIN stems s ON s.id = j.value", list(ids)).
		each(func() { p.profiles[id] = resolve.ProfileOf(all) }, &id, &all)
}

// reblock puts stems in their blocks, and returns those that they were or are in.
func (p *pairing) reblock(ids []int64) []resolve.Block {
	members := map[resolve.Block][]int64{}
	for _, block := range column[resolve.Block](p.query(
		"DELETE FROM blocks WHERE stem IN (SELECT value FROM json_each(?)) RETURNING block", list(ids))) {
		members[block] = nil
	}
	same := map[int64][]string{}
	var id int64
	var link resolve.Link
	p.load(ids)
	p.query(`SELECT s.id, link FROM json_each(?) j CROSS JOIN stems s ON s.id = j.value
		CROSS JOIN links l ON l.stem = s.key AND origin = 0`, list(ids)).
		each(func() { same[id] = append(same[id], link.Other(p.profiles[id].Stem)) }, &id, decoded(&link))
	for _, id := range ids {
		if profile := p.profiles[id]; profile != nil {
			for _, block := range profile.Blocks(same[id]) {
				members[block] = append(members[block], id)
			}
		}
	}
	blocks, inserts := sortedKeys(members), p.inserter("blocks", 2)
	for _, block := range blocks {
		for _, id := range members[block] {
			inserts.add(int64(block), id)
		}
	}
	inserts.flush()
	return blocks
}

// compare finds the blocks' pairs again.
func (p *pairing) compare(blocks []resolve.Block) {
	p.exec("DELETE FROM pairs WHERE block IN (SELECT value FROM json_each(?))", list(blocks))
	members := p.members(blocks)
	wanted := set[int64]{}
	for _, ids := range members {
		wanted.add(ids...)
	}
	p.load(sortedKeys(wanted))
	for _, block := range sortedKeys(members) {
		var profiles []*resolve.Profile
		for _, id := range members[block] {
			// One that is gone or has changed is on a later page, which compares the block again.
			if p.profiles[id] != nil {
				profiles = append(profiles, p.profiles[id])
			}
		}
		if block.Own() && len(profiles) == 1 {
			p.pairWithin(block, profiles[0])
			continue
		}
		for _, c := range block.Candidates(profiles) {
			if c.Rank == resolve.Spelt || !p.readTogether(c.A, c.B) {
				p.add(block, verdict.Pair{A: c.A.Stem, B: c.B.Stem}, c)
			}
		}
	}
}

// members leaves out the blocks that have nothing to compare, or too much.
func (t *tx) members(blocks []resolve.Block) map[resolve.Block][]int64 {
	bySize := map[[2]int][]resolve.Block{}
	for _, block := range blocks {
		size := [2]int{2 - number(block.Own()), block.Most()}
		bySize[size] = append(bySize[size], block)
	}
	members := map[resolve.Block][]int64{}
	for size, blocks := range bySize {
		var block resolve.Block
		var id int64
		t.query(`SELECT j.value, b.stem FROM json_each(?1) j CROSS JOIN blocks b ON b.block = j.value
			WHERE (SELECT count(*) FROM (SELECT 1 FROM blocks WHERE block = j.value LIMIT ?3 + 1)) BETWEEN ?2 AND ?3`,
			list(blocks), size[0], size[1]).each(func() { members[block] = append(members[block], id) }, &block, &id)
	}
	return members
}

// readTogether reports whether two names are only in one document of one chunk, whose reader has had its say.
func (p *pairing) readTogether(a, b *resolve.Name) bool {
	repeated := func(t resolve.Tally) bool { return t.Documents > 1 }
	if slices.ContainsFunc(a.Spellings, repeated) || slices.ContainsFunc(b.Spellings, repeated) {
		return false
	}
	part, chunks := p.onlyPart(a.Stem), 0
	if part != 0 && part == p.onlyPart(b.Stem) {
		p.query(`SELECT count(*) FROM (SELECT 1 FROM placements
			WHERE document = (SELECT document FROM parts WHERE id = ?) LIMIT 2)`, part).one(&chunks)
	}
	return chunks == 1
}

// onlyPart returns 0 if several parts use the stem.
func (p *pairing) onlyPart(stem string) partID {
	part, known := p.onlyParts[stem]
	if !known {
		if all := column[partID](p.query("SELECT rowid FROM mentions(?) LIMIT 2", stemKey(stem).String())); len(all) == 1 {
			part = all[0]
		}
		p.onlyParts[stem] = part
	}
	return part
}

// side is where the evidence on one side of a pair is found.
type side struct {
	Name      resolve.NameID    `json:"name,omitzero"`
	Predicate resolve.Predicate `json:"predicate,omitzero"`
	// Document and Facts are set for a namesake.
	Document graph.DocumentID `json:"document,omitempty"`
	Facts    []digest.Key     `json:"facts,omitempty"`
}

func (p *pairing) add(block resolve.Block, pair verdict.Pair, c resolve.Candidate) {
	listed := c.Rank == resolve.Spelt && c.A.Shown() && c.B.Shown()
	p.insertPair(block, pair, c.Rank, listed, [2]side{{Name: c.A.NameID}, {Name: c.B.NameID}})
}

func (p *pairing) insertPair(block resolve.Block, pair verdict.Pair, rank resolve.Rank, listed bool, sides [2]side) {
	p.pairs.add(int64(block), pair.A, pair.B, int64(pair.Kind), int64(rank), listed, p.encode(sides))
}

// nameOf returns nil for a name that is gone.
func (t *tx) nameOf(id resolve.NameID) *resolve.Name {
	for _, n := range t.names(id.Stem) {
		if n.NameID == id {
			return n
		}
	}
	return nil
}
