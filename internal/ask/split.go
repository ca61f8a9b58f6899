package ask

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/plan"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/value"
)

// otherRelation is the predicate of a part that the schema has no relation for.
const otherRelation = "other"

const splitInstructions = `Split the statement into triples. Copy subjects and objects as they are written. ` +
	`Use the predicate "other" where no relation fits. Reply with JSON only:
{"triples":[{"subject":"...","predicate":"...","object":"..."}]}
Add "when":"1999" to a triple that is said of a time, and "denied":true to one that the statement denies.
`

type splitReply struct {
	Triples []part `json:"triples"`
}

// split has a tiny model, whose verdicts are worth nothing, only turn a statement into triples for code to judge.
func (j *job) split(ctx context.Context, text string) (parts []part, err error) {
	linked, err := plan.Link(ctx, j.env.Store, j.schema, text)
	if err != nil {
		return nil, err
	}
	vocabulary, err := j.vocabulary(ctx, text, idsOf(linked.Entities()))
	if err != nil || len(vocabulary.Relations) == 0 {
		return nil, err
	}
	relations := vocabulary.Relations
	messages := append([]llm.Message{{Role: llm.System, Content: splitInstructions + describeRelations(relations)}},
		splitExamples(vocabulary, text)...)
	finder, predicates := names.NewFinder(text), append(namesOfRelations(relations), otherRelation)
	triple := object("subject", anyText, "predicate", enum(predicates), "object", anyText,
		"when?", anyText, "denied?", truth)
	reply, err := insist(ctx, j, llm.Request{
		Messages: append(messages, llm.Message{Role: llm.User, Content: text}),
		Schema:   []byte(object("triples", list(triple))),
	}, "triples", func(r splitReply) error {
		for _, p := range r.Triples {
			for _, name := range []string{p.Subject, p.Object} {
				if finder.All(name) == nil {
					return fmt.Errorf("the statement does not have the words %q", name)
				}
			}
		}
		if denies(text) && !slices.ContainsFunc(r.Triples, func(p part) bool { return p.Denied }) {
			return errors.New(`the statement denies something, but no triple has "denied":true`)
		}
		return nil
	})
	if isFaulty(err) {
		return nil, nil
	}
	for _, p := range reply.Triples {
		if finder.All(p.When) == nil {
			p.When = ""
		}
		if !slices.Contains(parts, p) {
			parts = append(parts, p)
		}
	}
	return parts, err
}

// denies knows English only. It catches a lost negation, and never adds one.
func denies(text string) bool {
	return slices.ContainsFunc(strings.Fields(strings.ReplaceAll(text, "’", "'")), func(word string) bool {
		return word == "not" || word == "never" || strings.HasSuffix(word, "n't")
	})
}

// splitExamples word the relations that the statement names, or else the first, between invented names.
func splitExamples(schema graph.Schema, text string) []llm.Message {
	shown := plan.Relations(schema, text)
	if shown == nil {
		shown = schema.Relations[:1]
	}
	var all splitReply
	var clauses []string
	for i, r := range shown[:min(len(shown), 3)] {
		p := part{Subject: "Alder Works", Predicate: r.Name, Object: []string{"Birchfield", "Cedar Row", "Dunmore"}[i]}
		if len(r.Arguments) > 0 {
			if kind, _ := value.KindOf(r.Arguments[0].Object); kind != "" && kind != graph.Text {
				p.Object = "1987"
			}
		}
		all.Triples, clauses = append(all.Triples, p), append(clauses, r.Name+" "+p.Object)
	}
	denial := all.Triples[0]
	denial.Denied = true
	return []llm.Message{
		{Role: llm.User, Content: "Alder Works does not " + clauses[0] + "."},
		{Role: llm.Assistant, Content: jsonText(splitReply{[]part{denial}})},
		{Role: llm.User, Content: "Alder Works " + strings.Join(clauses, " and ") + "."},
		{Role: llm.Assistant, Content: jsonText(all)},
	}
}
