package ingest

import (
	"context"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/brief"
	"github.com/relata/relata/internal/ledger"
)

// briefing asks for a document's chunks: those of its opening in turn, and then the rest, which are told what the
// opening said.
type briefing struct {
	doc    *ledger.Document
	briefs *brief.Document
	// briefed lists the positions of the chunks that get a brief. A long table's rows are records, and get none.
	briefed []int
	// opening and rest are the positions that have not been asked for, and awaited the one that is to be learnt from.
	opening, rest []int
	awaited       graph.ChunkID
	// blind is set in an estimate whose opening is unread, and so cannot tell what later chunks will be told.
	blind bool
	ask   func(context.Context, use)
}

func newBriefing(doc *ledger.Document, ask func(context.Context, use)) *briefing {
	b := &briefing{doc: doc, ask: ask}
	var chunks []brief.Chunk
	for position, alone := range doc.Alone() {
		if p := doc.Pieces[position]; !alone {
			chunks = append(chunks, brief.Chunk{Start: p.Start, Text: doc.Text[p.Start:p.End], Context: p.Context})
			b.briefed = append(b.briefed, position)
		}
	}
	b.briefs = brief.New(doc.ID, doc.Metadata, chunks)
	b.opening = b.briefed[:max(0, min(b.briefs.Opening(), len(chunks)-1))] // nobody waits for the last
	for position := range doc.Pieces {
		if !slices.Contains(b.opening, position) {
			b.rest = append(b.rest, position)
		}
	}
	return b
}

func (b *briefing) use(position int) use {
	return use{document: b.doc.ID, source: b.doc.Source, position: position, briefing: b}
}

// proceed goes on with the documents whose awaited chunks have been settled.
func (j *run) proceed(ctx context.Context) {
	for len(j.ready) > 0 {
		b := j.ready[0]
		j.ready[0], j.ready = nil, j.ready[1:]
		if b.awaited != "" {
			reading, err := j.reading(b.awaited)
			j.abort(err)
			b.blind = b.blind || j.estimate != nil && reading.Fingerprint == ""
			b.briefs.Learn(reading)
		}
		if len(b.opening) == 0 {
			for _, position := range b.rest {
				b.ask(ctx, b.use(position))
			}
			continue
		}
		u := b.use(b.opening[0])
		b.opening, b.awaited = b.opening[1:], u.id()
		// An estimate settles its chunks only at its end.
		if u.awaited = j.estimate == nil; !u.awaited {
			j.ready = append(j.ready, b)
		}
		b.ask(ctx, u)
	}
}

// reading returns a chunk's latest reading, which is zero if it has none.
func (j *run) reading(id graph.ChunkID) (graph.Reading, error) {
	if t := j.tasks[id]; t != nil && t.done && t.err == nil {
		return t.reading, nil
	}
	return j.Ledger.Reading(id)
}

func (u use) id() graph.ChunkID { return u.briefing.doc.Pieces[u.position].Chunk }

func (u use) alone() bool {
	_, briefed := slices.BinarySearch(u.briefing.briefed, u.position)
	return !briefed
}

func (u use) told() brief.Placed {
	if i, briefed := slices.BinarySearch(u.briefing.briefed, u.position); briefed {
		return u.briefing.briefs.For(i)
	}
	return brief.Placed{}
}

// servedBy reports whether the place's document can supply what a reading borrowed.
func (u use) servedBy(r graph.Reading) bool {
	doc := u.briefing.doc
	piece := doc.Pieces[u.position]
	return len(r.Needs) == 0 || u.briefing.blind || u.told().Serves(r.Needs, doc.Text[piece.Start:piece.End])
}

// extraction is the job of reading the chunk for this place.
func (u use) extraction(earlier graph.Reading) extraction {
	doc := u.briefing.doc
	x := extraction{id: u.id(), chunk: doc.Chunk(doc.Pieces[u.position]), told: u.told(), earlier: earlier}
	x.chunk.Brief = x.told.Shown()
	return x
}
