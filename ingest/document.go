package ingest

import (
	"context"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest/internal/chunk"
	"github.com/relata/relata/ingest/internal/read"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/ledger"
)

// source is a file, URL or stream on its way in. Once the feed has sent it, only the run touches it.
type source struct {
	name, stamp string
	// parser is the version of the file's parser, and depends a digest of the other files that bear on its text.
	parser, depends string
	size            int64 // that is not yet counted as progress
	documents       int
	open            int // documents still waiting, and one for the feed
	flawed          bool
	optional        bool // it was found in a folder, and not named
}

func documentID(source string, item read.Item) graph.DocumentID {
	if item.Row != "" {
		source += "#" + item.Row
	}
	return graph.DocumentID(source)
}

func newDocument(source string, item read.Item, pieces []chunk.Piece) ledger.Document {
	doc := ledger.Document{Document: item.Document, Source: source, Boxes: item.Boxes}
	if source == stdinPrefix {
		// Unnamed input adds to the corpus instead of replacing the last.
		doc.Source += digest.Of(doc.Text).String()
	}
	doc.ID = documentID(doc.Source, item)
	for _, p := range pieces {
		piece := ledger.Piece{Span: p.Span, Context: p.Context}
		piece.Chunk = doc.Chunk(piece).ID()
		doc.Pieces = append(doc.Pieces, piece)
	}
	return doc
}

// unchangedFile is a file that still has its stamp, and so was not parsed.
type unchangedFile struct {
	documents int
	size      int64
}

func (f unchangedFile) apply(_ context.Context, j *run) {
	j.report.Unchanged += f.documents
	j.progress.Done += f.size
}

// unchangedDocument is one that the ledger already has. Size is its share of the source.
type unchangedDocument struct {
	src  *source
	size int64
}

func (d unchangedDocument) apply(_ context.Context, j *run) {
	d.src.documents++
	j.report.Unchanged++
	j.advance(d.src, d.size)
}

// endOfSource follows a source's last document.
type endOfSource struct {
	src   *source
	sound bool
}

func (e endOfSource) apply(_ context.Context, j *run) { j.release(e.src, e.sound) }

// release ends one of a source's open parts. After the last, a source without flaws need not be read again.
func (j *run) release(src *source, sound bool) {
	src.flawed = src.flawed || !sound
	if src.open--; src.open > 0 {
		return
	}
	j.advance(src, src.size)
	if !src.flawed && src.stamp != "" {
		j.batch.Stamps[src.name] = src.storedStamp()
		j.batch.weight++
	}
}

func (j *run) advance(src *source, bytes int64) {
	bytes = min(bytes, src.size)
	src.size -= bytes
	j.progress.Done += bytes
}

// version is a new version of a document. It becomes current when all its chunks are read, and until then the old
// version stays.
type version struct {
	ledger.Document
	src      *source
	size     int64 // its share of the source
	replaces bool
	indexed  bool // it is current already, and only its chunks are to be read
	open     int  // chunks still out, and one until all have been asked for
	unread   bool
}

func (v *version) apply(_ context.Context, j *run) {
	v.src.documents++
	v.src.open++
	if j.options.IndexOnly {
		j.index(v)
		return
	}
	v.open = 1 + len(v.Pieces)
	j.ready = append(j.ready, newBriefing(&v.Document, func(ctx context.Context, u use) {
		piece := v.Pieces[u.position]
		u.version, u.share = v, v.size*int64(piece.End-piece.Start)/int64(len(v.Text))
		j.want(ctx, u)
	}))
	j.arrive(v, true)
}

func (j *run) arrive(v *version, read bool) {
	v.unread = v.unread || !read
	if v.open--; v.open > 0 {
		return
	}
	switch {
	case v.unread:
		j.report.Pending++
	case v.indexed:
		j.report.Unchanged++
	case v.replaces:
		j.report.Changed++
	default:
		j.report.Added++
	}
	if !v.unread && !v.indexed {
		j.batch.Documents = append(j.batch.Documents, v.Document)
		j.batch.weight += 1 + len(v.Text)/bytesPerClaim
	}
	j.release(v.src, !v.unread)
}
