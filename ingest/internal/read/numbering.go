package read

import (
	"fmt"
	"strconv"
	"strings"
)

// listLevels is how deep lists are counted.
const listLevels = 10

// counters holds how many items a list has had at each level since the last at an outer one.
type counters [listLevels]int

// next counts an item, and starts the deeper levels again.
func (c *counters) next(level int) {
	c[level]++
	clear(c[level+1:])
}

// itemNumber writes n in the style that shows 1 as first. Styles that it does not know get digits.
func itemNumber(n int, first string) string {
	const most = 3999
	switch {
	case n < 1 || n > most:
	case first == "a" || first == "A":
		return strings.Repeat(string(rune(int(first[0])+(n-1)%26)), 1+(n-1)/26)
	case first == "I":
		return roman(n)
	case first == "i":
		return strings.ToLower(roman(n))
	case first == "01":
		return fmt.Sprintf("%02d", n)
	case first == "一" && n < 100:
		digits := append([]string{""}, strings.Split("一二三四五六七八九", "")...)
		if n < 10 {
			return digits[n]
		}
		return strings.TrimPrefix(digits[n/10], "一") + "十" + digits[n%10]
	}
	return strconv.Itoa(n)
}

func roman(n int) string {
	values := []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1}
	var text strings.Builder
	for i, letters := range strings.Fields("M CM D CD C XC L XL X IX V IV I") {
		text.WriteString(strings.Repeat(letters, n/values[i]))
		n %= values[i]
	}
	return text.String()
}

// notes holds footnotes until the paragraph or table that cites them is written, so that a note is
// read with its sentence.
type notes struct {
	waiting []string
}

func (n *notes) add(mark string, text *cell) {
	if len(text.lines) > 0 {
		n.waiting = append(n.waiting, "["+mark+"] "+strings.TrimPrefix(text.String(), "["+mark+"]"))
	}
}

func (n *notes) flush(b *builder) {
	for _, note := range n.waiting {
		b.paragraph(note)
	}
	n.waiting = nil
}
