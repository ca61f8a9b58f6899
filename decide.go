package relata

import (
	"context"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
)

// Correction is a decision as a person gives it. Entities are names, aliases or ids.
//
//	Accept, Reject  Fact; or Subject, Predicate and Object
//	Add             Subject, Predicate and Object; optionally their types, From and Until
//	Merge           Subject, whose name is kept, and Object
//	Split           Subject and Object; or Subject and the Document in which it is another entity
//	Rename, Retype  Subject and To
//
// Document narrows any but Add and Rename to one source.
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
}

// Outcome is a decision and the facts that making or undoing it changed. A fact whose entity was merged or split is
// lost under one id and gained under another.
type Outcome struct {
	Decision graph.Decision `json:"decision"`
	Gained   []graph.Fact   `json:"gained"`
	Lost     []graph.Fact   `json:"lost"`
}

// Decide records a correction and applies it. It outlasts every later ingest, until it is undone.
func (w *Workspace) Decide(ctx context.Context, c Correction) (Outcome, error) {
	return w.outcome(ctx, c.Action == graph.Add, func(s *session, diff *ledger.Diff) (graph.Decision, error) {
		decision, err := s.decision(ctx, c)
		if err != nil {
			return graph.Decision{}, err
		}
		return s.ledger.Decide(ctx, decision, diff)
	})
}

// Undo takes back a decision, or with 0 the latest that is in force.
func (w *Workspace) Undo(ctx context.Context, id int) (Outcome, error) {
	return w.outcome(ctx, false, func(s *session, diff *ledger.Diff) (graph.Decision, error) { return s.ledger.Undo(ctx, id, diff) })
}

// Decisions returns every decision, undone ones too, oldest first.
func (w *Workspace) Decisions(ctx context.Context) ([]graph.Decision, error) {
	l, err := w.openLedger()
	if err != nil {
		return nil, err
	}
	decisions, err := l.Decisions(ctx)
	return orEmpty(decisions), err
}

func (w *Workspace) outcome(ctx context.Context, adds bool, do func(*session, *ledger.Diff) (graph.Decision, error)) (o Outcome, err error) {
	err = w.write(ctx, need{create: adds, inputs: adds}, func(s *session) error {
		diff := new(ledger.Diff)
		decision, err := do(s, diff)
		if err != nil {
			return err
		}
		o.Decision = decision
		if o.Gained, o.Lost, err = s.ledger.Difference(ctx, diff); err != nil {
			return err
		}
		sortFacts(o.Gained)
		sortFacts(o.Lost)
		return s.catchUp(ctx)
	})
	return o, err
}

// decision turns the entities that a correction names into the mentions that a decision holds.
func (s *session) decision(ctx context.Context, c Correction) (d graph.Decision, err error) {
	d = graph.Decision{Action: c.Action, To: strings.Join(strings.Fields(c.To), " ")}
	if c.Document != "" {
		if c.Action == graph.Add || c.Action == graph.Rename {
			return d, usagef("%s holds for the whole graph, so it takes no --document", c.Action)
		}
		if d.Document, err = oneDocument(ctx, s.runner(false), c.Document); err != nil {
			return d, err
		}
	}
	switch c.Action {
	case graph.Accept, graph.Reject:
		err = s.ruleOnFact(ctx, c, &d)
	case graph.Add:
		err = s.addFact(ctx, c, &d)
	case graph.Merge, graph.Split:
		err = s.pair(ctx, c, &d)
	case graph.Rename, graph.Retype:
		err = s.relabel(ctx, c, &d)
	default:
		err = usagef("unknown action %q", c.Action)
	}
	return d, err
}
