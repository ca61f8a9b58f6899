package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/value"
)

// printer writes lines for people. A write error sticks, and comes out of Flush.
type printer struct{ *bufio.Writer }

// show prints a result: as JSON with --json, and otherwise as text says.
func (a *app) show(result any, text func(printer)) error {
	if a.json {
		encoder := json.NewEncoder(a.out)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(result)
	}
	p := printer{bufio.NewWriter(a.out)}
	text(p)
	return p.Flush()
}

func (p printer) line(format string, args ...any) { writeLine(p, format, args...) }

// say and warn write to standard error.
func (a *app) say(format string, args ...any)  { writeLine(a.log, format, args...) }
func (a *app) warn(format string, args ...any) { a.say("relata: "+format, args...) }

// writeLine keeps a document's control characters from steering the terminal.
func writeLine(w io.Writer, format string, args ...any) {
	_, _ = fmt.Fprintln(w, strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return unicode.ReplacementChar
		}
		return r
	}, fmt.Sprintf(format, args...)))
}

// flat puts text on one line.
func flat(text string) string { return strings.Join(strings.Fields(text), " ") }

func number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// count words an amount: "1 entity", "1,200 entities".
func count(n int, noun string) string {
	if stem, ok := strings.CutSuffix(noun, "y"); n != 1 && ok {
		noun = stem + "ies"
	} else if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

func triple(f graph.Fact) string {
	return fmt.Sprintf("%s --%s--> %s", flat(f.Subject), flat(f.Predicate), flat(f.Object))
}

// fact prints a fact and its quotes.
func (p printer) fact(indent string, f graph.Fact) {
	var notes []string
	if v := f.Value; v != nil && v.Date != "" && v.Date != v.Text {
		notes = append(notes, v.Date)
	} else if v != nil && v.Number != nil {
		if plain := value.Amount(*v); plain != v.Text {
			notes = append(notes, plain)
		}
	}
	if len(f.Occurrences) < 2 {
		notes = append(notes, qualifierWords(f.Qualifiers)...)
	}
	notes = append(notes, confidenceWords(f.Confidence)...)
	if f.Accepted {
		notes = append(notes, "accepted")
	}
	if f.Conflict {
		notes = append(notes, "CONFLICT")
	}
	head := triple(f)
	if f.Stance != "" {
		head = strings.ToUpper(string(f.Stance)) + ": " + head
	}
	if len(notes) > 0 {
		head += "  (" + strings.Join(notes, ", ") + ")"
	}
	if f.ID != "" {
		head += "  [" + string(f.ID) + "]"
	}
	p.line("%s%s", indent, head)
	indent = strings.Repeat(" ", len(indent)+4)
	shown := map[graph.DocumentID]bool{}
	quote := func(indent string, evidence []graph.Evidence) {
		for _, e := range evidence {
			shown[e.Document] = true
			p.line("%s\"%s\"  %s", indent, flat(e.Quote), source(e))
		}
	}
	rest := f.Evidence
	for i := 0; i < len(f.Occurrences) && len(f.Occurrences) > 1; i++ {
		o := f.Occurrences[i]
		p.line("%s%s:", indent, strings.Join(append(qualifierWords(o.Qualifiers), confidenceWords(o.Confidence)...), ", "))
		quote(indent+"  ", o.Evidence)
		rest = slices.DeleteFunc(slices.Clone(rest), func(e graph.Evidence) bool { return slices.Contains(o.Evidence, e) })
	}
	quote(indent, rest)
	if more := f.Sources - len(shown); more > 0 {
		p.line("%sand %s", indent, count(more, "more source"))
	}
}

func qualifierWords(qualifiers []graph.Qualifier) (words []string) {
	for _, q := range qualifiers {
		text := q.Name + " " + flat(q.Value.Text)
		if v := q.Value; v.Inferred && v.Date != "" && v.Date != v.Text {
			text += " (inferred: " + v.Date + ")"
		} else if v.Inferred {
			text += " (inferred)"
		}
		words = append(words, text)
	}
	return words
}

func source(e graph.Evidence) string {
	if e.OCR {
		return place(e.Document, e.Page, e.Start, e.End) + ", by OCR"
	}
	return place(e.Document, e.Page, e.Start, e.End)
}

func place(document graph.DocumentID, page, start, end int) string {
	if page > 0 {
		return fmt.Sprintf("%s, page %d, bytes %d-%d", document, page, start, end)
	}
	return fmt.Sprintf("%s, bytes %d-%d", document, start, end)
}

// listed is the most items of a list that a summary prints.
const listed = 20

// some prints the start of a list, and says how to see the rest.
func some[T any](p printer, items []T, each func(T)) { someOf(p, items, len(items), each) }

func someOf[T any](p printer, items []T, all int, each func(T)) {
	for _, item := range items[:min(len(items), listed)] {
		each(item)
	}
	if all > listed {
		p.line("  and %s more; --json lists them all", number(all-listed))
	}
}

// changes needs only the first of the facts that were lost.
func (p printer) changes(gained, lost []graph.Fact, allLost int) {
	p.line("Gained %s and lost %s.", count(len(gained), "fact"), number(allLost))
	some(p, gained, func(f graph.Fact) { p.fact("+ ", f) })
	someOf(p, lost, allLost, func(f graph.Fact) { p.fact("- ", f) })
}

func usageWords(u graph.Usage) string {
	words := fmt.Sprintf("%s, %s tokens in (%s cached), %s out, %s wasted", count(u.Calls, "call"),
		number(u.InputTokens), number(u.CachedTokens), number(u.OutputTokens), number(u.WastedTokens))
	return words + costWords(u)
}

func costWords(u graph.Usage) string {
	if u.Cost == 0 {
		return ""
	}
	return fmt.Sprintf(", cost %.4f", u.Cost)
}
