package value

import (
	"regexp"
	"strings"
	"time"

	"github.com/relata/relata/graph"
)

// Tense says on which side of a document's date to look for a day that the words leave open.
type Tense int

// The tenses.
const (
	Either Tense = iota
	Past
	Future
)

// TenseOf returns the likelier tense of a date, given its statement's stance and its qualifier's name, if any.
func TenseOf(stance graph.Stance, qualifier string) Tense {
	switch {
	case stance == graph.Planned || stance == graph.Conditional:
		return Future
	case stance == "" && (qualifier == graph.On || qualifier == graph.Period):
		return Past
	}
	return Either
}

// Deictic reports whether words count from the day of writing whatever their context, as "last year" does and
// "3 June" does not.
func Deictic(words string) bool {
	words = plainTime(words)
	_, near := nearDays[words]
	return near || unitsAgo.MatchString(words) || nextUnit.MatchString(words) || nextTime.MatchString(words) ||
		ofYear.MatchString(words)
}

var (
	weekday  = regexp.MustCompile(`^(?:(last|this|next|this coming) )?((?:mon|tues|wednes|thurs|fri|satur|sun)day)$`)
	nextUnit = regexp.MustCompile(`^(?:(?:earlier|later|early|late|end of) )?(last|this|next) (week|month|quarter|year)$`)
	unitsAgo = regexp.MustCompile(`^(\w+) (day|week|month|year)s? ago$`)
	nextTime = regexp.MustCompile(`^(last|this|next) (\pL+)$`)
	ofYear   = regexp.MustCompile(`^(.+?),? (?:of )?(last|this|next) year$`)

	steps    = map[string]int{"last": -1, "next": 1}
	nearDays = map[string]int{"yesterday": -1, "last night": -1, "today": 0, "this morning": 0, "tomorrow": 1}
)

// Reckon completes a date that Parse left as words: a period, or a time counted from the document's date, which may be
// "". What it takes from that date is marked as inferred.
func Reckon(v graph.Value, documentDate string, tense Tense) graph.Value {
	if v.Kind != graph.Date || v.Date != "" || len(v.Text) > maxBytes {
		return v
	}
	words := plainTime(v.Text)
	if v.Date, v.End = period(words, 0); v.Date != "" || len(documentDate) < len("2006") {
		return v
	}
	// A document that is dated only by its month or year settles nothing finer.
	now, err := time.Parse(time.DateOnly[:min(len(documentDate), len(time.DateOnly))], documentDate)
	if err != nil {
		return v
	}
	first, last, needs := relative(words, now, tense)
	if first != "" && len(documentDate) >= len(needs) {
		v.Date, v.End, v.Inferred = first, last, true
	}
	return v
}

const (
	yearOnly  = "2006"
	monthOnly = "2006-01"
)

// relative also returns, as a layout, how exactly now has to be known.
func relative(words string, now time.Time, tense Tense) (first, last, needs string) {
	if days, ok := nearDays[words]; ok {
		return shift(now, "day", days)
	}
	if m := weekday.FindStringSubmatch(words); m != nil {
		return nearestWeekday(now, m[1], m[2], tense), "", time.DateOnly
	}
	if m := nextUnit.FindStringSubmatch(words); m != nil {
		return shift(now, m[2], steps[m[1]])
	}
	if m := unitsAgo.FindStringSubmatch(words); m != nil && count(m[1]) > 0 {
		return shift(now, m[2], -count(m[1]))
	}
	if m := ofYear.FindStringSubmatch(words); m != nil {
		year := now.Year() + steps[m[2]]
		if month, day, ok := dayAndMonth(m[1]); ok {
			return iso(year, month, day), "", yearOnly
		}
		first, last = period(m[1], year)
		return first, last, yearOnly
	}
	if m := nextTime.FindStringSubmatch(words); m != nil && months[m[2]] != 0 {
		year, ahead := now.Year(), months[m[2]]-int(now.Month())
		if step := steps[m[1]]; step*ahead <= 0 {
			year += step
		}
		return iso(year, months[m[2]], absent), "", monthOnly
	}
	if month, day, ok := dayAndMonth(words); ok {
		return iso(nearestYear(now, month, day, tense), month, day), "", monthOnly
	}
	first, last = period(words, now.Year())
	return first, last, monthOnly
}

func shift(now time.Time, unit string, n int) (first, last, needs string) {
	month := time.Date(now.Year(), now.Month(), 1, 0, 0, 0, 0, time.UTC)
	switch unit {
	case "day":
		return now.AddDate(0, 0, n).Format(time.DateOnly), "", time.DateOnly
	case "week":
		monday := now.AddDate(0, 0, 7*n-(int(now.Weekday())+6)%7)
		return monday.Format(time.DateOnly), monday.AddDate(0, 0, 6).Format(time.DateOnly), time.DateOnly
	case "month":
		return month.AddDate(0, n, 0).Format(monthOnly), "", monthOnly
	case "quarter":
		start := month.AddDate(0, 3*n-(int(now.Month())-1)%3, 0)
		return start.Format(monthOnly), start.AddDate(0, 2, 0).Format(monthOnly), monthOnly
	}
	return iso(now.Year()+n, absent, absent), "", yearOnly
}

// nearestWeekday takes "next Tuesday" for the first one after now. A bare weekday needs a tense.
func nearestWeekday(now time.Time, which, name string, tense Tense) string {
	step := 1
	switch {
	case which == "" && tense == Either:
		return ""
	case which == "last", (which == "" || which == "this") && tense == Past:
		step = -1
	}
	day := now
	if steps[which] != 0 {
		day = day.AddDate(0, 0, step)
	}
	for !strings.EqualFold(day.Weekday().String(), name) {
		day = day.AddDate(0, 0, step)
	}
	return day.Format(time.DateOnly)
}

// dayAndMonth reads a date that lacks only its year. The day may be absent.
func dayAndMonth(words string) (month, day int, ok bool) {
	const leapYear = "2000"
	if !strings.ContainsFunc(words, func(r rune) bool { return r > '9' }) {
		return 0, 0, false // digits alone may be anything
	}
	full := date(words+" "+leapYear, 0)
	if full == "" {
		full = date(leapYear+"年"+words, 0)
	}
	if len(full) < len(monthOnly) {
		return 0, 0, false
	}
	return part(full[5:7]), part(full[min(8, len(full)):]), true
}

// nearestYear puts a day in the twelve months around now, which lie mostly on the tense's side. Not wholly, since a
// report may state as settled what is soon to come.
func nearestYear(now time.Time, month, day int, tense Tense) int {
	monthsBack := map[Tense]int{Either: 6, Past: 9, Future: 1}[tense]
	earliest := now.AddDate(0, -monthsBack, 0)
	if day == absent {
		day = 28
	}
	if time.Date(earliest.Year(), time.Month(month), day, 0, 0, 0, 0, time.UTC).Before(earliest) {
		return earliest.Year() + 1
	}
	return earliest.Year()
}
