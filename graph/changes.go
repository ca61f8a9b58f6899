package graph

import "time"

// Changes is what one run or decision did to the graph. Each list may be shorter than its count.
type Changes struct {
	ID int       `json:"id"`
	At time.Time `json:"at"`
	// Decision is the one that was made or, with Undone, taken back. It is 0 for a run.
	Decision int  `json:"decision,omitempty"`
	Undone   bool `json:"undone,omitempty"`

	GainedCount int `json:"gained_count"`
	LostCount   int `json:"lost_count"`
	EndedCount  int `json:"ended_count"`
	// Gained have their new quotes, and Lost the ones that they had.
	Gained []Fact   `json:"gained"`
	Lost   []Fact   `json:"lost"`
	Ended  []Ending `json:"ended"`
}

// Ending is a fact that had no end and now has one.
type Ending struct {
	Before Fact `json:"before"`
	After  Fact `json:"after"`
	// Successors are the facts whose start ended it, if no text does.
	Successors []Fact `json:"successors,omitempty"`
}
