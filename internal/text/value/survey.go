package value

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/relata/relata/graph"
)

// Survey gathers the signs of a file's notation: the values that can be read in one way only, and its language.
type Survey struct {
	dayFirst, monthFirst int
	comma, point         int
	// openDate and openNumber are the first values that only a notation can read.
	openDate, openNumber string
	shortYear            string
	texts                []string
}

var (
	numericDate = regexp.MustCompile(`^(\d\d?)[-/.](\d\d?)[-/.](\d{4})$`)
	commaOnly   = regexp.MustCompile(`^[1-9]\d{0,2}(?:\.\d{3})+,\d\d?$`)
	pointOnly   = regexp.MustCompile(`^[1-9]\d{0,2}(?:,\d{3})+\.\d+$|^[1-9]\d{0,2}(?:,\d{3}){2,}$`)
	// These shapes may also be a list or the number of a clause, so they count only in amounts.
	commaAmount = regexp.MustCompile(`^\d+,\d\d?$|^0,\d+$|^[1-9]\d{0,2}(?:\.\d{3}){2,}$`)
	pointAmount = regexp.MustCompile(`^\d+\.\d\d?$|^0\.\d+$`)

	signBefore = regexp.MustCompile(`(?:\p{Sc}|\b(?:EUR|USD|GBP|CHF)) ?$`)
	signAfter  = regexp.MustCompile(`^\p{Zs}?(?:[%\p{Sc}]|(?:EUR|USD|GBP|CHF|[Ee]uros?|kg|km)\b)`)
)

// AddValue counts words that are known to be a value of the kind.
func (s *Survey) AddValue(kind graph.Kind, words string) {
	if kind == graph.Date && shortDate.MatchString(words) {
		s.shortYear = cmp.Or(s.shortYear, words)
	}
	if kind != graph.Text {
		s.scan(words, kind != graph.Date)
	}
}

// AddText counts running text.
func (s *Survey) AddText(text string) {
	s.texts = append(s.texts, text)
	s.scan(text, false)
}

func (s *Survey) scan(text string, isAmount bool) {
	const reach = 12
	for at := 0; ; {
		start := strings.IndexAny(text[at:], "0123456789")
		if start < 0 {
			return
		}
		start += at
		at = len(text) - len(strings.TrimLeft(text[start:], "0123456789.,/-"))
		run := strings.TrimRight(text[start:at], ".,/-")
		if len(run) > maxBytes || !strings.ContainsAny(run, ".,/-") || s.date(run) {
			continue
		}
		end := start + len(run)
		before, after := text[max(0, start-reach):start], text[end:min(len(text), end+reach)]
		word, _ := takeWord(after)
		signed := signBefore.MatchString(before) || signAfter.MatchString(after)
		s.number(run, isAmount || signed || magnitudes[word] != 0)
	}
}

func (s *Survey) date(run string) bool {
	m := numericDate.FindStringSubmatch(run)
	if m == nil {
		return false
	}
	year, a, b := part(m[3]), part(m[1]), part(m[2])
	switch european, american := iso(year, b, a), iso(year, a, b); {
	case european == american:
	case american == "":
		s.dayFirst++
	case european == "":
		s.monthFirst++
	default:
		s.openDate = cmp.Or(s.openDate, run)
	}
	return true
}

// sure is the weight of evidence that settles decimal commas without the language. One may be a slip, and would
// turn every 1,500 into 1.5.
const sure = 2

func (s *Survey) number(run string, isAmount bool) {
	switch {
	case commaOnly.MatchString(run):
		s.comma += sure
	case pointOnly.MatchString(run), isAmount && pointAmount.MatchString(run):
		s.point++
		return
	case isAmount && commaAmount.MatchString(run):
		s.comma++
	case !isAmount || !pointOrThousands.MatchString(run):
		return
	}
	s.openNumber = cmp.Or(s.openNumber, run)
}

// Notation returns what the signs settle. Values outrank the language, and values that disagree settle nothing.
func (s *Survey) Notation() Notation {
	n := customOf(s.texts)
	switch {
	case s.dayFirst > 0 && s.monthFirst > 0:
		n.order = 0
	case s.dayFirst > 0:
		n.order = dayFirst
	case s.monthFirst > 0:
		n.order = monthFirst
	}
	switch {
	case s.comma > 0 && s.point > 0:
		n.decimal = 0
	case s.comma >= sure, s.comma > 0 && n.order == dayFirst:
		n.decimal = ','
	case s.point > 0:
		n.decimal = '.'
	}
	return n
}

// Doubts says what the signs leave unsettled, with an example of each.
func (s *Survey) Doubts() (doubts []string) {
	if s.shortYear != "" {
		doubts = append(doubts, s.shortYear+" has no century, so such dates are kept as words; write them in full")
	}
	if s.openDate == "" && s.openNumber == "" {
		return doubts
	}
	n := s.Notation()
	if s.openDate != "" && n.order == 0 {
		doubts = append(doubts, "nothing settles whether the day or the month is first in "+s.openDate+
			", so such dates are kept as words; write them as 2020-11-25")
	}
	if s.openNumber != "" && n.decimal == 0 {
		doubts = append(doubts, "nothing settles the decimal mark in "+s.openNumber+
			", so such numbers are kept as words; write them as 1234.5")
	}
	return doubts
}
