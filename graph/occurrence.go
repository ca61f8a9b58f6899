package graph

// Stance is how a document puts a statement forward.
type Stance string

// The stances. In a Claim, the empty one means Asserted.
const (
	Asserted    Stance = "asserted"
	Denied      Stance = "denied"
	Planned     Stance = "planned"
	Conditional Stance = "conditional"
	// Claimed is someone's word, which the document does not vouch for.
	Claimed Stance = "claimed"
)

// Qualifiers that any statement may have, beside From and Until.
const (
	// On is the date of an event, and Period the stretch that a figure is reported for. Both are dates.
	On     = "on"
	Period = "period"
	// Stated is the date of the first document that makes a statement. It does not say when the statement held.
	Stated = "stated"
	// ClaimedBy says whose word a Claimed statement is, and Condition what a Conditional one depends on.
	ClaimedBy = "claimed_by"
	Condition = "condition"
)

// OccurrenceID is 16 hexadecimal digits derived from an occurrence's fact and qualifiers.
type OccurrenceID string

// Occurrence is one event or period that a fact stands for. Claims that agree, in any document, share one.
type Occurrence struct {
	ID         OccurrenceID `json:"id"`
	Stance     Stance       `json:"stance"`
	Qualifiers []Qualifier  `json:"qualifiers,omitempty"`
	// Confidence is as in Fact, from the occurrence's own claims.
	Confidence float64    `json:"confidence,omitempty"`
	Evidence   []Evidence `json:"evidence,omitempty"`
}

// Unasserted returns the stances other than Asserted.
func Unasserted() []Stance { return []Stance{Denied, Planned, Conditional, Claimed} }
