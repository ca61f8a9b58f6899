package curate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/lookup"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/value"
)

// ruleOnFact fills in the fact that an accept or a reject is about.
func (k Curator) ruleOnFact(ctx context.Context, c Correction, d *graph.Decision) error {
	fact, err := k.FindFact(ctx, c, d.Document)
	if errors.Is(err, graph.ErrNotFound) && c.Fact == "" {
		// A rejected fact is not in the graph, but can still be ruled on.
		earlier, listErr := k.Ledger.Decisions(ctx)
		if listErr != nil {
			return listErr
		}
		for _, e := range slices.Backward(earlier) {
			if e.Action == graph.Reject && !e.Undone && sameTriple(e, c) {
				d.Subject, d.Predicate, d.Object, d.Value = e.Subject, e.Predicate, e.Object, e.Value
				d.Quote, d.Stated = e.Quote, e.Stated
				return nil
			}
		}
	}
	if err != nil {
		return err
	}
	d.Predicate, d.Value, d.Stance = fact.Predicate, fact.Value, fact.Stance
	if d.Quote, err = k.quote(ctx, fact, d.Document); err != nil {
		return err
	}
	if d.Subject, err = k.mentionsOf(ctx, fact.SubjectID); err == nil && fact.Value == nil {
		d.Object, err = k.mentionsOf(ctx, fact.ObjectID)
	}
	return err
}

func (k Curator) mentionsOf(ctx context.Context, id graph.EntityID) ([]graph.Mention, error) {
	e, err := k.oneEntity(ctx, string(id), "")
	if err != nil {
		return nil, err
	}
	return k.Ledger.Mentions(ctx, e)
}

func sameTriple(d graph.Decision, c Correction) bool {
	named := func(mentions []graph.Mention, name string) bool {
		return slices.ContainsFunc(mentions, func(m graph.Mention) bool { return resolve.StemOf(m.Name) == resolve.StemOf(name) })
	}
	return resolve.PredicateKey(d.Predicate) == resolve.PredicateKey(c.Predicate) && named(d.Subject, c.Subject) &&
		(named(d.Object, c.Object) || sameValue(d.Value, c.Object))
}

func sameValue(v *graph.Value, words string) bool {
	return v != nil && value.Same(*v, value.Parse(v.Kind, words))
}

// FindFact returns the one fact that a correction names. With a document, the fact must have evidence there.
func (k Curator) FindFact(ctx context.Context, c Correction, document graph.DocumentID) (graph.Fact, error) {
	g := k.Ledger.Graph()
	what := fmt.Sprintf("fact %q", cmp.Or(string(c.Fact), c.Subject+" | "+c.Predicate+" | "+c.Object))
	var facts []graph.Fact
	var err error
	if c.Fact != "" {
		facts, err = g.Facts(ctx, []digest.Key{digest.Parse(c.Fact)}, 1)
	} else {
		facts, err = k.matchingFacts(ctx, c)
	}
	if err == nil && document != "" {
		what += " in " + string(document)
		err = g.Cite(ctx, facts, 0)
		facts = slices.DeleteFunc(facts, func(f graph.Fact) bool {
			return !slices.ContainsFunc(f.Evidence, func(e graph.Evidence) bool { return e.Document == document })
		})
	}
	switch {
	case err != nil:
		return graph.Fact{}, err
	case len(facts) == 0:
		return graph.Fact{}, hint.Add(fmt.Errorf("%s: %w", what, graph.ErrNotFound),
			"`relata entity` lists an entity's facts and their ids")
	case len(facts) > 1:
		var choices []string
		for _, f := range facts {
			choices = append(choices, fmt.Sprintf("%s (%s to %s)", f.ID, f.SubjectType, f.ObjectType))
		}
		return graph.Fact{}, fmt.Errorf("%s is %w; use an id: %s", what, ErrAmbiguous, strings.Join(choices, ", "))
	}
	return facts[0], nil
}

func (k Curator) matchingFacts(ctx context.Context, c Correction) ([]graph.Fact, error) {
	g := k.Ledger.Graph()
	schema, err := g.Schema(ctx)
	if err != nil {
		return nil, err
	}
	if stored, inverse, ok := resolve.StoredAs(schema, c.Predicate); ok {
		if c.Predicate = stored.Name; inverse {
			c.Subject, c.Object = c.Object, c.Subject
		}
	}
	subjects, err := lookup.Entities(ctx, g, c.Subject)
	if err != nil {
		return nil, err
	}
	objects, err := lookup.Entities(ctx, g, c.Object)
	if err != nil && !errors.Is(err, graph.ErrNotFound) {
		return nil, err
	}
	relation, err := findRelation(schema, c.Predicate)
	if err != nil {
		return nil, fmt.Errorf("%w (%w)", err, graph.ErrNotFound)
	}
	hop := store.Hop{From: lookup.IDs(subjects), Direction: store.Out, Predicates: []string{relation.Name}}
	if relation.Symmetric {
		hop.Direction = store.Both
	}
	around, err := g.Around(ctx, hop)
	var facts []graph.Fact
	for _, n := range around {
		for _, f := range n.Facts {
			other := f.ObjectID
			if f.SubjectID != n.Entity {
				other = f.SubjectID
			}
			if slices.Contains(lookup.IDs(objects), other) || sameValue(f.Value, c.Object) {
				facts = append(facts, f)
			}
		}
	}
	return facts, err
}

