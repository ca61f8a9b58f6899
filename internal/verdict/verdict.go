// Package verdict is the vocabulary of judging: what the ledger asks about names and predicates, and what a model answers.
package verdict

// Kind is what a pair is of. The numbers are stored.
type Kind int

const (
	// Names pairs two stems.
	Names Kind = iota
	// Forms pairs two legal forms of one stem, each after the stem and a line break.
	Forms
	// Namesakes pairs two documents' uses of one stem. Each is a chunk that makes the use, after the stem and a line break.
	Namesakes
	// Predicates pairs the keys of two predicates.
	Predicates
)

// Pair is what a verdict is stored under. A is less than B.
type Pair struct {
	Kind Kind   `json:"kind"`
	A    string `json:"a"`
	B    string `json:"b"`
}

// Answer is a model's judgement.
type Answer string

// Only Same, Different and Inverse change the graph.
const (
	None      Answer = ""
	Same      Answer = "same"
	Different Answer = "different"
	Unsure    Answer = "unsure"
	// Inverse predicates say the same with subject and object exchanged.
	Inverse Answer = "inverse"
)

// Itself stands for a side's name in its facts.
const Itself = "~"

// Side is a name or a predicate, with what shows its meaning.
type Side struct {
	Name   string   `json:"name"`
	Type   string   `json:"type,omitempty"`
	Also   []string `json:"also,omitempty"`
	Facts  []string `json:"facts,omitempty"`
	Quotes []string `json:"quotes,omitempty"`
}

// Question puts a pair to a judge.
type Question struct {
	Pair
	Sides [2]Side `json:"sides"`
}

// Verdict is the answer on a pair.
type Verdict struct {
	Pair
	Answer Answer
	// Names are the sides as the judge saw them.
	Names [2]string
}

// Answered returns the question's verdict.
func (q Question) Answered(a Answer) Verdict {
	return Verdict{Pair: q.Pair, Answer: a, Names: [2]string{q.Sides[0].Name, q.Sides[1].Name}}
}

// Joins reports whether the answer makes two things one.
func (a Answer) Joins() bool { return a == Same || a == Inverse }

// Heeds reports whether an answer on a pair of this kind can change the graph.
func (k Kind) Heeds(a Answer) bool { return a == Different || a.Joins() && k != Namesakes }
