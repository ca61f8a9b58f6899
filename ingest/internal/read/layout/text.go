package layout

import (
	"bytes"
	"strings"
	"unicode"
)

// typist gathers the text of one paragraph or cell.
type typist struct {
	writer
	text  []byte
	words []Placed
}

// text joins lines. Those that were ended on purpose are parted by the given separator.
func (w writer) text(lines []setLine, separator string) Text {
	seen := make([]line, len(lines))
	for i, l := range lines {
		seen[i] = l.line
	}
	t, leaning := typist{writer: w}, lean(seen)
	var last setLine
	for _, l := range lines {
		l.line = l.inReadingOrder(leaning > 0 || leaning == 0 && l.line[0].mirrored)
		if last.line != nil {
			t.endLine(last, l.line, separator)
		}
		t.addLine(l.line)
		last = l
	}
	return Text{String: string(t.text), Words: t.words}
}

func (t *typist) addLine(l line) {
	for i := 0; i < len(l); i++ {
		text, box, spaced := l[i].text, l[i].box, i > 0 && !l[i].glued
		switch {
		case l[i].raised:
			for ; i+1 < len(l) && l[i+1].raised; i++ {
				text, box = text+l[i+1].text, box.Union(l[i+1].box)
			}
			before := string(t.text[max(0, len(t.text)-32):])
			if spaced {
				before += " "
			}
			text = t.superscript(before, text)
			text, spaced = strings.TrimSpace(text), len(t.text) > 0 && (spaced || strings.HasPrefix(text, " "))
		case i > 0 && l[i-1].raised && l[i].class != neutral && !isUnspaced(firstRune(text)):
			spaced = true
		case len(t.text) == 0 && letters(text) == 1 && unicode.Is(unicode.Co, firstRune(text)):
			text = "•" // from a symbol font
		}
		if spaced {
			t.text = append(t.text, ' ')
		}
		t.words = append(t.words, Placed{Start: len(t.text), End: len(t.text) + len(text), Page: l[i].page, Box: box})
		t.text = append(t.text, text...)
	}
}

// endLine writes what stands between line a and the next.
func (t *typist) endLine(a setLine, next line, separator string) {
	final := a.line[len(a.line)-1]
	last := lastRune(final.text)
	ended := a.fits(next, a.room-a.size()) && !next.startsLower() && !next[0].field
	narrow := a.width()+a.room < 8*a.size() && !next.startsLower() && !next[0].field && !a.isLabel()
	if separator == "\n" {
		ended = ended && a.room > a.width()/3 || narrow && !isUnspaced(last)
	} else {
		ended = ended && !unicode.IsPunct(last)
	}
	switch {
	case a.isBroken():
		t.endBrokenWord(t.spelling.judge(a, next))
	case ended:
		t.text = append(t.text, separator...)
	case (isUnspaced(last) || isUnspaced(firstRune(next[0].text))) && !final.spaceAfter:
	case strings.ContainsRune("/–—", last) && letters(final.text) > 1:
	default:
		t.text = append(t.text, ' ')
	}
}

func (t *typist) endBrokenWord(kind hyphen) {
	switch w := &t.words[len(t.words)-1]; kind {
	case suspended:
		t.text = append(t.text, ' ')
	case lineBreak:
		w.End = w.Start + len(bytes.TrimRight(t.text[w.Start:], hyphens))
		t.text = t.text[:w.End]
	}
}
