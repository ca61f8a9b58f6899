package layout

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// hyphens are the hyphen-minus, Unicode's hyphen and the soft hyphen.
const hyphens = "-\u2010\u00ad"

// maxLink is the length of the longest word, such as "and", that is taken to follow a suspended hyphen.
const maxLink = 5

// hyphen is what a hyphen at the end of a line is for.
type hyphen int

const (
	unknown   hyphen = iota
	compound         // long-term
	lineBreak        // manu-facturer
	suspended        // short- and long-term
)

// spelling is how a document writes its words where no line break is in the way. It is all the dictionary there is, so
// it serves any language.
type spelling struct {
	words        map[string]int  // in lower case, with their hyphens
	endings      map[string]int  // the last few letters of longer words
	heads, tails map[string]bool // of compounds
	// links are the words that follow a suspended hyphen.
	links map[string]bool
	total int
	// typedU2010 says that Unicode's hyphen occurs within lines. If not, a browser put it at the end of one.
	typedU2010 bool
	// hyphenates is false if the document shows that it never breaks words.
	hyphenates bool
}

func newSpelling(parts []part) spelling {
	s := spelling{
		words: map[string]int{}, endings: map[string]int{},
		heads: map[string]bool{}, tails: map[string]bool{}, links: map[string]bool{},
	}
	compounds := 0
	learn := func(l line, broken bool) {
		for i, w := range l {
			if i == 0 && broken || i == len(l)-1 && l.isBroken() {
				continue
			}
			text := bare(w.text)
			s.words[text]++
			s.total++
			s.typedU2010 = s.typedU2010 || strings.Contains(w.text, "\u2010")
			if head, tail, ok := strings.Cut(text, "-"); ok {
				s.heads[head], s.tails[tail] = true, true
				compounds++
			}
			if i > 0 && l[:i].isBroken() && !w.glued {
				s.links[text] = true
			}
		}
	}
	for _, p := range parts {
		for i, l := range p.lines {
			learn(l.line, i > 0 && p.lines[i-1].isBroken())
		}
		for c := 0; p.table != nil && c < len(p.table.columns); c++ {
			lines := p.table.column(c)
			for i, l := range lines {
				learn(l, i > 0 && lines[i-1].isBroken())
			}
		}
	}
	for text := range s.words {
		for at := max(3, len(text)-maxLink); at < len(text); at++ {
			s.endings[text[at:]]++
		}
	}
	s.hyphenates = s.breaksWords(parts, compounds)
	return s
}

// breaksWords compares the hyphens at the ends of lines with the number that compounds alone would put there.
func (s spelling) breaksWords(parts []part, compounds int) bool {
	const enoughLines = 12
	wraps, soft, proven, doubtful := 0, 0, 0, 0
	for _, p := range parts {
		for i := 1; i < len(p.lines); i++ {
			wraps++
			if a := p.lines[i-1]; a.isBroken() {
				switch kind := s.known(a, p.lines[i].line); {
				case s.isSoft(a.line):
					soft++
				case kind == lineBreak:
					proven++
				case kind == unknown:
					doubtful++
				}
			}
		}
	}
	if soft > proven {
		return false // its breaks have a hyphen of their own
	}
	expected := float64(wraps) * float64(compounds) / float64(max(1, s.total))
	return wraps < enoughLines || float64(doubtful+4*proven) > 2*expected+max(1, 0.02*float64(wraps))
}

// bare returns a word in lower case, without the punctuation around it.
func bare(text string) string {
	text = strings.TrimFunc(text, func(r rune) bool { return !isLetter(r) && !unicode.IsDigit(r) })
	return strings.ToLower(strings.ReplaceAll(text, "\u2010", "-"))
}

// isBroken reports whether the line ends with a hyphen that is part of a word.
func (l line) isBroken() bool {
	w := l[len(l)-1]
	return strings.ContainsRune(hyphens, lastRune(w.text)) && (w.glued || strings.Trim(w.text, hyphens) != "")
}

func (s spelling) isSoft(l line) bool {
	last := lastRune(l[len(l)-1].text)
	return last == '\u00ad' || last == '\u2010' && !s.typedU2010
}

// halves returns the text before the hyphen that ends a, and the first word of b.
func halves(a, b line) (head, tail string) {
	first := len(a) - 1
	for first > 0 && a[first].glued {
		first--
	}
	return strings.TrimRight(a[first:].String(), hyphens), b[0].text
}

// known returns what the hyphen is for, where the letters or the same word elsewhere settle it.
func (s spelling) known(a setLine, b line) hyphen {
	before, after := halves(a.line, b)
	head, tail := bare(before), bare(after)
	capitals := before == strings.ToUpper(before) && after == strings.ToUpper(after)
	switch {
	case s.isSoft(a.line):
		return lineBreak
	case !isLetter(lastRune(before)) && !s.links[tail] || !isLetter(firstRune(after)):
		return compound
	case unicode.IsUpper(firstRune(after)) && !capitals:
		return compound
	case s.words[head+"-"+tail] > s.words[head+tail]:
		return compound
	case s.words[head+tail] > 0:
		return lineBreak
	case s.links[tail]:
		return suspended
	}
	return unknown
}

// judge returns what the hyphen at the end of a is for.
func (s spelling) judge(a setLine, b line) hyphen {
	if kind := s.known(a, b); kind != unknown {
		return kind
	}
	before, after := halves(a.line, b)
	head, tail := bare(before), bare(after)
	// No typesetter breaks a word that fits.
	typed := !s.hyphenates || a.fits(b, a.room-a.size())
	switch {
	case s.isSuspended(a.line, b, typed):
		return suspended
	case typed || strings.Contains(head+tail, "-") || letters(head) < 2 || letters(tail) < 2:
		return compound
	case before == strings.ToUpper(before) && startsLower(after):
		return compound // EU-wide
	case letters(head) > 2 && letters(tail) > 3 && (s.heads[head] || s.words[head] > 0) &&
		(s.tails[tail] || s.words[tail] > 0):
		return compound
	}
	return lineBreak
}

// isSuspended reports whether b starts with a short word that links the half word before it to a whole compound.
func (s spelling) isSuspended(a, b line, typed bool) bool {
	if len(b) < 2 || !b.startsLower() || letters(b[0].text) > maxLink || !isLetter(lastRune(b[0].text)) {
		return false
	}
	before, link := halves(a, b)
	next := b[1].text
	common := s.words[link] > 1 && 200*s.words[link] > s.total
	switch {
	case strings.Contains(bare(next), "-"):
		return s.words[link] > 0 || letters(link) <= 3
	case unicode.IsUpper(firstRune(before)) && unicode.IsUpper(firstRune(next)):
		// Ein- und Ausfuhr. What could be the end of a word is more likely that.
		return letters(bare(next)) > 5 && (typed || s.words[link] > 0 && !s.isEnding(link))
	}
	return a[len(a)-1].spaceAfter && s.words[link] > 0 || common && letters(bare(next)) > 6 &&
		(typed || !s.isEnding(link))
}

// isEnding reports whether text often ends the document's words, for how often it stands alone.
func (s spelling) isEnding(text string) bool {
	return 4*s.endings[text] > s.words[text]
}

func letters(text string) int { return utf8.RuneCountInString(text) }
