package ingest

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract/reader"
	"github.com/relata/relata/internal/llm"
)

// In a cascade the local reader first reads all that is new. Only then is it known which chunks it doubts most, and
// those are read again by the agent. The ledger keeps the doubts, so a later run goes on where this one stopped.

const (
	// firstWave is how many chunks go first under a cap.
	firstWave = 16
	// priced is how many local chunks the saving is estimated from.
	priced = 50
)

// cascading is what a run knows of its cascade.
type cascading struct {
	sent   int
	capped bool
	// unseen counts, in a dry run, the chunks that the local reader has yet to read, and unseenUsage is what the agent
	// would spend on them all.
	unseen      int
	unseenUsage graph.Usage
}

// owed returns how many more chunks the agent may read.
func (r *Runner) owed(c graph.Cascade) int {
	return max(0, min(c.Doubted, reader.Allowance(*r.Config.Extract.Escalate, c.Local+c.Escalated)-c.Escalated))
}

// escalate has the agent read the most doubted chunks. Reaching a cap is one way for that to end, and no failure.
func (j *run) escalate(ctx context.Context) error {
	if j.Agent == nil || j.estimate != nil || !j.going() {
		return nil
	}
	split, err := j.Ledger.Split(ctx, reader.Doubtful)
	if err != nil || j.owed(split) == 0 {
		return err
	}
	chunks, err := j.Ledger.MostDoubted(ctx, j.owed(split))
	j.progress.Done, j.progress.Total = 0, int64(len(chunks))
	j.progress.Notice = fmt.Sprintf("The agent reads the chunks that the reader doubts most: up to %d.", len(chunks))
	// A document's chunks are queued together. Waves keep its lesser doubts from spending what greater ones need.
	wave := len(chunks)
	if j.options.MaxTokens > 0 || j.options.MaxCost > 0 {
		wave = firstWave
	}
	for ; len(chunks) > 0 && err == nil && j.going(); wave *= 2 {
		n := min(wave, len(chunks))
		err, chunks = j.readAgain(ctx, "escalate", chunks[:n], true), chunks[n:]
	}
	j.capped = errors.Is(context.Cause(j.running), llm.ErrBudget)
	return err
}

// extract reads a chunk. In a cascade, one that the agent has read before goes straight to it.
func (w worker) extract(ctx context.Context, x extraction) (graph.Reading, error) {
	escalated := x.escalate
	if w.Agent != nil && !escalated {
		var err error
		if _, escalated, err = w.Ledger.Doubt(x.id); err != nil {
			return graph.Reading{}, err
		}
	}
	if !escalated {
		return w.Extractor.Extract(ctx, x.chunk)
	}
	reading, err := w.Agent.Extract(ctx, x.chunk)
	if err == nil && reading.Refusal != "" && x.escalate {
		// The reader's claims stay, marked so that no later run sends the chunk again.
		refused := reading
		reading, err = w.Ledger.Reading(x.id)
		reading.Usage, reading.Guidance = refused.Usage, refused.Guidance
	}
	reading.Escalated = true
	return reading, err
}

// expect returns what reading a chunk is sure to cost.
func (j *run) expect(ctx context.Context, x extraction) (graph.Usage, error) {
	if j.Agent == nil {
		return j.Extractor.Estimate(ctx, x.chunk)
	}
	local, escalated, err := j.Ledger.Doubt(x.id)
	if err != nil || local {
		return graph.Usage{}, err
	}
	usage, err := j.Agent.Estimate(ctx, x.chunk)
	if escalated {
		j.sent++
		return usage, err
	}
	j.unseen++
	j.unseenUsage.Add(usage)
	return graph.Usage{}, err
}

// reportCascade gives the split and the saving. A dry run takes the whole share to be used, on chunks of mean cost.
func (j *run) reportCascade(ctx context.Context) error {
	if j.Agent == nil {
		return nil
	}
	c, err := j.Ledger.Split(ctx, reader.Doubtful)
	if err != nil {
		return err
	}
	all, err := j.price(ctx, c.Local)
	all.Add(j.unseenUsage)
	c.Local, c.Doubted, c.Sent, c.Capped = c.Local+j.unseen, c.Doubted+j.unseen, j.sent, j.capped
	if n := j.owed(c); j.options.DryRun && n > 0 {
		j.report.Add(j.part(all, n, c.Local))
		all = j.part(all, c.Local-n, c.Local)
		c.Local, c.Doubted, c.Escalated, c.Sent = c.Local-n, c.Doubted-n, c.Escalated+n, c.Sent+n
	}
	c.Saved, j.report.Cascade = j.part(all, 1, 1), &c
	return err
}

// price estimates what the agent would spend on the ledger's local chunks.
func (j *run) price(ctx context.Context, local int) (sum graph.Usage, err error) {
	chunks, err := j.Ledger.SomeLocal(ctx, priced)
	for i := 0; i < len(chunks) && err == nil; i++ {
		var usage graph.Usage
		usage, err = j.Agent.Estimate(ctx, chunks[i])
		sum.Add(usage)
	}
	return j.part(sum, local, max(1, len(chunks))), err
}

// part returns n parts in whole of an estimate, with its cost.
func (r *Runner) part(u graph.Usage, n, whole int) graph.Usage {
	scale := func(v int) int { return int(math.Round(float64(v) * float64(n) / float64(whole))) }
	u = graph.Usage{Calls: scale(u.Calls), InputTokens: scale(u.InputTokens), OutputTokens: scale(u.OutputTokens)}
	u.Cost = llm.Cost(r.Config.Model.Prices, u)
	return u
}
