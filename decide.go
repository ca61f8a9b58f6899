package relata

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/names"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/store"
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

func (s *session) relabel(ctx context.Context, c Correction, d *graph.Decision) error {
	if d.To == "" {
		return usagef("%s needs a new name or type", c.Action)
	}
	e, err := s.oneEntity(ctx, c.Subject, d.Document)
	if err != nil {
		return err
	}
	if d.Subject, err = s.ledger.Mentions(ctx, e); err != nil {
		return err
	}
	if c.Action == graph.Rename {
		d.Object = []graph.Mention{{Name: d.To, Type: e.Type}}
		return nil
	}
	d.To, err = s.entityType(ctx, d.To)
	return err
}

// entityType returns the schema's spelling of a type. Without declared types, any will do.
func (s *session) entityType(ctx context.Context, name string) (string, error) {
	schema, err := s.ledger.Schema(ctx)
	if err != nil || len(schema.Types) == 0 || name == "" {
		return name, err
	}
	var choices []string
	for _, t := range schema.Types {
		if choices = append(choices, t.Name); names.Fold(t.Name) == names.Fold(name) {
			return t.Name, nil
		}
	}
	return "", usagef("the schema has no type %q%s", name, names.Suggest(name, choices))
}

// candidates looks up a name, and prefers the entities that a document uses, if one is given.
func (s *session) candidates(ctx context.Context, name string, document graph.DocumentID) ([]graph.Entity, error) {
	entities, err := lookUp(ctx, s.ledger.Graph(), name)
	if err != nil || document == "" {
		return entities, err
	}
	aliased, err := s.ledger.Graph().Named(ctx, []string{name})
	if err != nil {
		return nil, err
	}
	var used []graph.Entity
	for _, e := range store.SortEntities(slices.Concat(entities, aliased)) {
		if uses, err := s.ledger.Uses(ctx, document, e); err != nil {
			return nil, err
		} else if uses && (len(used) == 0 || used[len(used)-1].ID != e.ID) {
			used = append(used, e)
		}
	}
	if len(used) == 0 {
		return nil, fmt.Errorf("entity %q in %s: %w", name, document, graph.ErrNotFound)
	}
	return used, nil
}

func (s *session) oneEntity(ctx context.Context, name string, document graph.DocumentID) (graph.Entity, error) {
	entities, err := s.candidates(ctx, name, document)
	if err != nil {
		return graph.Entity{}, err
	}
	return only(name, entities)
}

func only(name string, entities []graph.Entity) (graph.Entity, error) {
	if len(entities) == 1 {
		return entities[0], nil
	}
	var choices []string
	for _, e := range entities {
		choices = append(choices, fmt.Sprintf("%s (%s, %s)", e.ID, e.Name, e.Type))
	}
	return graph.Entity{}, fmt.Errorf("%q is %w; use an id: %s", name, ErrAmbiguous, strings.Join(choices, ", "))
}

// pair fills in the two sides of a merge or a split.
func (s *session) pair(ctx context.Context, c Correction, d *graph.Decision) error {
	if c.Object == "" && c.Action == graph.Split {
		c.Object = c.Subject
	}
	twice := names.Fold(c.Subject) == names.Fold(c.Object)
	seconds, err := s.candidates(ctx, c.Object, d.Document)
	if err != nil {
		return err
	}
	firsts := seconds
	switch {
	case twice && len(seconds) == 2 && d.Document == "":
		firsts, seconds = seconds[:1], seconds[1:]
	case twice && len(seconds) == 1 && (d.Document == "" || c.Action == graph.Merge):
		return usagef("%s needs two names; to split namesakes, name the document of one with --document", c.Action)
	case !twice:
		if firsts, err = s.candidates(ctx, c.Subject, ""); err != nil {
			return err
		}
		// An alias that several entities have means the one that the other name is of.
		shared := slices.DeleteFunc(slices.Clone(firsts), func(e graph.Entity) bool { return !hasName(e, c.Object) })
		if c.Action == graph.Split && len(shared) == 1 {
			firsts, seconds = shared, shared
		}
	}
	first, err := only(c.Subject, firsts)
	if err != nil {
		return err
	}
	second, err := only(c.Object, seconds)
	if err != nil {
		return err
	}
	if d.Subject, err = s.ledger.Mentions(ctx, first); err != nil {
		return err
	}
	if d.Object, err = s.ledger.Mentions(ctx, second); err != nil || first.ID != second.ID || twice {
		return err
	}
	return divide(first, c, d)
}

func hasName(e graph.Entity, name string) bool {
	return names.Fold(e.Name) == names.Fold(name) ||
		slices.ContainsFunc(e.Aliases, func(a graph.Alias) bool { return names.Fold(a.Name) == names.Fold(name) })
}

// divide narrows the two sides of a decision on one entity to the two names that were typed.
func divide(e graph.Entity, c Correction, d *graph.Decision) error {
	all := d.Subject
	forms := func(name string) []graph.Mention {
		return slices.DeleteFunc(slices.Clone(all), func(m graph.Mention) bool { return !resolve.SameForm(m.Name, name) })
	}
	a, b := c.Subject, c.Object
	if isMain := names.Fold(b) == names.Fold(e.Name) || b == string(e.ID); isMain && len(forms(a)) == 0 || b == string(e.ID) {
		a, b = b, a
	}
	d.Subject, d.Object = forms(a), forms(b)
	if len(d.Subject) == 0 || len(d.Object) == 0 {
		d.Subject = slices.DeleteFunc(slices.Clone(all), func(m graph.Mention) bool { return slices.Contains(d.Object, m) })
	}
	if len(d.Object) == 0 {
		// It is an alias inside documents, and no name of its own.
		d.Object = []graph.Mention{{Name: b}}
	}
	if slices.Equal(d.Subject, d.Object) {
		exact := func(name string) []graph.Mention { return []graph.Mention{{Name: name, Type: e.Type}} }
		d.Subject, d.Object = exact(a), exact(b)
	}
	if len(d.Subject) == 0 {
		return usagef("%q has no other name to %s; `relata undo` takes back a rename", b, c.Action)
	}
	return nil
}
