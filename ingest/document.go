package ingest

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest/internal/chunk"
	"github.com/relata/relata/ingest/internal/read"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/ledger"
)

// source is a file, URL or stream on its way in. Its counters are under the run's mu.
type source struct {
	name, stamp string
	size        int64 // that is not yet counted as progress
	documents   int
	open        int // documents still waiting, and one for the reader
	flawed      bool
}

func (src *source) document(item read.Item, size int) ledger.Document {
	doc := ledger.Document{Document: item.Document, Source: src.name}
	if src.name == stdinPrefix {
		// Unnamed input adds to the corpus instead of replacing the last.
		doc.Source += digest.Of(doc.Text).String()
	}
	if doc.ID = graph.DocumentID(doc.Source); item.Row != "" {
		doc.ID += graph.DocumentID("#" + item.Row)
	}
	for _, p := range chunk.Split(doc.Text, item.Layout, size) {
		piece := ledger.Piece{Span: p.Span, Context: p.Context}
		piece.Chunk = doc.Chunk(piece).ID()
		doc.Pieces = append(doc.Pieces, piece)
	}
	return doc
}

// splitStamp parts a stored stamp from the source's number of documents.
func splitStamp(stored string) (stamp string, documents int) {
	stamp, count, _ := strings.Cut(stored, " ")
	documents, _ = strconv.Atoi(count)
	return stamp, documents
}

// release ends one of a source's open parts. After the last, a source without flaws need not be read again.
func (j *run) release(src *source, sound bool) {
	src.flawed = src.flawed || !sound
	if src.open--; src.open > 0 {
		return
	}
	j.advance(src, src.size)
	if !src.flawed && src.stamp != "" {
		j.batch.Stamps[src.name] = fmt.Sprintf("%s %d", src.stamp, src.documents)
		j.weight++
	}
}

func (j *run) advance(src *source, bytes int64) {
	bytes = min(bytes, src.size)
	src.size -= bytes
	j.progress.Done += bytes
}

// version is a new version of a document that waits for its chunks.
type version struct {
	ledger.Document
	src      *source
	replaces bool
	open     int // chunks still out, and one for the feeder
	unread   bool
}

// offer has a document's unknown chunks read. It becomes current when all are, and until then the old version stays.
// Size is its share of the source, for the progress display.
func (j *run) offer(ctx context.Context, src *source, doc ledger.Document, hash digest.Key, size int64) {
	current, err := j.Ledger.Entry(doc.ID)
	j.abort(ctx, err)
	same := current.Version == hash && current.Source == doc.Source
	j.change(func() {
		if src.documents++; same {
			j.report.Unchanged++
			j.advance(src, size)
		} else {
			src.open++
		}
	})
	if same {
		return
	}
	v := &version{Document: doc, src: src, replaces: current.Version != 0, open: 1 + len(doc.Pieces)}
	for position, piece := range doc.Pieces {
		then := func(reading graph.Reading, err error) {
			j.note(doc.Source, ledger.ChunkPlace(doc.ID, doc.Source, position), reading, err)
			j.advance(src, size*int64(piece.End-piece.Start)/int64(len(doc.Text)))
			j.arrive(v, err == nil)
		}
		switch {
		case !j.going():
			j.change(func() { j.arrive(v, false) })
		case j.reuse(ctx, piece.Chunk, then):
		case j.plan != nil:
			j.consider(ctx, planned{piece.Chunk, doc.Chunk(piece), doc.Source, &doc, position, then})
		default:
			j.dispatch(ctx, piece.Chunk, doc.Chunk(piece), doc.Source, then)
		}
	}
	j.change(func() { j.arrive(v, true) })
}

// reuse settles a chunk that has been read before, or is being read.
func (j *run) reuse(ctx context.Context, id graph.ChunkID, then func(graph.Reading, error)) bool {
	// A task ends only after its commit, so a chunk that is in neither place, looked at in this order, is unknown.
	if j.join(id, then) {
		j.change(func() { j.report.ReusedChunks++ })
		return true
	}
	seen, _, err := j.Ledger.Seen(id)
	j.abort(ctx, err)
	if seen {
		j.change(func() { j.report.ReusedChunks++; then(graph.Reading{}, nil) })
	}
	return seen
}

// bytesPerClaim weighs text against claims in a batch.
const bytesPerClaim = 100

func (j *run) arrive(v *version, read bool) {
	v.unread = v.unread || !read
	if v.open--; v.open > 0 {
		return
	}
	switch {
	case v.unread:
		j.report.Pending++
	case v.replaces:
		j.report.Changed++
	default:
		j.report.Added++
	}
	if !v.unread {
		j.batch.Documents = append(j.batch.Documents, v.Document)
		j.weight += 1 + len(v.Text)/bytesPerClaim
	}
	j.release(v.src, !v.unread)
}
