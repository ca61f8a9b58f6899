package mcp

import (
	"context"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/relata/relata"
	"github.com/relata/relata/graph"
)

const decideDescription = `Correct the graph on the user's behalf. A decision outranks the documents and outlasts ` +
	`every later ingest, so make one only when the user asks. You get its id, for undo, and the facts gained and lost.

accept, reject: fact; or subject, predicate and object
add: subject, predicate and object; optionally their types, from and until
correct: fact, and only what changes of subject, predicate, object, from and until; optionally one occurrence
merge: subject, whose name is kept, and object
split: subject and object; or subject and the document in which it is another entity
rename, retype: subject and to
merge_relations, invert_relations, split_relations: predicate, whose name is kept, and to`

func (t tools) addDecisions(server *sdk.Server) {
	add(server, tool{
		name: "decide", title: "Correct the graph", description: decideDescription, writes: true,
		rules: map[string]rule{"action": oneOf("accept", "reject", "add", "correct", "merge", "split", "rename", "retype",
			"merge_relations", "invert_relations", "split_relations")},
	}, t.decide)
	add(server, tool{
		name: "undo", title: "Take back a decision", writes: true,
		description: "Take back a decision by the id that decide gave. You get the facts gained and lost.",
	}, t.undo)
}

// decideInput is the part of a relata.Correction that an assistant needs, described.
type decideInput struct {
	Action      graph.Action `json:"action"`
	Fact        graph.FactID `json:"fact,omitempty" jsonschema:"a fact's id"`
	Subject     string       `json:"subject,omitempty" jsonschema:"a name, an alias or an entity's id"`
	SubjectType string       `json:"subject_type,omitempty"`
	Predicate   string       `json:"predicate,omitempty"`
	Object      string       `json:"object,omitempty" jsonschema:"a name, an alias, an entity's id or a value"`
	ObjectType  string       `json:"object_type,omitempty" jsonschema:"an entity type, or date, number, money or text"`
	From        string       `json:"from,omitempty" jsonschema:"when the fact began: 1999, 1999-03 or 1999-03-14"`
	Until       string       `json:"until,omitempty" jsonschema:"when the fact ended"`
	To          string       `json:"to,omitempty" jsonschema:"the new name or type, or the other relation"`
	Document    string       `json:"document,omitempty" jsonschema:"the exact id of the one source to decide on"`

	Occurrence graph.OccurrenceID `json:"occurrence,omitempty" jsonschema:"the id of the one occurrence to correct"`
}

type outcome struct {
	relata.Outcome
	omissions
}

func (t tools) decide(ctx context.Context, in decideInput) (outcome, error) {
	if in.Document != "" {
		// Decide would look on the disk for any name that is not an id. Excerpt takes only ids.
		if _, err := t.workspace.Excerpt(ctx, graph.DocumentID(in.Document), graph.Span{}); err != nil {
			return outcome{}, err
		}
	}
	return changed(t.workspace.Decide(ctx, relata.Correction{
		Action: in.Action, Fact: in.Fact, Subject: in.Subject, SubjectType: in.SubjectType, Predicate: in.Predicate,
		Object: in.Object, ObjectType: in.ObjectType, From: in.From, Until: in.Until, To: in.To, Document: in.Document,
		Occurrence: in.Occurrence,
	}))
}

type undoInput struct {
	ID int `json:"id" jsonschema:"the decision's id"`
}

func (t tools) undo(ctx context.Context, in undoInput) (outcome, error) {
	// To Undo, 0 means the latest decision, which may be someone else's.
	if in.ID < 1 {
		return outcome{}, fmt.Errorf("there is no decision %d; give the id that decide returned", in.ID)
	}
	return changed(t.workspace.Undo(ctx, in.ID))
}

func changed(o relata.Outcome, err error) (outcome, error) {
	if err != nil {
		return outcome{}, err
	}
	short, err := fit(func(c *cutter) outcome {
		d := o.Decision
		d.Subject, d.Object = cut(c, "the subject's names", d.Subject), cut(c, "the object's names", d.Object)
		return outcome{
			relata.Outcome{Decision: d, Gained: c.facts("facts gained", o.Gained), Lost: c.facts("facts lost", o.Lost)},
			c.omissions(),
		}
	})
	if err != nil {
		return outcome{}, fmt.Errorf("the change to decision %d was made, but cannot be shown: %w", o.Decision.ID, err)
	}
	return short, nil
}
