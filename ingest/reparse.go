package ingest

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/ingest/internal/chunk"
	"github.com/relata/relata/ingest/internal/read"
	"github.com/relata/relata/ingest/internal/scan"
	"github.com/relata/relata/internal/ledger"
)

// document cuts an item into chunks, and looks up its current version. A text that has not changed keeps its cut,
// which other rules for sentences may have made.
func (c *corpus) document(ctx context.Context, source string, item read.Item) (ledger.Document, ledger.Entry, error) {
	text, size := item.Document.Text, c.Config.Corpus.ChunkSize
	doc := newDocument(source, item, chunk.Split(text, item.Layout, size))
	current, err := c.Ledger.Entry(doc.ID)
	if err != nil || current.Version == 0 || len(doc.Pieces) < 2 || current.Version == doc.Version() {
		return doc, current, err
	}
	cut, err := c.Ledger.Cut(ctx, doc.ID, text)
	if pieces, ok := chunk.Keep(text, item.Layout, size, cut); ok {
		doc = newDocument(source, item, pieces)
	}
	return doc, current, err
}

type outdatedFile struct {
	source
	scan.File
}

// parseAgain reads the outdated files, after saying what that will cost.
func (c *corpus) parseAgain(ctx context.Context) error {
	files, unread := 0, map[graph.ChunkID]bool{}
	for _, file := range c.outdated {
		before := len(unread)
		if err := c.findUnread(ctx, file, unread); err != nil {
			return err
		}
		if len(unread) > before {
			files++
		}
	}
	if files > 0 && !c.options.IndexOnly {
		c.send(notice(fmt.Sprintf("a newer parser gives other text, which will be read (files: %d, chunks: %d)",
			files, len(unread))))
	}
	for _, file := range c.outdated {
		if !c.going() {
			return nil
		}
		if err := c.read(ctx, file.source, c.items(ctx, file.File, file.stamp)); err != nil {
			return err
		}
	}
	return nil
}

func (c *corpus) findUnread(ctx context.Context, file outdatedFile, unread map[graph.ChunkID]bool) error {
	for item, unreadable := range c.reader.File(c.running, file.Path) {
		if unreadable != nil {
			continue // it is reported when the file is read
		}
		doc, _, err := c.document(ctx, file.name, item)
		for _, piece := range doc.Pieces {
			seen, _, lookErr := c.Ledger.Seen(piece.Chunk)
			if err = errors.Join(err, lookErr); !seen {
				unread[piece.Chunk] = true
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// notice is a warning that is also shown at once.
type notice string

func (n notice) apply(ctx context.Context, j *run) {
	warning(n).apply(ctx, j)
	j.progress.Notice = string(n)
}

// files yields the paths of the run's files, and then of those that earlier runs read, which may be gone.
func (c *corpus) files(ctx context.Context) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, l := range c.locations {
			for file := range scan.Walk(l.path, c.walk) {
				if file.Err == nil && !yield(file.Path) {
					return
				}
			}
		}
		going, last := true, ""
		// Without these, a reply only keeps a quotation that it could have left out.
		_ = c.Ledger.Entries(ctx, "", func(e ledger.Entry) {
			if going && e.Source != last && isFile(e.Source) {
				going = yield(c.root.path(e.Source))
			}
			last = e.Source
		})
	}
}
