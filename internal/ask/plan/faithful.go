package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/plan/wording"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/text/names"
)

// The checks in this file keep a valid plan for some other question from being run for this one.

// errUnasked means that the plan reads a relation or a type that the question has no word for.
var errUnasked = errors.New("the question asks for something that the graph does not record")

// strays says how the steps depart from the question, or returns nil.
func (a *asking) strays(s steps) error {
	q, finder := a.question, names.NewFinder(a.question.text)
	bound := s.bind(q, a.schema)
	said := strings.Join(steps(bound.Lines).constants(program.Words), "\n")
	for _, line := range s {
		if name := line.Arg("name").Constant; line.Function == "entity" && name != "" && finder.All(name) == nil {
			return fmt.Errorf("the question does not name %q", name)
		}
	}
	// Numbers and dates are the easiest thing to copy from an example.
	for _, constant := range s.bounds() {
		if digits := leadingDigits(constant); digits != "" && !strings.Contains(keepDigits(q.text), digits) {
			return fmt.Errorf("the question does not say %s", constant)
		}
	}
	uses := func(name string) bool { return names.NewFinder(said).All(name) != nil }
	for i, slot := range q.slots {
		// A lower-case word may be linked by chance.
		if !uses(slot.name) && (len(q.slots) == 1 && strings.Contains(slot.name, " ") || capitalised(slot.name)) {
			return fmt.Errorf("the steps leave out %s", slotName(i))
		}
	}
	if len(q.slots) == 0 && len(q.strangers) > 0 && !slices.ContainsFunc(q.strangers, uses) {
		return fmt.Errorf("the steps leave out %q", q.strangers[0])
	}
	path := s.path()
	if len(path) == len(s) && len(path) < leastHops(q.words) {
		return fmt.Errorf("the question goes %d relations deep, and the steps only %d", leastHops(q.words), len(path))
	}
	if rest := s[len(path):]; len(rest) == 0 || len(rest) == 1 && rest[0].Function == "count" {
		for _, word := range q.words {
			named := slices.ContainsFunc(path, func(h wording.Hop) bool { return a.library.means(word, h.Relation) })
			if (slices.Contains(narrowing, word) || keepDigits(word) == word) && !named && !a.fitsWhole(s) {
				return fmt.Errorf("the steps leave out what %q asks for", word)
			}
		}
	}
	return nil
}

func (s steps) hasNumber() bool { return keepDigits(strings.Join(s.bounds(), "")) != "" }

// bounds are the constants that the steps test against.
func (s steps) bounds() []string {
	found := slices.Concat(s.constants(program.Amount), s.constants(program.Day))
	for _, line := range s {
		if line.Function == "where" || line.Function == "compare" {
			found = append(found, line.Arg("value").Constant, line.Arg("b").Constant)
		}
	}
	return found
}

// leadingDigits is the part of a number that survives writing "2 million" as 2000000, or a date as 1999-03.
func leadingDigits(constant string) string {
	year, _, _ := strings.Cut(strings.TrimPrefix(constant, "-"), "-")
	return strings.Trim(keepDigits(year), "0")
}

func keepDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}

// leastHops counts the possessives that follow the only entity, as in "e1's wife's shoe size".
func leastHops(words []string) (hops int) {
	sides, _ := around(words)
	for i, word := range sides.After {
		if word == "'s" && i+1 < len(sides.After) && meaningful(sides.After[i+1]) {
			hops++
		}
	}
	return hops
}

// doubts says what looks wrong with steps that may yet be right. The model hears it once.
func (a *asking) doubts(s steps) error {
	if a.reading.whole {
		if !a.fitsReading(s) {
			return fmt.Errorf("the question's words suggest %s", a.reading.steps.encode())
		}
		return nil
	}
	used := s.constants(program.RelationName)
	for _, n := range namings(a.schema, a.question.words) {
		if len(used) > 0 && !slices.Contains(used, n.relation.Name) {
			return fmt.Errorf("the question names the relation %q, which the steps leave out", n.relation.Name)
		}
	}
	return nil
}

// fitsWhole reports whether the steps are a reading that explains every word.
func (a *asking) fitsWhole(s steps) bool { return a.reading.whole && a.fitsReading(s) }

