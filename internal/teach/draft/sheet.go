package draft

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract/ground"
	"github.com/relata/relata/internal/extract/prompt"
)

const instructions = `# A model drafted these labels. Make each list right and complete, and put an x in its box.
# A passage that states no fact is a useful sample too. Those without an x are left out.
#
# A fact is:  subject | predicate | object
# It may go on:  | subject's type | object's type | qualifier=words
# Names must be as the passage writes them. Write \| for a bar in a name.
`

// Sheet writes drafts for a person to correct.
func Sheet(drafts []graph.Sample) string {
	var b strings.Builder
	b.WriteString(instructions)
	for _, d := range drafts {
		fmt.Fprintf(&b, "\n[ ] %s\n", d.ID)
		for line := range strings.SplitSeq(strings.ReplaceAll(d.Text, "\r", ""), "\n") {
			b.WriteString("> " + line + "\n")
		}
		for _, t := range d.Triples {
			row := prompt.Row(t)
			if strings.ContainsAny(row[:1], "#>[") {
				b.WriteString(`\`)
			}
			b.WriteString(row + "\n")
		}
	}
	return b.String()
}

var box = regexp.MustCompile(`^\[\s*(\S?)\s*\]\s*([^|]*)$`)

// ReadSheet returns the passages that are ticked, and counts the others. Each error starts with its line's number.
func ReadSheet(text string, v *ground.Vocabulary) (ticked []graph.Sample, unticked int, _ error) {
	var problems []error
	var current *graph.Sample // nil in a passage that is not ticked
	number, begun := 0, false
	fail := func(format string, args ...any) {
		problems = append(problems, fmt.Errorf("line %d: %s", number, fmt.Sprintf(format, args...)))
	}
	for raw := range strings.Lines(text) {
		number++
		line := strings.TrimSpace(raw)
		switch head := box.FindStringSubmatch(line); {
		case line == "" || line[0] == '#':
		case head != nil && head[1] == "":
			current, begun = nil, true
			unticked++
		case head != nil:
			ticked = append(ticked, graph.Sample{ID: head[2], Triples: []graph.Triple{}})
			current, begun = &ticked[len(ticked)-1], true
		case !begun:
			fail("a passage starts with a box, [ ] or [x]")
		case current == nil:
		case line[0] == '>' && len(current.Triples) > 0:
			fail("this passage lacks its box; put [ ] or [x] on the line above")
		case line[0] == '>':
			current.Text += strings.TrimPrefix(line[1:], " ") + "\n"
		default:
			if t, reason := readFact(line, current.Text, v); reason != "" {
				fail("%s", reason)
			} else {
				current.Triples = append(current.Triples, t)
			}
		}
	}
	for i := range ticked {
		ticked[i].Text = strings.TrimSpace(ticked[i].Text)
	}
	return slices.DeleteFunc(ticked, func(s graph.Sample) bool { return s.Text == "" }), unticked, errors.Join(problems...)
}

// readFact holds a person's fact to the checks that a model's must pass.
func readFact(line, text string, v *ground.Vocabulary) (t graph.Triple, reason string) {
	t, err := prompt.ReadRow(line)
	if err != nil {
		return t, err.Error()
	}
	claims, rejected := v.Check(ground.NewPassage(graph.Chunk{Text: text}), ground.Propose([]graph.Triple{t}))
	if len(claims) == 0 {
		return t, cmp.Or(slices.Collect(maps.Keys(rejected))...) + ": " + line
	} else if len(claims[0].Qualifiers) < len(t.Qualifiers) {
		return t, "a qualifier is not the relation's, or its words are not in the text: " + line
	}
	return ground.Triples(claims)[0], ""
}
