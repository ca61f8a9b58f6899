package ingest

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/resolve"
)

// estimate counts the chunks that a run would read, and draws a sample of them.
type estimate struct {
	counted     map[digest.Key]struct{}
	whole       graph.Usage
	bytes, size int
	// sample holds the chunks with the least ids, in order. Ids are hashes, so that is a fair draw in one pass.
	sample []drawn

	// These are of the sample's chunks that have been read.
	expected, actual graph.Usage
	bytesRead        int
	facts            []graph.Fact
}

// drawn is a chunk of the sample.
type drawn struct {
	extraction
	use      use
	expected graph.Usage
}

func newEstimate(size int) *estimate {
	return &estimate{counted: map[digest.Key]struct{}{}, size: size, facts: []graph.Fact{}}
}

func (e *estimate) position(id graph.ChunkID) int {
	i, _ := slices.BinarySearchFunc(e.sample, id, func(d drawn, id graph.ChunkID) int { return cmp.Compare(d.id, id) })
	return i
}

func (j *run) count(ctx context.Context, x extraction, u use) {
	// A dry run reports a document as the real run would leave it, while in a sample it stays unread.
	e, passed := j.estimate, errSkipped
	if j.options.DryRun {
		passed = nil
	}
	key := digest.Of(string(x.id))
	if _, ok := e.counted[key]; ok {
		j.report.ReusedChunks++
		j.settle(u, "", passed)
		return
	}
	expected, err := j.expect(ctx, x)
	j.abort(err)
	e.counted[key] = struct{}{}
	e.whole.Add(expected)
	e.bytes += len(x.chunk.Text)
	if e.sample = slices.Insert(e.sample, e.position(x.id), drawn{x, u, expected}); len(e.sample) > e.size {
		j.settle(e.sample[e.size].use, "", passed)
		e.sample = e.sample[:e.size]
	}
}

// conclude reports the estimate of a dry run, or reads the sample and projects from it. Other runs need nothing.
func (j *run) conclude(ctx context.Context) error {
	e := j.estimate
	if e == nil {
		return nil
	}
	if j.options.DryRun {
		j.report.Usage, j.report.Chunks = e.whole, len(e.counted)-j.sent
		j.report.Cost = llm.Cost(j.Config.Model.Prices, e.whole)
		return nil
	}
	for _, d := range e.sample {
		j.enqueue(d.extraction, d.use)
	}
	began := time.Now()
	err := j.phase(ctx, "sample", func(feed) error { return nil })
	slices.SortStableFunc(e.facts, func(a, b graph.Fact) int { return cmp.Compare(a.Subject, b.Subject) })
	j.report.Sampled, j.report.Projection = e.facts, e.project(time.Since(began))
	return err
}

func (e *estimate) observe(id graph.ChunkID, reading graph.Reading) {
	d := e.sample[e.position(id)]
	e.expected.Add(d.expected)
	e.actual.Add(reading.Usage)
	e.bytesRead += len(d.chunk.Text)
	e.facts = append(e.facts, d.use.facts(reading)...)
}

func (e *estimate) project(took time.Duration) *Projection {
	whole, part := e.whole.InputTokens, e.expected.InputTokens
	if whole == 0 { // a reader that calls no model takes its time by the text
		whole, part = e.bytes, e.bytesRead
	}
	if part == 0 {
		return nil
	}
	times, actual := float64(whole)/float64(part), e.actual
	scale := func(n int) int { return int(math.Round(float64(n) * times)) }
	return &Projection{
		Chunks: len(e.counted), Seconds: took.Seconds() * times,
		Usage: graph.Usage{
			Calls:       int(math.Round(float64(actual.Calls*e.whole.Calls) / float64(max(1, e.expected.Calls)))),
			InputTokens: scale(actual.InputTokens), OutputTokens: scale(actual.OutputTokens),
			CachedTokens: scale(actual.CachedTokens), WastedTokens: scale(actual.WastedTokens),
			Cost: actual.Cost * times,
		},
	}
}

// facts shows a reading's claims with their evidence. Its document may still wait for other chunks.
func (u use) facts(reading graph.Reading) (facts []graph.Fact) {
	if u.version == nil {
		return nil
	}
	doc, piece := u.version.Document, u.version.Pieces[u.position]
	for _, c := range reading.Claims {
		f := graph.Fact{
			Subject: c.Subject, SubjectType: c.SubjectType, Predicate: c.Predicate, Object: c.Object,
			ObjectType: c.ObjectType, Value: c.Value, Qualifiers: c.Qualifiers, Confidence: c.Confidence, Sources: 1,
		}
		for _, span := range (resolve.Chunk{Start: piece.Start, Context: piece.Context}).Cite(c, doc.Pages, u.position) {
			f.Evidence = append(f.Evidence, graph.Evidence{
				Document: doc.ID, Start: span.Start, End: span.End, Quote: doc.Text[span.Start:span.End],
				Page: span.Page,
			})
		}
		facts = append(facts, f)
	}
	return facts
}
