package ledger

import (
	"context"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
)

// Guidance tells which guideline passages bear on a chunk today.
type Guidance func(graph.Chunk) (string, error)

// Stale returns the chunks that were read under another fingerprint or other guidance. A nil guidance trusts the
// last MarkStale, which is far quicker. Escalated chunks may have the agent's fingerprint instead.
func (l *Ledger) Stale(ctx context.Context, fingerprint, agent string, guidance Guidance) (chunks []graph.ChunkID, err error) {
	marked := "stale = 1"
	if guidance != nil {
		marked = "0"
	}
	err = l.read(ctx, func(t *tx) {
		// Stepping from one fingerprint to the next passes over the many chunks that are not stale.
		const next = "SELECT fingerprint FROM readings WHERE fingerprint > ? ORDER BY fingerprint LIMIT 1"
		for then := ""; t.query(next, then).one(&then); {
			which := "1"
			switch then {
			case givenFingerprint, unreadFingerprint:
				continue
			case fingerprint:
				which = marked
			case agent:
				which = marked + " OR doubt IS NOT 0"
			}
			chunks = append(chunks, column[graph.ChunkID](
				t.query("SELECT chunk FROM readings r WHERE fingerprint = ? AND ("+which+") AND "+isPlaced, then))...)
		}
		if guidance != nil {
			chunks = append(chunks, t.outdated(guidance)...)
		}
	})
	slices.Sort(chunks)
	return slices.Compact(chunks), err
}

// MarkStale records which chunks a change of guidance bears on.
func (l *Ledger) MarkStale(ctx context.Context, guidance Guidance) error {
	return l.write(ctx, func(t *tx) {
		t.exec("UPDATE readings SET stale = 0 WHERE stale")
		for _, id := range t.outdated(guidance) {
			t.exec("UPDATE readings SET stale = 1 WHERE chunk = ?", id)
		}
	})
}

// MarkCued is MarkStale for a change that bears only on chunks with more than half of the words of one cue. A word is
// given by how it starts.
func (l *Ledger) MarkCued(ctx context.Context, cues [][]string, guidance Guidance) error {
	return l.write(ctx, func(t *tx) {
		cued := set[int64]{}
		for _, written := range cues {
			cue := make([]string, len(written))
			for i, word := range written {
				cue[i] = names.Unaccented(word)
			}
			cued.add(column[int64](t.query(`SELECT p.rowid FROM json_each(?) j CROSS JOIN passages('"' || j.value || '"*') p
				GROUP BY p.rowid HAVING 2 * count(*) > ?`, t.encode(cue), len(cue)))...)
		}
		marks := map[graph.ChunkID]bool{}
		t.compareGuidance(guidance, func(id graph.ChunkID, stale bool) { marks[id] = stale },
			" WHERE p.id IN (SELECT value FROM json_each(?))", list(sortedKeys(cued)))
		for id, stale := range marks {
			t.exec("UPDATE readings SET stale = ?1 WHERE chunk = ?2 AND stale != ?1", stale, id)
		}
	})
}

func (t *tx) outdated(guidance Guidance) (chunks []graph.ChunkID) {
	t.compareGuidance(guidance, func(id graph.ChunkID, stale bool) {
		if stale {
			chunks = append(chunks, id)
		}
	}, "")
	return chunks
}

func (t *tx) compareGuidance(guidance Guidance, visit func(id graph.ChunkID, stale bool), where string, args ...any) {
	var (
		id         graph.ChunkID
		text, then string
		lines      []contextLine
	)
	const guided = readable + " AND coalesce(doubt, 0) = 0 AND NOT " + isUnread // a local reader takes no guidance
	t.query("SELECT p.chunk, text, context, guidance FROM "+guided+where, args...).each(func() {
		now, err := guidance(graph.Chunk{Text: text, Context: texts(lines)})
		if t.ok(err) && t.ok(t.ctx.Err()) {
			visit(id, now != then)
		}
	}, &id, &text, decoded(&lines), &then)
}
