package graph

// FactID is 16 hexadecimal digits derived from a fact's subject, predicate and object.
type FactID string

// Fact is one statement, however many documents make it.
type Fact struct {
	Subject     string `json:"subject"`
	SubjectType string `json:"subject_type"`
	Predicate   string `json:"predicate"`
	// Object is an entity's name, or a value's words as written.
	Object string `json:"object"`
	// ObjectType is an entity's type, or a value's Kind.
	ObjectType string `json:"object_type"`

	ID        FactID   `json:"id"`
	SubjectID EntityID `json:"subject_id"`
	// Exactly one of ObjectID and Value is set.
	ObjectID EntityID `json:"object_id,omitempty"`
	Value    *Value   `json:"value,omitempty"`

	// Qualifiers are those of all sources, sorted. A name repeats when sources give it different values.
	Qualifiers []Qualifier `json:"qualifiers,omitempty"`
	// Occurrences are in order of time. They are left out if no source gives a qualifier, as there is then just one.
	Occurrences []Occurrence `json:"occurrences,omitempty"`
	// Stance is set for a statement that is not asserted. Those are returned only when asked for.
	Stance Stance `json:"stance,omitempty"`
	// Confidence is the highest that a reader gave it, up to 1. It is 0, for none, if no reader read it, or if the agent
	// did, which gives none.
	Confidence float64 `json:"confidence,omitempty"`
	// Accepted is set when a person confirmed or added the fact.
	Accepted bool `json:"accepted,omitempty"`
	// Conflict is set when the schema allows one object and a rival fact may hold at the same time.
	Conflict bool `json:"conflict,omitempty"`
	// Sources counts the documents that state the fact. Evidence may cover only some of them.
	Sources  int        `json:"sources"`
	Evidence []Evidence `json:"evidence"`
}

// Qualifier is a detail of a fact, such as when it began.
type Qualifier struct {
	Name  string `json:"name"`
	Value Value  `json:"value"`
}

// The qualifiers that every relation may have. Both are dates.
const (
	From  = "from"
	Until = "until"
)

// Evidence locates words that support a fact.
type Evidence struct {
	Document DocumentID `json:"document"`
	// Start and End are byte offsets in the document's stored text; End is exclusive.
	Start int    `json:"start"`
	End   int    `json:"end"`
	Quote string `json:"quote"`
	// Page counts from 1, and is 0 in a document without pages.
	Page int `json:"page,omitempty"`
	// Naming is set for words that only say who or what is meant. They follow those that make the statement.
	Naming bool `json:"naming,omitempty"`
	// OCR says that the page's words were recognised in a picture, and so may be misread.
	OCR bool `json:"ocr,omitempty"`
}