// fitsReading allows further steps, since most words are beyond a reading.
func (a *asking) fitsReading(s steps) bool {
	return slices.Equal(s.path(), a.reading.steps.path()) && len(s) >= len(a.reading.steps) &&
		(s.path() != nil || s.encode() == a.reading.steps.encode())
}

// swaps says how a repair gave up the question in order to find something.
func (a *asking) swaps(empty, repaired steps) error {
	before, after := empty.constants(program.RelationName), repaired.constants(program.RelationName)
	for _, relation := range before {
		if a.library.worded(a.question, relation) && !slices.Contains(after, relation) {
			return fmt.Errorf("it leaves out %q", relation)
		}
	}
	for _, relation := range after {
		if !slices.Contains(before, relation) && !a.library.worded(a.question, relation) {
			return fmt.Errorf("the question does not ask for %q", relation)
		}
	}
	for _, line := range empty {
		if !slices.ContainsFunc(repaired, func(l program.Line) bool { return l.Function == line.Function }) {
			return fmt.Errorf("it leaves out %s", line.Function)
		}
	}
	if len(repaired) < len(empty) || len(after) == 0 && len(before) > 0 {
		return errors.New("it leaves out a step")
	}
	return nil
}

// confirm asks the model, with no examples to copy, what the question's unexplained words stand for. A model that
// understood them names the same thing again; one that copied an example seldom does.
func (a *asking) confirm(ctx context.Context, s steps) error {
	if a.fitsWhole(s) {
		return nil
	}
	relations := s.constants(program.RelationName)
	unworded := slices.DeleteFunc(slices.Clone(relations), func(r string) bool {
		return a.library.worded(a.question, r) || slices.Contains(a.vouched, r)
	})
	choices := namesOfRelations(a.relations)
	for _, line := range s {
		listed := line.Arg("type").Constant
		if line.Function == "entities" && listed != "" && len(relations) == 0 && wordFor(a.question.words, listed) < 0 {
			unworded, choices = []string{listed}, nil
			for _, t := range a.schema.Types[:min(len(a.schema.Types), maxIndexed)] {
				choices = append(choices, t.Name)
			}
		}
	}
	spare := slices.DeleteFunc(slices.Clone(a.question.words), func(word string) bool {
		return slices.ContainsFunc(relations, func(r string) bool { return a.library.means(word, r) })
	})
	// In "the shoe size of e1's father", a path that stops at the father leaves "size of" unexplained.
	short := false
	if sides, _ := around(a.question.words); len(s.path()) == len(s) && a.vouched == nil {
		short = len(s) < a.reading.depth
		for i, word := range sides.Before {
			short = short || i+1 < len(sides.Before) && sides.Before[i+1] == "of" && meaningful(word) &&
				slices.Contains(spare, word) && !a.library.namesType(word)
		}
	}
	if len(unworded) == 0 && !short {
		unused := slices.DeleteFunc(spare, func(word string) bool {
			return !meaningful(word) || a.library.namesType(word) || slices.Contains(a.reading.words, word)
		})
		if len(unused) > 0 && len(s.path()) == len(s) && a.vouched == nil {
			a.notef("the program takes no account of %q", strings.Join(unused, " "))
		}
		return nil
	}
	var reply struct{ Means []string }
	err := a.call(ctx, llm.Request{
		Messages: []llm.Message{{Role: llm.System, Content: a.system}, {Role: llm.User, Content: fmt.Sprintf(
			"Question: %s\nWhich relations or types do its words %q stand for? "+
				`Reply {"means":["name"]}, or {"means":["none"]} if there is no such thing.`,
			a.question.masked, strings.Join(spare, " "))}},
		Schema:    []byte(object("means", list(enum(append(choices, "none")), 1, max(1, len(unworded))))),
		MaxTokens: a.replyTokens,
	}, &reply, "means")
	if err != nil && !isFaulty(err) {
		return err
	}
	if short && !slices.ContainsFunc(reply.Means, func(name string) bool { return slices.Contains(relations, name) }) {
		return errUnasked
	}
	for _, name := range unworded {
		if !slices.Contains(reply.Means, name) {
			return errUnasked
		}
		a.notef("no word of the question is known to mean %q; that is the model's reading", name)
	}
	return nil
}

func namesOfRelations(relations []graph.Relation) []string {
	all := make([]string, len(relations))
	for i, r := range relations {
		all[i] = r.Name
	}
	return all
}
