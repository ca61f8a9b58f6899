package ingest

import (
	"context"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
)

// Refresh reads chunks of current documents again. A chunk keeps its old claims until it has new ones.
func (r *Runner) Refresh(
	ctx context.Context, chunks []graph.ChunkID, options Options, diff *ledger.Diff,
) (Report, error) {
	return r.do(ctx, options, diff, func(j *run) error {
		err := j.phase(ctx, "refresh", func(f feed) error {
			f.send(total(len(chunks)))
			for _, id := range chunks {
				if !f.going() {
					break
				}
				placed, err := r.Ledger.Chunk(id)
				if err != nil {
					return err
				}
				f.send(reread{id, placed})
			}
			return nil
		})
		if err != nil {
			return err
		}
		return j.conclude(ctx)
	})
}

// reread is a chunk to read although it has a reading.
type reread struct {
	id graph.ChunkID
	ledger.Placed
}

func (c reread) apply(ctx context.Context, j *run) {
	if j.tasks[c.id] != nil {
		j.progress.Done++ // it was listed twice
		return
	}
	j.read(ctx, extraction{c.id, c.Chunk}, use{document: c.Document, source: c.Source, position: c.Position, share: 1})
}
