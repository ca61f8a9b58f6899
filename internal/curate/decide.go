// Package curate turns a person's corrections into decisions, and lists what awaits one.
package curate

import (
	"context"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/lookup"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/mark"
)

// ErrAmbiguous means that a name stands for several entities or facts.
var ErrAmbiguous = errors.New("ambiguous")

// Curator turns corrections into the decisions that a ledger keeps.
type Curator struct {
	Ledger *ledger.Ledger
	// Document returns the one document that an id or a file's path stands for.
	Document func(ctx context.Context, name string) (graph.DocumentID, error)
}

// Correction is a decision as a person gives it. The package relata describes its fields.
type Correction struct {
	Action      graph.Action `json:"action"`
	Fact        graph.FactID `json:"fact,omitempty"`
	Subject     string       `json:"subject,omitempty"`
	SubjectType string       `json:"subject_type,omitempty"`
	Predicate   string       `json:"predicate,omitempty"`
	Object      string       `json:"object,omitempty"`
	ObjectType  string       `json:"object_type,omitempty"`
	From        string       `json:"from,omitempty"`
	Until       string       `json:"until,omitempty"`
	To          string       `json:"to,omitempty"`
	Document    string       `json:"document,omitempty"`

	Stance     graph.Stance       `json:"stance,omitempty"`
	Occurrence graph.OccurrenceID `json:"occurrence,omitempty"`
	// Qualifiers is a pointer so that corrections can be compared.
	Qualifiers *map[string]string `json:"qualifiers,omitempty"`
	Type       string             `json:"type,omitempty"`
	Apart      bool               `json:"apart,omitempty"`

	By      string `json:"by,omitempty"`
	Version string `json:"version,omitempty"`
	Confirm string `json:"confirm,omitempty"`
}

// Outcome is a decision and the facts that making or undoing it changed. A fact whose entity was merged or split is
// lost under one id and gained under another.
type Outcome struct {
	Decision graph.Decision `json:"decision"`
	Gained   []graph.Fact   `json:"gained"`
	Lost     []graph.Fact   `json:"lost"`
}

// Decide records a correction and applies it.
func (k Curator) Decide(ctx context.Context, c Correction) (Outcome, error) {
	decision, err := k.decision(ctx, c)
	if err == nil && (c.Confirm != "" || splitsByDocument(decision)) {
		_, err = k.preview(ctx, decision, c.Confirm)
	}
	if err != nil {
		return Outcome{}, asSeen(c, err)
	}
	diff := new(ledger.Diff)
	if decision, err = k.Ledger.Decide(ctx, decision, diff); err != nil {
		return Outcome{}, err
	}
	return k.outcome(ctx, decision, diff)
}

// Undo takes back a decision, or with 0 the latest that is in force.
func (k Curator) Undo(ctx context.Context, id int) (Outcome, error) {
	diff := new(ledger.Diff)
	decision, err := k.Ledger.Undo(ctx, id, diff)
	if err != nil {
		return Outcome{}, err
	}
	return k.outcome(ctx, decision, diff)
}

func (k Curator) outcome(ctx context.Context, decision graph.Decision, diff *ledger.Diff) (Outcome, error) {
	gained, lost, err := k.Ledger.Difference(ctx, diff)
	lookup.SortFacts(gained)
	lookup.SortFacts(lost)
	return Outcome{Decision: decision, Gained: gained, Lost: lost}, err
}

// decision turns the entities that a correction names into the mentions that a decision holds.
func (k Curator) decision(ctx context.Context, c Correction) (d graph.Decision, err error) {
	const maxBy = 100
	d = graph.Decision{Action: c.Action, To: tidy(c.To), By: tidy(c.By), At: time.Now().UTC().Truncate(time.Second)}
	if utf8.RuneCountInString(d.By) > maxBy {
		return d, mark.Usagef("a reviewer's name has at most %d characters", maxBy)
	}
	if c.Document != "" {
		if c.Action == graph.Add || c.Action == graph.Rename || c.Action == graph.Correct {
			return d, hint.Add(mark.Usagef("%s holds for the whole graph", c.Action), "it takes no --document")
		}
		if d.Document, err = k.Document(ctx, c.Document); err != nil {
			return d, err
		}
	}
	switch c.Action {
	case graph.Accept, graph.Reject:
		err = k.ruleOnFact(ctx, c, &d)
	case graph.Correct:
		err = k.correctFact(ctx, c, &d)
	case graph.Add:
		err = k.addFact(ctx, c, &d)
	case graph.Merge, graph.Split:
		err = k.pair(ctx, c, &d)
	case graph.MergeRelations, graph.InvertRelations, graph.SplitRelations:
		err = k.pairRelations(ctx, c, &d)
	case graph.Rename, graph.Retype:
		err = k.relabel(ctx, c, &d)
	default:
		err = mark.Usagef("unknown action %q", c.Action)
	}
	return d, err
}

func tidy(words string) string { return strings.Join(strings.Fields(words), " ") }
