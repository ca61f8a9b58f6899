// Package figure finds the numbers and dates in a text, and says whether sources bear them out.
package figure

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/text/value"
)

// Figure is a number or a date as a text has it.
type Figure struct {
	Text string
	// Year, Month and Day are set for a date, as far as it gives them. A year alone is a number.
	Year, Month, Day int
	// readings are the numbers that the digits can mean: 1.234 has two.
	readings []reading
	// scale is that of a word such as million, or 1.
	scale float64
	// sign is the currency sign before it, if any.
	sign rune
	// spelt is set for a number in words, and coded for digits that end a name, as in Q4.
	spelt, coded bool
}

// reading is a number, and the worth of the last digit written.
type reading struct{ number, step float64 }

func (f Figure) isDate() bool { return f.Month != 0 }

// All returns a text's figures, in order.
func All(text string) (found []Figure) {
	text = width.Fold.String(text)
	tokens := program.Tokens(text)
	for i := 0; i < len(tokens); {
		figures, end := figuresAt(text, tokens[i:])
		found = append(found, figures...)
		for i++; i < len(tokens) && tokens[i].End <= end; {
			i++
		}
	}
	return found
}

// Stated returns the figures that a text asserts: not "one" in "one of them", nor the 4 of Q4. A text that is nothing
// but a number in words asserts that.
func Stated(text string) []Figure {
	alone := strings.Trim(text, " .")
	return slices.DeleteFunc(All(text), func(f Figure) bool {
		return f.coded || f.spelt && f.Text != alone && f.readings[0].number < 1000
	})
}

var (
	digits = regexp.MustCompile(`^\d{1,3}(?:[ \x{a0}\x{202f}'’]\d{3})+\b(?:[.,]\d+)?|^\d+(?:[.,]\d+)*`)
	// A letter is a magnitude only where it is attached, as in 5m.
	suffix = regexp.MustCompile(`^(?:[ -]?\pL{2,}|[kKmMbB]\b)`)
)

// figuresAt reads what starts in the first token, and returns where it ends.
func figuresAt(text string, tokens []graph.Span) (found []Figure, end int) {
	first := tokens[0]
	if f, end, ok := dateAt(text, tokens); ok {
		return []Figure{f}, end
	}
	word := text[first.Start:first.End]
	at := strings.IndexAny(word, "0123456789")
	if at < 0 {
		return speltAt(text, tokens)
	}
	start := first.Start + at
	written := digits.FindString(text[start:])
	end = start + len(written)
	inList := strings.HasSuffix(text[:start], ",") && strings.Contains(written, ",")
	if inList || strings.ContainsAny(written, " \u00a0\u202f") || readings(written) == nil {
		// These may be several numbers, as in a row of cells or a list.
		for part := range strings.FieldsFuncSeq(written, func(r rune) bool { return !unicode.IsDigit(r) }) {
			found = append(found, Figure{Text: part, readings: readings(part), scale: 1, coded: readings(written) != nil})
		}
		if readings(written) == nil {
			return found, end
		}
	}
	f := Figure{readings: readings(written), scale: 1, coded: at > 0 && value.Parse(graph.Money, word[:at]+"1").Unit == ""}
	if sign, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text[:start], " ")); unicode.Is(unicode.Sc, sign) {
		f.sign = sign
	}
	if after, scale := magnitude(text[end:]); scale > 1 {
		f.scale, end = scale, end+len(after)
	}
	f.Text = text[start:end]
	return append(found, f), end
}

// magnitude reads a word such as million off the front of a text.
func magnitude(text string) (words string, scale float64) {
	word := suffix.FindString(text)
	candidates := []string{word}
	if runes := []rune(word); len(runes) > 0 && unicode.Is(unicode.Han, runes[0]) {
		candidates = []string{string(runes[:min(2, len(runes))]), string(runes[:1])}
	} else if r, size := utf8.DecodeRuneInString(text); unicode.Is(unicode.Han, r) {
		candidates = []string{text[:size]}
	}
	for _, words := range candidates {
		if v := value.Parse(graph.Money, "1"+words); v.Number != nil && v.Unit == "" && *v.Number > 1 {
			return words, *v.Number
		}
	}
	return "", 1
}

var (
	pointed = regexp.MustCompile(`^(?:\d{1,3}(?:,\d\d)*(?:,\d{3})+|\d+)(?:\.(\d+))?$`)
	commaed = regexp.MustCompile(`^(?:[1-9]\d{0,2}(?:\.\d{3})+(?:,(\d+))?|\d+,(\d{1,2}|\d{4,}))$`)
	spaces  = strings.NewReplacer(" ", "", "\u00a0", "", "\u202f", "", "'", "", "’", "")
)

// readings takes a point, and also a comma, for the decimal mark where the groups allow it.
func readings(written string) (all []reading) {
	written = spaces.Replace(written)
	add := func(plain string, decimals int) {
		number, _ := strconv.ParseFloat(plain, 64) // the patterns are those of numbers
		step, _ := strconv.ParseFloat("1e-"+strconv.Itoa(decimals), 64)
		all = append(all, reading{number, step})
	}
	if m := pointed.FindStringSubmatch(written); m != nil {
		add(strings.ReplaceAll(written, ",", ""), len(m[1]))
	}
	if m := commaed.FindStringSubmatch(written); m != nil {
		add(strings.NewReplacer(".", "", ",", ".").Replace(written), len(m[1]+m[2]))
	}
	return all
}

// speltAt reads the longest number in words.
func speltAt(text string, tokens []graph.Span) (found []Figure, end int) {
	const longest = 12
	for n, last := range tokens[:min(len(tokens), longest)] {
		words := text[tokens[0].Start:last.End]
		v := value.Parse(graph.Number, words)
		if v.Number != nil && v.Unit == "" {
			found, end = []Figure{{Text: words, readings: []reading{{*v.Number, 1}}, scale: 1, spelt: true}}, last.End
		} else if n == 0 {
			break
		}
	}
	return found, end
}

// dateAt reads the longest date that has a month. It may lack its year, but then has its day.
func dateAt(text string, tokens []graph.Span) (f Figure, end int, ok bool) {
	const longest, leapYear = 7, "2000"
	start, word := tokens[0].Start, text[tokens[0].Start:tokens[0].End]
	if !unicode.IsDigit(rune(word[0])) && value.Parse(graph.Date, word+" "+leapYear).Date <= leapYear {
		return f, 0, false
	}
	for _, last := range slices.Backward(tokens[:min(len(tokens), longest)]) {
		words := text[start:last.End]
		if final, _ := utf8.DecodeLastRuneInString(words); unicode.IsPunct(final) || digits.MatchString(
			strings.TrimLeft(text[last.End:], ".")) && text[last.End] == '.' {
			continue
		}
		date, yearless := value.Parse(graph.Date, words).Date, false
		if date == "" && strings.ContainsFunc(words, unicode.IsLetter) {
			date, yearless = value.Parse(graph.Date, words+" "+leapYear).Date, true
		}
		parts := strings.Split(date, "-")
		// 2019.5 is a number.
		if len(parts) < 2 || len(parts) == 2 && (yearless || readings(words) != nil) {
			continue
		}
		numbers := make([]int, 3)
		for i, part := range parts {
			numbers[i], _ = strconv.Atoi(part) // ISO dates are digits
		}
		if yearless {
			numbers[0] = 0
		}
		return Figure{Text: words, Year: numbers[0], Month: numbers[1], Day: numbers[2]}, last.End, true
	}
	return f, 0, false
}
