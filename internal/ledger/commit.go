package ledger

import (
	"context"
	"encoding/json"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/boxes"
	"github.com/relata/relata/internal/digest"
)

// Batch is one step of the ledger. Its parts are applied in the order given here.
type Batch struct {
	// Readings are new, or replace a chunk's old one.
	Readings map[graph.ChunkID]graph.Reading
	// Unread lists chunks that may stand without a reading.
	Unread  []graph.ChunkID
	Removed []graph.DocumentID
	// Documents become current. Each of their other chunks needs a reading, here or from before.
	Documents []Document
	// Retried lists sources whose recorded failures are out of date.
	Retried  []string
	Failures []graph.Failure
	// Stamps records sources whose documents are all current.
	Stamps map[string]string
	Judged Judgements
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
	// Boxes says where its words are shown, if it has pages.
	Boxes boxes.Map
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
	return digest.Of(d.Text, string(append(layout, d.Boxes...)))
}

// Commit applies all of a batch or none, and brings the graph up to date with it.
func (l *Ledger) Commit(ctx context.Context, b Batch) error {
	err := l.write(ctx, func(t *tx) {
		t.pruneLog()
		d := t.derivation()
		d.apply(b)
		d.run()
		d.report(b.Diff)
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
	d.leaveUnread(b.Unread)
	replaced := set[graph.DocumentID]{}
	for _, doc := range b.Documents {
		replaced.add(doc.ID)
	}
	for _, id := range b.Removed {
		if !replaced.has(id) {
			d.removeDocument(digest.Document(id))
		}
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
	d.judge(b.Judged)
	d.spend(b.Usage)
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
	d.exec("INSERT OR REPLACE INTO readings VALUES (NULL, ?, ?, ?, 0, ?, ?, ?)",
		id, r.Fingerprint, r.Guidance, r.Refusal, doubtOf(r), deflate([]byte(encoded)))
	d.queue.add(column[partID](d.query(`SELECT t.id FROM placements p
		CROSS JOIN parts t ON t.document = p.document AND t.placement = iif(alone, p.id, 0) WHERE chunk = ?`, id))...)
}
