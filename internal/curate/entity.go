package curate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/lookup"
	"github.com/relata/relata/internal/hint"
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/text/names"
)

func (k Curator) relabel(ctx context.Context, c Correction, d *graph.Decision) error {
	if d.To == "" {
		return mark.Usagef("%s needs a new name or type", c.Action)
	}
	e, err := k.oneEntity(ctx, c.Subject, d.Document)
	if err != nil {
		return err
	}
	if d.Subject, err = k.Ledger.Mentions(ctx, e); err != nil {
		return err
	}
	if c.Action == graph.Retype {
		if d.To, err = k.entityType(ctx, d.To); err == nil && c.Apart && d.Document == "" {
			d.Apart, err = k.reachesNamesakes(ctx, d.Subject, d.To)
		}
		return err
	}
	if d.Type, err = k.entityType(ctx, tidy(c.Type)); err != nil {
		return err
	}
	if !c.Apart {
		d.Object = []graph.Mention{{Name: d.To, Type: cmp.Or(d.Type, e.Type)}}
	}
	if d.Type != "" {
		// Those that only have the name that it is giving up are not meant.
		d.Apart, err = k.reachesNamesakes(ctx, d.Subject, d.Type)
	}
	return err
}

// reachesNamesakes reports whether a new type for an entity would change another.
func (k Curator) reachesNamesakes(ctx context.Context, entity []graph.Mention, newType string) (bool, error) {
	effect, err := k.Ledger.Try(ctx, graph.Decision{Action: graph.Retype, Subject: entity, To: newType})
	return len(effect.Before) > 1, err
}

// entityType returns the schema's spelling of a type. Without declared types, any will do.
func (k Curator) entityType(ctx context.Context, name string) (string, error) {
	schema, err := k.Ledger.Schema(ctx)
	if err != nil || len(schema.Types) == 0 || name == "" {
		return name, err
	}
	var choices []string
	for _, t := range schema.Types {
		if choices = append(choices, t.Name); names.Fold(t.Name) == names.Fold(name) {
			return t.Name, nil
		}
	}
	return "", mark.Usagef("the schema has no type %q%s", name, names.Suggest(name, choices))
}

// candidates looks up a name, and prefers the entities that a document uses, if one is given.
func (k Curator) candidates(ctx context.Context, name string, document graph.DocumentID) ([]graph.Entity, error) {
	entities, err := lookup.Entities(ctx, k.Ledger.Graph(), name)
	if err != nil || document == "" {
		return entities, err
	}
	aliased, err := k.Ledger.Graph().Named(ctx, []string{name})
	if err != nil {
		return nil, err
	}
	var used []graph.Entity
	for _, e := range store.SortEntities(slices.Concat(entities, aliased)) {
		if uses, err := k.Ledger.Uses(ctx, document, e); err != nil {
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

func (k Curator) oneEntity(ctx context.Context, name string, document graph.DocumentID) (graph.Entity, error) {
	entities, err := k.candidates(ctx, name, document)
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
	return graph.Entity{}, hint.Add(fmt.Errorf("%q is %w, as %d entities have that name", name, ErrAmbiguous, len(entities)),
		"use an id: %s", strings.Join(choices, ", "))
}

// pair fills in the two sides of a merge or a split.
func (k Curator) pair(ctx context.Context, c Correction, d *graph.Decision) error {
	if c.Object == "" && c.Action == graph.Split {
		c.Object = c.Subject
	}
	twice := names.Fold(c.Subject) == names.Fold(c.Object)
	seconds, err := k.candidates(ctx, c.Object, d.Document)
	if err != nil {
		return err
	}
	firsts := seconds
	switch {
	case twice && len(seconds) == 2 && d.Document == "":
		firsts, seconds = seconds[:1], seconds[1:]
	case twice && len(seconds) == 1 && (d.Document == "" || c.Action == graph.Merge):
		return hint.Add(mark.Usagef("%s needs two names", c.Action), "to split namesakes, name the document of one with --document")
	case !twice:
		if firsts, err = k.candidates(ctx, c.Subject, ""); err != nil {
			return err
		}
		// An alias that several entities have means the one that the other name is of.
		shared := slices.DeleteFunc(slices.Clone(firsts), func(e graph.Entity) bool { return !lookup.HasName(e, c.Object) })
		if len(shared) == 1 && (c.Action == graph.Split || c.Version != "") {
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
	if err := k.checkPair(ctx, first, second, c.Version); err != nil {
		return err
	}
	if d.Subject, err = k.Ledger.Mentions(ctx, first); err != nil {
		return err
	}
	if d.Object, err = k.Ledger.Mentions(ctx, second); err != nil || first.ID != second.ID || twice {
		return err
	}
	return divide(first, c, d)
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
		return hint.Add(mark.Usagef("%q has no other name to %s", b, c.Action), "`relata undo` takes back a rename")
	}
	return nil
}
