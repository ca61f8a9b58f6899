package search

import (
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/sentence"
)

// IsRow reports whether a text starts with a row of a table.
func IsRow(text string) bool { return strings.HasPrefix(text, "|") }

// Caption returns the lines at the end of a text that would introduce a table after it.
func Caption(text string) string {
	s := split(text)
	if lines := s.caption(len(s.spans)); len(lines) > 0 && !IsRow(s.texts[len(s.texts)-1]) {
		return text[s.spans[lines[0]].Start:]
	}
	return ""
}

// sentences are those of a text. A row of a table is one.
type sentences struct {
	text  string
	spans []graph.Span
	texts []string
}

func split(text string) sentences {
	s := sentences{text: text, spans: sentence.Split(text)}
	for _, span := range s.spans {
		s.texts = append(s.texts, text[span.Start:span.End])
	}
	return s
}

// breaks counts the line ends between a sentence and the one before it.
func (s sentences) breaks(i int) int {
	if i == 0 || i == len(s.spans) {
		return 2
	}
	return strings.Count(s.text[s.spans[i-1].End:s.spans[i].Start], "\n")
}

// paragraph returns the sentences of the paragraph or table that one is in.
func (s sentences) paragraph(i int) (all []int) {
	for s.breaks(i) < 2 {
		i--
	}
	for all = []int{i}; s.breaks(i+1) < 2; i++ {
		all = append(all, i+1)
	}
	return all
}

// isLabel reports whether a sentence is a short line of its own, such as a title or "(in thousands)".
func (s sentences) isLabel(i int) bool {
	const short = 120
	return i >= 0 && i < len(s.texts) && len(s.texts[i]) <= short && !IsRow(s.texts[i]) && s.breaks(i) > 0 && s.breaks(i+1) > 0
}

// caption returns the sentence before a table's first row, and the labels above that.
func (s sentences) caption(first int) (lines []int) {
	const most = 3
	for i := first - 1; i >= 0 && len(lines) < most && (lines == nil || s.isLabel(i)); i-- {
		lines = slices.Insert(lines, 0, i)
	}
	return lines
}

// frame returns what a row cannot be read without: its table's caption and header, the label of its group of rows,
// and a note under the table. Any of those may give its units. Other sentences need nothing.
func (s sentences) frame(i int) []int {
	if !IsRow(s.texts[i]) {
		return nil
	}
	first, last := i, i
	for first > 0 && IsRow(s.texts[first-1]) {
		first--
	}
	for last+1 < len(s.texts) && IsRow(s.texts[last+1]) {
		last++
	}
	frame := append(s.caption(first), first)
	// A header may have further rows, whose first cell is empty.
	for n := first + 1; n < i && (isRule(s.texts[n]) || cells(s.texts[n])[0] == ""); n++ {
		frame = append(frame, n)
	}
	for n := i - 1; n > first; n-- {
		if row := cells(s.texts[n]); len(row) > 1 && strings.Join(row[1:], "") == "" {
			frame = append(frame, n)
			break
		}
	}
	if s.isLabel(last+1) && !strings.HasPrefix(s.texts[last+1], "#") {
		frame = append(frame, last+1)
	}
	return frame
}

func isRule(row string) bool { return strings.Trim(row, "|-: ") == "" }

func cells(row string) []string {
	all := strings.Split(strings.TrimSuffix(row[1:], "|"), "|")
	for i, cell := range all {
		all[i] = strings.TrimSpace(cell)
	}
	return all
}
