package graph

// Schema says which facts to extract. One without relations means open extraction.
type Schema struct {
	Types     []Type     `json:"types,omitempty"`
	Relations []Relation `json:"relations,omitempty"`
}

// Type is a type of entity.
type Type struct {
	Name       string `json:"name"`
	Definition string `json:"definition,omitempty"`
	// Family decides whether one name under two types is one entity: within a family it is, across families it is
	// not. Left empty, common names for people, organisations, places, works and events get those families.
	Family string `json:"family,omitempty"`
}

// Relation is a predicate and the rules for its use.
type Relation struct {
	Name       string `json:"name"`
	Definition string `json:"definition,omitempty"`
	// Arguments lists the pairs of types that the relation joins. None means any two entities.
	Arguments []Arguments `json:"arguments,omitempty"`
	// Symmetric relations are one fact whichever way round they are stated.
	Symmetric bool `json:"symmetric,omitempty"`
	// Single relations allow a subject one object at a time.
	Single bool `json:"single,omitempty"`
	// Qualifiers are the details that a fact may have, besides From and Until.
	Qualifiers map[string]Kind `json:"qualifiers,omitempty"`
	// Synonyms are the undeclared predicates that are stored as this one, and Inverses those that are with subject and
	// object exchanged. Relata fills them in.
	Synonyms []string `json:"synonyms,omitempty"`
	Inverses []string `json:"inverses,omitempty"`
}

// Arguments is a subject's type and an object's type or Kind. An empty one stands for any entity.
type Arguments struct {
	Subject string `json:"subject,omitempty"`
	Object  string `json:"object,omitempty"`
}
