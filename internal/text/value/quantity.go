package value

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	unitShape = regexp.MustCompile(`^(?:[%‰]|° ?[CF]?|[℃℉]|\pL+\.?(?:(?:[ -]| ?/ ?)\pL+\.?){0,3}[23²³]?)$`)
	timeUnit  = regexp.MustCompile(`^(?:minute|hour|day|week|month|year)\b`)
	// Words that change the number before them, or are the rest of it.
	hedges = strings.Fields("or and to plus minus more less fewer over under above below odd ish some about around " +
		"approx approximately roughly least most max min maximum minimum up upwards est estimated of x point " +
		"half halves third thirds quarter quarters fifth fifths tenth tenths hundreds thousands trillions " +
		"mil mill bio billionen billón billones bilhão bilhões tn st nd rd th")
	eastAsianHedge = regexp.MustCompile(`[多余餘几幾半强強弱至到约約超来许兆十百千万萬亿億〇零一二两兩三四五六七八九]|` +
		`以[上下内內]|左右|上下|前[后後]|未満|程度|ほど|[くぐ]らい|近[いく]|あまり|から|まで|分之|分の|^[点點成割].|^[成割]$`)
)

// quantity reads a number and the words of its unit.
func quantity(words string) (float64, string, bool) {
	words, sign := cutSign(words)
	n, rest := numeral(words)
	if n == nil {
		return 0, "", false
	}
	// 5m may be metres or millions, and 1990s is no number of seconds.
	if len(rest) == 1 && strings.Contains("kKmMbBs", rest) || rest == " k" || rest == " M" {
		return 0, "", false
	}
	unit := strings.TrimSpace(strings.TrimPrefix(rest, "-"))
	if rest != "" && !isUnit(unit) {
		return 0, "", false
	}
	// "One-time" and "two-way" count nothing, as "two-year" does.
	if spelt := unicode.IsLetter(rune(words[0])); spelt && strings.HasPrefix(rest, "-") && !timeUnit.MatchString(unit) {
		return 0, "", false
	}
	f, ok := float(times(n, sign))
	return f, unit, ok
}

func cutSign(words string) (string, int64) {
	for _, minus := range []string{"-", "−", "minus ", "负", "負", "マイナス"} {
		if rest, ok := strings.CutPrefix(words, minus); ok {
			return strings.TrimSpace(rest), -1
		}
	}
	return strings.TrimPrefix(words, "+"), 1
}

var metricUnit = regexp.MustCompile(`千[米克瓦卡焦伏赫帕]|百[分帕]`)

func isUnit(unit string) bool {
	if !unitShape.MatchString(unit) || eastAsianHedge.MatchString(metricUnit.ReplaceAllString(unit, "")) {
		return false
	}
	words := strings.FieldsFunc(strings.ToLower(unit), func(r rune) bool { return !unicode.IsLetter(r) })
	return !slices.ContainsFunc(words, func(word string) bool {
		return magnitudes[word] != 0 || slices.Contains(hedges, word) || slices.Contains(ones, word) ||
			slices.Contains(tens, word)
	})
}

func eastAsianLetter(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}
