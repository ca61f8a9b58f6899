package value

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/relata/relata/graph"
)

// Restated gives words that code cannot read the amount that a reader has put in plain English. It reports false
// unless the words hold the amount's numbers, and no other currency.
func Restated(words, meaning string) (graph.Value, bool) {
	v := Guess(meaning)
	if v.Number == nil || len(words) > maxBytes {
		return v, false
	}
	factor, code := Scale(strings.Map(noDigit, words))
	held := numerals(width.Fold.String(words))
	holds := func(n *float64) bool {
		return n == nil || slices.ContainsFunc(held, func(h float64) bool { return h == math.Abs(*n) || multiply(h, factor) == math.Abs(*n) })
	}
	v.Text, v.Inferred = words, true
	return v, holds(v.Number) && holds(v.Upper) && (code == "" || code == v.Unit || code == "USD" && slices.Contains(dollars, v.Unit))
}

// numerals returns the numbers in words, with either decimal mark.
func numerals(words string) (all []float64) {
	for _, n := range []Notation{{decimal: '.'}, european} {
		for rest := n.withPoints(words); rest != ""; {
			number, after := numeral(rest)
			if number == nil || after == rest {
				// A word is skipped whole, or "often" would end in ten.
				if skipped := strings.TrimLeftFunc(rest, func(r rune) bool { return r < unicode.MaxASCII && unicode.IsLetter(r) }); skipped != rest {
					rest = skipped
				} else {
					rest = string([]rune(rest)[1:])
				}
				continue
			}
			f, _ := number.Float64()
			all, rest = append(all, f), after
		}
	}
	return all
}
