package ingest

import (
	"context"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
)

// Refresh reads chunks of current documents again. A chunk keeps its old claims until it has new ones.
func (r *Runner) Refresh(ctx context.Context, chunks []graph.ChunkID, options Options, diff *ledger.Diff) (Report, error) {
	return r.do(ctx, options, diff, func(j *run) error {
		j.change(func() { j.progress.Total = int64(len(chunks)) })
		for _, id := range chunks {
			if !j.going() {
				return nil
			}
			placed, err := r.Ledger.Chunk(id)
			if err != nil {
				return err
			}
			then := func(reading graph.Reading, err error) {
				j.note(placed.Source, ledger.ChunkPlace(placed.Document, placed.Source, placed.Position), reading, err)
				j.progress.Done++
				// The chunk still has its old reading, so the workspace has no failure to remember.
				j.batch.Failures = nil
			}
			if j.plan != nil {
				j.consider(ctx, planned{id: id, chunk: placed.Chunk, source: placed.Source, then: then})
			} else {
				j.dispatch(ctx, id, placed.Chunk, placed.Source, then)
			}
		}
		if j.plan != nil {
			j.conclude(ctx)
		}
		return nil
	})
}
