package read

import (
	"slices"

	"github.com/relata/relata/internal/text/value"
)

// withDoubts warns of dates and numbers that a document leaves ambiguous, once for a file of many.
func withDoubts(out sink[Item]) sink[Item] {
	warned := false
	return func(item Item, err error) error {
		if !warned {
			var survey value.Survey
			survey.AddText(item.Document.Text[item.Layout.Start:])
			for _, doubt := range survey.Doubts() {
				item.Warnings, warned = append(slices.Clip(item.Warnings), Warning{Text: doubt}), true
			}
		}
		return out(item, err)
	}
}
