package ledger

import (
	"context"
	"fmt"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/boxes"
	"github.com/relata/relata/internal/digest"
)

// Boxes returns where a span of a document's text is shown. A document without pages has no boxes.
func (l *Ledger) Boxes(ctx context.Context, id graph.DocumentID, span graph.Span) ([]graph.Box, error) {
	var words boxes.Map
	found := false
	err := l.read(ctx, func(t *tx) {
		found = t.query("SELECT key FROM documents WHERE key = ?", digest.Document(id)).one(new(digest.Key))
		words = t.boxes(digest.Document(id))
	})
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, fmt.Errorf("document %q: %w", id, graph.ErrNotFound)
	}
	return words.Of(span)
}

func (t *tx) boxes(document digest.Key) boxes.Map {
	var words []byte
	t.query("SELECT words FROM boxes WHERE document = "+documentID, document).one(&words)
	return words
}

// replaceBoxes stores a document's boxes, or removes them if it has none.
func (t *tx) replaceBoxes(document int64, words boxes.Map) {
	if len(words) == 0 {
		t.exec("DELETE FROM boxes WHERE document = ?", document)
	} else {
		t.exec("INSERT OR REPLACE INTO boxes VALUES (?, ?)", document, []byte(words))
	}
}
