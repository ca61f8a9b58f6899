package graph

// Cascade is how chunks are split between a local reader and the agent, which reads those that the reader doubts most.
type Cascade struct {
	// Local and Escalated count all the chunks whose readings are the reader's, and the agent's in its place.
	Local     int `json:"local"`
	Escalated int `json:"escalated"`
	// Sent counts the chunks that went to the agent in this run.
	Sent int `json:"sent"`
	// Doubted counts the local chunks that a larger share would send.
	Doubted int `json:"doubted"`
	// Capped is set if a cap on tokens or cost was reached before the share was.
	Capped bool `json:"capped,omitempty"`
	// Saved is an estimate of what the agent would spend on the local chunks.
	Saved Usage `json:"saved,omitzero"`
}
