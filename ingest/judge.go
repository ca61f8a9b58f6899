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
func (j *run) judge(ctx context.Context) {
	j.retry(nearMatches)
	for answered := true; answered && j.going(); {
		questions, done, err := j.Ledger.Questions(ctx, pairsPerCall*j.Config.Extract.Concurrency)
		if err != nil || done {
			j.abort(ctx, err)
			return
		}
		for pairs := range slices.Chunk(questions.Pairs, pairsPerCall) {
			j.workers.Go(func() error {
				if !j.ask(ctx, pairs) {
					j.change(func() { answered = false })
				}
				return nil
			})
		}
		_ = j.workers.Wait() // they report through the run
		if answered {
			j.abort(ctx, j.Ledger.Answered(ctx, questions))
		}
	}
}

func (j *run) ask(ctx context.Context, pairs [][2]graph.Mention) bool {
	same, usage, err := j.Extractor.Judge(ctx, pairs)
	j.change(func() {
		j.spend(usage)
		if err = j.classify(ctx, err, nearMatches); err != nil && !errors.Is(err, errSkipped) {
			j.fail(nearMatches, "", err)
		}
	})
	if err == nil {
		err = j.Ledger.Answer(context.WithoutCancel(ctx), pairs, same, j.diff)
		j.abort(ctx, err)
	}
	return err == nil
}

// abort stops the run if the ledger failed.
func (j *run) abort(ctx context.Context, err error) {
	if ctx.Err() != nil {
		j.stop(errInterrupted)
	} else if err != nil {
		j.stop(err)
	}
}

// retry clears a source's recorded failures, now that it is being tried again.
func (j *run) retry(source string) {
	if j.troubled[source] {
		j.change(func() { j.batch.Retried = append(j.batch.Retried, source) })
	}
}
