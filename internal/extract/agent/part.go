package agent

import (
	"slices"

	"github.com/relata/relata/internal/extract/prompt"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/text/sentence"
)

const (
	// maxDepth bounds splitting: a chunk is read in at most 2^maxDepth parts.
	maxDepth = 6
	// maxLead is the most bytes that later parts repeat, and minPiece the fewest in a line that may be cut.
	maxLead  = 200
	minPiece = 200
)

// part is the lines that the model is asked about at once, with their advice: a whole chunk, unless that failed.
type part struct {
	prompt.Question
	examples []prompt.Example
	// predicates, if any, are the only ones that the prompt tells of.
	predicates []string
	// hard is set when the model has erred on a passage like this one.
	hard bool
	// lead is the chunk's opening words, in a part that lacks them. They tend to name what the rest is about.
	lead  []prompt.Line
	depth int
	// room is the fewest facts that a reply is allowed: halves would overflow again if it shrank with them.
	room int
}

// messages puts what never changes first, for prefix caches, and shows the samples as earlier turns.
func (p part) messages(system string, style prompt.Style) []llm.Message {
	messages := []llm.Message{{Role: llm.System, Content: system}}
	for _, example := range p.examples {
		messages = append(messages, llm.Message{Role: llm.User, Content: example.Question},
			llm.Message{Role: llm.Assistant, Content: example.Answer(style)})
	}
	question := p.Question
	question.Lines = slices.Concat(p.lead, p.Lines)
	return append(messages, llm.Message{Role: llm.User, Content: question.String()})
}

// open starts a conversation about the part.
func (p part) open(system string, style prompt.Style) exchange {
	shape := prompt.Shape{Style: style, Predicates: p.predicates}
	return exchange{part: p, messages: p.messages(system, style), shape: shape}
}

func (p part) tokens() int {
	tokens := 0
	for _, line := range p.Lines {
		tokens += llm.EstimateTokens(line.Text)
	}
	return tokens
}

// bare returns the part without samples and known entities, if it had any.
func (p part) bare() (part, bool) {
	had := len(p.examples)+len(p.Known)+len(p.InUse) > 0
	p.examples, p.Known, p.InUse = nil, nil, nil
	return p, had
}

func (p part) divisible() bool {
	return p.depth < maxDepth && (len(p.Lines) > 1 || len(p.Lines[0].Text) >= minPiece)
}

// halves divides a divisible part near its middle. Sentences keep their numbers.
func (p part) halves() []part {
	lines := p.Lines
	if len(lines) == 1 {
		number, text := lines[0].Number, lines[0].Text
		cut := sentence.Cut(text, len(text)*3/5)
		lines = []prompt.Line{{Number: number, Text: text[:cut]}, {Number: number, Text: text[cut:]}}
	}
	total := 0
	for _, line := range lines {
		total += len(line.Text)
	}
	middle, size := 1, len(lines[0].Text)
	for ; middle < len(lines)-1 && 2*size+len(lines[middle].Text) <= total; middle++ {
		size += len(lines[middle].Text)
	}
	p.depth++
	first, second := p, p
	first.Lines, second.Lines = lines[:middle], lines[middle:]
	// A lead that is all of the first half would make the second the whole again.
	if lead := lines[0]; p.lead == nil && (middle > 1 || len(lead.Text) > maxLead) {
		lead.Text = lead.Text[:sentence.Cut(lead.Text, maxLead)]
		second.lead = []prompt.Line{lead}
	}
	return []part{first, second}
}

// allowance is how much a reply may say.
type allowance struct{ facts, tokens int }

const (
	// A fact takes about 35 tokens. The margin lets a model that repeats itself reach the end of its list before the
	// cap, so that the reply is still whole.
	factTokens  = 50
	spareTokens = 100
	minFacts    = 7
	// A full reply also says who is who, and its facts have qualifiers.
	detailTokens, namesTokens = 40, 300
	// thoughtTokens is added for a reply that may think aloud.
	thoughtTokens = 150
)

// allow scales the reply with the passage. Facts join pairs of names, so they can grow faster than the text. There are
// few steps, because servers compile and cache each JSON Schema.
func (a *Agent) allow(p part) allowance {
	tokens := p.tokens()
	facts := max(minFacts, p.room)
	for facts < tokens/8+tokens*tokens/1500 {
		facts *= 2
	}
	return a.allowFacts(facts)
}

func (a *Agent) allowFacts(facts int) allowance {
	tokens := min(a.caller.Most(), spareTokens+facts*factTokens)
	facts = min(facts, max(minFacts, (tokens-spareTokens)/factTokens))
	if !a.format.Plain() && a.config.Strategy != Student {
		tokens += namesTokens + facts*detailTokens
	}
	return allowance{facts: facts, tokens: a.caller.Cap(tokens)}
}
