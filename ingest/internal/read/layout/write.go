package layout

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// maxHeadingBytes is the length past which large type is a paragraph.
const maxHeadingBytes = 160

// writer turns lines into text, with what the whole document shows of its habits.
type writer struct {
	superscript Superscript
	spelling    spelling
	size        float64 // of most of the running text
}

func write(parts []part, superscript Superscript) []Block {
	parts = withFormsAsText(parts)
	w := writer{superscript: superscript, spelling: newSpelling(parts), size: bodySize(parts)}
	w.markNotes(parts)
	var blocks []Block
	for _, p := range parts {
		if p.table != nil {
			blocks = append(blocks, w.table(p.table))
			continue
		}
		b := Block{Text: w.text(p.lines, cmp.Or(p.separator, "\n"))}
		if b.Level = w.headingLevel(p, b.Text.String); b.Level > 0 {
			b.Kind, b.Text = Heading, w.text(p.lines, " ")
		}
		blocks = append(blocks, b)
	}
	return blocks
}

// withFormsAsText makes a paragraph of each label with its value, and of a table that has only one row.
func withFormsAsText(parts []part) []part {
	var out []part
	for _, p := range parts {
		if p.table == nil || len(p.table.rows) > 1 && !p.table.isForm() || p.table.ruled && !p.table.isForm() {
			out = append(out, p)
			continue
		}
		for _, r := range p.table.rows {
			start := len(out)
			for _, cell := range r {
				if len(cell) > 0 && (len(out) == start || cell[len(cell)-1].isLabel() || len(cell) > 1 &&
					!p.table.isForm()) {
					out = append(out, part{separator: " "})
				}
				for _, l := range cell {
					out[len(out)-1].lines = append(out[len(out)-1].lines, setLine{line: l})
				}
			}
		}
	}
	return out
}

// markNotes treats the number at the start of a note in small type like the raised one that refers to it.
func (w writer) markNotes(parts []part) {
	pages := map[string]int{} // of the latest mark with each text
	for _, p := range parts {
		for i, l := range p.lines {
			if first := &l.line[0]; i == 0 && pages[first.text] == first.page && len(l.line) > 1 &&
				l.size() < 0.94*w.size {
				first.raised = true
			}
			for _, word := range l.line {
				if word.raised {
					pages[word.text] = word.page
				}
			}
		}
	}
}

func bodySize(parts []part) float64 {
	weights := map[float64]float64{}
	for _, p := range parts {
		for _, l := range p.lines {
			weights[math.Round(2*l.size())/2] += l.width() / l.size()
		}
		if p.table != nil {
			// Tables are often in smaller type, so they count only where there is little else.
			weights[math.Round(2*p.size())/2] += 30
		}
	}
	var best float64
	for _, size := range slices.Sorted(maps.Keys(weights)) {
		if weights[size] > weights[best] {
			best = size
		}
	}
	return best
}

// headingLevel returns 0 for a paragraph.
func (w writer) headingLevel(p part, text string) int {
	last := p.lines[len(p.lines)-1]
	scale := last.size() / w.size
	switch {
	case len(text) > maxHeadingBytes || startsLower(text) || !last.hasLetters() || last.isLabel():
		return 0
	case scale >= 1.6:
		return 1
	case last.endsSentence() && lastRune(text) != '?':
		return 0
	case scale >= 1.15:
		return 2
	case scale >= 0.98 && len(p.lines) == 1 && last.bold() && !p.inMargin:
		return 3
	}
	return 0
}

func (w writer) table(t *table) Block {
	b := Block{Kind: Table}
	var all []line
	for _, r := range t.rows {
		all = append(all, r.lines()...)
	}
	rooms := t.rooms(all[0].size())
	for _, r := range t.rows {
		cells := make([]Text, len(r))
		for c, cell := range r {
			var lines []setLine
			for _, l := range cell {
				lines = append(lines, setLine{l, rooms[c].from - l.width()})
			}
			cells[c] = w.text(lines, "; ")
		}
		if leaning := lean(all); leaning != 0 && leaning > 0 != all[0][0].mirrored {
			slices.Reverse(cells)
		}
		b.Rows = append(b.Rows, cells)
	}
	return b
}
