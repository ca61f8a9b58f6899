package plan

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/value"
)

// Question is a question with its entities linked. They are called e1, e2 and so on, so that questions which differ
// only in their names look alike. No model and no user sees those words.
type Question struct {
	// Unclear is set if a part of a name could be several entities.
	Unclear *graph.Clarification
	// Notes say what a part of a name was taken for.
	Notes []string

	text   string
	masked string
	words  []string // of masked
	slots  []slot
	// choices are the ones that the question ended in.
	choices []choice
}

// choice is the answer to a Clarification, and the entity that it stands for.
type choice struct {
	text string
	graph.Entity
}

// slot is a name in a question.
type slot struct {
	program.Mention
	// name is what entity() is given.
	name string
}

var slotPattern = regexp.MustCompile(`^e[1-9]\d?$`)

func isSlot(word string) bool { return slotPattern.MatchString(word) }
func slotName(i int) string   { return fmt.Sprintf("e%d", i+1) }

// maxSlots bounds the look-ups for one question.
const maxSlots = 12

// Link finds a question's entities. The question may end in choices that settle names, each in brackets.
func Link(ctx context.Context, reader store.Reader, schema graph.Schema, text string) (*Question, error) {
	text, choices, err := cutChoices(ctx, reader, text)
	if err != nil {
		return nil, err
	}
	settled := func(s slot) slot {
		for _, c := range choices {
			if slices.ContainsFunc(s.Entities, func(e graph.Entity) bool { return e.ID == c.ID }) {
				s.Entities, s.name = []graph.Entity{c.Entity}, c.text
			}
		}
		return s
	}
	mentions, err := program.Mentions(ctx, reader, text)
	if err != nil {
		return nil, err
	}
	q := &Question{text: text, choices: choices}
	for _, m := range mentions {
		if name := text[m.Start:m.End]; !ordinary(schema, name, m.Start == 0) {
			q.slots = append(q.slots, settled(slot{m, name}))
		}
	}
	for _, span := range q.unlinked(schema) {
		name := text[span.Start:span.End]
		found, err := PartlyNamed(ctx, reader, name)
		if err != nil {
			return nil, err
		} else if len(found) == 0 {
			continue
		}
		s := settled(slot{program.Mention{Span: span, Entities: found}, found[0].Name})
		if len(s.Entities) == 1 {
			q.slots = append(q.slots, s)
			q.Notes = append(q.Notes, fmt.Sprintf("took %q to mean %s", name, s.Entities[0].Name))
		} else if q.Unclear == nil && (len(q.slots) == 0 || capitalised(name) && span.Start > 0) {
			q.Unclear = new(program.Which(name, found[:min(len(found), maxSlots)]))
		}
	}
	q.mask()
	return q, nil
}

var endingChoice = regexp.MustCompile(`^(.+) \(((?:[^()]|\([^()]*\))+ \([^()]+\))\)$`)

// cutChoices takes each "(Marlow (Person))" that is one entity off the end of a question.
func cutChoices(ctx context.Context, reader store.Reader, text string) (_ string, choices []choice, _ error) {
	for m := endingChoice.FindStringSubmatch(text); m != nil; m = endingChoice.FindStringSubmatch(text) {
		found, err := program.Named(ctx, reader, m[2])
		if err != nil || len(found) != 1 {
			return text, choices, err
		}
		text, choices = m[1], append(choices, choice{m[2], found[0]})
	}
	return text, choices, nil
}

// settle puts the question's choices in place of the names that a program has for their entities.
func (q *Question) settle(p program.Program) program.Program {
	values := map[string]string{}
	for variable, name := range p.Parameters() {
		is := func(a graph.Alias) bool { return names.Fold(a.Name) == names.Fold(name) }
		for _, c := range q.choices {
			if is(graph.Alias{Name: c.Name}) || slices.ContainsFunc(c.Aliases, is) {
				values[variable] = c.text
			}
		}
	}
	p, _ = p.With(values) // they are its own parameters
	return p
}

// Entities returns the entities that the question names, namesakes included.
func (q *Question) Entities() (all []graph.Entity) {
	for _, s := range q.slots {
		all = append(all, s.Entities...)
	}
	return all
}

