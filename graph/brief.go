package graph

// Brief is what a chunk is told of the rest of its document.
type Brief struct {
	Title string `json:"title,omitempty"`
	// Date is the document's own, as in Value.Date.
	Date string `json:"date,omitempty"`
	// Parties are who is who, according to the document's opening.
	Parties []Referent `json:"parties,omitempty"`
	// Opening is the document's first sentences. Before is those that lead up to the chunk, or to its table.
	Opening []string `json:"opening,omitempty"`
	Before  []string `json:"before,omitempty"`
}

// Referent is one thing and the words that a text has for it.
type Referent struct {
	// Name is its fullest name.
	Name string `json:"name"`
	Type string `json:"type,omitempty"`
	// Generic is set if Name is no proper name, and so means something else in another document.
	Generic bool `json:"generic,omitempty"`
	// Aliases are its other proper names. Terms, such as "the Company", and Pronouns hold only in the document.
	Aliases  []string `json:"aliases,omitempty"`
	Terms    []string `json:"terms,omitempty"`
	Pronouns []string `json:"pronouns,omitempty"`
	// Span is the sentence of the chunk that names it. It is zero if only a heading or the brief does.
	Span Span `json:"span,omitzero"`
	// Borrowed is set if Name comes from the brief.
	Borrowed *Borrowing `json:"borrowed,omitempty"`
}

// Borrowing is words that a reading takes from a brief, and what it takes to find their like in another. If only
// Words is set, they are a pronoun that the brief did not explain.
type Borrowing struct {
	Words string `json:"words"`
	// Type and Roles are set for a party's name. Roles are the words that the brief had for that party alone.
	Type  string   `json:"type,omitempty"`
	Roles []string `json:"roles,omitempty"`
	// Sentence is set for other words, and is the sentence of the brief that holds them.
	Sentence string `json:"sentence,omitempty"`
	// Date is set if the words are the chunk's own, and their meaning was reckoned from this date of the document.
	Date string `json:"date,omitempty"`
}
