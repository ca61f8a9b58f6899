package ingest

import (
	"context"
	"errors"
	"slices"

	"github.com/relata/relata/graph"
)

const (
	pairsPerCall = 100
	// nearMatches is the source under which a failure to judge is listed.
	nearMatches = "near matches"
)

// judge asks the model about similar names. It waits for the end of a run, when one call can take many pairs.
func (j *run) judge(ctx context.Context) error {
	for first := true; j.going(); first = false {
		var unjudged [][2]graph.Mention
		err := j.phase(ctx, "judge names", func(f feed) (err error) {
			if first {
				f.retry(nearMatches)
			}
			if unjudged, err = j.Ledger.Unjudged(ctx, pairsPerCall*j.Config.Extract.Concurrency); err != nil {
				return err
			}
			for pairs := range slices.Chunk(unjudged, pairsPerCall) {
				f.send(judgement(pairs))
			}
			return nil
		})
		if err != nil || len(unjudged) == 0 || j.unjudged || j.commit.err != nil {
			return err
		}
	}
	return nil
}

// judgement is pairs of names to ask about.
type judgement [][2]graph.Mention

func (pairs judgement) apply(_ context.Context, j *run) { j.queue = append(j.queue, pairs) }

func (pairs judgement) do(ctx context.Context, w worker) event {
	if w.running.Err() != nil {
		return judged{err: errSkipped}
	}
	same, usage, err := w.Judge.Judge(ctx, pairs)
	return judged{pairs, same, usage, err}
}

type judged struct {
	pairs judgement
	same  []bool
	usage graph.Usage
	err   error
}

func (v judged) apply(ctx context.Context, j *run) {
	j.spend(v.usage)
	err := j.classify(ctx, v.err, nearMatches)
	if err == nil {
		j.batch.pairs, j.batch.same = append(j.batch.pairs, v.pairs...), append(j.batch.same, v.same...)
		j.batch.weight += len(v.pairs)
		return
	}
	if j.unjudged = true; !errors.Is(err, errSkipped) {
		failure{Source: nearMatches, Cause: err.Error()}.apply(ctx, j)
	}
}
