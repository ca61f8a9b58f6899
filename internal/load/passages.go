package load

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/sentence"
)

const (
	// passageBytes keeps a few passages affordable in every prompt.
	passageBytes = 800
	// labelBytes bounds a heading or lead-in, which is repeated in each passage beneath it.
	labelBytes = 200
)

var (
	frontMatter = regexp.MustCompile(`\A---\n[\w-]+:(?s:.*?)\n---\n`)
	comment     = regexp.MustCompile(`(?s)<!--.*?-->`)
	hashHeading = regexp.MustCompile(`^(#{1,6}) (.*?)(?: #+)?$`)
	underline   = regexp.MustCompile(`^(?:={3,}|-{3,}|\*{3,}|_{3,})$`)
	listItem    = regexp.MustCompile(`^(?:[-*+] |[•・●]|\d{1,3}(?:[.)] |、))`)
)

// cutter gathers lines into passages.
type cutter struct {
	passages []graph.Guideline
	headings [6]string
	// lead is the paragraph that introduces the list being read.
	lead string
	// lines is the paragraph or list item being read.
	lines  []string
	isItem bool
	// indent is that of the list's outermost items.
	indent int
}

// passages makes one of each paragraph and each outermost list item.
func passages(text string) []graph.Guideline {
	text = comment.ReplaceAllString(frontMatter.ReplaceAllString(text, ""), "")
	var c cutter
	fenced, blank := false, false
	for raw := range strings.SplitSeq(text, "\n") {
		line := strings.Join(strings.Fields(raw), " ")
		first, _ := utf8.DecodeRuneInString(line)
		indent := strings.IndexRune(raw, first)
		nested := c.isItem && indent > c.indent
		switch heading := hashHeading.FindStringSubmatch(line); {
		case strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"):
			fenced = !fenced
		case line == "":
		case fenced:
			c.lines = append(c.lines, "\n"+line) // an example stays with the words before it
		case heading != nil:
			c.setHeading(len(heading[1]), heading[2])
		case underline.MatchString(line):
			c.underline(line[0], blank)
		case listItem.MatchString(line) && !nested:
			c.startItem(line, indent)
		case blank && !nested:
			c.endBlock()
			c.lines = []string{line}
		case listItem.MatchString(line) || first == '|':
			c.lines = append(c.lines, "\n"+line)
		default:
			c.lines = append(c.lines, line)
		}
		blank = line == ""
	}
	c.flush()
	return c.passages
}

func (c *cutter) underline(mark byte, afterBlank bool) {
	level := 1 + strings.IndexByte("=-", mark)
	if afterBlank || c.isItem || len(c.lines) != 1 || level == 0 {
		c.endBlock()
		return
	}
	title := c.lines[0]
	c.lines = nil
	c.setHeading(level, title)
}

func (c *cutter) setHeading(level int, title string) {
	c.endBlock()
	clear(c.headings[level-1:])
	if len(title) > labelBytes {
		c.lines = []string{title}
		return
	}
	c.headings[level-1] = strings.TrimSpace(title)
}

func (c *cutter) startItem(line string, indent int) {
	// "Never extract:" gives its items their meaning, so it goes with each of them.
	if text := unwrap(c.lines); !c.isItem && len(text) <= labelBytes &&
		(strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")) {
		c.lead, c.lines = text+" ", nil
	}
	c.flush()
	c.isItem, c.indent = true, indent
	// Without its number, an item stays the same when one is inserted above it.
	c.lines = []string{strings.TrimSpace(line[len(listItem.FindString(line)):])}
}

func (c *cutter) endBlock() {
	c.flush()
	c.lead, c.isItem = "", false
}

func (c *cutter) flush() {
	text := unwrap(c.lines)
	c.lines = nil
	if text == "" {
		return
	}
	heading := strings.Join(slices.DeleteFunc(slices.Clone(c.headings[:]), func(h string) bool { return h == "" }), " > ")
	spans := []graph.Span{{End: len(text)}}
	if len(text) > passageBytes {
		spans = sentence.Split(text)
	}
	for _, span := range spans {
		for rest := text[span.Start:span.End]; rest != ""; {
			end := len(rest)
			if end > passageBytes {
				end = sentence.Cut(rest, passageBytes)
			}
			c.passages = append(c.passages, graph.Guideline{Heading: heading, Text: c.lead + strings.TrimSpace(rest[:end])})
			rest = strings.TrimSpace(rest[end:])
		}
	}
}

// unwrap joins lines, so that wrapping a paragraph differently changes nothing.
func unwrap(lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		last, _ := utf8.DecodeLastRuneInString(text.String())
		first, _ := utf8.DecodeRuneInString(line)
		if first != '\n' && (!unspaced(last) || !unspaced(first)) {
			text.WriteByte(' ')
		}
		text.WriteString(line)
	}
	return strings.TrimSpace(text.String())
}

func unspaced(r rune) bool {
	return names.Unspaced(r) || strings.ContainsRune("。，、；：！？（）「」《》", r)
}
