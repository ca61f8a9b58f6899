package relata

import (
	"context"
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest"
	"github.com/relata/relata/internal/ledger"
)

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
