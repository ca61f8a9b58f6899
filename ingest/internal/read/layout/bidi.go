package layout

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/bidi"
)

// class is the direction of a word. A mixed word has the greatest of its letters' classes.
type class uint8

const (
	neutral class = iota
	number
	leftToRight
	rightToLeft
)

func classOf(text string) class {
	c := neutral
	for _, r := range text {
		switch p, _ := bidi.LookupRune(r); {
		case p.Class() == bidi.R || p.Class() == bidi.AL || r == '،':
			return rightToLeft
		case p.Class() == bidi.L:
			return leftToRight
		case p.Class() == bidi.EN || p.Class() == bidi.AN:
			c = number
		}
	}
	return c
}

// isRightToLeft reports whether more of the text runs from the right than from the left.
func isRightToLeft(lines []line) bool { return lean(lines) > 0 }

// lean is the number of words that run from the right, less those that run from the left. Words in the direction of
// their page count for more.
func lean(lines []line) float64 {
	balance := 0.0
	for _, l := range lines {
		for _, w := range l {
			switch w.class {
			case rightToLeft:
				balance++
			case leftToRight:
				if balance--; w.mirrored {
					balance += 0.5
				}
			}
		}
	}
	return balance
}

// inReadingOrder undoes Unicode's bidirectional algorithm, as far as that can be done, for a line of a paragraph that
// runs from the right or from the left.
func (l line) inReadingOrder(fromRight bool) line {
	if !fromRight && !l[0].mirrored && !slices.ContainsFunc(l, func(w word) bool { return w.class == rightToLeft }) {
		return l
	}
	l = slices.Clone(l)
	if fromRight != l[0].mirrored {
		l.reverse()
	}
	own, other := leftToRight, rightToLeft
	if fromRight {
		own, other = other, own
	}
	for i := 0; i < len(l); i++ {
		if l[i].class == other || l[i].class == number && fromRight {
			end := l.runEnd(i, own, other)
			if !fromRight {
				for j := i; j < end; j++ {
					if l[j].class == number {
						next := l[:end].numberEnd(j)
						l[j:next].reverse()
						j = next - 1
					}
				}
			}
			start := i
			if fromRight && i > 0 && l[i].glued && l[i].class == number && l[i-1].text == "%" {
				start--
			}
			l[start:end].reverse()
			i = end - 1
		}
	}
	l.faceBrackets()
	return l
}

// runEnd returns the end of the run that starts at word i and is written against the paragraph's direction.
func (l line) runEnd(i int, own, other class) int {
	end := i + 1
	if l[i].class == number {
		end = l.numberEnd(i)
		// A number is read with the Latin word on its left, as in "ISO 9001" and "KT-310".
		next := end
		if next+1 < len(l) && l[next].class == neutral && l[next].glued && l[next+1].glued {
			next++
		}
		if next == len(l) || l[next].class != other {
			return end
		}
	}
	for j := end; j < len(l) && l[j].class != own; j++ {
		if l[j].class == other || l[j].class == number && l[j].glued && j == end {
			end = j + 1
		}
	}
	return end
}

// numberEnd returns the end of the number, date or amount that starts at word i.
func (l line) numberEnd(i int) int {
	separators := ".,:/٫٬-"
	isArabic := func(w word) bool { return unicode.Is(unicode.Arabic, firstRune(w.text)) }
	if slices.ContainsFunc(l[max(0, i-3):i], isArabic) {
		separators = ".,:/٫٬" // after Arabic letters, the parts of a range or date are set from the right
	}
	end := i + 1
	for end+1 < len(l) && l[end].glued && l[end+1].glued && l[end+1].class == number && !l[end+1].raised &&
		strings.Contains(separators, l[end].text) {
		end += 2
	}
	if end < len(l) && l[end].glued && unicode.Is(unicode.Sc, firstRune(l[end].text)) {
		end++
	}
	return end
}

var (
	opened = strings.NewReplacer(")", "(", "]", "[", "}", "{", "»", "«")
	closed = strings.NewReplacer("(", ")", "[", "]", "{", "}", "«", "»")
)

// faceBrackets turns each bracket toward the word that it touches. Files differ in whether they give the bracket that
// is meant or the one that is seen.
func (l line) faceBrackets() {
	for i := range l {
		if l[i].class != neutral {
			continue
		}
		touchesNext := i+1 < len(l) && l[i+1].glued && l[i+1].class != neutral && l[i+1].text != "،"
		switch touchesLast := i > 0 && l[i].glued; {
		case touchesNext && !touchesLast:
			l[i].text = opened.Replace(l[i].text)
		case touchesLast && !touchesNext:
			l[i].text = closed.Replace(l[i].text)
		}
	}
}
