package read

import (
	"regexp"
	"slices"
	"strings"

	"github.com/relata/relata/ingest/internal/chunk"
)

// quotation marks the blocks inside an HTML blockquote as plain mail does.
type quotation struct{ out blocks }

const maxQuoteDepth = 16

func (q quotation) paragraph(text string) {
	q.out.paragraph("> " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n> "))
}

func (q quotation) heading(_ int, text string) { q.paragraph(text) }
func (q quotation) row(cells []string)         { q.paragraph(rowLine(cells)) }
func (q quotation) endTable()                  {}

// unquote parts a line from the marks that quote it.
func unquote(line string) (depth int, text string) {
	text = strings.TrimLeft(line, "> ")
	return strings.Count(line[:len(line)-len(text)], ">"), text
}

// unflow joins the lines that format=flowed broke, which end in a space. That space may be in the middle of a word.
func unflow(text string, deleteSpace bool) string {
	var joined strings.Builder
	open := -1 // the depth of the line that goes on
	for line := range strings.SplitSeq(text, "\n") {
		depth, rest := unquote(line)
		if depth == open {
			line = rest
		} else if joined.Len() > 0 {
			joined.WriteByte('\n')
		}
		if open = -1; strings.HasSuffix(rest, " ") && rest != "-- " {
			if open = depth; deleteSpace {
				line = line[:len(line)-1]
			}
		}
		joined.WriteString(line)
	}
	return joined.String()
}

// passage is a stretch of a body that one person wrote.
type passage struct {
	depth  int
	quoted bool
	// lead says who wrote a quoted passage, and when.
	lead       []string
	paragraphs [][]string
}

var (
	// fromField starts the header that Outlook, and any program that forwards, puts above an earlier message.
	fromField = regexp.MustCompile(`^\*?(?:From|Von|De|Da|Van|Från|Fra|Od|От|Kimden|发件人|寄件者|差出人|보낸 사람) ?[:：]`)
	anyField  = regexp.MustCompile(`^\*?\pL[\pL -]{0,20}[:：]`)
	ruleLine  = regexp.MustCompile(`^(?:-{2,}.*-{2,}|_{8,})$`)
	// lowerBound starts a line such as ">50% of the shares", which quotes nobody.
	lowerBound = regexp.MustCompile(`^>[=\d\p{Sc}]`)
	// attribution ends "On Monday at 9:15, Ida wrote:".
	attribution = regexp.MustCompile(`(?:\d:\d\d|@|wrote|writes|schrieb|écrit|escribió).*[:：]$`)
)

// splitQuotes parts a body into the sender's own passages and those that it quotes or forwards.
func splitQuotes(body string) []*passage {
	lines := strings.Split(body, "\n")
	depths := make([]int, len(lines))
	for i, line := range lines {
		if !lowerBound.MatchString(line) {
			depths[i], line = unquote(line)
		}
		lines[i] = oneLine(line)
	}
	last := &passage{}
	passages, forwarded, open := []*passage{last}, false, false
	for i := 0; i < len(lines); i++ {
		if lines[i] == "" {
			open = false
			continue
		}
		if size := headerSize(lines[i:]); size > 0 {
			forwarded = forwarded || depths[i] == 0
			last = &passage{depth: depths[i], quoted: true, lead: append(last.takeLast(ruleLine), lines[i:i+size]...)}
			passages, open, i = append(passages, last), false, i+size-1
			continue
		}
		if depths[i] != last.depth {
			next := &passage{depth: depths[i], quoted: depths[i] > 0 || forwarded}
			if next.depth > last.depth {
				next.lead = last.takeLast(attribution)
			}
			last, passages, open = next, append(passages, next), false
			// Apple Mail quotes the attribution too.
			if next.quoted && next.lead == nil && strings.ContainsAny(lines[i], "0123456789") &&
				attribution.MatchString(lines[i]) {
				next.lead = lines[i : i+1]
				continue
			}
		}
		if !open {
			last.paragraphs, open = append(last.paragraphs, nil), true
		}
		end := len(last.paragraphs) - 1
		last.paragraphs[end] = append(last.paragraphs[end], lines[i])
	}
	return passages
}

// headerSize returns how many lines at the start are the header of an earlier message.
func headerSize(lines []string) int {
	const longest, fewest = 12, 3
	if !fromField.MatchString(lines[0]) {
		return 0
	}
	size, fields := 0, 0
	for i, line := range lines[:min(len(lines), longest)] {
		if anyField.MatchString(line) && (i == 0 || !fromField.MatchString(line)) {
			size, fields = i+1, fields+1
		} else if line == "" && fields >= fewest {
			break
		}
	}
	if fields < fewest {
		return 0
	}
	return size
}

// takeLast removes and returns a passage's last line if it matches, with the line before if it was wrapped.
func (p *passage) takeLast(pattern *regexp.Regexp) []string {
	if len(p.paragraphs) == 0 {
		return nil
	}
	end := len(p.paragraphs) - 1
	lines := p.paragraphs[end]
	at := len(lines) - 1
	if !pattern.MatchString(lines[at]) {
		return nil
	}
	if pattern == attribution && at > 0 && !strings.Contains(strings.TrimSuffix(lines[at], ":"), ":") &&
		clockTime.MatchString(lines[at-1]) {
		at--
	}
	if p.paragraphs[end] = lines[:at]; at == 0 {
		p.paragraphs = p.paragraphs[:end]
	}
	return slices.Clone(lines[at:])
}

var clockTime = regexp.MustCompile(`\d{4}.*\d:\d\d`)

// writeBody writes the passages, less the quoted paragraphs that are read elsewhere.
func writeBody(b *builder, passages []*passage, elsewhere func(paragraph []string) bool) {
	for i, p := range passages {
		kept := p.paragraphs
		if p.quoted {
			answered := i+1 < len(passages) && !passages[i+1].quoted
			kept = p.unread(elsewhere, answered)
		}
		// A header with nothing under it is all that is left of a message whose text is in an attachment or a quote.
		if len(kept) == 0 && (len(p.paragraphs) > 0 || p.lead == nil || elsewhere(p.lead)) {
			continue
		}
		var section chunk.Table
		if lead := slices.DeleteFunc(slices.Clone(p.lead), isBlank); len(lead) > 0 {
			section.Header = b.write("\n\n", strings.Join(lead, "\n"))
		}
		for _, lines := range kept {
			// Only the first line is marked, since a mark inside a wrapped name would hide it.
			span := b.write("\n\n", strings.Repeat("> ", min(p.depth, maxQuoteDepth))+strings.Join(lines, "\n"))
			if section.End = span.End; !p.quoted && len(lines) > 1 && strings.HasPrefix(lines[0], "| ") {
				header := span
				header.End = span.Start + len(lines[0])
				b.layout.Tables = append(b.layout.Tables, chunk.Table{Header: header, End: span.End})
			}
		}
		// Like a table's header, the lead goes with every chunk of its passage.
		if section.Header.End > 0 && section.End > 0 {
			b.layout.Tables = append(b.layout.Tables, section)
		}
	}
}

// unread returns the paragraphs of a quoted passage that are nowhere else. It keeps a question that is answered below.
func (p *passage) unread(elsewhere func([]string) bool, answered bool) (kept [][]string) {
	const telling = 40 // bytes; "Yes." is in many a message
	found := make([]bool, len(p.paragraphs))
	for i, lines := range p.paragraphs {
		found[i] = elsewhere(lines)
	}
	whole := !slices.Contains(found, false)
	for i, lines := range p.paragraphs {
		text := strings.Join(lines, " ")
		isQuestion := answered && i == len(found)-1 && (strings.HasSuffix(text, "?") || strings.HasSuffix(text, "？"))
		if !found[i] || isQuestion || !whole && len(text) < telling {
			kept = append(kept, lines)
		}
	}
	return kept
}
