package graph

// EntityID is 16 hexadecimal digits derived from an entity's name. It does not depend on the order in which
// documents arrived.
type EntityID string

// Entity is a thing that facts are about.
type Entity struct {
	ID   EntityID `json:"id"`
	Name string   `json:"name"`
	Type string   `json:"type"`
	// Aliases are the entity's other names, sorted.
	Aliases []Alias `json:"aliases,omitempty"`
	// Matches are the user's own Neo4j nodes that carry one of the entity's names.
	Matches []Match `json:"matches,omitempty"`
}

// Alias is another name of an entity.
type Alias struct {
	Name string `json:"name"`
	// Reason says, for people, why the name was joined to the entity.
	Reason string `json:"reason"`
}

// Match identifies a node that was in Neo4j before Relata.
type Match struct {
	Label string `json:"label"`
	Key   string `json:"key"`
}

// Tally is the Name of a type or a relation, and the Count of its entities or facts.
type Tally struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}
