package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/program"
)

const maxCitations = 40

const runDescription = `Run a small program over the graph, and get its exact result with numbered quotes. Use it to ` +
	`count, filter, compare or follow several relations. Call describe first, for the relations and the functions.

Each line is variable = function(parameter=value, ...). A value is a quoted text, a number or an earlier variable. ` +
	`There are no loops, operators or nested calls. The result is the variable answer. For example:

firm = entity(name="Orlo Mills")
sellers = follow(start=firm, relation="supplies", direction="in")
answer = count(items=sellers)

A faulty program is refused, with the line and the cause of each fault. No program can change the graph.`

func (t tools) addQuestions(server *sdk.Server) {
	add(server, tool{
		name: "describe", title: "Describe the graph",
		description: "List the graph's entity types and relations with their counts and definitions, its " +
			"best-connected entities, the saved programs, and the functions that a program for run may use.",
	}, t.describe)
	add(server, tool{name: "run", title: "Run a program", description: runDescription, outward: true}, t.run)
	add(server, tool{
		name: "ask", title: "Ask a question", outward: true,
		description: "Answer a question in plain words. Relata's own model reads facts and passages and writes programs, " +
			"and code checks its citations and numbers; you get a short answer, an explanation and numbered quotes. To " +
			"follow up, or to send back one of a clarification's choices, pass the history that the answer gave. It " +
			"spends model calls, and fails if Relata has no model.",
	}, t.ask)
	add(server, tool{
		name: "verify", title: "Check a statement", outward: true,
		description: "Check a statement against facts and passages. Each part of it is supported, contradicted or " +
			"unknown, with a reason and quotes; unknown does not mean false. Prose is judged by Relata's own model. Lines " +
			"that read \"subject | predicate | object\" are judged by the facts alone, and need no model.",
	}, t.verify)
}

type description struct {
	Types     []graph.Tally    `json:"types"`
	Relations []relation       `json:"relations"`
	Hubs      []relata.Profile `json:"hubs"`
	Programs  []graph.Program  `json:"programs"`
	Functions []string         `json:"functions"`
	omissions
}

type relation struct {
	graph.Relation
	Count int `json:"count"`
}

func (t tools) describe(ctx context.Context, _ struct{}) (description, error) {
	overview, err := t.workspace.Overview(ctx)
	if err != nil {
		return description{}, err
	}
	saved, err := t.workspace.Programs(ctx)
	if err != nil {
		return description{}, err
	}
	declared := map[string]graph.Relation{}
	for _, r := range overview.Schema.Relations {
		declared[r.Name] = r
	}
	relations := make([]relation, len(overview.Relations))
	for i, used := range overview.Relations {
		relations[i] = relation{declared[used.Name], used.Count}
		relations[i].Name = used.Name
	}
	return fit(func(c *cutter) description {
		return description{
			cut(c, "types", overview.Types), cut(c, "relations", relations), c.profiles(overview.Hubs),
			cut(c, "programs", saved), functions(), c.omissions(),
		}
	})
}

// functions gives a line for each function of the language, such as `count(items): how many`.
func functions() []string {
	var lines []string
	for _, f := range program.Functions() {
		line := f.Signature() + ": " + f.Brief
		for _, p := range f.Params {
			if len(p.Choices) > 0 {
				line += fmt.Sprintf("; %s is one of %s", p.Name, strings.Join(p.Choices, " "))
			}
		}
		lines = append(lines, line)
	}
	return lines
}

type runInput struct {
	Program    string            `json:"program,omitempty" jsonschema:"the program's text"`
	Saved      string            `json:"saved,omitempty" jsonschema:"instead of a text, the name of a saved program"`
	Parameters map[string]string `json:"parameters,omitempty" jsonschema:"new values for constants and named entities"`
}

func (t tools) run(ctx context.Context, in runInput) (answer, error) {
	if (in.Program == "") == (in.Saved == "") {
		return answer{}, errors.New("give either program, with a program's text, or saved, with the name of one")
	}
	if in.Saved != "" {
		saved, err := t.workspace.Program(ctx, in.Saved)
		if err != nil {
			return answer{}, err
		}
		in.Program = saved.Text
	}
	a, err := t.workspace.Run(ctx, in.Program, in.Parameters)
	if err != nil {
		return answer{}, err
	}
	return fit(func(c *cutter) answer { return c.answer(a) })
}

