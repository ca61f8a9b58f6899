package relata

import "github.com/relata/relata/internal/store"

// orLast returns a setting for which 0 is a value, or else the one last given.
func orLast(now *float64, last float64) float64 {
	if now != nil {
		return *now
	}
	return last
}

// confident leaves out of a listing the facts below the given threshold, which the workspace need not have adopted.
func (w *Workspace) confident(r store.Reader) store.Reader {
	return store.AtLeast(r, orLast(w.given.Extract.MinConfidence, 0))
}
