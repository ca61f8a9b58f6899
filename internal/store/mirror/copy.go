package mirror

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/store/neo4j"
	"github.com/relata/relata/internal/store/sqlite"
)

// The size of a page. One is written while the next is read.
const (
	pageKeys      = 2000
	pageDocuments = 500
	pageBytes     = 256 << 10
)

// A page is what has been read from the ledger, ready to be written.
type page func(context.Context, *neo4j.Writer) error

// copier writes the current state of keys. The ledger may move on meanwhile, so a fact or chunk may be read whose
// entity is not written yet, and is left without it. That is safe: the change that brought the entity logs them again.
type copier struct {
	// ctx never ends: watching one would cost the driver more than the rows do.
	ctx  context.Context
	from *sqlite.Store
	send func(page) error
}

// copyAhead writes the pages that read sends, in order, so that Neo4j does not wait for the ledger.
func copyAhead(ctx context.Context, from *sqlite.Store, to *neo4j.Writer, read func(copier) error) error {
	both, ctx := errgroup.WithContext(ctx)
	pages := make(chan page)
	both.Go(func() error {
		defer close(pages)
		return read(copier{context.WithoutCancel(ctx), from, func(p page) error {
			select {
			case pages <- p:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		}})
	})
	both.Go(func() error {
		for write := range pages {
			if err := write(ctx, to); err != nil {
				return err
			}
		}
		return nil
	})
	return both.Wait()
}

func (c copier) apply(changes ledger.Changes) error {
	err := c.send(func(ctx context.Context, w *neo4j.Writer) error { return w.DeleteFacts(ctx, changes.Dropped) })
	if err == nil {
		err = c.entities(changes.Entities)
	}
	if err == nil {
		err = c.facts(changes.Facts)
	}
	if err != nil {
		return err
	}
	return c.documents(changes.Documents)
}

func (c copier) entities(keys []digest.Key) error {
	for keys := range slices.Chunk(keys, pageKeys) {
		ids := make([]graph.EntityID, len(keys))
		for i, key := range keys {
			ids[i] = graph.EntityID(key.String())
		}
		entities, err := c.from.Entities(c.ctx, ids)
		if err != nil {
			return err
		}
		present := make(map[digest.Key]bool, len(entities))
		for _, e := range entities {
			present[digest.Parse(e.ID)] = true
		}
		absent := slices.DeleteFunc(slices.Clone(keys), func(key digest.Key) bool { return present[key] })
		err = c.send(func(ctx context.Context, w *neo4j.Writer) error {
			if err := w.DeleteEntities(ctx, absent); err != nil {
				return err
			}
			return w.PutEntities(ctx, entities)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// facts passes over absent facts: the change that dropped one knows its ends.
func (c copier) facts(keys []digest.Key) error {
	for keys := range slices.Chunk(keys, pageKeys) {
		facts, err := c.from.Edges(c.ctx, keys, neo4j.QuotedSources)
		if err == nil {
			err = c.send(func(ctx context.Context, w *neo4j.Writer) error { return w.PutFacts(ctx, facts) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c copier) documents(keys []digest.Key) error {
	var absent []digest.Key
	for len(keys) > 0 {
		read, err := c.from.Documents(c.ctx, keys[:min(len(keys), pageDocuments)], pageBytes)
		if err != nil {
			return err
		}
		for i, d := range read {
			if d == nil {
				absent = append(absent, keys[i])
			}
		}
		keys = keys[len(read):]
		read = slices.DeleteFunc(read, func(d *store.Document) bool { return d == nil })
		if err := c.send(func(ctx context.Context, w *neo4j.Writer) error { return w.PutDocuments(ctx, read) }); err != nil {
			return err
		}
	}
	return c.send(func(ctx context.Context, w *neo4j.Writer) error { return w.DeleteDocuments(ctx, absent) })
}
