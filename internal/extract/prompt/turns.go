package prompt

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/brief"
	"github.com/relata/relata/internal/extract/ground"
)

// Line is a sentence, or a piece of one, under the sentence's number.
type Line struct {
	Number int
	Text   string
}

// Lines numbers a passage's sentences. A "sentence" of many short lines is a list, and keeps its line breaks.
func Lines(p *ground.Passage) []Line {
	lines := make([]Line, 0, len(p.Sentences))
	for i, text := range p.Texts() {
		if breaks := strings.Count(text, "\n"); breaks < 3 || len(text)/breaks > 40 {
			lines = append(lines, Line{Number: i + 1, Text: text})
			continue
		}
		for line := range strings.Lines(text) {
			lines = append(lines, Line{Number: i + 1, Text: line})
		}
	}
	return lines
}

// Question is a passage and the advice that goes with it.
type Question struct {
	// Predicates describes relations that the system prompt leaves out.
	Predicates                  string
	Guidelines, Memories, Known []string
	// Found is the predicates that an earlier call found in the passage.
	Found []string
	// InUse is predicates that the graph has, for a model that chooses its own.
	InUse   []string
	Brief   *graph.Brief
	Context []string
	Lines   []Line
}

// String puts the passage last, where models heed it most.
func (q Question) String() string {
	var b strings.Builder
	b.WriteString(q.Predicates)
	if len(q.InUse) > 0 {
		b.WriteString("Predicates in use, to prefer where one fits: " + Flat(strings.Join(q.InUse, "; ")) + "\n")
	}
	b.WriteString(List("Guidelines:", q.Guidelines))
	b.WriteString(List("Learnt from other passages:", q.Memories))
	b.WriteString(List("Known from other passages, not evidence:", q.Known))
	b.WriteString(List("Give the facts with these predicates:", q.Found))
	b.WriteString(describeBrief(q.Brief))
	b.WriteString("Passage:")
	for _, line := range q.Context {
		b.WriteString("\n[under] " + Flat(line))
	}
	for _, line := range q.Lines {
		fmt.Fprintf(&b, "\n[%d] %s", line.Number, Flat(line.Text))
	}
	return b.String()
}

func describeBrief(b *graph.Brief) string {
	if b == nil {
		return ""
	}
	var lines []string
	add := func(label string, words ...string) {
		if text := strings.Join(words, " "); text != "" {
			lines = append(lines, label+": "+text)
		}
	}
	add("Title", b.Title)
	add("Date", b.Date)
	add("Earlier", b.Opening...)
	for _, party := range b.Parties {
		line := party.Name
		if party.Type != "" {
			line += " (" + party.Type + ")"
		}
		if words := brief.Words(party); len(words) > 0 {
			line += " = " + strings.Join(words, "; ")
		}
		add("Who", line)
	}
	add("Just before the passage", b.Before...)
	if len(b.Opening) == 0 {
		return List("The document:", lines)
	}
	return List("The document. Use its names, and its words for a scale or period, but take facts only from the passage:",
		lines)
}

// List puts each item on a line under the title. Without items it is empty.
func List(title string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString(title + "\n")
	for _, item := range items {
		b.WriteString("- " + Flat(item) + "\n")
	}
	return b.String()
}

// Local servers read a chat template's control tokens wherever they stand. A space breaks one.
var controlTokens = strings.NewReplacer("<|", "< |", "<｜", "< ｜", "[INST]", "[ INST]", "[/INST]", "[ /INST]",
	"<s>", "< s>", "</s>", "< /s>", "<start_of_turn>", "< start_of_turn>", "<end_of_turn>", "< end_of_turn>")

// Flat makes text safe to put inside a line. Every delimiter of a prompt starts a line, so the text cannot forge one.
func Flat(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	if !strings.ContainsAny(text, "<[") {
		return text
	}
	return controlTokens.Replace(text)
}

type shownFact struct {
	Subject     string           `json:"subject"`
	SubjectType string           `json:"subject_type,omitempty"`
	Predicate   string           `json:"predicate"`
	Object      string           `json:"object"`
	ObjectType  string           `json:"object_type,omitempty"`
	Sentences   []int            `json:"sentences"`
	Stance      graph.Stance     `json:"stance,omitempty"`
	Qualifiers  []shownQualifier `json:"qualifiers,omitempty"`
}

type shownQualifier struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Example is a sample as a question and the list of facts that answers it.
type Example struct {
	Question, Facts string
	Claims          []graph.Claim
}

// Example shows only those of the sample's triples that would be accepted from the model.
func (f *Format) Example(sample graph.Sample) Example {
	passage := ground.NewPassage(graph.Chunk{Text: sample.Text})
	claims, _ := f.vocabulary.Check(passage, ground.Propose(sample.Triples))
	return f.Show(passage, claims)
}

// Show makes an example of a passage and its claims.
func (f *Format) Show(passage *ground.Passage, claims []graph.Claim) Example {
	facts := make([]shownFact, len(claims))
	for i, claim := range claims {
		fact := shownFact{Subject: Flat(claim.Subject), Predicate: claim.Predicate, Object: Flat(claim.Object)}
		if f.subjectTypes {
			fact.SubjectType = claim.SubjectType
		}
		if f.objectTypes {
			fact.ObjectType = claim.ObjectType
		}
		for n, sentence := range passage.Sentences {
			for _, span := range claim.Spans {
				if span.Start <= sentence.Start && sentence.End <= span.End {
					fact.Sentences = append(fact.Sentences, n+1)
				}
			}
		}
		for _, q := range claim.Qualifiers {
			fact.Qualifiers = append(fact.Qualifiers, shownQualifier{Name: q.Name, Value: Flat(q.Value.Text)})
		}
		if fact.Stance = claim.Stance; len(fact.Qualifiers) > 0 && !f.plain {
			fact.Stance = cmp.Or(fact.Stance, graph.Asserted)
		}
		facts[i] = fact
	}
	question := Question{Context: passage.Context, Lines: Lines(passage)}
	return Example{Question: question.String(), Facts: compact(facts), Claims: claims}
}

// Call is a tool call as the conversation records it.
func Call(step Step) string {
	return fmt.Sprintf(`{"thought":%s,"tool":%s,"query":%s,"facts":[]}`,
		quote(Flat(step.Thought)), quote(Flat(step.Tool)), quote(Flat(step.Query)))
}
