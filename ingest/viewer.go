package ingest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest/internal/read"
	"github.com/relata/relata/ingest/internal/scan"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/mark"
)

// Viewer draws the pages of stored documents, one at a time, and keeps the PDF engine between them. The zero value is
// ready for concurrent use.
type Viewer struct {
	mu     sync.Mutex
	reader *read.Reader
	// compared holds whether a file that lacks its stamp has a version's text, since that takes parsing it.
	compared map[comparison]bool
}

type comparison struct {
	version        digest.Key
	size, modified int64
}

func notShown(why string) error {
	return mark.As(graph.ErrNotFound, errors.New("the page cannot be shown: "+why))
}

// Page returns a page, counted from 1, as a JPEG.
func (v *Viewer) Page(ctx context.Context, r *Runner, id graph.DocumentID, page int) (_ []byte, err error) {
	e, err := r.Ledger.Entry(id)
	if err != nil {
		return nil, err
	}
	// Only a document that was read from its pages may lead to a file.
	if first, err := r.Ledger.Boxes(ctx, id, graph.Span{End: 1 << 12}); err != nil {
		return nil, err
	} else if len(first) == 0 {
		return nil, notShown("the document is no PDF or picture")
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.reader == nil {
		if v.reader, err = r.newReader(nil); err != nil {
			return nil, err
		}
	}
	path := r.original(e.Version)
	if !exists(path) {
		if path, err = v.locate(ctx, r, e); err != nil {
			return nil, err
		}
	}
	drawn, err := v.reader.Draw(ctx, path, page)
	if errors.Is(err, read.ErrNoPage) {
		err = mark.As(graph.ErrNotFound, err)
	}
	return drawn, err
}

// locate finds a document's file in the corpus. Boxes on any other text would mislead.
func (v *Viewer) locate(ctx context.Context, r *Runner, e ledger.Entry) (string, error) {
	if !isFile(e.Source) || string(e.ID) != e.Source {
		return "", notShown("the workspace has no copy of its file; add the file again")
	}
	root, err := r.knownRoot(ctx, "")
	if err != nil {
		return "", err
	}
	path := root.path(e.Source)
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return "", notShown("its file is no longer where it was read")
	}
	stored, err := r.Ledger.Stamp(e.Source)
	if err != nil {
		return "", err
	}
	now, err := (&corpus{Runner: r, reader: v.reader}).stamp(scan.Stat(path))
	if err == nil && now != "" && strings.HasPrefix(stored, now) {
		return path, nil
	}
	asked := comparison{e.Version, info.Size(), info.ModTime().UnixNano()}
	if _, known := v.compared[asked]; !known {
		same, err := v.sameText(ctx, r, e.ID, path)
		if err != nil {
			return "", fmt.Errorf("compare %s with its file: %w", e.ID, err)
		} else if v.compared == nil {
			v.compared = map[comparison]bool{}
		}
		v.compared[asked] = same
	}
	if !v.compared[asked] {
		return "", notShown("its file has changed since it was read")
	}
	return path, nil
}

func (v *Viewer) sameText(ctx context.Context, r *Runner, id graph.DocumentID, path string) (same bool, err error) {
	stored, err := r.Ledger.Document(ctx, id)
	for item, unreadable := range v.reader.File(ctx, path) {
		same = unreadable == nil && item.Document.Text == stored.Text
	}
	return same, errors.Join(err, ctx.Err())
}

// Close releases the PDF engine, if it was started.
func (v *Viewer) Close() error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.reader == nil {
		return nil
	}
	return v.reader.Close()
}