type askInput struct {
	Question string           `json:"question" jsonschema:"one question, or a choice that the last answer offered"`
	In       []string         `json:"in,omitempty" jsonschema:"use only these documents: ids, folders or globs"`
	History  []graph.Exchange `json:"history,omitempty" jsonschema:"the last answer's history, to follow it up"`
}

type askResult struct {
	answer
	History []graph.Exchange `json:"history,omitempty" jsonschema:"pass this with a follow-up"`
}

func (t tools) ask(ctx context.Context, in askInput) (askResult, error) {
	options := t.options.Ask
	options.Conversation = &relata.Conversation{History: in.History}
	a, err := t.workspace.In(in.In...).Ask(ctx, in.Question, options)
	if err != nil {
		return askResult{}, err
	}
	return fit(func(c *cutter) askResult { return askResult{c.answer(a), options.Conversation.History} })
}

// answer is a graph.Answer without what only a page can show.
type answer struct {
	Value         any                  `json:"answer" jsonschema:"a list, a number, a truth or a text; null for none"`
	Outcome       graph.Outcome        `json:"outcome" jsonschema:"unplanned means that no reply passed the checks"`
	Explanation   string               `json:"explanation,omitempty" jsonschema:"cites the evidence by number"`
	Table         *graph.AnswerTable   `json:"table,omitempty"`
	Entities      []graph.EntityID     `json:"entities,omitempty" jsonschema:"the ids behind a list of names"`
	Program       string               `json:"program"`
	Evidence      []graph.Citation     `json:"evidence"`
	Steps         []step               `json:"steps"`
	Cut           bool                 `json:"cut" jsonschema:"a step met a limit, so a count may be too low"`
	Notes         []string             `json:"notes,omitempty"`
	Clarification *graph.Clarification `json:"clarification,omitempty"`
	Usage         graph.Usage          `json:"usage,omitzero"`
	omissions
}

type step struct {
	Variable string `json:"variable"`
	Size     int    `json:"size"`
}

func (c *cutter) answer(a graph.Answer) answer {
	steps := make([]step, len(a.Steps))
	for i, s := range a.Steps {
		steps[i] = step{s.Variable, s.Size}
	}
	short := answer{
		Value: c.value(a.Value), Outcome: a.Outcome, Explanation: c.text("explanation", a.Explanation),
		Entities: a.Entities[:min(len(a.Entities), c.most)], Program: c.text("program", a.Program),
		Evidence: cutTo(c, maxCitations, "quotes", a.Evidence), Steps: steps, Cut: a.Cut,
		Notes: cut(c, "notes", a.Notes), Clarification: a.Clarification, Usage: a.Usage,
	}
	if a.Table != nil {
		short.Table = &graph.AnswerTable{Columns: a.Table.Columns, Rows: cut(c, "rows", a.Table.Rows)}
	}
	if a.Map != nil {
		c.omitted = append(c.omitted, "the map; `relata run --map` draws it")
	}
	short.omissions = c.omissions()
	return short
}

func (c *cutter) value(value any) any {
	switch v := value.(type) {
	case []string:
		return cut(c, "answer", v)
	case []graph.Triple:
		return cut(c, "answer", v)
	case []graph.Measure:
		return cut(c, "answer", v)
	case string:
		return c.text("answer", v)
	}
	return value
}

type verifyInput struct {
	Statement string   `json:"statement" jsonschema:"prose, or a triple on each line: subject | predicate | object"`
	In        []string `json:"in,omitempty" jsonschema:"use only these documents: ids, folders or globs"`
}

type verification struct {
	graph.Verification
	omissions
}

func (t tools) verify(ctx context.Context, in verifyInput) (verification, error) {
	whole, err := t.workspace.In(in.In...).Verify(ctx, in.Statement)
	if err != nil {
		return verification{}, err
	}
	return fit(func(c *cutter) verification {
		v := whole
		v.Findings = cut(c, "findings", v.Findings)
		for i, f := range v.Findings {
			v.Findings[i].Evidence = cutTo(c, maxFactQuotes, fmt.Sprint("quotes for finding ", i+1), f.Evidence)
		}
		return verification{v, c.omissions()}
	})
}
