package ledger

import (
	"context"
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/text/names"
)

// Batch is one step of the ledger. Its parts are applied in the order given here.
type Batch struct {
	// Readings are new, or replace a chunk's old one.
	Readings map[graph.ChunkID]graph.Reading
	Removed  []graph.DocumentID
	// Documents become current. Each of their chunks needs a reading, here or from before.
	Documents []Document
	// Retried lists sources whose recorded failures are out of date.
	Retried  []string
	Failures []graph.Failure
	// Stamps records sources whose documents are all current.
	Stamps map[string]string
	// Usage is added to the workspace's total.
	Usage graph.Usage
	// Diff, if set, collects the facts that come and go.
	Diff *Diff
}

// Document is a version of a document, cut into chunks.
type Document struct {
	graph.Document
	// Source is the file that holds it.
	Source string
	// Pieces are in order and do not overlap.
	Pieces []Piece
}

// Piece places a chunk.
type Piece struct {
	graph.Span
	// Context lies within earlier pieces.
	Context []graph.Span
	Chunk   graph.ChunkID
}

// Chunk returns what the model reads of a piece.
func (d Document) Chunk(p Piece) graph.Chunk {
	chunk := graph.Chunk{Text: d.Text[p.Start:p.End]}
	for _, line := range p.Context {
		chunk.Context = append(chunk.Context, d.Text[line.Start:line.End])
	}
	return chunk
}

// Version hashes all of the document but its id and source.
func (d Document) Version() digest.Key {
	layout, _ := json.Marshal([]any{d.Metadata, d.Pages, d.Pieces}) // strings and numbers always encode
	return digest.Of(d.Text, string(layout))
}

// Commit applies all of a batch or none, and brings the graph up to date with it.
func (l *Ledger) Commit(ctx context.Context, b Batch) error {
	return l.CommitAll(ctx, slices.Values([]Batch{b}))
}

// A transaction writes each page that it changed once, however often it changed it, and keys are hashes, so even a small
// one changes pages all over a large graph. Letting it grow with the graph keeps the cost of a fact level. The limit
// bounds what a kill leaves in the spool.
const growthShare, mostClaims = 3, 250_000

// CommitAll is Commit for one batch or more in one transaction. It stops asking for them once it has enough.
func (l *Ledger) CommitAll(ctx context.Context, batches iter.Seq[Batch]) error {
	err := l.write(ctx, func(t *tx) {
		t.pruneLog()
		var facts int
		t.get(keyFacts, &facts)
		room := min(facts/growthShare, mostClaims)
		for b := range batches {
			d := t.derivation()
			d.apply(b)
			d.run()
			d.report(b.Diff)
			size := len(b.Documents)
			for _, reading := range b.Readings {
				size += len(reading.Claims)
			}
			if room -= size; room < size || t.err != nil {
				return
			}
		}
	})
	if err != nil {
		return err
	}
	return l.spool.settle()
}

func (d *derivation) apply(b Batch) {
	d.readings = b.Readings
	var indexed int64
	d.query("SELECT coalesce(max(id), 0) FROM placements").one(&indexed)
	for _, id := range sortedKeys(b.Readings) {
		d.putReading(id, b.Readings[id])
	}
	for _, id := range b.Removed {
		d.removeDocument(digest.Document(id))
	}
	for _, doc := range b.Documents {
		d.putDocument(doc)
	}
	d.indexPassages(indexed)
	for _, source := range b.Retried {
		d.exec("DELETE FROM failures WHERE source = ?", source)
	}
	for _, f := range b.Failures {
		d.exec("INSERT OR REPLACE INTO failures VALUES (?, ?, ?)", f.Source, f.Place, f.Cause)
	}
	for source, stamp := range b.Stamps {
		d.exec("INSERT OR REPLACE INTO sources VALUES (?, ?)", source, stamp)
	}
	d.spend(b.Usage)
}

// indexPassages indexes the placements after an id. It comes last, as most other statements would make the index
// write out what it has gathered.
func (t *tx) indexPassages(after int64) {
	var id int64
	var text string
	t.query("SELECT id, text FROM placements WHERE id > ? ORDER BY id", after).each(func() {
		t.exec("INSERT INTO passages (rowid, terms) VALUES (?, ?)", id, strings.Join(names.Terms(text), " "))
	}, &id, &text)
}

func (t *tx) spend(usage graph.Usage) {
	if usage != (graph.Usage{}) {
		var total graph.Usage
		t.get(keyUsage, &total)
		total.Add(usage)
		t.set(keyUsage, total)
	}
}

func (d *derivation) putReading(id graph.ChunkID, r graph.Reading) {
	encoded := d.ledger.spool.take(id)
	if encoded == "" {
		encoded = d.encode(r).String
	}
	d.exec("INSERT OR REPLACE INTO readings VALUES (NULL, ?, ?, ?, 0, ?, ?)", id, r.Fingerprint, r.Guidance, r.Refusal, encoded)
	d.queue.add(column[digest.Key](d.query("SELECT document FROM placements WHERE chunk = ?", id))...)
}

func (d *derivation) removeDocument(key digest.Key) {
	var source string
	if !d.query("DELETE FROM documents WHERE id = ? RETURNING source", key).one(&source) {
		return
	}
	// The file no longer matches what is stored, even if it goes back to how it was stamped.
	d.exec("DELETE FROM sources WHERE path = ?", source)
	for _, id := range column[int64](d.query("DELETE FROM placements WHERE document = ? RETURNING id", key)) {
		d.exec("DELETE FROM passages WHERE rowid = ?", id)
	}
	d.queue.add(key)
}

func (d *derivation) putDocument(doc Document) {
	key := digest.Document(doc.ID)
	d.removeDocument(key)
	d.exec("DELETE FROM sources WHERE path = ?", doc.Source)
	end := 0
	for position, p := range doc.Pieces {
		var context []contextLine
		for _, line := range p.Context {
			context = append(context, contextLine{line.Start, doc.Text[line.Start:line.End]})
		}
		text := doc.Text[p.Start:p.End]
		d.exec("INSERT INTO placements VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
			key, p.Start, position, resolve.Page(doc.Pages, p.Start), p.Chunk, d.encode(context), doc.Text[end:p.Start], text)
		end = p.End
	}
	d.exec("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?)",
		key, doc.ID, doc.Source, doc.Version(), d.encode(doc.Metadata), d.encode(doc.Pages), doc.Text[end:])
	d.queue.add(key)
}
