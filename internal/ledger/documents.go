package ledger

import (
	"context"
	"fmt"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
)

// Stamp returns the stamp under which all of a source's documents are current, or "".
func (l *Ledger) Stamp(source string) (stamp string, err error) {
	err = l.look(func(t *tx) { t.query("SELECT stamp FROM sources WHERE path = ?", source).one(&stamp) })
	return stamp, err
}

// Entry is a current document.
type Entry struct {
	ID      graph.DocumentID
	Source  string
	Version digest.Key
}

// Entry looks up a document. Its Version is 0 if there is none.
func (l *Ledger) Entry(id graph.DocumentID) (e Entry, err error) {
	err = l.look(func(t *tx) {
		t.query("SELECT path, source, version FROM documents WHERE key = ?", digest.Document(id)).one(&e.ID, &e.Source, &e.Version)
	})
	return e, err
}

// Entries visits the documents whose source starts with a prefix.
func (l *Ledger) Entries(ctx context.Context, prefix string, visit func(Entry)) error {
	return l.read(ctx, func(t *tx) {
		var e Entry
		t.query("SELECT path, source, version FROM documents WHERE source >= ?1 AND source < ?1 || x'ff'", prefix).
			each(func() { visit(e) }, &e.ID, &e.Source, &e.Version)
	})
}

// Document returns a document's stored text.
func (l *Ledger) Document(ctx context.Context, id graph.DocumentID) (graph.Document, error) {
	var doc Document
	if err := l.read(ctx, func(t *tx) { doc = t.document(digest.Document(id)) }); err != nil {
		return graph.Document{}, err
	}
	if doc.ID == "" {
		return graph.Document{}, fmt.Errorf("document %q: %w", id, graph.ErrNotFound)
	}
	return doc.Document, nil
}

// Cut returns where a document's chunks lie, if it still has this text.
func (l *Ledger) Cut(ctx context.Context, id graph.DocumentID, text string) (cut []graph.Span, err error) {
	err = l.read(ctx, func(t *tx) {
		if doc := t.document(digest.Document(id)); doc.Text == text {
			for _, p := range doc.Pieces {
				cut = append(cut, p.Span)
			}
		}
	})
	return cut, err
}

func (t *tx) document(key digest.Key) Document {
	doc := t.documentFrom("documents WHERE key = ?", "placements", key)
	doc.Boxes = t.boxes(key)
	return doc
}

// documentFrom reads a document from tables that have the same columns in every format.
func (t *tx) documentFrom(row, placements string, key digest.Key) (doc Document) {
	var id int64
	var tail string
	t.query("SELECT id, path, source, metadata, pages, tail FROM "+row, key).
		one(&id, &doc.ID, &doc.Source, decoded(&doc.Metadata), decoded(&doc.Pages), &tail)
	var (
		all       strings.Builder
		gap, text string
		p         Piece
		lines     []contextLine
	)
	t.query("SELECT start, chunk, context, gap, text FROM "+placements+" WHERE document = ? ORDER BY start", id).each(func() {
		p.End, p.Context = p.Start+len(text), spans(lines)
		doc.Pieces = append(doc.Pieces, p)
		all.WriteString(gap)
		all.WriteString(text)
	}, &p.Start, &p.Chunk, decoded(&lines), &gap, &text)
	doc.Text = all.String() + tail
	return doc
}

// contextLine is a placement's context as stored.
type contextLine struct {
	Start int    `json:"start"`
	Text  string `json:"text"`
}

func spans(lines []contextLine) (all []graph.Span) {
	for _, line := range lines {
		all = append(all, graph.Span{Start: line.Start, End: line.Start + len(line.Text)})
	}
	return all
}
