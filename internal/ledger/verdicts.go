package ledger

import (
	"context"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/resolve"
)

// maxBlock is the most names that one name is compared with under one key.
const maxBlock = 32

// Questions is near matches that have no verdict yet.
type Questions struct {
	Pairs [][2]graph.Mention
	// through is the last block whose near matches are all here or judged.
	through digest.Key
}

// Questions returns about limit pairs, or fewer at the end; done is set once there is nothing left to compare.
func (l *Ledger) Questions(ctx context.Context, limit int) (q Questions, done bool, err error) {
	err = l.read(ctx, func(t *tx) {
		asked := map[resolve.Link]bool{}
		for len(q.Pairs) < limit && t.ok(ctx.Err()) {
			var block digest.Key
			var newcomers []blocked
			var b blocked
			t.query(`SELECT block, stem, coalesce(name, '') FROM unjudged LEFT JOIN blocks USING (block, stem)
				WHERE block = (SELECT min(block) FROM unjudged WHERE block > ?)`, q.through).
				each(func() { newcomers = append(newcomers, b) }, &block, &b.key, &b.stem)
			if len(newcomers) == 0 {
				return
			}
			q.Pairs, q.through = append(q.Pairs, t.nearMatches(block, newcomers, asked)...), block
		}
	})
	return q, q.through == 0, err
}

func (t *tx) names(stem digest.Key) (all []*resolve.Name) {
	t.query("SELECT names FROM stems WHERE id = ?", stem).one(decoded(&all))
	return all
}

// blocked is a member of a block. One that has left it has no stem.
type blocked struct {
	key  digest.Key
	stem string
}

// nearMatches compares the stems' texts first, and so reads the names of very few.
func (t *tx) nearMatches(block digest.Key, newcomers []blocked, asked map[resolve.Link]bool) (pairs [][2]graph.Mention) {
	var members []blocked
	var shapes []resolve.Shape
	var b blocked
	t.query("SELECT stem, name FROM blocks WHERE block = ? LIMIT ?", block, maxBlock+1).each(func() {
		members, shapes = append(members, b), append(shapes, resolve.ShapeOf(b.stem))
	}, &b.key, &b.stem)
	for _, own := range newcomers {
		shape := resolve.ShapeOf(own.stem)
		for i, other := range members {
			if own.stem == "" || other.key == own.key || !shape.Like(shapes[i], true) {
				continue
			}
			link := resolve.Verdict(own.stem, other.stem)
			if asked[link] || t.query("SELECT 1 FROM verdicts WHERE a = ? AND b = ?", link.A, link.B).one(new(int)) {
				continue
			}
			if pair, ok := nearPair(t.names(stemKey(link.A)), t.names(stemKey(link.B))); ok {
				asked[link], pairs = true, append(pairs, pair)
			}
		}
	}
	return pairs
}

func nearPair(first, second []*resolve.Name) ([2]graph.Mention, bool) {
	for _, a := range first {
		if i := slices.IndexFunc(second, func(b *resolve.Name) bool { return resolve.Near(a, b) }); i >= 0 {
			return [2]graph.Mention{a.Mention(), second[i].Mention()}, true
		}
	}
	return [2]graph.Mention{}, false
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

// Answered moves past questions that all have their verdicts.
func (l *Ledger) Answered(ctx context.Context, q Questions) error {
	return l.write(ctx, func(t *tx) { t.exec("DELETE FROM unjudged WHERE block <= ?", q.through) })
}
