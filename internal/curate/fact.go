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
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/value"
)

// ruleOnFact fills in the fact that an accept or a reject is about.
func (k Curator) ruleOnFact(ctx context.Context, c Correction, d *graph.Decision) error {
	fact, err := k.FindFact(ctx, c, d.Document)
	if errors.Is(err, graph.ErrNotFound) && c.Fact == "" && c.Version == "" {
		// A rejected fact is not in the graph, but can still be ruled on.
		earlier, listErr := k.Ledger.Decisions(ctx)
		if listErr != nil {
			return listErr
		}
		for _, e := range slices.Backward(resolve.Steps(earlier...)) {
			if e.Action == graph.Reject && !e.Undone && !resolve.OnOccurrence(e) && sameTriple(e, c) {
				d.Subject, d.Predicate, d.Object, d.Value = e.Subject, e.Predicate, e.Object, e.Value
				d.Quote, d.Stated = e.Quote, e.Stated
				return nil
			}
		}
	}
	if err != nil {
		return err
	}
	return k.about(ctx, fact, c.Version, d)
}

// about makes a decision be about a fact, which must have the version, if one is given.
func (k Curator) about(ctx context.Context, fact graph.Fact, version string, d *graph.Decision) (err error) {
	if err := k.checkFact(ctx, fact, version); err != nil {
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
