// Package sentence finds the sentences of a text.
//
// Unicode's own rules (UAX 29) are not enough for evidence: they split after "Dr." and at every hard wrap, and give
// the opening mark of a Chinese title or quotation to the sentence before it.
package sentence

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/relata/relata/graph"
)

// maxBytes is the longest sentence. A longer one is cut, so that a quote stays readable.
const maxBytes = 1000

// Split returns the sentences of text: trimmed, in order, and together covering all but its white space. Headings,
// list items, table rows and blank lines end a sentence; other line breaks do not.
func Split(text string) []graph.Span {
	s := splitter{text: text}
	start, inList := 0, false // where the open block starts, and whether it is a list item
	for at := 0; at < len(text); {
		end := len(text)
		if i := strings.IndexByte(text[at:], '\n'); i >= 0 {
			end = at + i + 1
		}
		line := strings.TrimSpace(text[at:end])
		switch {
		case standsAlone(line):
			s.prose(start, at)
			s.add(at, end)
			start, inList = end, false
		case isListItem(line, text[start:at], inList):
			s.prose(start, at)
			start, inList = at, true
		}
		at = end
	}
	s.prose(start, len(text))
	return s.spans
}

type splitter struct {
	text  string
	spans []graph.Span
}

// prose adds the sentences of one paragraph or list item.
func (s *splitter) prose(start, end int) {
	first, _ := utf8.DecodeRuneInString(strings.TrimSpace(s.text[start:end]))
	for at := start; at < end; {
		r, size := utf8.DecodeRuneInString(s.text[at:end])
		if isBullet(r) && startsItem(s.text[start:at], s.text[at+size:end], first == r) {
			s.add(start, at)
			start = at
		}
		if !isTerminal(r) {
			at += size
			continue
		}
		length, ends := ending(s.text[start:end], at-start)
		at = start + length
		if ends {
			s.add(start, at)
			start = at
		}
	}
	s.add(start, end)
}

// add records one sentence, in parts if it is too long.
func (s *splitter) add(start, end int) {
	end = start + len(strings.TrimRightFunc(s.text[start:end], unicode.IsSpace))
	for start < end {
		rest := strings.TrimLeftFunc(s.text[start:end], unicode.IsSpace)
		start = end - len(rest)
		part := rest[:Cut(rest, maxBytes)]
		s.spans = append(s.spans, graph.Span{
			Start: start, End: start + len(strings.TrimRightFunc(part, unicode.IsSpace)),
		})
		start += len(part)
	}
}

// standsAlone reports whether a line is blank, a heading, a table row, a rule or a code fence.
func standsAlone(line string) bool {
	if line == "" {
		return true
	}
	switch line[0] {
	case '|':
		return true
	case '#':
		return strings.HasPrefix(strings.TrimLeft(line, "#"), " ")
	case '`', '~':
		return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
	case '-', '=', '*', '_':
		if len(line) >= 3 && strings.Trim(line, "-=*_ ") == "" {
			return true
		}
	}
	return line[len(line)-1] == '|' || strings.Contains(line, " | ")
}

// isListItem reports whether line starts a list item, given the open block before it.
func isListItem(line, before string, inList bool) bool {
	first, size := utf8.DecodeRuneInString(line)
	switch first {
	case '-', '*', '+':
		return strings.HasPrefix(line[size:], " ") || strings.HasPrefix(line[size:], "\t")
	}
	if isBullet(first) || first == '・' {
		return true
	}
	rest := strings.TrimLeft(line, "0123456789")
	number := line[:len(line)-len(rest)]
	marked := strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") ") || strings.HasPrefix(rest, ".\t") ||
		strings.HasPrefix(rest, "、")
	if number == "" || len(number) > 3 || !marked {
		return false
	}
	// "She was\n42. Then" is a wrapped sentence.
	before = strings.TrimRightFunc(before, unicode.IsSpace)
	last, _ := utf8.DecodeLastRuneInString(before)
	if unicode.IsLower(last) && beforeOrdinals[lastWord(before)] {
		return false
	}
	return inList || number == "1" || !unicode.IsLower(last)
}

func isBullet(r rune) bool {
	return r >= '·' && strings.ContainsRune("·•◦▪‣●■∙\uf0b7", r)
}

// startsItem reports whether a bullet inside a line starts an item. Outside a list it may be a product, as in "N · m".
func startsItem(before, after string, inList bool) bool {
	if !strings.HasSuffix(before, " ") || !strings.HasPrefix(after, " ") {
		return false
	}
	next, _ := utf8.DecodeRuneInString(after[1:])
	return inList || unicode.IsUpper(next) && len(lastWord(before)) != 1
}
