package value

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	yearFirst = regexp.MustCompile(`^(\d{4})(?: ?[-/.] ?(\d\d?)(?: ?[-/.] ?(\d\d?))?)?$`)
	yearLast  = regexp.MustCompile(`^(?:(\d\d?) ?[-/.] ?)?(\d\d?) ?[-/.] ?(\d{4})$`)
	commonEra = regexp.MustCompile(`^(?:a\.?d\.? ?(\d{1,4})|(\d{1,4}) ?(?:a\.?d\.?|ce))$`)

	opening = regexp.MustCompile(
		`^(?:(?:on|in|am|im|le|el) )?(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?[ ,.]+)?`)
	dayMonth = regexp.MustCompile(`^(?:(?:the )?(\d\d?)(?:st|nd|rd|th|er|º)?[ ./-]*(?:of |de )?)?(\pL+)[ ,./-]*` +
		`(?:of |del? )?(\d{4})(?: (?:r|roku|г|года))?$`)
	timeOfDay = regexp.MustCompile(`(?:t|,? )\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?` +
		` ?(?:z|utc|[-+]\d\d(?::?\d\d)?)?$`)
	monthDay  = regexp.MustCompile(`^([a-z]+)[ .]*(?:the )?(\d\d?)(?:st|nd|rd|th)?[ ,]+(\d{4})$`)
	eastAsian = regexp.MustCompile(
		`^(公元|西元|西暦|明治|大正|昭和|平成|令和|民国|民國)?([^年]+)年(?:([^月]+)月份?(?:(.+)[日号號])?)?(?:\([日月火水木金土]\))?$`)
)

// eras gives the year before each era's first.
var eras = map[string]int{"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018, "民国": 1911, "民國": 1911}

// absent stands for a month or day that the words do not give.
const absent = -1

// date returns the ISO 8601 form of words, or "".
func date(words string, order order) string {
	words = strings.ToLower(words)
	if m := eastAsian.FindStringSubmatch(strings.ReplaceAll(words, " ", "")); m != nil {
		return eastAsianDate(m[1], m[2], m[3], m[4])
	}
	words = timeOfDay.ReplaceAllString(words, "")
	words = words[len(opening.FindString(words)):]
	if m := commonEra.FindStringSubmatch(words); m != nil {
		return iso(part(m[1]+m[2]), absent, absent)
	}
	words = strings.TrimRight(words, " .,")
	if m := yearFirst.FindStringSubmatch(words); m != nil {
		year, month, day := part(m[1]), part(m[2]), part(m[3])
		if day == absent && month == (year+1)%100 && !strings.Contains(words, ".") {
			return "" // 2010-11 is as likely a season as a month
		}
		return iso(year, month, day)
	}
	if m := yearLast.FindStringSubmatch(words); m != nil {
		return eitherOrder(part(m[3]), part(m[1]), part(m[2]), order)
	}
	if m := dayMonth.FindStringSubmatch(words); m != nil {
		return iso(part(m[3]), months[m[2]], part(m[1]))
	}
	if m := monthDay.FindStringSubmatch(words); m != nil {
		return iso(part(m[3]), months[m[1]], part(m[2]))
	}
	return ""
}

// eitherOrder accepts a day and a month if they can be read in only one way, or if their order is known.
func eitherOrder(year, a, b int, order order) string {
	switch {
	case a == absent || a == b || a > 12:
		return iso(year, b, a)
	case b > 12 || order == monthFirst:
		return iso(year, a, b)
	case order == dayFirst:
		return iso(year, b, a)
	}
	return ""
}

func eastAsianDate(era, years, month, day string) string {
	year := part(years)
	if years == "元" && eras[era] != 0 {
		year = 1
	}
	// Without an era, 98年 may be 1998, a year of the Republic or a duration. So may 一千年.
	if year < 1 || (era == "" && (year < 1000 || strings.ContainsAny(years, "十百千万萬"))) {
		return ""
	}
	year += eras[era]
	if era == "明治" && year < 1873 && month != "" {
		return "" // lunar months
	}
	return iso(year, part(month), part(day))
}

// part reads a year, month or day. It returns 0, which no date has, for words that are not a whole number.
func part(words string) int {
	if words == "" {
		return absent
	}
	if n, err := strconv.ParseUint(strings.Map(arabic, words), 10, 16); err == nil {
		return int(n)
	}
	if n, rest := hanNumber(words); n != nil && rest == "" && n.IsInt() && n.Num().BitLen() < 16 {
		return int(n.Num().Int64())
	}
	return 0
}

func iso(year, month, day int) string {
	switch {
	case year < 1 || year > 9999 || month == 0 || month > 12:
		return ""
	case month == absent:
		return fmt.Sprintf("%04d", year)
	case day == absent:
		return fmt.Sprintf("%04d-%02d", year, month)
	}
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if t.Day() != day || int(t.Month()) != month {
		return ""
	}
	return t.Format(time.DateOnly)
}
