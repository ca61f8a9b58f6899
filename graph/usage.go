package graph

// Usage is what model calls consumed.
type Usage struct {
	// Calls counts requests, retries included.
	Calls        int `json:"calls"`
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
	// CachedTokens is the part of InputTokens that the provider served from its prompt cache.
	CachedTokens int `json:"cached_tokens"`
	// WastedTokens is the part of input and output that went to replies which could not be used.
	WastedTokens int `json:"wasted_tokens"`
	// Cost is in the currency of the configured prices, and 0 without them.
	Cost float64 `json:"cost"`
}

// Add adds other to u.
func (u *Usage) Add(other Usage) {
	u.Calls += other.Calls
	u.InputTokens += other.InputTokens
	u.OutputTokens += other.OutputTokens
	u.CachedTokens += other.CachedTokens
	u.WastedTokens += other.WastedTokens
	u.Cost += other.Cost
}
