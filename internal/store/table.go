package store

// Table is the result of a user's own query.
type Table struct {
	Columns []string `json:"columns"`
	// Rows hold only what JSON can: nil, bool, int64, finite float64, string, and lists and maps of those.
	Rows [][]any `json:"rows"`
	// Cut is set when there were more rows than were asked for.
	Cut bool `json:"cut"`
}
