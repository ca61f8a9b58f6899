package ingest

import (
	"context"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
)

// Refresh reads chunks of current documents again. A chunk keeps its old claims until it has new ones. It also reads
// any other chunk of those documents whose brief, as a result, no longer supplies what it borrowed.
func (r *Runner) Refresh(
	ctx context.Context, chunks []graph.ChunkID, options Options, diff *ledger.Diff,
) (Report, error) {
	return r.do(ctx, options, diff, func(j *run) error {
		j.progress.Total = int64(len(chunks))
		if err := j.readAgain(ctx, "refresh", chunks, false); err != nil {
			return err
		}
		return j.conclude(ctx)
	})
}

func (j *run) readAgain(ctx context.Context, phase string, chunks []graph.ChunkID, escalate bool) error {
	selected := &selection{turns: map[graph.ChunkID]int{}, begun: map[graph.ChunkID]bool{}, escalate: escalate}
	for i, id := range slices.Backward(chunks) {
		selected.turns[id] = i + 1
	}
	l := j.Ledger
	return j.phase(ctx, phase, func(f feed) error {
		holders, err := l.Holders(ctx, chunks)
		for _, id := range holders {
			if err != nil || !f.going() {
				break
			}
			var doc ledger.Document
			if doc, err = l.Current(ctx, id); err == nil {
				f.send(reread{doc, selected})
			}
		}
		return err
	})
}

// selection is the chunks of a refresh. Turns never changes, and numbers them from 1.
type selection struct {
	turns    map[graph.ChunkID]int
	begun    map[graph.ChunkID]bool
	escalate bool
}

// reread is a document with chunks to read although they have readings.
type reread struct {
	ledger.Document
	*selection
}

func (d reread) apply(_ context.Context, j *run) {
	b := newBriefing(&d.Document, func(ctx context.Context, u use) {
		if id := u.id(); d.turns[id] == 0 || d.begun[id] {
			j.reuse(ctx, u)
			return
		}
		d.begun[u.id()], u.share = true, 1
		earlier, err := j.Ledger.Borrowing(u.id(), false)
		j.abort(err)
		x := u.extraction(earlier)
		x.escalate = d.escalate
		j.read(ctx, x, u)
	})
	slices.SortStableFunc(b.rest, func(x, y int) int { return d.turns[d.Pieces[x].Chunk] - d.turns[d.Pieces[y].Chunk] })
	j.ready = append(j.ready, b)
}
