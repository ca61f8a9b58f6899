package prompt

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract/ground"
	"github.com/relata/relata/internal/llm"
)

// A student replies in rows, not JSON. They take under half the tokens, and a name after a space is cut into the
// same tokens as in the passage, which makes it easier to copy.
const (
	studentSystem = "List the facts."
	bullet        = "- "
	noFacts       = bullet + "none"
)

// Rows is a student's reply: the thought, if any, and then the claims in the order that the text names them.
func (f *Format) Rows(thought, text string, claims []graph.Claim) string {
	var lines []string
	if thought = strings.TrimLeft(Flat(thought), bullet); thought != "" {
		lines = append(lines, thought)
	}
	if len(claims) == 0 {
		lines = append(lines, noFacts)
	}
	triples := ground.Triples(claims)
	slices.SortStableFunc(triples, func(a, b graph.Triple) int {
		return cmp.Or(strings.Index(text, a.Subject)-strings.Index(text, b.Subject),
			strings.Index(text, a.Object)-strings.Index(text, b.Object))
	})
	for _, t := range triples {
		if !f.subjectTypes && !f.objectTypes {
			t.SubjectType, t.ObjectType = "", ""
		}
		lines = append(lines, bullet+Flat(Row(t)))
	}
	return strings.Join(lines, "\n")
}

// ReadRows decodes a student's reply. One that neither has a fact nor says that there are none is an error.
func ReadRows(reply llm.Reply) (Step, error) {
	if reply.Truncated {
		return Step{}, llm.ErrTruncated
	}
	step, answered := Step{Tool: Finish}, false
	for line := range strings.Lines(reply.Content) {
		line = strings.TrimSpace(line)
		row, listed := strings.CutPrefix(line, bullet)
		switch {
		case line == noFacts:
			answered = true
		case listed:
			t, _ := ReadRow(row) // a bad row stays empty, and is counted as malformed
			fact := ground.Proposal{Triple: t}
			step.Facts, answered = append(step.Facts, fact), answered || fact.Complete()
		case step.Thought == "":
			step.Thought = line
		}
	}
	if !answered {
		return Step{}, errors.New("the reply has no rows of facts; a student must be trained on what `relata distill` writes")
	}
	return step, nil
}
