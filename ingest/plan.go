package ingest

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/resolve"
)

// plan counts the chunks that a run would read, and draws a sample of them. Only the feeder uses it.
type plan struct {
	counted  map[digest.Key]struct{}
	estimate graph.Usage
	size     int
	// sample holds the chunks with the least ids. Ids are hashes, so that is a fair draw in one pass.
	sample []drawn
}

// planned is a chunk that a run would read.
type planned struct {
	id       graph.ChunkID
	chunk    graph.Chunk
	source   string
	document *ledger.Document // nil in a refresh
	position int
	then     func(graph.Reading, error)
}

type drawn struct {
	planned
	estimate graph.Usage
}

func newPlan(size int) *plan { return &plan{counted: map[digest.Key]struct{}{}, size: size} }

func (j *run) consider(ctx context.Context, p planned) {
	pass := func(p planned) {
		err := errSkipped
		if j.options.DryRun {
			err = nil
		}
		j.change(func() { p.then(graph.Reading{}, err) })
	}
	key := digest.Of(string(p.id))
	if _, ok := j.plan.counted[key]; ok {
		j.change(func() { j.report.ReusedChunks++ })
		pass(p)
		return
	}
	estimate, err := j.Extractor.Estimate(ctx, p.chunk)
	j.abort(ctx, err)
	j.plan.counted[key] = struct{}{}
	j.plan.estimate.Add(estimate)

	sample := j.plan.sample
	i, _ := slices.BinarySearchFunc(sample, p.id, func(d drawn, id graph.ChunkID) int { return cmp.Compare(d.id, id) })
	if sample = slices.Insert(sample, i, drawn{p, estimate}); len(sample) > j.plan.size {
		pass(sample[j.plan.size].planned)
		sample = sample[:j.plan.size]
	}
	j.plan.sample = sample
}

// conclude reports the estimate, or reads the sample and projects from it.
func (j *run) conclude(ctx context.Context) {
	whole := j.plan.estimate
	whole.Cost = llm.Cost(j.Config.Model.Prices, whole)
	if j.options.DryRun {
		j.change(func() { j.report.Usage, j.report.Chunks = whole, len(j.plan.counted) })
		return
	}
	began := time.Now()
	var expected, actual graph.Usage
	facts := []graph.Fact{}
	for _, d := range j.plan.sample {
		j.dispatch(ctx, d.id, d.chunk, d.source, func(reading graph.Reading, err error) {
			if d.then(reading, err); err == nil {
				expected.Add(d.estimate)
				actual.Add(reading.Usage)
				facts = append(facts, d.facts(reading)...)
			}
		})
	}
	_ = j.workers.Wait() // they report through the run
	slices.SortStableFunc(facts, func(a, b graph.Fact) int { return cmp.Compare(a.Subject, b.Subject) })
	j.change(func() {
		j.report.Sampled = facts
		if expected.InputTokens == 0 {
			return
		}
		times := float64(whole.InputTokens) / float64(expected.InputTokens)
		scale := func(n int) int { return int(math.Round(float64(n) * times)) }
		j.report.Projection = &Projection{
			Chunks:  len(j.plan.counted),
			Seconds: time.Since(began).Seconds() * times,
			Usage: graph.Usage{
				Calls:       int(math.Round(float64(actual.Calls*whole.Calls) / float64(max(1, expected.Calls)))),
				InputTokens: scale(actual.InputTokens), OutputTokens: scale(actual.OutputTokens),
				CachedTokens: scale(actual.CachedTokens), WastedTokens: scale(actual.WastedTokens), Cost: actual.Cost * times,
			},
		}
	})
}

// facts shows a reading's claims with their evidence. Its document may still wait for other chunks.
func (p planned) facts(reading graph.Reading) (facts []graph.Fact) {
	if p.document == nil {
		return nil
	}
	doc, piece := p.document, p.document.Pieces[p.position]
	for _, c := range reading.Claims {
		f := graph.Fact{
			Subject: c.Subject, SubjectType: c.SubjectType, Predicate: c.Predicate, Object: c.Object,
			ObjectType: c.ObjectType, Value: c.Value, Qualifiers: c.Qualifiers, Sources: 1,
		}
		for _, span := range (resolve.Chunk{Start: piece.Start, Context: piece.Context}).Evidence(c) {
			f.Evidence = append(f.Evidence, graph.Evidence{
				Document: doc.ID, Start: span.Start, End: span.End, Quote: doc.Text[span.Start:span.End],
				Page: resolve.Page(doc.Pages, span.Start),
			})
		}
		facts = append(facts, f)
	}
	return facts
}
