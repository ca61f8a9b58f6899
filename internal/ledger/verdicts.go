package ledger

import (
	"context"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/store"
)

// maxBlock is the most names that one name is compared with under one key.
const maxBlock = 32

// Questions is near matches that have no verdict yet.
type Questions struct {
	Pairs [][2]graph.Mention
	// through is the last stem whose near matches are all here or judged.
	through store.Key
}

// Questions returns about limit pairs, or fewer at the end; done is set once there is nothing left to compare.
func (l *Ledger) Questions(ctx context.Context, limit int) (q Questions, done bool, err error) {
	const page = 1000
	err = l.read(ctx, func(t *tx) {
		asked := map[resolve.Link]bool{}
		for t.ok(ctx.Err()) {
			keys := column[store.Key](t.query("SELECT stem FROM unjudged WHERE stem > ? ORDER BY stem LIMIT ?", q.through, page))
			for _, key := range keys {
				if len(q.Pairs) >= limit {
					return
				}
				q.Pairs, q.through = append(q.Pairs, t.nearMatches(key, asked)...), key
			}
			if len(keys) < page {
				return
			}
		}
	})
	return q, q.through == 0, err
}

func (t *tx) names(stem store.Key) (all []*resolve.Name) {
	t.query("SELECT names FROM stems WHERE id = ?", stem).one(decoded(&all))
	return all
}

func (t *tx) nearMatches(key store.Key, asked map[resolve.Link]bool) (pairs [][2]graph.Mention) {
	own := t.names(key)
	for _, block := range resolve.Blocks(own) {
		others := t.query("SELECT stem FROM blocks WHERE block = ? AND stem != ? LIMIT ?", block, key, maxBlock)
		for _, other := range column[store.Key](others) {
			for _, b := range t.names(other) {
				i := slices.IndexFunc(own, func(a *resolve.Name) bool { return resolve.Near(a, b) })
				if i < 0 {
					continue
				}
				link := resolve.Verdict(own[i].Stem, b.Stem)
				if !asked[link] && !t.query("SELECT 1 FROM verdicts WHERE a = ? AND b = ?", link.A, link.B).one(new(int)) {
					pair := [2]graph.Mention{own[i].Mention(), b.Mention()}
					if link.A == b.Stem {
						pair[0], pair[1] = pair[1], pair[0]
					}
					asked[link], pairs = true, append(pairs, pair)
				}
			}
		}
	}
	return pairs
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
	return l.write(ctx, func(t *tx) { t.exec("DELETE FROM unjudged WHERE stem <= ?", q.through) })
}
