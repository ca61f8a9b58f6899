package value

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/relata/relata/graph"
)

// The qualifiers that hold a table's words for the scale and the unit of a cell, until they have been applied.
const (
	ScaleQualifier = "scale"
	UnitQualifier  = "unit"
)

var (
	// scaleToken is a word, a run of zeros as in £'000, or a currency's sign with any letters of its country.
	scaleToken = regexp.MustCompile(`(?:\b[A-Z]{1,2})?\p{Sc}|\b000(?:[,' ]000)*|[十百千万萬亿億]+|\p{Han}+|\pL+`)
	// plainCell is a number that is left for its table to explain. Accountants put a negative one in brackets.
	plainCell = regexp.MustCompile(`^(\(?) ?[-−+]? ?(?:[A-Z]{0,3} ?\p{Sc}|[A-Z]{3})? ?(\(?)[-−]?\d[\d.,' ]*\)? ?\p{Sc}?$`)
	// nameWord makes a name or an address of a number: "88 Larkspur Court".
	nameWord = regexp.MustCompile(`^\p{Lu}\p{Ll}{2}`)
	brackets = strings.NewReplacer("(", "", ")", "")
)

// Scale reads the factor and the currency in words such as "in millions of euros", "£'000" or "€m". The factor is 1,
// and the currency "", if they give none.
func Scale(words string) (factor int64, code string) {
	factor = 1
	for _, token := range scaleToken.FindAllString(words, -1) {
		if found := factorOf(token); found > 1 && factor == 1 {
			factor = found
		} else if found, ok := currencyOf([]string{token}); ok && code == "" {
			code = found
		}
	}
	return factor, code
}

func factorOf(token string) int64 {
	if zeros := strings.Count(token, "0"); zeros > 0 && zeros <= 12 {
		n, _ := strconv.ParseInt("1"+strings.Repeat("0", zeros), 10, 64) // it fits
		return n
	}
	if n, rest := hanNumber("1" + token); n != nil && rest == "" && n.IsInt() {
		return n.Num().Int64()
	}
	word := strings.ToLower(token)
	if long, ok := shortMagnitudes[word]; ok {
		word = long
	}
	return max(magnitudes[word], magnitudes[strings.TrimSuffix(word, "s")])
}

// InCell reads a table's cell under the words that give its scale and its unit, either of which may be "". It reports
// false if they do not apply: the value is no plain number, or the scale is not understood.
func (n Notation) InCell(v graph.Value, scale, unit string) (graph.Value, bool) {
	m := plainCell.FindStringSubmatch(v.Text)
	factor, code := Scale(scale)
	if m == nil || v.Kind != graph.Number && v.Kind != graph.Money || scale != "" && factor == 1 && code == "" {
		return v, false
	}
	cell := n.Parse(graph.Money, brackets.Replace(v.Text))
	if cell.Number == nil {
		return v, false
	}
	if unitFactor, unitCode := Scale(unit); unitCode != "" {
		code, factor = unitCode, max(factor, unitFactor)
	} else if unit != "" {
		code, cell.Unit = "", unit
	}
	// A heading's currency may say which dollar is meant. A count of things under it has none.
	if code != "" && (v.Kind == graph.Money || unit != "") && (cell.Unit == "" || cell.Unit == "USD" && code != "USD" &&
		strings.HasSuffix(code, "D")) {
		v.Kind, cell.Unit = graph.Money, code
	}
	if m[1]+m[2] != "" {
		factor = -factor
	}
	v.Number, v.Unit, v.Inferred = new(multiply(*cell.Number, factor)), cell.Unit, factor != 1 && factor != -1
	return v, true
}

// multiply works in decimal, so that 1.1 thousand is 1100.
func multiply(n float64, factor int64) float64 {
	exact, _ := new(big.Rat).SetString(strconv.FormatFloat(n, 'g', -1, 64))
	scaled, _ := times(exact, factor).Float64()
	return scaled
}

// Guess reads words as whichever kind they plainly are, or else as text. A bare year is taken for a number.
func Guess(words string) graph.Value {
	if v := Read(graph.Money, words); v.Number != nil && v.Unit != "" {
		return v
	}
	if v := Parse(graph.Date, words); len(v.Date) > len(yearOnly) {
		return v
	}
	if v := Read(graph.Number, words); v.Number != nil && !nameWord.MatchString(v.Unit) {
		return v
	}
	if strings.ContainsAny(words, "0123456789") && plainCell.MatchString(words) {
		if _, code := Scale(words); code != "" {
			return graph.Value{Kind: graph.Money, Text: words}
		}
		return graph.Value{Kind: graph.Number, Text: words} // the document's notation may yet settle it
	}
	return Parse(graph.Text, words)
}
