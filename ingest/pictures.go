package ingest

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/relata/relata/ingest/internal/read"
)

// ocrCache is where recognised pages are kept, or "" without a workspace.
func (r *Runner) ocrCache() string {
	if r.Ledger == nil {
		return ""
	}
	return filepath.Join(r.Ledger.Dir(), "ocr")
}

// passOver lists a picture in a folder that gave no text. That is no failure, since folders also hold logos and
// photographs.
func (c *corpus) passOver(name string, err error) {
	c.send(unsupported(name))
	cause := strings.TrimPrefix(err.Error(), read.ErrUnsupported.Error()+": ")
	if !errors.Is(err, read.ErrNoText) && !slices.Contains(c.causes, cause) {
		c.causes = append(c.causes, cause)
		c.warn("%s was skipped, as is any like it: %s", name, cause)
	}
}
