package graph

import "time"

// Action is the kind of a decision.
type Action string

// The decisions that a person can make.
const (
	Accept Action = "accept"
	Reject Action = "reject"
	Add    Action = "add"
	Merge  Action = "merge"
	Split  Action = "split"
	Rename Action = "rename"
	Retype Action = "retype"
	// Correct puts a decision's Replacement in the place of a fact, or of one of its occurrences.
	Correct Action = "correct"
	// These are about two predicates, in a decision's Predicate and To. The first two store the second as the first,
	// and InvertRelations exchanges subject and object as it does so.
	MergeRelations  Action = "merge_relations"
	InvertRelations Action = "invert_relations"
	SplitRelations  Action = "split_relations"
)

// Decision is a person's ruling. It outranks the model, and a later one outranks an earlier one. It names mentions
// instead of entities, so it outlasts any re-reading and lies dormant while they are absent.
type Decision struct {
	ID     int    `json:"id"`
	Action Action `json:"action"`
	// Subject and Object each list the names that one entity had when the decision was made, its main name first.
	// Merge and Split use both for their two entities.
	Subject   []Mention `json:"subject"`
	Predicate string    `json:"predicate,omitempty"`
	Object    []Mention `json:"object,omitempty"`
	// Value stands in for Object in a fact whose object is a value.
	Value *Value `json:"value,omitempty"`
	// Qualifiers are those of an added fact, or of the one occurrence that a correction is about.
	Qualifiers []Qualifier `json:"qualifiers,omitempty"`
	// Stance is set for a ruling on a statement that is not asserted.
	Stance Stance `json:"stance,omitempty"`
	// To is the new name or type, or the second of two predicates.
	To string `json:"to,omitempty"`
	// Type is the new type that goes with a new name.
	Type string `json:"type,omitempty"`
	// Apart keeps an entity that gets a new type from its namesakes, and them from the type.
	Apart bool `json:"apart,omitempty"`
	// Replacement is set for a correction.
	Replacement *Replacement `json:"replacement,omitempty"`
	// Document narrows the decision to one source.
	Document DocumentID `json:"document,omitempty"`
	Undone   bool       `json:"undone,omitempty"`
	// Quote is words that the fact stood on when the decision was made. The extractor learns from them.
	Quote string `json:"quote,omitempty"`
	// Stated is how documents worded an accepted or rejected fact. The decision holds for those words even if they come
	// to stand for other names.
	Stated []Wording `json:"stated,omitempty"`
	// By is the name that the person gave, if any. At is zero in a decision of the first release.
	By string    `json:"by,omitempty"`
	At time.Time `json:"at,omitzero"`
}

// Replacement is a fact as a person corrected it. Its fields are as in Decision.
type Replacement struct {
	Subject   []Mention `json:"subject"`
	Predicate string    `json:"predicate"`
	Object    []Mention `json:"object,omitempty"`
	Value     *Value    `json:"value,omitempty"`
	Stance    Stance    `json:"stance,omitempty"`
	// Occurrences has the qualifiers of each.
	Occurrences [][]Qualifier `json:"occurrences,omitempty"`
	Quote       string        `json:"quote,omitempty"`
}

// Wording is a fact as one document writes them. Object is empty for a value.
type Wording struct {
	Document  DocumentID `json:"document"`
	Subject   string     `json:"subject"`
	Predicate string     `json:"predicate"`
	Object    string     `json:"object,omitempty"`
}

// Mention is a name as documents give it. Case and Unicode form do not matter.
type Mention struct {
	Name string `json:"name"`
	Type string `json:"type,omitempty"`
	// Document is set for a name that was split off in that document.
	Document DocumentID `json:"document,omitempty"`
}
