package graph

import "encoding/json"

// Outcome says how a question or a program ended.
type Outcome string

// The outcomes of an Answer.
const (
	// Answered means that a program computed the answer, or that it rests on the graph's facts alone.
	Answered Outcome = "answered"
	// FromPassages means that a model read the answer in the quoted text.
	FromPassages Outcome = "from_passages"
	// NotInGraph means that nothing supports an answer.
	NotInGraph Outcome = "not_in_graph"
	// Unplanned means that the model gave no reply that passed the checks, so the documents may yet hold an answer.
	Unplanned Outcome = "unplanned"
	// Unclear means that the Answer has a Clarification instead.
	Unclear Outcome = "unclear"
)

// Answer is the result of a question or a program.
type Answer struct {
	// Value is nil if there is no answer. Otherwise it is a []string for entities, values, passages, paths and places,
	// a []Triple for facts, a []Measure for groups and distances, or a float64, bool or string.
	Value   any     `json:"answer"`
	Outcome Outcome `json:"outcome"`
	// Explanation is a model's account of the answer, with the numbers of its Evidence in square brackets.
	Explanation string `json:"explanation,omitempty"`
	// Table lays out the answer of a program that ends in table or timeline.
	Table *AnswerTable `json:"table,omitempty"`
	// Entities holds the ids behind a list of names, in its order; a value's is empty.
	Entities []EntityID `json:"entities,omitempty"`
	Program  string     `json:"program"`
	Evidence []Citation `json:"evidence"`
	Steps    []Step     `json:"steps"`
	// Cut is set when a limit kept a step from giving everything, so a list may lack items and a count be too low.
	Cut bool `json:"cut"`
	// Notes say what was cut, guessed or not found.
	Notes []string `json:"notes,omitempty"`
	// Map is the GeoJSON FeatureCollection of a program that ends in plot.
	Map           json.RawMessage `json:"map,omitempty"`
	Clarification *Clarification  `json:"clarification,omitempty"`
	Usage         Usage           `json:"usage"`
}

// AnswerTable has a row for each item of an answer.
type AnswerTable struct {
	Columns []string   `json:"columns"`
	Rows    [][]string `json:"rows"`
}

// Exchange is an earlier question of a conversation, and what came of it.
type Exchange struct {
	Question string `json:"question"`
	// Answer is the answer in brief, or the question that was asked back.
	Answer string `json:"answer,omitempty"`
	// Choices are those of a question back.
	Choices []string `json:"choices,omitempty"`
	// In holds the patterns of the documents that the question was limited to.
	In []string `json:"in,omitempty"`
}

// Measure is a name with a number: a group's size, or a distance in kilometres.
type Measure struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
}

// Citation is a numbered quote.
type Citation struct {
	// Number counts from 1. The quotes for one fact share a number.
	Number int `json:"number"`
	// Fact and Statement give the fact that the quote supports; a passage has neither.
	Fact      FactID `json:"fact,omitempty"`
	Statement string `json:"statement,omitempty"`
	Evidence
}

// Step is what one line of a program gave.
type Step struct {
	Line     int    `json:"line"`
	Variable string `json:"variable"`
	// Value is as in Answer, but has only the first items of a long list. Size counts them all.
	Value any      `json:"value"`
	Size  int      `json:"size"`
	Cut   bool     `json:"cut,omitempty"`
	Notes []string `json:"notes,omitempty"`
}

// Clarification is a question back to whoever asked.
type Clarification struct {
	Question string `json:"question"`
	// Choices, if any, can each stand in for the unclear name.
	Choices []string `json:"choices,omitempty"`
	// Entities holds the ids behind the choices, in their order, unless a model worded them.
	Entities []EntityID `json:"entities,omitempty"`
	// Parameter is the one to set to a choice, if a program asked.
	Parameter string `json:"parameter,omitempty"`
}

// Program is a question and the program that answers it.
type Program struct {
	// Name is empty for a program that was learnt from a file of questions.
	Name string `json:"name"`
	// Question is optional. With one, the program is an example for questions like it.
	Question string `json:"question,omitempty"`
	Text     string `json:"text"`
	// Parameters are the variables that a run may set, with their defaults.
	Parameters map[string]string `json:"parameters,omitempty"`
}

// Support says how the graph bears on a statement.
type Support string

// The kinds of Support.
const (
	Supported    Support = "supported"
	Contradicted Support = "contradicted"
	Unknown      Support = "unknown"
)

// Verification is a statement, split into triples and checked against facts and passages.
type Verification struct {
	// Support is Contradicted if any finding is, Supported if all are, and otherwise Unknown.
	Support  Support   `json:"support"`
	Findings []Finding `json:"findings"`
	Usage    Usage     `json:"usage"`
}

// Finding is how the graph bears on one triple of a statement.
type Finding struct {
	Triple
	// Denied is set when the statement says that the triple does not hold.
	Denied   bool       `json:"denied,omitempty"`
	Support  Support    `json:"support"`
	Reason   string     `json:"reason"`
	Evidence []Citation `json:"evidence"`
}
