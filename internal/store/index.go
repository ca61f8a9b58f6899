package store

import (
	"context"

	"github.com/relata/relata/graph"
)

// Index finds passages by their words, and leaves ranking to the caller. It serves one search.
type Index interface {
	// Size is the number of passages.
	Size() int
	// Holding returns the postings of each phrase, with at most limit ids each.
	Holding(ctx context.Context, phrases []Phrase, limit int) ([]Postings, error)
	// Read returns those of the passages that still exist.
	Read(ctx context.Context, ids []PassageID) ([]graph.Passage, error)
}

// PassageID identifies a passage within one Index.
type PassageID int64

// Phrase asks for the passages that have all of some words, in any order, whatever their case and accents.
type Phrase struct {
	Words string
	// Opening also requires that the passage starts with the first of them.
	Opening bool
}

// Postings is the passages that hold a phrase.
type Postings struct {
	IDs []PassageID
	// Count is exact unless the limit cut IDs short. Then it is an estimate, and which ids are given is the store's choice.
	Count int
}

// Cut reports whether IDs is only some of the passages.
func (p Postings) Cut() bool { return p.Count > len(p.IDs) }
