package value

import (
	"regexp"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
)

// Notation is how a file writes its dates and numbers. The zero Notation settles nothing.
type Notation struct {
	order order
	// decimal is the decimal mark, if it is known.
	decimal byte
}

// order is that of the day and the month in a date such as 02/11/2020.
type order int

const (
	dayFirst order = iota + 1
	monthFirst
)

var (
	digitRun    = regexp.MustCompile(`\d+(?:[.,]\d+)+`)
	commaNumber = regexp.MustCompile(`^(?:[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?|\d+,\d+)$`)
	wholeAmount = regexp.MustCompile(`(\d),[-–]`)
	toPoints    = strings.NewReplacer(".", "", ",", ".")
)

// withPoints rewrites the numbers in words with decimal points that cannot be mistaken.
func (n Notation) withPoints(words string) string {
	if n.decimal == 0 {
		return words
	}
	return digitRun.ReplaceAllStringFunc(wholeAmount.ReplaceAllString(words, "$1"), func(number string) string {
		if n.decimal == ',' && commaNumber.MatchString(number) {
			number = toPoints.Replace(number)
		}
		if pointOrThousands.MatchString(number) {
			number += "0"
		}
		return number
	})
}

var european = Notation{order: dayFirst, decimal: ','}

// IsDate reports whether words are a date in some notation, with a year of four digits or of two.
func IsDate(words string) bool {
	return european.Parse(graph.Date, words).Date != "" || shortDate.MatchString(words)
}

var shortDate = regexp.MustCompile(`^\d\d?([-/.]\d\d?[-/.]|[- ]\pL{3}[- ])\d\d$`)

// depends reports, quickly, whether a notation could change how a value is read.
func depends(v graph.Value) bool {
	switch v.Kind {
	case graph.Date:
		return v.Date == ""
	case graph.Number, graph.Money:
		return v.Number == nil || !v.Inferred && strings.ContainsAny(v.Text, ".,")
	}
	return false
}

// again leaves a bound or a range unread if it was stored so, since its fact would get another id.
func (n Notation) again(v graph.Value) graph.Value {
	if v.Number != nil {
		return n.Read(v.Kind, v.Text)
	}
	return n.Parse(v.Kind, v.Text)
}

// Settle returns a claim with its value and qualifiers read again in the notation that find gives, which it calls
// only if one of them could change.
func Settle(c graph.Claim, find func() Notation) graph.Claim {
	if c.Value != nil && depends(*c.Value) {
		c.Value = new(find().again(*c.Value))
	}
	for i, q := range c.Qualifiers {
		if depends(q.Value) {
			c.Qualifiers = slices.Clone(c.Qualifiers)
			c.Qualifiers[i].Value = find().again(q.Value)
		}
	}
	return c
}
