package curate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/lookup"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/value"
)

// addFact fills in a person's own fact. Its entities may be new.
func (k Curator) addFact(ctx context.Context, c Correction, d *graph.Decision) error {
	if slices.ContainsFunc([]string{c.Subject, c.Predicate, c.Object}, func(part string) bool { return names.Fold(part) == "" }) {
		return mark.Usagef("add needs a subject, a predicate and an object")
	}
	relation, err := k.relation(ctx, c.Predicate)
	if err != nil {
		return err
	}
	d.Predicate = relation.Name
	if d.Quote, err = k.missedQuote(ctx, c.Subject, c.Object); err != nil {
		return err
	}
	for _, q := range [][2]string{{graph.From, c.From}, {graph.Until, c.Until}} {
		if q[1] != "" {
			date, err := readValue(graph.Date, q[1])
			if err != nil {
				return err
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

// relation returns the schema's relation of a name. Without declared relations, any will do.
func (k Curator) relation(ctx context.Context, name string) (graph.Relation, error) {
	schema, err := k.Ledger.Schema(ctx)
	if err != nil || len(schema.Relations) == 0 {
		return graph.Relation{Name: strings.TrimSpace(name)}, err
	}
	// Imports may have brought relations beyond the declared ones.
	if schema, err = k.Ledger.Graph().Schema(ctx); err != nil {
		return graph.Relation{}, err
	}
	relation, err := findRelation(schema, name)
	if err != nil {
		return relation, mark.As(mark.ErrUsage, err)
	}
	return relation, nil
}

// soleType returns the type that one end of a relation always has, or "".
func soleType(r graph.Relation, end func(graph.Arguments) string) string {
	if len(r.Arguments) == 0 || slices.ContainsFunc(r.Arguments, func(a graph.Arguments) bool { return end(a) != end(r.Arguments[0]) }) {
		return ""
	}
	return end(r.Arguments[0])
}

// end returns the mentions of an existing entity, or of a new one.
func (k Curator) end(ctx context.Context, name, statedType, usualType string) ([]graph.Mention, error) {
	e, err := k.endEntity(ctx, name, statedType, usualType)
	if err != nil {
		return nil, err
	}
	return k.mentions(ctx, e)
}

// endEntity returns an existing entity, or a new one without an id. A stated type must match; a usual one breaks ties.
func (k Curator) endEntity(ctx context.Context, name, statedType, usualType string) (graph.Entity, error) {
	statedType, err := k.entityType(ctx, statedType)
	if err != nil {
		return graph.Entity{}, err
	}
	entities, err := lookup.Entities(ctx, k.Ledger.Graph(), name)
	if err != nil && (!errors.Is(err, graph.ErrNotFound) || digest.Parse(name) != 0) {
		return graph.Entity{}, err
	}
	wanted := cmp.Or(statedType, usualType)
	typed := slices.DeleteFunc(slices.Clone(entities), func(e graph.Entity) bool { return e.Type != wanted })
	if len(typed) > 0 || statedType != "" {
		entities = typed
	}
	if len(entities) == 0 {
		return graph.Entity{Name: strings.TrimSpace(name), Type: wanted}, nil
	}
	return only(name, entities)
}

func (k Curator) mentions(ctx context.Context, e graph.Entity) ([]graph.Mention, error) {
	if e.ID == "" {
		return []graph.Mention{{Name: e.Name, Type: e.Type}}, nil
	}
	return k.Ledger.Mentions(ctx, e)
}