func findRelation(schema graph.Schema, name string) (graph.Relation, error) {
	var choices []string
	for _, r := range schema.Relations {
		choices = append(choices, r.Name)
	}
	i := slices.Index(choices, name)
	if i < 0 {
		i = slices.IndexFunc(choices, func(choice string) bool { return resolve.PredicateKey(choice) == resolve.PredicateKey(name) })
	}
	if i < 0 {
		return graph.Relation{}, fmt.Errorf("there is no relation %q%s", name, names.Suggest(name, choices))
	}
	return schema.Relations[i], nil
}

// addFact fills in a person's own fact. Its entities may be new.
func (k Curator) addFact(ctx context.Context, c Correction, d *graph.Decision) error {
	if slices.ContainsFunc([]string{c.Subject, c.Predicate, c.Object}, func(part string) bool { return names.Fold(part) == "" }) {
		return mark.Usagef("add needs a subject, a predicate and an object")
	}
	schema, err := k.Ledger.Schema(ctx)
	if err != nil {
		return err
	}
	relation := graph.Relation{Name: strings.TrimSpace(c.Predicate)}
	if len(schema.Relations) > 0 {
		// Imports may have brought relations beyond the declared ones.
		if schema, err = k.Ledger.Graph().Schema(ctx); err != nil {
			return err
		}
		if relation, err = findRelation(schema, c.Predicate); err != nil {
			return mark.As(mark.ErrUsage, err)
		}
	}
	d.Predicate = relation.Name
	if d.Quote, err = k.missedQuote(ctx, c.Subject, c.Object); err != nil {
		return err
	}
	for _, q := range [][2]string{{graph.From, c.From}, {graph.Until, c.Until}} {
		if q[1] != "" {
			date := value.Parse(graph.Date, q[1])
			if date.Date == "" {
				return mark.Usagef("--%s %q is not a clear date; write it like 1999, 1999-03 or 1999-03-14", q[0], q[1])
			}
			d.Qualifiers = append(d.Qualifiers, graph.Qualifier{Name: q[0], Value: date})
		}
	}

	subjectType := soleType(relation, func(a graph.Arguments) string { return a.Subject })
	if d.Subject, err = k.end(ctx, c.Subject, c.SubjectType, subjectType); err != nil {
		return err
	}
	objectType := soleType(relation, func(a graph.Arguments) string { return a.Object })
	if kind, ok := value.KindOf(cmp.Or(c.ObjectType, objectType)); ok {
		d.Value = new(value.Parse(kind, strings.TrimSpace(c.Object)))
		return nil
	}
	d.Object, err = k.end(ctx, c.Object, c.ObjectType, objectType)
	return err
}

// soleType returns the type that one end of a relation always has, or "".
func soleType(r graph.Relation, end func(graph.Arguments) string) string {
	if len(r.Arguments) == 0 || slices.ContainsFunc(r.Arguments, func(a graph.Arguments) bool { return end(a) != end(r.Arguments[0]) }) {
		return ""
	}
	return end(r.Arguments[0])
}

// end returns the mentions of an existing entity, or of a new one. A stated type must match; a usual one breaks ties.
func (k Curator) end(ctx context.Context, name, statedType, usualType string) ([]graph.Mention, error) {
	statedType, err := k.entityType(ctx, statedType)
	if err != nil {
		return nil, err
	}
	entities, err := lookup.Entities(ctx, k.Ledger.Graph(), name)
	if err != nil && (!errors.Is(err, graph.ErrNotFound) || digest.Parse(name) != 0) {
		return nil, err
	}
	wanted := cmp.Or(statedType, usualType)
	typed := slices.DeleteFunc(slices.Clone(entities), func(e graph.Entity) bool { return e.Type != wanted })
	if len(typed) > 0 || statedType != "" {
		entities = typed
	}
	if len(entities) == 0 {
		return []graph.Mention{{Name: strings.TrimSpace(name), Type: wanted}}, nil
	}
	e, err := only(name, entities)
	if err != nil {
		return nil, err
	}
	return k.Ledger.Mentions(ctx, e)
}
