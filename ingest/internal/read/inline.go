package read

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// lift is where text stands against its line.
type lift int

const (
	onLine lift = iota
	raised
	lowered
	// noteMark is raised text that the file says refers to a note.
	noteMark
)

// inline gathers a paragraph. It writes raised and lowered text so that it cannot run into a name or a number.
type inline struct {
	text []byte
	// held is the stretch off the line that is still open, and at is its lift.
	held []byte
	at   lift
	// apart is set after a mark, which a word must not follow directly.
	apart bool
	// last is the latest raised number, which may turn out to be the top of a fraction.
	last struct {
		text       string
		start, end int
	}
}

func (l *inline) add(text string, at lift) {
	if text == "" {
		return
	}
	if at != l.at {
		l.settle()
	}
	if l.at = at; at != onLine {
		l.held = append(l.held, text...)
		return
	}
	l.write(text)
}

// note adds the mark of one note.
func (l *inline) note(mark string) {
	l.settle()
	l.add(mark, noteMark)
	l.settle()
}

func (l *inline) write(text string) {
	if first, _ := utf8.DecodeRuneInString(text); l.apart && (unicode.IsLetter(first) || unicode.IsDigit(first)) {
		l.text = append(l.text, ' ')
	}
	l.text, l.apart = append(l.text, text...), l.apart && text == ""
}

// take returns the paragraph and starts the next.
func (l *inline) take() string {
	l.settle()
	text := string(l.text)
	*l = inline{text: l.text[:0]}
	return text
}

var wholeNumber = regexp.MustCompile(`^\d+$`)

func (l *inline) settle() {
	held := string(l.held)
	l.held = l.held[:0]
	text := strings.TrimSpace(held)
	if text == "" {
		l.write(held)
		return
	}
	lead, trail, _ := strings.Cut(held, text)
	l.write(lead)
	before := string(l.text[max(0, len(l.text)-32):])
	switch {
	case l.at == lowered && l.isFraction(text):
		l.text = append(l.text[:l.last.start], " "+l.last.text+"/"+text...)
	case l.at == lowered && endsInDigit(before) && wholeNumber.MatchString(text):
		l.text = append(l.text, "_"+text...)
	case l.at == lowered:
		l.text = append(l.text, text...)
	default:
		written := mark(text)
		if l.at == raised {
			written = superscript(before, text)
		}
		l.last.text, l.last.start = text, len(l.text)
		l.text = append(l.text, written...)
		l.last.end, l.apart = len(l.text), written[0] == ' ' || written[0] == '^'
	}
	l.write(trail)
}

func (l *inline) isFraction(below string) bool {
	between := l.text[l.last.end:]
	return (string(between) == "/" || string(between) == "⁄") && wholeNumber.MatchString(l.last.text) &&
		wholeNumber.MatchString(below)
}

func endsInDigit(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return unicode.IsDigit(last)
}

func mark(text string) string {
	inner := strings.Join(strings.Fields(strings.Trim(text, "[]()")), " ")
	if inner == "" {
		return " " + text
	}
	return " [" + strings.ReplaceAll(inner, ", ", ",") + "]"
}

var (
	// The bases of powers: ten, a unit, a variable, and two before a long exponent. An amount of money is none.
	powerOfTen = regexp.MustCompile(`(?:^|[^\d.,\p{Sc}/:-]|\d ?[x×*·])10$`)
	powerOfTwo = regexp.MustCompile(`(?:^|[ (])2$`)
	lengthUnit = regexp.MustCompile(`(?:^|[^\pL])(?:[kcdmµμn]?m|ft|yd|mi|к?м|см)$|\d ?in$|/s$`)
	variable   = regexp.MustCompile(`(?:^|[ (=+*/×−-])(?:\d*[a-z]|mc|R|\p{Greek})$`)
	amount     = regexp.MustCompile(`(?:\p{Sc}|\b(?:EUR|USD|GBP|CHF)) ?[\d.,]+ ?\pL*$`)

	signedNumber = regexp.MustCompile(`^(?:[-−–+]\d+(?:\.\d+)?|\d*[-−+]|\d+\.\d+)$`)
	ordinalEnd   = regexp.MustCompile(`(?i)^(?:st|nd|rd|th|er|re|ère|e|ème|eme|è|o|º|ª|d|de|ste)$`)
	// contraction is the end of "Mme" or "no".
	contraction = regexp.MustCompile(`^(?:me|lle|gr|ie|te|os|ra)$`)
	shortWord   = regexp.MustCompile(`(?:^|[^\pL])(?:[Nn]|M|D|[IVX]+)$`)
)

// superscript writes raised text as a power, as the end of its word, or else as a note mark.
func superscript(before, text string) string {
	last, _ := utf8.DecodeLastRuneInString(before)
	attached := before != "" && !unicode.IsSpace(last)
	whole := wholeNumber.MatchString(text)
	switch {
	case text == "TM":
		return "™"
	case text == "SM":
		return "℠"
	case strings.Trim(text, "®©™℠°′″¹²³⁴⁵⁶⁷⁸⁹⁰.,;:") == "":
		return text
	case text == "o" && endsInDigit(before):
		return "º"
	case ordinalEnd.MatchString(text) && endsInDigit(before) && !amount.MatchString(before),
		shortWord.MatchString(before) && (ordinalEnd.MatchString(text) || contraction.MatchString(text) || text == "r"):
		return text
	case !attached || amount.MatchString(before):
	case (text == "2" || text == "3") && lengthUnit.MatchString(before):
		return map[string]string{"2": "²", "3": "³"}[text]
	case signedNumber.MatchString(text),
		(whole || len(text) == 1 && strings.Contains("nkxt", text)) &&
			(powerOfTen.MatchString(before) || variable.MatchString(before)),
		(whole && len(text) > 1 || text == "n") && powerOfTwo.MatchString(before):
		return "^" + strings.NewReplacer("−", "-", "–", "-").Replace(text)
	}
	return mark(text)
}
