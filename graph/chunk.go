package graph

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// ChunkID identifies a chunk by its content, so the same words are read once wherever they stand.
type ChunkID string

// Chunk is the whole sentences that the model reads at once.
type Chunk struct {
	Text string `json:"text"`
	// Context is the headings and the table header that Text stands under, outermost first.
	Context []string `json:"context,omitempty"`
}

// ID hashes the text and its context.
func (c Chunk) ID() ChunkID {
	h := sha256.New()
	for _, line := range c.Context {
		_, _ = fmt.Fprintf(h, "%d:%s", len(line), line)
	}
	_, _ = fmt.Fprintf(h, "|%s", c.Text)
	return ChunkID(hex.EncodeToString(h.Sum(nil)[:16]))
}

// Claim is a triple that was read in one chunk and located in its words.
type Claim struct {
	// Subject and Object are as written in the chunk or its context.
	Subject     string `json:"subject"`
	SubjectType string `json:"subject_type"`
	Predicate   string `json:"predicate"`
	Object      string `json:"object"`
	ObjectType  string `json:"object_type"`
	// Value is set when the object is not an entity.
	Value      *Value      `json:"value,omitempty"`
	Qualifiers []Qualifier `json:"qualifiers,omitempty"`
	Stance     Stance      `json:"stance,omitempty"`
	// Spans are sentences of the chunk's Text, and Context holds indexes into the chunk's Context. Together they are
	// at most three, at least one is a span, and they hold both names.
	Spans   []Span `json:"spans"`
	Context []int  `json:"context,omitempty"`
}

// Reading is the validated result of reading one chunk.
type Reading struct {
	Claims []Claim `json:"claims"`
	// Rejected counts, by reason, the triples that the model offered and the checks turned down.
	Rejected map[string]int `json:"rejected,omitempty"`
	// Refusal is the provider's reason for declining the chunk, or a part of it, for good.
	Refusal string `json:"refusal,omitempty"`
	// Fingerprint identifies the model and schema that the chunk was read under.
	Fingerprint string `json:"fingerprint"`
	// Guidance identifies the guideline passages, corrections and lessons that bore on the chunk.
	Guidance   string     `json:"guidance,omitempty"`
	Usage      Usage      `json:"usage"`
	Trajectory Trajectory `json:"trajectory,omitzero"`
}
