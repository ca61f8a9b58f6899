// Package store defines where the resolved graph is queried. Its subpackages are the two stores and their one suite.
package store

import (
	"context"

	"github.com/relata/relata/graph"
)

// Reader is a store's queries. It is safe for concurrent use, and both stores give the same answers in the same
// order, except for the ranking of Passages. Any text is a valid argument.
type Reader interface {
	// Entities returns those of the entities that exist, sorted by id.
	Entities(ctx context.Context, ids []graph.EntityID) ([]graph.Entity, error)
	// Named returns the entities that have one of the names, once folded, as their name or an alias, sorted by id.
	Named(ctx context.Context, names []string) ([]graph.Entity, error)
	// Search returns the entities whose names best match the words, best first.
	Search(ctx context.Context, words string, limit int) ([]graph.Entity, error)
	// List pages through the entities in order of id. An empty entityType means all.
	List(ctx context.Context, entityType string, after graph.EntityID, limit int) ([]graph.Entity, error)
	// Around returns the facts at each entity of a frontier, in the frontier's order and without their evidence.
	Around(ctx context.Context, hop Hop) ([]Neighbourhood, error)
	// Cite fills in the facts' Evidence, and their occurrences', from at most the given number of sources each;
	// 0 means all. Sources are taken in order of digest.Document.
	Cite(ctx context.Context, facts []graph.Fact, sources int) error
	// Passages returns the chunks that best match the words, best first.
	Passages(ctx context.Context, words string, limit int) ([]graph.Passage, error)
	// Index opens the passages' words for one search. Unless keep is nil, it knows only the documents that keep allows.
	Index(ctx context.Context, keep func(graph.DocumentID) bool) (Index, error)
	// Metadata returns the metadata of those of the documents that have any.
	Metadata(ctx context.Context, ids []graph.DocumentID) (map[graph.DocumentID]map[string]string, error)
	// Counts returns the graph's exact size.
	Counts(ctx context.Context) (Counts, error)
	// Schema returns the schema that the graph was resolved under.
	Schema(ctx context.Context) (graph.Schema, error)
}

// Direction says which end of a fact an entity is.
type Direction int

// An entity is the subject of its Out facts and the object of its In facts.
const (
	Both Direction = iota
	Out
	In
)

// Hop asks for the facts around a frontier.
type Hop struct {
	From      []graph.EntityID
	Direction Direction
	// Predicates, if any, are the only ones followed.
	Predicates []string
	// Stances, if any, are those of the statements wanted. Otherwise only asserted facts are.
	Stances []graph.Stance
	// Limit caps the facts at each entity; 0 means all.
	Limit int
	// Among, if above 0, makes a hub cost no more than any entity: only that many of its facts are ranked, which ones
	// is the store's choice, and Total counts only those returned.
	Among int
}

// Neighbourhood is the facts at one entity, those with most sources first and then by id.
type Neighbourhood struct {
	Entity graph.EntityID
	Facts  []graph.Fact
	// Total counts the matching facts before the cap.
	Total int
}

// Counts is the size of a graph. Documents and Chunks include imports and added facts.
type Counts struct {
	Documents, Chunks, Entities, Facts int
}
