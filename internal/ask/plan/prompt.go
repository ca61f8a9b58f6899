package plan

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/store"
)

const (
	// maxListed is the most relations in a prompt. A larger schema is narrowed for each question.
	maxListed = 60
	// shownExamples includes the reading.
	shownExamples = 4
)

const instructions = `Turn the question into steps over a knowledge graph. Reply with JSON only:
{"steps":[{"do":"function","parameter":"value"}]}
The question's entities are e1, e2, ... and the results of the steps are s1, s2, ... A step's first parameter defaults \
to the result before it, or to e1. The last step gives the answer.
If the graph cannot hold the answer, reply {"steps":[]}. If the question lacks a detail, reply \
{"steps":[],"ask":"your question"}.
Steps may be suggested with the question. Use them if they answer all of it.
`

const suggested = "\nSuggested: "

// demonstration shows a suggestion being taken. Its relations are made up, so that no graph is favoured.
func demonstration() (messages []llm.Message) {
	var none steps
	pointing := none.then("follow", "relation", "points at", "direction", "in")
	box := none.then("follow", "relation", "container")
	for _, e := range []example{
		{question: "How many things point at e1?", steps: pointing.then("count")},
		{question: "What shape is e1's box?", steps: box.then("follow", "relation", "form")},
	} {
		messages = append(messages, llm.Message{Role: llm.User, Content: e.question + suggested + e.steps.encode()},
			llm.Message{Role: llm.Assistant, Content: e.steps.encode()})
	}
	return messages
}

// systemPrompt depends on nothing in the question, so that servers can cache it.
func systemPrompt(schema graph.Schema, env program.Env) string {
	var b strings.Builder
	b.WriteString(strings.ReplaceAll(instructions, "\\\n", "") + "\nFunctions:\n")
	for _, f := range program.Functions() {
		if env.Lacks(f) != "" {
			continue
		}
		var params []string
		for _, p := range f.Params {
			if p.Name == "direction" || p.Choices == nil {
				params = append(params, p.Name)
			} else {
				params = append(params, p.Name+": "+strings.Join(p.Choices, "|"))
			}
		}
		fmt.Fprintf(&b, "%s(%s): %s\n", f.Name, strings.Join(params, ", "), f.Brief)
	}
	var types []string
	for _, t := range schema.Types[:min(len(schema.Types), maxListed)] {
		types = append(types, t.Name)
	}
	b.WriteString("\nTypes: " + strings.Join(types, ", ") + "\n")
	if len(schema.Relations) <= maxListed {
		b.WriteString(describe(schema.Relations))
	}
	return b.String()
}

func describe(relations []graph.Relation) string {
	var b strings.Builder
	b.WriteString("Relations:\n")
	for _, r := range relations {
		b.WriteString(r.Name)
		for _, pair := range r.Arguments[:min(len(r.Arguments), 3)] {
			fmt.Fprintf(&b, " (%s -> %s)", cmp.Or(pair.Subject, "any"), cmp.Or(pair.Object, "any"))
		}
		if r.Definition != "" {
			b.WriteString(": " + strings.Join(strings.Fields(r.Definition), " "))
		}
		b.WriteString("\n")
	}
	return b.String()
}

// candidates returns the relations that the model may use: all or, of many, those that the question has words for,
// those in its examples, and those within two facts of its entities.
func (a *asking) candidates(ctx context.Context, examples []example) ([]graph.Relation, error) {
	if len(a.schema.Relations) <= maxListed {
		return a.schema.Relations, nil
	}
	var wanted []string
	for _, n := range namings(a.schema, a.question.words) {
		wanted = append(wanted, n.relation.Name)
	}
	for _, e := range examples {
		wanted = append(wanted, e.steps.constants(program.RelationName)...)
	}
	for _, r := range a.schema.Relations {
		if wordFor(a.question.words, r.Name) >= 0 {
			wanted = append(wanted, r.Name)
		}
	}
	var frontier []graph.EntityID
	for _, s := range a.question.slots {
		frontier = append(frontier, s.Entities[0].ID)
	}
	for range 2 {
		near, err := a.env.Store.Around(ctx, store.Hop{From: frontier[:min(len(frontier), 50)], Limit: 100})
		if err != nil {
			return nil, err
		}
		frontier = nil
		for _, n := range near {
			for _, fact := range n.Facts {
				wanted = append(wanted, fact.Predicate)
				if next := fact.SubjectID; next != n.Entity {
					frontier = append(frontier, next)
				} else if fact.ObjectID != "" {
					frontier = append(frontier, fact.ObjectID)
				}
			}
		}
	}
	byName := map[string]graph.Relation{}
	for _, r := range a.schema.Relations {
		byName[r.Name] = r
	}
	var chosen []graph.Relation
	for _, name := range wanted {
		if r, ok := byName[name]; ok && len(chosen) < maxListed {
			chosen = append(chosen, r)
			delete(byName, name)
		}
	}
	return chosen, nil
}

// prompt puts the example most like the question last, where a small model heeds it most.
func (a *asking) prompt(ctx context.Context) ([]llm.Message, error) {
	examples, err := a.examples()
	if err != nil {
		return nil, err
	}
	for _, e := range examples {
		// The user's own example says what its words mean, if the question has them all.
		lacks := func(word string) bool { return meaningful(word) && wordFor(a.question.words, word) < 0 }
		if e.own != nil && slices.ContainsFunc(e.words, meaningful) && !slices.ContainsFunc(e.words, lacks) {
			a.vouched = append(a.vouched, e.steps.constants(program.RelationName)...)
		}
	}
	if a.relations, err = a.candidates(ctx, examples); err != nil {
		return nil, err
	}
	messages := append([]llm.Message{{Role: llm.System, Content: a.system}}, demonstration()...)
	turn := a.question.legend(len(a.schema.Types) > 1) + a.question.masked
	if len(examples) == 1 && a.reading.steps != nil {
		turn, examples = turn+suggested+a.reading.steps.encode(), nil
	}
	for _, e := range slices.Backward(examples) {
		messages = append(messages,
			llm.Message{Role: llm.User, Content: e.question}, llm.Message{Role: llm.Assistant, Content: e.steps.encode()})
	}
	if len(a.schema.Relations) > maxListed {
		turn = describe(a.relations) + turn
	}
	return append(messages, llm.Message{Role: llm.User, Content: turn}), nil
}

// examples returns the reading and the examples that bear on the question, best first. A small model copies any of
// them, so beside a reading it is shown only those that have a word of the question which the reading lacks.
func (a *asking) examples() ([]example, error) {
	r := a.reading
	if r.whole {
		return []example{r.example}, nil
	}
	found, err := a.library.similar(a.question, a.env, shownExamples)
	for _, e := range found {
		if adapted, fits := e.adapt(a.question); fits {
			e.steps = adapted
			a.reading = reading{example: e}
			return []example{e}, nil
		}
	}
	if r.steps == nil {
		return found, err
	}
	found = slices.DeleteFunc(found, func(e example) bool {
		return !slices.ContainsFunc(a.question.words, func(word string) bool {
			alike := wordFor([]string{word}, e.question) == 0 || keepDigits(word) != "" && e.steps.hasNumber()
			return alike && !slices.Contains(r.words, word)
		})
	})
	return append(found[:min(len(found), shownExamples-1)], r.example), err
}
