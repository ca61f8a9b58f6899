package ingest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/llm"
)

const (
	pairsPerCall = 100
	// nearMatches is the source under which a failure to judge is listed.
	nearMatches = "near matches"
)

// judging is what a run knows of its near matches.
type judging struct {
	unjudged bool // a call failed
	// These hold the pairs that the provider refused, in this run and in the last, by pairPlace.
	refused, refusedBefore map[string]bool
}

func pairPlace(pair [2]graph.Mention) string {
	return fmt.Sprintf("%q and %q", pair[0].Name, pair[1].Name)
}

// judge asks the model about similar names. It waits for the end of a run, when one call can take many pairs.
func (j *run) judge(ctx context.Context) error {
	for first := true; j.going(); first = false {
		var pairs [][2]graph.Mention
		refused := maps.Clone(j.refused)
		err := j.phase(ctx, "judge names", func(f feed) (err error) {
			if first {
				f.retry(nearMatches)
			}
			if pairs, err = j.Ledger.Unjudged(ctx, len(refused)+pairsPerCall*j.Config.Extract.Concurrency); err != nil {
				return err
			}
			pairs = slices.DeleteFunc(pairs, func(pair [2]graph.Mention) bool { return refused[pairPlace(pair)] })
			for call := range slices.Chunk(pairs, pairsPerCall) {
				f.send(judgement(call))
			}
			return nil
		})
		if err != nil || len(pairs) == 0 || j.unjudged {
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
	if j.spend(v.usage); errors.Is(v.err, llm.ErrRefused) {
		j.refuse(v.pairs, v.err)
		return
	}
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

// refuse narrows a refusal down to the pairs that cause it. Those get no verdict, since a refusal is not "different".
// It fails only the run that first meets it, or no run could ever succeed.
func (j *run) refuse(pairs judgement, cause error) {
	if j.streak++; j.streak > 2*pairsPerCall {
		j.stop(fmt.Errorf("the provider refuses to compare any names; set extract.skip_near_matches: %w", cause))
	}
	if half := len(pairs) / 2; half > 0 {
		j.queue = append(j.queue, pairs[:half], pairs[half:])
		return
	}
	f := graph.Failure{Source: nearMatches, Place: pairPlace(pairs[0]), Cause: cause.Error()}
	j.refused[f.Place], j.batch.Failures = true, append(j.batch.Failures, f)
	if j.batch.weight++; j.refusedBefore[f.Place] {
		j.report.Warnings = append(j.report.Warnings, describe([]graph.Failure{f}).Error())
	} else {
		j.report.Failures = append(j.report.Failures, f)
	}
}
