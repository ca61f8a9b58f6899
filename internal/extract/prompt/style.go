package prompt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
)

// Style is the form of a reply.
type Style int

// The styles.
const (
	Bare      Style = iota // facts
	Reasoned               // a thought, then facts
	Steps                  // a thought, then a tool call or facts
	Relations              // predicates alone
	Student                // rows, after a thought if it was trained so
)

// Answer is the example's reply in a style.
func (e Example) Answer(style Style) string {
	switch style {
	case Steps:
		return `{"thought":"The passage is clear.","tool":"` + Finish + `","query":"","facts":` + e.Facts + "}"
	case Reasoned:
		return `{"thought":` + quote(Flat(e.Names()+" "+e.Relations())) + `,"facts":` + e.Facts + "}"
	case Relations:
		return `{"relations":` + compact(e.Predicates()) + "}"
	}
	return `{"facts":` + e.Facts + "}"
}

// Predicates returns those of the example's facts.
func (e Example) Predicates() []string {
	return distinct(e.Claims, func(c graph.Claim) []string { return []string{c.Predicate} })
}

// Names is a thought that lists the names in the example's facts.
func (e Example) Names() string {
	return listing("Names", distinct(e.Claims, func(c graph.Claim) []string { return []string{c.Subject, c.Object} }))
}

// Relations is a thought that lists the example's predicates.
func (e Example) Relations() string { return listing("Relations", e.Predicates()) }

func distinct(claims []graph.Claim, of func(graph.Claim) []string) []string {
	all := []string{}
	for _, claim := range claims {
		for _, word := range of(claim) {
			if !slices.Contains(all, word) {
				all = append(all, word)
			}
		}
	}
	return all
}

func listing(title string, items []string) string {
	const most = 8
	if len(items) == 0 {
		return title + ": none."
	}
	return title + ": " + strings.Join(items[:min(len(items), most)], "; ") + "."
}

// Spell puts triples into words.
func Spell(triples ...graph.Triple) string {
	words := make([]string, len(triples))
	for i, t := range triples {
		words[i] = fmt.Sprintf("%s | %s | %s", t.Subject, t.Predicate, t.Object)
	}
	return strings.Join(words, "; ")
}

// SecondLook asks for the facts again, after some named what the passage does not hold.
func SecondLook(invented []graph.Triple) string {
	const most = 8
	return "These use a name that is not in the passage: " + Flat(Spell(invented[:min(len(invented), most)]...)) +
		"\nRead the passage again, and give all of its facts with the names exactly as it writes them."
}
