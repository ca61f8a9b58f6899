package mirror

import (
	"context"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/store/neo4j"
	"github.com/relata/relata/internal/store/sqlite"
)

// What is held in memory at once. A page is read without a context, which would cost the driver more than the rows do.
const (
	pageKeys      = 1000
	pageDocuments = 500
	pageBytes     = 256 << 10
)

// refill clears the graph and copies all of the ledger's. What changes meanwhile is in the log after the sequence
// that it returns.
func (m *Mirror) refill(ctx context.Context, state neo4j.State) (neo4j.State, error) {
	_, head, err := m.ledger.Log(ctx)
	if err != nil {
		return state, err
	}
	err = m.store.Write(ctx, state, neo4j.Unfilled, func(w *neo4j.Writer) error { return w.Clear(ctx) })
	if err != nil {
		return state, err
	}
	state.Applied = neo4j.Unfilled

	source := m.ledger.Graph()
	for _, step := range []struct {
		table sqlite.Table
		copy  func(copier, context.Context, []store.Key) error
	}{{sqlite.Entities, copier.entities}, {sqlite.Facts, copier.facts}, {sqlite.Documents, copier.documents}} {
		for after := store.Key(0); ; {
			keys, err := source.Keys(ctx, step.table, after, pageKeys)
			if err != nil {
				return state, err
			}
			if len(keys) == 0 {
				break
			}
			err = m.store.Write(ctx, state, head, func(w *neo4j.Writer) error {
				return step.copy(copier{source, w}, ctx, keys)
			})
			if err != nil {
				return state, err
			}
			after = keys[len(keys)-1]
		}
	}

	if state.Schema, err = source.Schema(ctx); err == nil {
		err = m.store.Write(ctx, state, head, func(w *neo4j.Writer) error { return w.Finish(ctx, state.Schema) })
	}
	state.Applied = head
	return state, err
}

// copier writes the current state of keys. The ledger may move on meanwhile, so a fact or chunk may be read whose
// entity is not written yet, and is left without it. That is safe: the change that brought the entity logs them again.
type copier struct {
	from *sqlite.Store
	to   *neo4j.Writer
}

func (c copier) apply(ctx context.Context, changes ledger.Changes) error {
	if err := c.to.DeleteFacts(ctx, changes.Dropped); err != nil {
		return err
	}
	for keys := range slices.Chunk(changes.Entities, pageKeys) {
		if err := c.entities(ctx, keys); err != nil {
			return err
		}
	}
	for keys := range slices.Chunk(changes.Facts, pageKeys) {
		if err := c.facts(ctx, keys); err != nil {
			return err
		}
	}
	return c.documents(ctx, changes.Documents)
}

func (c copier) entities(ctx context.Context, keys []store.Key) error {
	ids := make([]graph.EntityID, len(keys))
	for i, key := range keys {
		ids[i] = graph.EntityID(key.String())
	}
	entities, err := c.from.Entities(context.WithoutCancel(ctx), ids)
	if err != nil {
		return err
	}
	present := make(map[store.Key]bool, len(entities))
	for _, e := range entities {
		present[store.ParseKey(e.ID)] = true
	}
	absent := slices.DeleteFunc(slices.Clone(keys), func(key store.Key) bool { return present[key] })
	if err := c.to.DeleteEntities(ctx, absent); err != nil {
		return err
	}
	return c.to.PutEntities(ctx, entities)
}

// facts passes over absent facts: the change that dropped one knows its ends.
func (c copier) facts(ctx context.Context, keys []store.Key) error {
	facts, err := c.from.Facts(context.WithoutCancel(ctx), keys, neo4j.QuotedSources)
	if err != nil {
		return err
	}
	return c.to.PutFacts(ctx, facts)
}

func (c copier) documents(ctx context.Context, keys []store.Key) error {
	var absent []store.Key
	for len(keys) > 0 {
		page, err := c.from.Documents(context.WithoutCancel(ctx), keys[:min(len(keys), pageDocuments)], pageBytes)
		if err != nil {
			return err
		}
		for i, d := range page {
			if d == nil {
				absent = append(absent, keys[i])
			}
		}
		keys = keys[len(page):]
		if err := c.to.PutDocuments(ctx, slices.DeleteFunc(page, func(d *store.Document) bool { return d == nil })); err != nil {
			return err
		}
	}
	return c.to.DeleteDocuments(ctx, absent)
}
