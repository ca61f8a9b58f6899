// Package reader is the contract between the extractor and whatever proposes triples for it.
package reader

import (
	"context"
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/extract/ground"
)

// Reader proposes the triples of a passage. It writes nothing and has the last word on nothing: the extractor grounds
// every proposal afterwards, in the same way for all readers.
//
// All methods but Close are called from many goroutines, each with a passage of its own. So a reader that is quicker
// in batches gathers the calls that are waiting, and one made of other readers hands the passage on.
type Reader interface {
	// Propose is given a passage with at least one sentence. A failure is an error, never an empty result, and the
	// result then still has its Usage.
	Propose(ctx context.Context, passage *ground.Passage) (Result, error)
	// Estimate returns what Propose would spend on a language model. It spends nothing.
	Estimate(ctx context.Context, passage *ground.Passage) (graph.Usage, error)
	// Ready says what the reader lacks before it can propose anything. It is quick.
	Ready() error
	// Fingerprint identifies the reader and its settings. A reading with another fingerprint is stale.
	Fingerprint() string
	// Guidance identifies the advice that bears on this chunk alone, or is empty. A reading with other guidance is stale.
	Guidance(chunk graph.Chunk) (string, error)
	Close() error
}

// Result is what a reader made of a passage.
type Result struct {
	Proposals []ground.Proposal
	// Doubt is how many mistakes the reader expects to have made in the passage: the sum of 1-p over the triples that
	// it proposes, and of p over those that it weighed and left out. It is 0 if the reader cannot tell.
	Doubt float64
	// Guidance is what Reader.Guidance returns for the chunk.
	Guidance string
	// Refusal is a provider's reason for declining the passage, or a part of it, for good.
	Refusal    string
	Usage      graph.Usage
	Trajectory graph.Trajectory
}

// Fingerprint hashes the schema's content and the words that identify a reader. It takes no prompt's wording, so that
// neither a reordered file nor a new release makes a corpus stale. Family, Symmetric and Single are left out:
// resolving applies them, with no re-reading.
func Fingerprint(schema graph.Schema, identity ...string) string {
	var parts []string
	for _, t := range schema.Types {
		parts = append(parts, fmt.Sprintf("type %q %q", t.Name, t.Definition))
	}
	for _, r := range schema.Relations {
		parts = append(parts, fmt.Sprintf("relation %q %q", r.Name, r.Definition))
		for _, pair := range r.Arguments {
			parts = append(parts, fmt.Sprintf("arguments %q %q %q", r.Name, pair.Subject, pair.Object))
		}
		for name, kind := range r.Qualifiers {
			parts = append(parts, fmt.Sprintf("qualifier %q %q %q", r.Name, name, kind))
		}
	}
	slices.Sort(parts)
	return digest.Of(append(parts, identity...)...).String()
}
