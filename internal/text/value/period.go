package value

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/relata/relata/graph"
)

var (
	preposition = regexp.MustCompile(`^(?:(?:on|in|by|for|during|since|from|until|as of|as at|at|the|of) )+`)
	yearRange   = regexp.MustCompile(`^(\d{4}) ?(?:[-–—/]|to|and) ?(\d{4}|\d\d)$`)
	partOfYear  = regexp.MustCompile(`^(?:([qh])([1-4])|([1-4])([qh])|(first|second|third|fourth|1st|2nd|3rd|4th)[ -]` +
		`(q)uarter|(first|second|1st|2nd)[ -](h)alf)(?:[ ,-]*(?:of )?(\d{4}))?$`)
	yearThenPart = regexp.MustCompile(`^(\d{4})[ -]?([qh][1-4])$`)
	monthsEnded  = regexp.MustCompile(`^(?:(?:fiscal|financial) )?(year|half[ -]year|quarter|(\w+)[ -]months?)` +
		`(?: period)? (?:ended|ending|to) (?:on )?(.+)$`)
	fiscalYear = regexp.MustCompile(`^(?:fy|(?:fiscal|financial|calendar)(?: year)?|year) ?(\d{4})$`)
	ordinals   = []string{"fi", "se", "th", "fo", "1s", "2n", "3r", "4t"}
)

func plainTime(words string) string {
	words = strings.ToLower(strings.Join(strings.Fields(words), " "))
	return strings.TrimRight(words[len(preposition.FindString(words)):], ".,")
}

// period reads a date or a stretch of time that the words give in full. Year, if not 0, completes a quarter or a half.
func period(words string, year int) (first, last string) {
	if day := date(words, 0); day != "" {
		return day, ""
	}
	if m := fiscalYear.FindStringSubmatch(words); m != nil {
		return m[1], ""
	}
	if m := yearRange.FindStringSubmatch(words); m != nil {
		if last = m[1][:4-len(m[2])] + m[2]; last > m[1] {
			return m[1], last
		}
		return "", ""
	}
	if m := partOfYear.FindStringSubmatch(yearThenPart.ReplaceAllString(words, "$2 $1")); m != nil {
		n, length := part(m[2]+m[3]), 3
		if word := m[5] + m[7]; word != "" {
			n = slices.Index(ordinals, word[:2])%4 + 1
		}
		if m[1]+m[4]+m[6]+m[8] == "h" {
			length = 6
		}
		if m[9] != "" {
			year = part(m[9])
		}
		if last = iso(year, n*length, absent); last != "" {
			return iso(year, (n-1)*length+1, absent), last
		}
	}
	if m := monthsEnded.FindStringSubmatch(words); m != nil {
		length := map[string]int{"year": 12, "half year": 6, "half-year": 6, "quarter": 3}[m[1]] + count(m[2])
		if end, err := time.Parse(time.DateOnly, date(m[3], 0)); err == nil && length > 0 {
			return end.AddDate(0, 0, 1).AddDate(0, -length, 0).Format(time.DateOnly), end.Format(time.DateOnly)
		}
	}
	return "", ""
}

// count reads a small whole number, in digits or in English, or returns 0.
func count(word string) int {
	if word == "a" {
		return 1
	}
	if n, err := strconv.Atoi(word); err == nil {
		return n
	}
	return max(0, slices.Index(ones, word))
}

var (
	meant   = regexp.MustCompile(`^(\d{4}(?:-\d\d){0,2})(?: ?/ ?(\d{4}(?:-\d\d){0,2}))?$`)
	anyYear = regexp.MustCompile(`\b[12]\d{3}\b`)
)

// Years returns the years that a text seems to name.
func Years(text string) []string { return anyYear.FindAllString(text, -1) }

// IsMeaning reports whether words have the form that Meaning takes.
func IsMeaning(words string) bool { return meant.MatchString(words) }

// Meaning gives a date the meaning that a reader proposed for its words: an ISO 8601 date, or two with a slash. It
// reports false if that is no date, if the words say otherwise, or if it is far from all the given years.
func Meaning(v graph.Value, proposed string, years []string) (graph.Value, bool) {
	m := meant.FindStringSubmatch(proposed)
	if m == nil || !validISO(m[1]) || m[2] != "" && (!validISO(m[2]) || m[2] < m[1]) {
		return v, false
	}
	first, last := m[1], m[2]
	if last == first {
		last = ""
	}
	from, to := part(first[:4]), part(max(first, last)[:4])
	near := func(reach int) func(string) bool {
		return func(year string) bool { return from-reach <= part(year) && part(year) <= to+reach }
	}
	// A fiscal year may start in the year before its name.
	if own := Years(v.Text); len(own) > 0 && !slices.ContainsFunc(own, near(1)) || !slices.ContainsFunc(years, near(50)) {
		return v, false
	}
	// Words that are a date keep it, but a bare year may stand for a reporting period.
	if v.Date != "" && (len(v.Date) > 4 || last == "") || last == "" && contradicts(plainTime(v.Text), first) {
		return v, false
	}
	v.Date, v.End, v.Inferred = first, last, true
	return v, true
}

func validISO(s string) bool {
	_, err := time.Parse(time.DateOnly[:len(s)], s)
	return err == nil
}

// contradicts reports whether the words name another day, month or weekday than the date has.
func contradicts(words, proposed string) bool {
	if month, day, ok := dayAndMonth(words); ok {
		return iso(part(proposed[:4]), month, day) != proposed
	}
	day, err := time.Parse(time.DateOnly, proposed)
	m := weekday.FindStringSubmatch(words)
	return err == nil && m != nil && !strings.EqualFold(day.Weekday().String(), m[2])
}
