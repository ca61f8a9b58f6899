package sentence

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// lookAround bounds how far a decision looks, which keeps splitting linear on any input.
const lookAround = 48

func isTerminal(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '.' || r == '!' || r == '?'
	}
	return unicode.Is(unicode.Sentence_Terminal, r)
}

func isUnspaced(r rune) bool {
	return r >= 0x2E80 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// ending looks at the terminal mark at text[at], where text starts with the open sentence. It returns the offset
// after the marks and closing quotes there, and whether the sentence ends at it.
func ending(text string, at int) (end int, ends bool) {
	marksEnd := len(text) - len(strings.TrimLeftFunc(text[at:], isTerminal))
	end = skipClosers(text, marksEnd)
	before, marks, after := text[:at], text[at:marksEnd], text[end:]
	previous, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)

	if last, _ := utf8.DecodeLastRuneInString(marks); last >= utf8.RuneSelf {
		decimal := last == '．' && unicode.IsDigit(previous)
		quoted := end > marksEnd && (next == 'と' || next == 'っ' || strings.ContainsRune("，、的是》", next))
		return end, !decimal && !quoted
	}
	if !unicode.IsSpace(next) {
		return end, isUnspaced(next) && isUnspaced(previous) && end == marksEnd
	}

	following := strings.TrimLeftFunc(after, unicode.IsSpace)
	first, _ := utf8.DecodeRuneInString(following)
	if strings.ContainsRune(",;:.!?", first) {
		return end, false
	}
	if marks != "." {
		return end, !unicode.IsLower(first)
	}
	if len(before) < lookAround && strings.Trim(before, "0123456789. \t\n") == "" {
		return end, false // the number of a list item or a clause
	}
	if len(before) < lookAround && label.MatchString(before) || isOrdinal(before, following) {
		return end, false
	}
	if ends, known := afterAbbreviation(lastWord(before), following); known {
		return end, ends
	}
	if !unicode.IsLower(first) || previous == ' ' || next == '\n' {
		return end, true
	}
	// Before a small letter, a full stop marks an unlisted abbreviation, unless the writer uses no capitals.
	opening, _ := utf8.DecodeRuneInString(strings.TrimSpace(before[:min(len(before), lookAround)]))
	return end, unicode.IsLower(opening)
}

// skipClosers passes the quotes, brackets, emphasis and footnote marks that belong to the sentence before at.
func skipClosers(text string, at int) int {
	for at < len(text) {
		rest := text[at:]
		r, size := utf8.DecodeRuneInString(rest)
		switch {
		case unicode.In(r, unicode.Pe, unicode.Pf):
		case r == '"':
			if text[at-1] >= utf8.RuneSelf && !inQuote(text[:at]) {
				return at // after "。" no space tells an opening quote from a closing one
			}
		case r == '\'' || r == '*' || r == '_':
		case r == '[', strings.HasPrefix(rest, " [") && len(rest) > 2 && unicode.IsDigit(rune(rest[2])):
			tail := strings.TrimLeft(rest[strings.IndexByte(rest, '[')+1:], "0123456789,-–")
			if !strings.HasPrefix(tail, "]") {
				return at
			}
			size = len(rest) - len(tail) + 1
		// Pre-tokenised text sets its closers off with a space.
		case strings.HasPrefix(rest, " )"), strings.HasPrefix(rest, " ''"),
			(rest == ` "` || strings.HasPrefix(rest, ` " `)) && inQuote(text[:at]):
			size = 2
		default:
			return at
		}
		at += size
	}
	return at
}

func inQuote(sentence string) bool {
	return strings.Count(sentence[max(0, len(sentence)-maxBytes):], `"`)%2 == 1
}

// lastWord returns the word, with its inner full stops, that ends text. It passes over the space that pre-tokenised
// text puts before a full stop.
func lastWord(text string) string {
	text = strings.TrimSuffix(text[max(0, len(text)-lookAround):], " ")
	rest := strings.TrimRightFunc(text, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '.' || r == '\'' || r == '’'
	})
	return strings.TrimLeft(text[len(rest):], "'")
}

// afterAbbreviation reports whether a full stop between word and following ends the sentence, if word is a known
// kind of abbreviation.
func afterAbbreviation(word, following string) (ends, known bool) {
	first, _ := utf8.DecodeRuneInString(following)
	next, rest := firstWord(following)
	initial, size := utf8.DecodeRuneInString(word)
	lower := strings.ToLower(word)
	switch {
	case strings.HasSuffix(word, "."):
		return true, true // "in the U.S. ."
	case connectives[lower] && (word == lower || word != strings.ToUpper(word) || len(word) == 1 || word == "VS"):
		return false, true
	case suffixes[lower] && word != "Sr":
		return isUnspaced(first) || unicode.IsUpper(first) && !offices[next], true
	case beforeNumbers[lower] && unicode.IsDigit(first):
		return false, true
	case titles[word], units[lower], isDotted(word),
		size == len(word) && (unicode.IsUpper(initial) || unicode.IsLower(initial)):
		return openers[next] && !strings.HasPrefix(rest, "."), true
	}
	return false, false
}

// isDotted reports whether word is like "U.S" or "Ph.D", and not like "example.com" or "3.5".
func isDotted(word string) bool {
	if !strings.Contains(word, ".") {
		return false
	}
	for part := range strings.SplitSeq(word, ".") {
		if len(part) > 2 || strings.ContainsAny(part, "0123456789") {
			return false
		}
	}
	return true
}
