package relata

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
)

// File is a file, URL or stream that documents came from. Remove takes its Name.
type File struct {
	Name string `json:"name"`
	// Rows counts its documents if it has one for each row. It is 0 for a file that is one document, whose id is Name.
	Rows int `json:"rows,omitempty"`
}

// Files returns those that the current documents came from, sorted by name.
func (w *Workspace) Files(ctx context.Context) ([]File, error) {
	l, err := w.openLedger()
	if err != nil {
		return nil, err
	}
	files := map[string]File{}
	err = l.Entries(ctx, "", func(e ledger.Entry) {
		f := files[e.Source]
		if f.Name = e.Source; e.ID != graph.DocumentID(e.Source) {
			f.Rows++
		}
		files[e.Source] = f
	})
	byName := func(a, b File) int { return strings.Compare(a.Name, b.Name) }
	return orEmpty(slices.SortedFunc(maps.Values(files), byName)), err
}
