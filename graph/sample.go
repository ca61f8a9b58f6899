package graph

// Sample is a text labelled with the triples that it states.
type Sample struct {
	ID      string   `json:"id,omitempty"`
	Text    string   `json:"text"`
	Triples []Triple `json:"spo_list"`
	// Entities lists the other names under which an evaluation accepts those of the triples.
	Entities []Aliased `json:"entities,omitempty"`
}

// Aliased is a labelled entity that has several names.
type Aliased struct {
	Name    string   `json:"name"`
	Aliases []string `json:"aliases"`
}

// Triple is a statement in plain words. Its types are optional.
type Triple struct {
	Subject     string            `json:"subject"`
	SubjectType string            `json:"subject_type,omitempty"`
	Predicate   string            `json:"predicate"`
	Object      string            `json:"object"`
	ObjectType  string            `json:"object_type,omitempty"`
	Qualifiers  map[string]string `json:"qualifiers,omitempty"`
	// Confidence is a reader's estimate that the triple is right, up to 1. It is 0 for none, as in a label.
	Confidence float64 `json:"confidence,omitempty"`
}

// Guideline is a passage of the rules that say what counts as a fact.
type Guideline struct {
	Heading string `json:"heading,omitempty"`
	Text    string `json:"text"`
}
