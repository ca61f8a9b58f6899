package ingest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/verdict"
)

const (
	pairsPerCall = 100
	// nearMatches is the source under which a failure to judge is listed.
	nearMatches = "near matches"
	// Judging may take one token for every readingPerJudging spent on all else, which is a fifth of the whole. Any run
	// may spend leastAllowance, or a few short documents could never afford one call.
	readingPerJudging, leastAllowance = 4, 3000
)

// judging is what a run knows of its near matches.
type judging struct {
	unjudged bool // a call failed
	// passed holds the pairs that this run asked about in vain.
	passed map[verdict.Pair]bool
	// refusedBefore holds those that the provider refused in the last run, by pairPlace.
	refusedBefore map[string]bool
	tokens        int
}

func pairPlace(q verdict.Question) string {
	return fmt.Sprintf("%q and %q", q.Sides[0].Name, q.Sides[1].Name)
}

// judge asks the model about similar names and predicates. It waits for the end of a run, when one call can take many
// pairs, and goes round again because verdicts raise new questions.
func (j *run) judge(ctx context.Context) error {
	w := j.weigher()
	if j.estimate != nil || j.commit.err != nil || ctx.Err() != nil {
		return nil
	} else if w == nil || j.Config.Extract.SkipNearMatches || j.capped {
		return j.Ledger.Pair(ctx)
	}
	judged, other, err := j.Ledger.Spent(ctx)
	allowance, stale := max(leastAllowance, other/readingPerJudging-judged), ""
	if j.Rejudge {
		stale = w.ModelName()
	}
	// What earlier runs set aside gets what is left of this run's own share, so a run that reads nothing asks nothing.
	own := (j.report.InputTokens + j.report.OutputTokens) / readingPerJudging
	for first := true; err == nil && j.going() && !j.unjudged; first = false {
		round := asking{j.Runner, w, allowance - j.tokens, first}
		passed, pairs, dealt := maps.Clone(j.passed), []verdict.Pair(nil), 0
		err = j.phase(ctx, "judge names", func(f feed) (err error) {
			if first {
				f.retry(nearMatches)
			}
			if err := j.Ledger.Pair(ctx); err != nil {
				return err
			}
			if pairs, err = j.Ledger.Unjudged(ctx, stale); err == nil && len(pairs) == 0 && own > 0 {
				pairs, err = j.Ledger.SetAside(ctx, pairsPerCall)
				round.left, round.first, own = min(round.left, own-allowance+round.left), false, 0
			}
			if err != nil {
				return err
			}
			pairs = slices.DeleteFunc(pairs, func(pair verdict.Pair) bool { return passed[pair] })
			dealt, err = round.send(ctx, f, pairs)
			return err
		})
		if len(pairs) == 0 {
			break
		}
		for _, pair := range pairs[:dealt] {
			j.passed[pair] = true
		}
	}
	return err
}

// asking is one round of questions, and the tokens that it may still spend.
type asking struct {
	*Runner
	weigher weigher
	left    int
	// first keeps some tokens back for the questions that its verdicts raise, which matter more than its last ones.
	first bool
}

// send has the pairs judged in order, and returns how many it dealt with. Those that the allowance does not reach are
// set aside, or after a first round left for the next.
func (a asking) send(ctx context.Context, f feed, all []verdict.Pair) (int, error) {
	if a.first {
		a.left -= a.left / 8
	}
	for pairs := all; len(pairs) > 0 && f.going(); {
		n := 1
		for n < min(len(pairs), pairsPerCall) && (pairs[n].Kind == verdict.Predicates) == (pairs[0].Kind == verdict.Predicates) {
			n++
		}
		questions, err := a.Ledger.Questions(ctx, pairs[:n])
		if err != nil {
			return 0, err
		}
		afforded := len(questions)
		for !a.Rejudge && afforded > 0 && a.weigher.Tokens(questions[:afforded]) > a.left {
			afforded = afforded * 9 / 10
		}
		if afforded > 0 {
			a.left -= a.weigher.Tokens(questions[:afforded])
			f.send(judgement(questions[:afforded]))
		}
		if afforded < len(questions) {
			rest := pairs[slices.Index(pairs, questions[afforded].Pair):]
			if a.first {
				return len(all) - len(rest), nil
			}
			f.send(setAside(rest))
			break
		}
		pairs = pairs[n:]
	}
	return len(all), nil
}

// setAside is pairs that wait for a run with tokens to spare, or for `refresh --stale`.
type setAside []verdict.Pair

func (pairs setAside) apply(_ context.Context, j *run) {
	for _, pair := range pairs {
		j.batch.Judged.Verdicts = append(j.batch.Judged.Verdicts, verdict.Verdict{Pair: pair})
	}
	j.batch.weight++
}

// judgement is the questions of one call.
type judgement []verdict.Question

func (questions judgement) apply(_ context.Context, j *run) { j.queue = append(j.queue, questions) }

func (questions judgement) do(ctx context.Context, w worker) event {
	if w.running.Err() != nil {
		return judged{err: errSkipped}
	}
	answers, usage, err := w.weigher().Weigh(ctx, questions)
	return judged{questions, answers, usage, err}
}

type judged struct {
	questions judgement
	answers   []verdict.Answer
	usage     graph.Usage
	err       error
}

func (v judged) apply(ctx context.Context, j *run) {
	tokens, b := v.usage.InputTokens+v.usage.OutputTokens, &j.batch.Judged
	j.tokens, b.Tokens = j.tokens+tokens, b.Tokens+tokens
	if j.spend(v.usage); errors.Is(v.err, llm.ErrRefused) {
		j.refuse(v.questions, v.err)
		return
	}
	err := j.classify(ctx, v.err, nearMatches)
	if err == nil {
		b.Model = j.weigher().ModelName()
		for i, q := range v.questions {
			b.Verdicts = append(b.Verdicts, q.Answered(v.answers[i]))
		}
		j.batch.weight += len(v.questions)
		return
	}
	if j.unjudged = true; !errors.Is(err, errSkipped) {
		failure{Source: nearMatches, Cause: err.Error()}.apply(ctx, j)
	}
}

// refuse narrows a refusal down to the pairs that cause it. Those get no verdict, since a refusal is not "different".
// It fails only the run that first meets it, or no run could ever succeed.
func (j *run) refuse(questions judgement, cause error) {
	if j.streak++; j.streak > 2*pairsPerCall {
		j.stop(hint.Add(fmt.Errorf("the provider refuses to compare any names: %w", cause), "set extract.skip_near_matches"))
	}
	if half := len(questions) / 2; half > 0 {
		j.queue = append(j.queue, questions[:half], questions[half:])
		return
	}
	f := graph.Failure{Source: nearMatches, Place: pairPlace(questions[0]), Cause: cause.Error()}
	j.batch.Failures = append(j.batch.Failures, f)
	if j.batch.weight++; j.refusedBefore[f.Place] {
		j.report.Warnings = append(j.report.Warnings, describe([]graph.Failure{f}).Error())
	} else {
		j.report.Failures = append(j.report.Failures, f)
	}
}
