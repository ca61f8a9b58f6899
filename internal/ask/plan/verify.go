package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/sentence"
	"github.com/relata/relata/internal/text/value"
)

// otherRelation is the predicate of a part that the schema has no relation for.
const otherRelation = "other"

const splitInstructions = `Split the statement into triples. Copy subjects and objects as they are written. ` +
	`Use the predicate "other" where no relation fits. Reply with JSON only:
{"triples":[{"subject":"...","predicate":"...","object":"..."}]}
Add "when":"1999" to a triple that is said of a time, and "denied":true to one that the statement denies.
`

// part is one triple of a statement.
type part struct {
	Subject   string `json:"subject"`
	Predicate string `json:"predicate"`
	Object    string `json:"object"`
	When      string `json:"when,omitempty"`
	Denied    bool   `json:"denied,omitempty"`
}

type splitReply struct {
	Triples []part `json:"triples"`
}

// Verify splits a statement into triples and checks each against the graph. Lines of the form
// "subject | predicate | object" are triples already, and need no model.
func Verify(ctx context.Context, setting Setting, text string) (v graph.Verification, err error) {
	if text, err = tidy("statement", text); err != nil {
		return v, err
	}
	s, err := setting.open(ctx)
	if err != nil {
		return v, err
	}
	defer func() { v.Usage = s.usage }()
	parts, missed := typedParts(text), []string(nil)
	if parts == nil {
		if parts, missed, err = s.split(ctx, text); err != nil {
			return v, err
		}
	}
	v.Findings = []graph.Finding{}
	cited := 0
	for _, part := range parts {
		finding, err := s.judge(ctx, part, &cited)
		if err != nil {
			return v, err
		}
		v.Findings = append(v.Findings, finding)
	}
	for _, words := range missed {
		v.Findings = append(v.Findings, graph.Finding{
			Triple: graph.Triple{Subject: words}, Support: graph.Unknown, Evidence: []graph.Citation{},
			Reason: "the model made no triple of this part of the statement",
		})
	}
	has := func(support graph.Support) bool {
		return slices.ContainsFunc(v.Findings, func(f graph.Finding) bool { return f.Support == support })
	}
	switch v.Support = graph.Supported; {
	case has(graph.Contradicted):
		v.Support = graph.Contradicted
	case has(graph.Unknown) || !has(graph.Supported):
		v.Support = graph.Unknown
	}
	return v, nil
}

func typedParts(text string) (parts []part) {
	for line := range strings.Lines(text) {
		fields := strings.Split(line, "|")
		if strings.TrimSpace(line) == "" {
			continue
		} else if len(fields) != 3 {
			return nil
		}
		parts = append(parts, part{
			Subject: strings.TrimSpace(fields[0]), Predicate: strings.TrimSpace(fields[1]),
			Object: strings.TrimSpace(fields[2]),
		})
	}
	return parts
}

// split also returns the names and sentences that no triple covers, so that a statement is never supported in part.
func (s *session) split(ctx context.Context, text string) (parts []part, missed []string, err error) {
	q, _, err := link(ctx, s.env.Store, s.schema, text)
	if err != nil {
		return nil, nil, err
	}
	q.mask()
	relations, err := (&asking{session: s, question: q}).candidates(ctx, nil)
	if err != nil {
		return nil, nil, err
	}
	messages := append([]llm.Message{{Role: llm.System, Content: splitInstructions + describe(relations)}},
		splitExamples(relations, q.words)...)
	finder, predicates := names.NewFinder(text), append(namesOfRelations(relations), otherRelation)
	triple := object("subject", anyText, "predicate", enum(predicates), "object", anyText,
		"when?", anyText, "denied?", `{"type":"boolean"}`)
	reply, err := insist(ctx, s, llm.Request{
		Messages:  append(messages, llm.Message{Role: llm.User, Content: text}),
		Schema:    []byte(object("triples", list(triple, 1, 12))),
		MaxTokens: max(s.replyTokens, 2*defaultReplyTokens),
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
		return nil, []string{text}, nil
	}
	var covered []graph.Span
	for _, p := range reply.Triples {
		if finder.All(p.When) == nil {
			p.When = ""
		}
		if !slices.Contains(parts, p) {
			parts = append(parts, p)
			covered = slices.Concat(covered, finder.All(p.Subject), finder.All(p.Object), finder.All(p.When))
		}
	}
	return parts, uncovered(q, covered), err
}

// denies knows English only. It catches a lost negation, and never adds one.
func denies(text string) bool {
	return slices.ContainsFunc(strings.Fields(strings.ReplaceAll(text, "’", "'")), func(word string) bool {
		return word == "not" || word == "never" || strings.HasSuffix(word, "n't")
	})
}

func uncovered(q *question, covered []graph.Span) (missed []string) {
	wanted := sentence.Split(q.text)
	for _, s := range q.slots {
		wanted = append(wanted, s.Span)
	}
	finder := names.NewFinder(q.text)
	for _, name := range q.strangers {
		wanted = append(wanted, finder.All(name)...)
	}
	for _, token := range program.Tokens(q.text) {
		if keepDigits(q.text[token.Start:token.End]) != "" {
			wanted = append(wanted, token)
		}
	}
	for _, span := range wanted {
		if !slices.ContainsFunc(covered, func(c graph.Span) bool { return c.Start < span.End && span.Start < c.End }) {
			missed, covered = append(missed, q.text[span.Start:span.End]), append(covered, span)
		}
	}
	return missed
}

// splitExamples word the relations that the statement names, or else the first, between invented names.
func splitExamples(relations []graph.Relation, words []string) (messages []llm.Message) {
	var shown []graph.Relation
	for _, n := range namings(graph.Schema{Relations: relations}, words) {
		shown = append(shown, n.relation)
	}
	if shown == nil {
		shown = relations[:min(len(relations), 1)]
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
	if shown == nil {
		return nil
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