// mask numbers the names in order, and gives a repeated one its first number.
func (q *Question) mask() {
	slices.SortFunc(q.slots, func(a, b slot) int { return a.Start - b.Start })
	var masked strings.Builder
	var distinct []slot
	at := 0
	for _, s := range q.slots {
		i := slices.IndexFunc(distinct, func(d slot) bool { return names.Fold(d.name) == names.Fold(s.name) })
		if s.Start < at || i < 0 && len(distinct) == maxSlots {
			continue
		} else if i < 0 {
			i, distinct = len(distinct), append(distinct, s)
		}
		masked.WriteString(q.text[at:s.Start] + slotName(i))
		at = s.End
	}
	q.masked, q.slots = strings.Join(strings.Fields(masked.String()+q.text[at:]), " "), distinct
	q.words = wordsOf(q.masked)
}

// unlink takes back the lower-case names that are everyday words of learnt questions, if another name remains.
func (q *Question) unlink(l *Library) {
	if len(q.slots) < 2 {
		return
	}
	kept := slices.DeleteFunc(slices.Clone(q.slots), func(s slot) bool {
		return !capitalised(q.text[s.Start:s.End]) && l.wording().Knows(names.Fold(q.text[s.Start:s.End]))
	})
	if len(kept) > 0 && len(kept) < len(q.slots) {
		q.slots = kept
		q.mask()
	}
}

// ordinary reports whether words are grammar or the schema's own, even if some entity has them as its name.
func ordinary(schema graph.Schema, text string, first bool) bool {
	folded := names.Fold(text)
	if len(meaningfulWords(text)) == 0 && !isSlot(folded) {
		return first || !capitalised(text) || text == "I"
	}
	return slices.ContainsFunc(schema.Types, func(t graph.Type) bool { return names.Fold(t.Name) == folded }) ||
		slices.ContainsFunc(schema.Relations, func(r graph.Relation) bool { return names.Fold(r.Name) == folded })
}

func capitalised(text string) bool { return strings.IndexFunc(text, unicode.IsUpper) == 0 }

// unlinked returns the runs of words that may be names: capitalised ones, or if nothing else is a name, any.
func (q *Question) unlinked(schema graph.Schema) []graph.Span {
	vocabulary := "map plot places connected report"
	for _, t := range schema.Types {
		vocabulary += " " + t.Name
	}
	for _, r := range schema.Relations[:min(len(schema.Relations), maxIndexed)] {
		vocabulary += " " + r.Name
	}
	runs := func(wanted func(word string, at int) bool) (spans []graph.Span) {
		open := false
		for _, token := range program.Tokens(q.text) {
			word := q.text[token.Start:token.End]
			free := !slices.ContainsFunc(q.slots, func(s slot) bool { return s.Start <= token.Start && token.End <= s.End })
			name := free && meaningful(names.Fold(word)) && wanted(word, token.Start)
			if name && open {
				spans[len(spans)-1].End = token.End
			} else if name {
				spans = append(spans, token)
			}
			open = name
		}
		return slices.DeleteFunc(spans, func(span graph.Span) bool {
			text := q.text[span.Start:span.End]
			return value.Parse(graph.Date, text+" 2000").Date != "" ||
				!slices.ContainsFunc(wordsOf(text), func(word string) bool { return wordFor([]string{word}, vocabulary) < 0 })
		})
	}
	spans := runs(func(word string, at int) bool {
		return capitalised(word) && (at > 0 || len(q.slots) == 0 && wordFor(wordsOf(word), vocabulary) < 0)
	})
	if len(spans)+len(q.slots) == 0 {
		spans = runs(func(word string, _ int) bool {
			return !unicode.IsDigit(rune(word[0])) && wordFor(wordsOf(word), vocabulary) < 0
		})
	}
	return spans[:min(len(spans), maxSlots)]
}

// PartlyNamed returns the entities with a name that holds the words.
func PartlyNamed(ctx context.Context, reader store.Reader, words string) ([]graph.Entity, error) {
	found, err := reader.Search(ctx, words, 2*maxSlots)
	return slices.DeleteFunc(found, func(e graph.Entity) bool {
		holds := func(a graph.Alias) bool { return names.NewFinder(a.Name).All(words) != nil }
		return !holds(graph.Alias{Name: e.Name}) && !slices.ContainsFunc(e.Aliases, holds)
	}), err
}

// entityType is empty where the name is several entities'.
func (s slot) entityType() string {
	if len(s.Entities) != 1 {
		return ""
	}
	return s.Entities[0].Type
}
