package relata

import (
	"context"
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/ledger"
)

type (
	// Mark is a span of a document that makes some statements, with their ids and, on a page, its boxes.
	Mark = ledger.Mark
	// SectionPage is a page of a PDF or a picture: its Number from 1, the offset of its Start, and whether OCR read it.
	SectionPage = ledger.SectionPage
)

// Section is a stretch of a document, of about 32 KB in whole chunks, with what it states.
type Section struct {
	Excerpt
	Metadata map[string]string `json:"metadata,omitempty"`
	// Pages are those that the text stands on, in a document whose pages PageImage draws.
	Pages []SectionPage `json:"pages"`
	// Marks are in the order of the text, and may overlap.
	Marks []Mark `json:"marks"`
	// Facts are the marked statements, whatever their stance, in the order of their first marks. They have no evidence.
	Facts []graph.Fact `json:"facts"`
	// Unread counts its chunks that are only indexed.
	Unread int `json:"unread"`
}

// Section returns the section of a document that holds an offset, or the last one. Its End is the next one's Start.
func (w *Workspace) Section(ctx context.Context, id graph.DocumentID, at int) (Section, error) {
	l, err := w.openLedger()
	if err != nil {
		return Section{}, err
	}
	s, err := l.Section(ctx, id, at)
	if err != nil {
		return Section{}, err
	}
	excerpt, err := w.Excerpt(ctx, id, s.Span)
	if err != nil {
		return Section{}, err
	}
	var keys []digest.Key
	met := map[graph.FactID]bool{}
	for _, m := range s.Marks {
		for _, fact := range m.Facts {
			if !met[fact] {
				met[fact], keys = true, append(keys, digest.Parse(fact))
			}
		}
	}
	facts, err := l.Graph().Facts(ctx, keys, 1)
	for i := range facts {
		facts[i].Occurrences, facts[i].Evidence = nil, []graph.Evidence{}
	}
	return Section{excerpt, s.Metadata, orEmpty(s.Pages), orEmpty(s.Marks), facts, s.Unread}, err
}

// PageImage draws a page of a PDF, a PNG or a JPEG, counted from 1, as a JPEG on which Boxes apply. A file of the corpus
// must still be in its place with the same text, or the error is graph.ErrNotFound. Of any other the workspace has a copy.
func (w *Workspace) PageImage(ctx context.Context, id graph.DocumentID, page int) ([]byte, error) {
	l, err := w.openLedger()
	if err != nil {
		return nil, err
	}
	return w.viewer.Page(ctx, &ingest.Runner{Ledger: l, Config: w.config}, id, page)
}

// Excerpt is a part of a document's stored text.
type Excerpt struct {
	graph.Passage
	// Size is the length of the whole text, in bytes.
	Size int `json:"size"`
	// OCR says that some of the words were recognised in a picture, and so may be misread.
	OCR bool `json:"ocr,omitempty"`
}

// Excerpt returns the whole characters within a span of a document, at a cost that does not depend on the document's
// size. Unlike Document, it takes an id and never a file's path.
func (w *Workspace) Excerpt(ctx context.Context, id graph.DocumentID, span graph.Span) (Excerpt, error) {
	if span.Start < 0 || span.End < span.Start {
		return Excerpt{}, usagef("a span starts at 0 or later, and does not end before it starts")
	}
	l, err := w.openLedger()
	if err != nil {
		return Excerpt{}, err
	}
	text, start, size, err := l.Excerpt(ctx, id, span)
	e := Excerpt{Passage: graph.Passage{Document: id, Start: start, End: start + len(text), Text: text}, Size: size}
	if err == nil {
		e.OCR, err = l.Recognised(ctx, id, graph.Span{Start: e.Start, End: e.End})
	}
	return e, err
}

// Boxes returns the rectangles in which a span of a document is shown on its pages: one for each line or cell, in the
// order of the text. Only PDFs and pictures have any.
func (w *Workspace) Boxes(ctx context.Context, id graph.DocumentID, span graph.Span) ([]graph.Box, error) {
	if span.Start < 0 || span.End < span.Start {
		return nil, usagef("a span starts at 0 or later, and does not end before it starts")
	}
	l, err := w.openLedger()
	if err != nil {
		return nil, err
	}
	return l.Boxes(ctx, id, span)
}

// Documents returns the ids of the current documents, sorted.
func (w *Workspace) Documents(ctx context.Context) ([]graph.DocumentID, error) {
	l, err := w.openLedger()
	if err != nil {
		return nil, err
	}
	ids := []graph.DocumentID{}
	err = l.Entries(ctx, "", func(e ledger.Entry) { ids = append(ids, e.ID) })
	slices.Sort(ids)
	return ids, err
}

// Document returns the stored text that evidence offsets refer to. The name is a document's id or its file.
func (w *Workspace) Document(ctx context.Context, name string) (graph.Document, error) {
	l, err := w.openLedger()
	if err != nil {
		return graph.Document{}, err
	}
	id, err := oneDocument(ctx, &ingest.Runner{Ledger: l, Config: w.config}, name)
	if err != nil {
		return graph.Document{}, err
	}
	return l.Document(ctx, id)
}

func oneDocument(ctx context.Context, r *ingest.Runner, name string) (graph.DocumentID, error) {
	ids, err := r.Documents(ctx, name)
	switch {
	case err != nil:
		return "", err
	case slices.Contains(ids, graph.DocumentID(name)):
		return graph.DocumentID(name), nil
	case len(ids) > 1:
		return "", fmt.Errorf("%q is %w: it holds %d documents, such as %s; name one", name, ErrAmbiguous, len(ids), ids[0])
	}
	return ids[0], nil
}
