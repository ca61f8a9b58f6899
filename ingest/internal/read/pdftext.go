package read

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type pdfPage struct {
	lines  []pdfLine
	height float64
	// drawn is set for a page that has little text, and pictures that may hold more.
	drawn bool
}

// pdfLine is a line of text. Its measures are in points, from the foot of the page.
type pdfLine struct {
	text string
	// y and endY differ when a broken word has joined two lines.
	y, endY float64
	size    float64
}

// pdfItem joins pages into a document, without their running headers and footers.
func pdfItem(pages []pdfPage, metadata map[string]string) (Item, error) {
	bodies := withoutRunningLines(pages)
	var unread []string
	for i, page := range pages {
		if len(bodies[i]) == 0 && page.drawn {
			unread = append(unread, strconv.Itoa(i+1))
		}
	}
	if !slices.ContainsFunc(bodies, func(lines []pdfLine) bool { return len(lines) > 0 }) {
		if len(unread) > 0 {
			return Item{}, errors.New("the PDF is a scan, with images but no text; run OCR on it first, " + ocrRoute)
		}
		for i, page := range pages {
			bodies[i] = page.lines // all that it says, it says on every page
		}
	}
	var b builder
	starts := writePages(&b, bodies)
	item, err := b.item(withField(metadata, "unread_pages", strings.Join(unread, ", ")))
	item.Document.Pages = starts
	return item, err
}

// A running line is one of the first or last edgeLines of its page, and lies within margin of the top or the foot.
const (
	edgeLines = 3
	margin    = 0.12
	// maxPageOffset is how far a printed page number may run ahead of the page's place in the file.
	maxPageOffset = 2
)

var (
	digits     = regexp.MustCompile(`\d+`)
	pageNumber = regexp.MustCompile(`(?i)^[-–— ]*(page |第 ?)?\d{1,4}( ?页)?( ?(/|of) ?\d+)?[-–— ]*$`)
)

// withoutRunningLines drops the lines in the margins that recur: with the page's number, on two pages, since chapters
// have their own; without it, on a third of the pages and at least three, or on both of two.
func withoutRunningLines(pages []pdfPage) [][]pdfLine {
	counts := map[string]int{}
	for index, page := range pages {
		keys := map[string]bool{}
		for i := range page.lines {
			for _, key := range page.runningKeys(i, index) {
				keys[key] = true
			}
		}
		for key := range keys {
			counts[key]++
		}
	}
	enough := max(2, min(3, len(pages)), len(pages)/3)
	bodies := make([][]pdfLine, len(pages))
	for index, page := range pages {
		for i, line := range page.lines {
			keys := page.runningKeys(i, index)
			stamp := len(keys) > 0 && page.drawn && pageNumber.MatchString(line.text)
			recurs := len(keys) > 0 && (counts[keys[0]] >= enough ||
				slices.ContainsFunc(keys[1:], func(key string) bool { return counts[key] >= 2 }))
			if !stamp && !recurs {
				bodies[index] = append(bodies[index], line)
			}
		}
	}
	return bodies
}

// runningKeys returns what line i of the page at index would share with the same running line on other pages: its
// place and size, and its text: first as it is, then with each possible page number counted from the page's own.
func (p pdfPage) runningKeys(i, index int) []string {
	line := p.lines[i]
	if i >= edgeLines && i < len(p.lines)-edgeLines || line.y > margin*p.height && line.y < (1-margin)*p.height {
		return nil
	}
	place := fmt.Sprintf("%t %.0f ", line.y > p.height/2, line.size)
	keys := []string{place + line.text}
	if strings.HasSuffix(line.text, ".") || strings.HasSuffix(line.text, "。") {
		return keys // a sentence that differs in a number says something else
	}
	for _, at := range digits.FindAllStringIndex(line.text, 8) {
		// In a batch of invoices, "Invoice 1041" counts up as well, but far from the page's number.
		n, err := strconv.Atoi(line.text[at[0]:at[1]])
		if err == nil && (n <= index+maxPageOffset || pageNumber.MatchString(line.text)) {
			keys = append(keys, place+line.text[:at[0]]+"\x00"+strconv.Itoa(n-index)+"\x00"+line.text[at[1]:])
		}
	}
	return keys
}

// writePages writes lines as paragraphs and headings, and returns the offset at which each page starts. A sentence
// may run on from one page to the next.
func writePages(b *builder, pages [][]pdfLine) []int {
	size, spacing := bodyMeasures(pages)
	isHeading := func(line pdfLine) bool { return size > 0 && line.size >= 1.25*size && len(line.text) <= 120 }
	starts := make([]int, len(pages))
	var previous pdfLine
	for index, lines := range pages {
		starts[index] = b.text.Len()
		for i, line := range lines {
			first, _ := utf8.DecodeRuneInString(line.text)
			final, _ := utf8.DecodeLastRuneInString(previous.text)
			apart := i > 0 && previous.endY-line.y > 1.3*max(spacing, line.size)
			switch {
			case isHeading(line) && !unicode.IsLower(first):
				level := 2
				if line.size >= 1.6*size {
					level = 1
				}
				b.heading(level, line.text)
			case (apart || isHeading(previous)) && !unicode.IsLower(first):
				b.write("\n\n", line.text)
			case isUnspaced(final) && isUnspaced(first) && i > 0:
				b.write("", line.text) // a line break would split a name
			default:
				b.write("\n", line.text)
			}
			previous = line
		}
	}
	return starts
}

func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || r == 'ー'
}

// bodyMeasures returns the size of most of the text, and the commonest distance between its lines.
func bodyMeasures(pages [][]pdfLine) (size, spacing float64) {
	sizes, spacings := map[float64]int{}, map[float64]int{}
	for _, lines := range pages {
		for i, line := range lines {
			sizes[math.Round(line.size)] += len(line.text)
			// Lines further apart than double spacing are paragraphs of one line.
			if gap := lines[max(0, i-1)].endY - line.y; i > 0 && gap > 0 && gap < 2.5*line.size {
				spacings[math.Round(gap)] += len(lines[i-1].text)
			}
		}
	}
	return commonest(sizes), commonest(spacings)
}

func commonest(weights map[float64]int) float64 {
	var best float64
	for _, value := range slices.Sorted(maps.Keys(weights)) {
		if weights[value] > weights[best] {
			best = value
		}
	}
	return best
}
