// Package value reads dates, numbers and amounts of money out of English, Chinese and Japanese words, and out of
// the digits, months and magnitudes of the main European languages.
package value

import (
	"strings"

	"golang.org/x/text/width"

	"github.com/relata/relata/graph"
)

// maxBytes is far above any date or amount, and bounds the work spent on other words.
const maxBytes = 200

// KindOf returns the kind of value that an object type names, whatever its case.
func KindOf(objectType string) (graph.Kind, bool) {
	switch kind := graph.Kind(strings.ToLower(strings.TrimSpace(objectType))); kind {
	case graph.Date, graph.Number, graph.Money, graph.Text:
		return kind, true
	}
	return "", false
}

// Parse reads words as a value of the kind. The result always has the words as its Text, and nothing more when they
// are ambiguous, or more than one exact amount: a wrong value would merge facts that differ. Read takes the rest.
func Parse(kind graph.Kind, words string) graph.Value { return Notation{}.Parse(kind, words) }

// Parse is like the function, but also reads what the notation settles.
func (n Notation) Parse(kind graph.Kind, words string) graph.Value {
	v := graph.Value{Kind: kind, Text: words}
	if len(words) > maxBytes {
		return v
	}
	// Folding width, unlike NFKC, does not turn 10² into 102.
	plain := strings.Join(strings.Fields(width.Fold.String(words)), " ")
	switch kind {
	case graph.Date:
		v.Date = date(plain, n.order)
	case graph.Number:
		if number, unit, ok := quantity(n.withPoints(plain)); ok {
			v.Number, v.Unit = &number, unit
		}
	case graph.Money:
		if amount, code, ok := money(n.withPoints(plain)); ok {
			v.Number, v.Unit = &amount, code
		}
	}
	return v
}
