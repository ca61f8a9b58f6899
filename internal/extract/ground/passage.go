package ground

import (
	"slices"
	"sort"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/sentence"
)

// Passage is a chunk with its sentences, which prompts and replies number from 1. It is not safe for concurrent use.
type Passage struct {
	graph.Chunk
	Sentences []graph.Span

	text    *names.Finder
	context []*names.Finder
	found   map[string][]place
	// inflections is made when first needed.
	inflections *names.Inflections

	declared declarations
}

// NewPassage prepares a chunk for locating names.
func NewPassage(chunk graph.Chunk) *Passage {
	return &Passage{Chunk: chunk, Sentences: sentence.Split(chunk.Text)}
}

// Texts returns the words of each sentence.
func (p *Passage) Texts() []string {
	texts := make([]string, len(p.Sentences))
	for i := range texts {
		texts[i] = p.sentence(i)
	}
	return texts
}

// place is where a name stands: in the sentences first to last, or in the context line first.
type place struct {
	first, last int
	inContext   bool
	written     string
}

// places returns a name's places in the text, in order, or else the innermost one in the context.
func (p *Passage) places(name string) []place {
	if p.found == nil {
		p.found, p.text = map[string][]place{}, names.NewFinder(p.Text)
		for _, line := range p.Context {
			p.context = append(p.context, names.NewFinder(line))
		}
	}
	places, ok := p.found[name]
	if ok {
		return places
	}
	places = p.placesOf(p.text.All(name))
	for i := len(p.context) - 1; i >= 0 && len(places) == 0; i-- {
		if spans := p.context[i].All(name); len(spans) > 0 {
			written := p.Context[i][spans[0].Start:spans[0].End]
			places = []place{{first: i, last: i, inContext: true, written: written}}
		}
	}
	p.found[name] = places
	return places
}

func (p *Passage) placesOf(spans []graph.Span) (places []place) {
	for _, span := range spans {
		first := sort.Search(len(p.Sentences), func(i int) bool { return p.Sentences[i].End > span.Start })
		last := sort.Search(len(p.Sentences), func(i int) bool { return p.Sentences[i].End >= span.End })
		if last < len(p.Sentences) && last-first < maxEvidence {
			places = append(places, place{first: first, last: last, written: p.Text[span.Start:span.End]})
		}
	}
	return places
}

// inflected returns the places where grammar has changed a name. They count as writing its base form.
func (p *Passage) inflected(name string) []place {
	if p.inflections == nil {
		p.inflections = names.NewInflections(p.Text)
	}
	places := p.placesOf(p.inflections.All(name))
	for i := range places {
		places[i].written = name
	}
	return places
}

func (p *Passage) sentence(i int) string { return p.Text[p.Sentences[i].Start:p.Sentences[i].End] }

// Holds reports whether words can be found in the passage, its context or its brief.
func (p *Passage) Holds(words string) bool {
	words, _ = cutMeaning(words)
	_, reason := p.name(words, nil)
	return reason != absentName
}

// separatorMarks stand beside names, and models copy them.
const separatorMarks = " ,;，、；"

// preferExact narrows places to those spelt exactly as name, if there are any: "Turkey" is not "turkey".
func preferExact(places []place, name string) []place {
	differs := func(p place) bool { return p.written != name }
	if !slices.ContainsFunc(places, differs) {
		return places
	}
	if exact := slices.DeleteFunc(slices.Clone(places), differs); len(exact) > 0 {
		return exact
	}
	return places
}

var pronouns = func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`i me my we us our you your he him his she her hers it its they them their
		yours ours himself herself itself themselves this that these those who whom whose which there here someone
		我 我们 你 你们 您 他 他们 她 她们 它 它们 其 这 那 自己 我們 你們 他們 她們 它們
		私 私たち 僕 我々 あなた 彼 彼ら 彼女 これ それ あれ`) {
		set[word] = true
	}
	return set
}()

// pronoun reports whether the words only point at a name. US, IT and WHO are names, as is a title such as 《她》.
func (p *Passage) pronoun(written string) bool {
	if len(written) > len("themselves") {
		return false // longer than any pronoun, as most names are
	}
	lower := strings.ToLower(written)
	if !pronouns[lower] || len(written) > 1 && written != lower && written == strings.ToUpper(written) {
		return false
	}
	return !strings.Contains(p.Text, "《"+written+"》")
}
