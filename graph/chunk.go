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
	// Brief, if set, is what the rest of the document says that the chunk may lean on. It is no part of the ID.
	Brief *Brief `json:"brief,omitempty"`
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
	// Subject and Object are as written in the chunk, its context or its brief, less any inflection.
	Subject     string `json:"subject"`
	SubjectType string `json:"subject_type"`
	Predicate   string `json:"predicate"`
	Object      string `json:"object"`
	ObjectType  string `json:"object_type"`
	// Value is set when the object is not an entity.
	Value      *Value      `json:"value,omitempty"`
	Qualifiers []Qualifier `json:"qualifiers,omitempty"`
	Stance     Stance      `json:"stance,omitempty"`
	// Confidence is the reader's estimate that the claim is right, in hundredths up to 1. It is 0 if it gave none.
	Confidence float64 `json:"confidence,omitempty"`
	// Spans are sentences of the chunk's Text, and Context holds indexes into the chunk's Context. At least one is a
	// span, and together they hold both names, unless a name is borrowed.
	Spans   []Span `json:"spans"`
	Context []int  `json:"context,omitempty"`
	// Naming holds the indexes of the Spans that only say who or what is meant.
	Naming []int `json:"naming,omitempty"`
	// Borrowed is what the claim takes from the brief. The claim holds only in documents that can supply all of it.
	Borrowed []Borrowing `json:"borrowed,omitempty"`
}

// Reading is the validated result of reading one chunk.
type Reading struct {
	Claims []Claim `json:"claims"`
	// Referents says which of the chunk's words name one thing, and which names are generic.
	Referents []Referent `json:"referents,omitempty"`
	// Date is the document's own date, if the chunk gives it.
	Date *Value `json:"date,omitempty"`
	// Needs lists, for each brief that the chunk was read with, all that was borrowed. The reading serves any document
	// that can supply one of the lists, and every document if there are none.
	Needs [][]Borrowing `json:"needs,omitempty"`
	// Rejected counts, by reason, the triples and qualifiers that the model offered and the checks turned down.
	// Rejections has the first of them.
	Rejected   map[string]int `json:"rejected,omitempty"`
	Rejections []Rejection    `json:"rejections,omitempty"`
	// Doubt is how many wrong and missed triples a local reader expects. The agent's reading has none.
	Doubt float64 `json:"doubt,omitempty"`
	// Escalated is set if a cascade sent the chunk to the agent.
	Escalated bool `json:"escalated,omitempty"`
	// Refusal is the provider's reason for declining the chunk, or a part of it, for good.
	Refusal string `json:"refusal,omitempty"`
	// Fingerprint identifies the model and schema that the chunk was read under.
	Fingerprint string `json:"fingerprint"`
	// Guidance identifies the guideline passages, corrections and lessons that bore on the chunk.
	Guidance   string     `json:"guidance,omitempty"`
	Usage      Usage      `json:"usage"`
	Trajectory Trajectory `json:"trajectory,omitzero"`
}

// Rejection is a triple that the checks turned down, or one of whose qualifiers they did.
type Rejection struct {
	// Offered is what the reader proposed, as "subject | predicate | object", and then the qualifier.
	Offered string `json:"offered"`
	Reason  string `json:"reason"`
}
