package graph

// Theme is a cluster of passages that share their rarer words.
type Theme struct {
	// ID is its place in the outline, such as "2.1", and Parent that of the theme which holds it. Level is 1 at the top.
	ID     string `json:"id"`
	Parent string `json:"parent,omitempty"`
	Level  int    `json:"level"`

	// Terms are its most telling words, folded.
	Terms     []string `json:"terms"`
	Passages  int      `json:"passages"`
	Documents int      `json:"documents"`
	// Examples are a few typical documents.
	Examples []DocumentID `json:"examples"`

	// Title and Summary are a model's, and are empty until it has written them.
	Title   string       `json:"title,omitempty"`
	Summary []ThemePoint `json:"summary,omitempty"`
}

// ThemePoint is a sentence of a theme's summary, and the sentences of the documents that it rests on.
type ThemePoint struct {
	Text     string     `json:"text"`
	Evidence []Evidence `json:"evidence"`
}
