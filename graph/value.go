package graph

// Kind is the type of a value. Where a schema names an object's type, these four names mean a value.
type Kind string

// The kinds of value.
const (
	Date   Kind = "date"
	Number Kind = "number"
	Money  Kind = "money"
	Text   Kind = "text"
)

// Value is an object or a qualifier that is not an entity. Words that are ambiguous or cannot be read as their Kind
// have only Text.
type Value struct {
	Kind Kind `json:"kind"`
	// Text is the words as written.
	Text string `json:"text"`
	// Date is as precise as the words: 1999, 1999-03 or 1999-03-14.
	Date string `json:"date,omitempty"`
	// End is set for a stretch of time that no one Date covers, such as a quarter. Date is then its start.
	End string `json:"end,omitempty"`
	// Inferred is set when the words alone do not give the value: the document's date or a table's scale completed it.
	Inferred bool `json:"inferred,omitempty"`
	// Number is a number, or an amount of money.
	Number *float64 `json:"number,omitempty"`
	// Unit is an ISO 4217 code for money, and the unit's words for a number.
	Unit string `json:"unit,omitempty"`
	// Bound is set when the words do not give the amount exactly, and says how it stands to Number.
	Bound Bound `json:"bound,omitempty"`
	// Upper is the top of a range. Number is then its bottom.
	Upper *float64 `json:"upper,omitempty"`
	// Basis is the words that follow an amount, such as "per share" or "of base salary".
	Basis string `json:"basis,omitempty"`
}

// Bound is how an amount stands to its number.
type Bound string

// The bounds. An exact amount has none.
const (
	About    Bound = "about"
	AtMost   Bound = "at most"
	LessThan Bound = "less than"
	AtLeast  Bound = "at least"
	MoreThan Bound = "more than"
	Between  Bound = "between"
)
