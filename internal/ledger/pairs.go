package ledger

import (
	"context"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/resolve"
)

// maxBlock is the most stems that one is compared with under one key.
const maxBlock = 1000

// member is a stem in a block.
type member struct {
	stem  string
	shape resolve.Shape
}

// pair finds again the near matches of stems whose names have changed.
func (r *round) pair(stems []*stem) {
	joined := map[digest.Key][]*stem{}
	for _, s := range stems {
		for _, block := range s.blocks {
			r.exec("DELETE FROM blocks WHERE block = ? AND stem = ?", block, s.id)
		}
		if len(s.blocks) > 0 {
			r.exec("DELETE FROM pairs WHERE a = ?1 OR b = ?1", s.text)
		}
		for _, block := range resolve.Blocks(s.names) {
			joined[block] = append(joined[block], s)
		}
	}
	blocks := sortedKeys(joined)
	members := r.members(blocks)
	inserts := r.inserter("blocks", 2)
	for _, block := range blocks {
		others := members[block]
		for _, s := range joined[block] {
			inserts.add(int64(block), s.id)
			if len(others)+len(joined[block]) == 1 {
				break
			}
			shape := resolve.ShapeOf(s.text)
			for _, other := range others[:min(len(others), maxBlock)] {
				// The stems' texts are compared first, so that the names of very few are read.
				if shape.Like(other.shape, true) {
					r.addPair(resolve.Verdict(s.text, other.stem))
				}
			}
			others = append(others, member{s.text, shape})
		}
	}
	inserts.flush()
}

func (t *tx) members(blocks []digest.Key) map[digest.Key][]member {
	members := map[digest.Key][]member{}
	var block digest.Key
	var text string
	t.query(`SELECT j.value, s.stem FROM json_each(?1) j
		CROSS JOIN stems s ON s.id IN (SELECT stem FROM blocks WHERE block = j.value LIMIT ?2)`, list(blocks), maxBlock).
		each(func() { members[block] = append(members[block], member{text, resolve.ShapeOf(text)}) }, &block, &text)
	return members
}

func (t *tx) addPair(link resolve.Link) {
	if _, _, near := t.nearNames(link); near {
		t.exec("INSERT OR IGNORE INTO pairs VALUES (?, ?)", link.A, link.B)
	}
}

// nearNames returns the first two names that make a link's stems a near match.
func (t *tx) nearNames(link resolve.Link) (a, b *resolve.Name, near bool) {
	others := t.names(link.B)
	for _, a := range t.names(link.A) {
		if i := slices.IndexFunc(others, func(b *resolve.Name) bool { return resolve.Near(a, b) }); i >= 0 {
			return a, others[i], true
		}
	}
	return nil, nil, false
}

// Unjudged returns up to limit near matches that have no verdict yet.
func (l *Ledger) Unjudged(ctx context.Context, limit int) (pairs [][2]graph.Mention, err error) {
	err = l.read(ctx, func(t *tx) {
		var link resolve.Link
		t.query(`SELECT a, b FROM pairs p WHERE NOT EXISTS (SELECT 1 FROM verdicts v WHERE v.a = p.a AND v.b = p.b)
			ORDER BY a, b LIMIT ?`, limit).each(func() {
			if a, b, near := t.nearNames(link); near {
				pairs = append(pairs, [2]graph.Mention{a.Mention(), b.Mention()})
			}
		}, &link.A, &link.B)
	})
	return pairs, err
}

// Answer records the model's verdict on each of the pairs, and joins the names that it took for one.
func (l *Ledger) Answer(ctx context.Context, pairs [][2]graph.Mention, same []bool, diff *Diff) error {
	return l.write(ctx, func(t *tx) {
		d := t.derivation()
		for i, pair := range pairs {
			link := resolve.Verdict(resolve.StemOf(pair[0].Name), resolve.StemOf(pair[1].Name))
			if t.exec("INSERT OR IGNORE INTO verdicts VALUES (?, ?, ?)", link.A, link.B, same[i]) > 0 && same[i] {
				d.link(insertLink, link, 0)
			}
		}
		d.run()
		d.report(diff)
	})
}
