package names

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/relata/relata/graph"
)

// Finder locates names in one text, whatever their case, Unicode form or spacing.
type Finder struct {
	text   string
	folded string  // the folded text, without spaces
	starts []int32 // for each byte of folded, where its character starts in text
	ends   []int32
}

// NewFinder prepares text for any number of searches.
func NewFinder(text string) *Finder {
	f := &Finder{text: text, starts: make([]int32, 0, len(text)), ends: make([]int32, 0, len(text))}
	folded := make([]byte, 0, len(text))
	for i := 0; i < len(text); {
		end := i + 1
		if c := text[i]; c < utf8.RuneSelf && (end == len(text) || text[end] < utf8.RuneSelf) {
			if !unicode.IsSpace(rune(c)) {
				folded = append(folded, byte(unicode.ToLower(rune(c))))
			}
		} else {
			end = i + max(1, norm.NFKC.NextBoundaryInString(text[i:], true))
			folded = append(folded, squeeze(text[i:end])...)
		}
		for len(f.starts) < len(folded) {
			f.starts, f.ends = append(f.starts, int32(i)), append(f.ends, int32(end))
		}
		i = end
	}
	f.folded = string(folded)
	return f
}

func squeeze(s string) string { return strings.ReplaceAll(Fold(s), " ", "") }

// All returns the places of name in the text, in order. In scripts with word boundaries a match starts and ends on one.
func (f *Finder) All(name string) []graph.Span {
	needle := squeeze(name)
	if needle == "" {
		return nil
	}
	var spans []graph.Span
	for at := 0; ; {
		i := strings.Index(f.folded[at:], needle)
		if i < 0 {
			return spans
		}
		first, last := at+i, at+i+len(needle)-1
		at = first + 1
		span := graph.Span{Start: int(f.starts[first]), End: int(f.ends[last])}
		whole := (first == 0 || f.starts[first-1] != f.starts[first]) &&
			(last+1 == len(f.folded) || f.starts[last+1] != f.starts[last])
		if whole && f.boundary(span.Start) && f.boundary(span.End) && sameWords(f.text[span.Start:span.End], name) {
			spans = append(spans, span)
			at = last + 1
		}
	}
}

func (f *Finder) boundary(at int) bool {
	before, _ := utf8.DecodeLastRuneInString(f.text[:at])
	after, _ := utf8.DecodeRuneInString(f.text[at:])
	return !spacedWord(before) || !spacedWord(after) || after == 'T' && timestamp.MatchString(f.text[max(0, at-3):])
}

// timestamp matches around the T of an ISO timestamp, where its date ends.
var timestamp = regexp.MustCompile(`^-\d\dT\d\d`)

func spacedWord(r rune) bool { return wordRune(r) && !Unspaced(r) }

// sameWords keeps "therapist" from matching "the rapist": spacing may differ only beside punctuation.
func sameWords(found, name string) bool {
	return found == name || countWords(Fold(found)) == countWords(Fold(name))
}

func countWords(s string) int {
	return len(strings.FieldsFunc(s, func(r rune) bool { return !spacedWord(r) }))
}

// CutBracket parts "Ana Roth (pilot)" into the name and the words that say which one is meant, if it has any.
func CutBracket(name string) (bare, which string) {
	if rest, ok := strings.CutSuffix(name, ")"); ok {
		if bare, which, ok = strings.Cut(rest, " ("); ok {
			return bare, which
		}
	}
	return name, ""
}
