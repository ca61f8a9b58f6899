package store

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/relata/relata/graph"
)

// Compare describes how got differs from want, in at most limit sentences; 0 means all. It reads both a page at a time.
func Compare(ctx context.Context, want, got Reader, limit int) ([]string, error) {
	c := comparison{want: want, got: got, limit: limit}
	err := c.totals(ctx)
	for after, more := graph.EntityID(""), true; err == nil && more && !c.full(); {
		after, more, err = c.page(ctx, after)
	}
	return c.differences, err
}

type comparison struct {
	want, got   Reader
	limit       int
	differences []string
}

func (c *comparison) full() bool { return c.limit > 0 && len(c.differences) >= c.limit }

func (c *comparison) note(format string, args ...any) {
	if !c.full() {
		c.differences = append(c.differences, fmt.Sprintf(format, args...))
	}
}

// both asks the two stores one question.
func both[T any](c *comparison, ask func(Reader) (T, error)) (want, got T, err error) {
	if want, err = ask(c.want); err == nil {
		got, err = ask(c.got)
	}
	return want, got, err
}

func (c *comparison) totals(ctx context.Context) error {
	want, got, err := both(c, func(r Reader) (Counts, error) { return r.Counts(ctx) })
	if err != nil {
		return err
	}
	count := func(things string, want, got int) {
		if want != got {
			c.note("the store has %d %s instead of %d", got, things, want)
		}
	}
	count("documents", want.Documents, got.Documents)
	count("chunks", want.Chunks, got.Chunks)
	count("entities", want.Entities, got.Entities)
	count("facts", want.Facts, got.Facts)

	wantSchema, gotSchema, err := both(c, func(r Reader) (graph.Schema, error) { return r.Schema(ctx) })
	if err == nil && !reflect.DeepEqual(wantSchema, gotSchema) {
		c.note("the store has another schema")
	}
	return err
}

// page compares the next entities and their facts, and returns the last id that it covered.
func (c *comparison) page(ctx context.Context, after graph.EntityID) (last graph.EntityID, more bool, err error) {
	want, got, err := both(c, func(r Reader) (map[graph.EntityID]graph.Entity, error) {
		entities, err := r.List(ctx, "", after, subjectPage)
		byID := make(map[graph.EntityID]graph.Entity, len(entities))
		for _, e := range entities {
			byID[e.ID] = e
		}
		return byID, err
	})
	ids := union(want, got)
	if err != nil || len(ids) == 0 {
		return "", false, err
	}
	ids = ids[:min(subjectPage, len(ids))] // beyond these, one store's page may have ended
	for _, id := range ids {
		w, wanted := want[id]
		g, found := got[id]
		switch {
		case !found:
			c.note("entity %q (%s) is missing", w.Name, id)
		case !wanted:
			c.note("entity %q (%s) should not be there", g.Name, id)
		case w.Name != g.Name || w.Type != g.Type:
			c.note("entity %q (%s) of type %q is stored as %q of type %q", w.Name, id, w.Type, g.Name, g.Type)
		case !reflect.DeepEqual(w, g):
			c.note("entity %q (%s) has other aliases or matches", w.Name, id)
		}
	}
	return ids[len(ids)-1], true, c.facts(ctx, ids)
}

func (c *comparison) facts(ctx context.Context, subjects []graph.EntityID) error {
	want, got, err := both(c, func(r Reader) (map[graph.FactID]graph.Fact, error) {
		facts, err := factsOf(ctx, r, subjects, append(graph.Unasserted(), graph.Asserted))
		byID := make(map[graph.FactID]graph.Fact, len(facts))
		for _, f := range facts {
			byID[f.ID] = f
		}
		return byID, err
	})
	if err != nil {
		return err
	}
	var same []graph.Fact
	for _, id := range union(want, got) {
		w, wanted := want[id]
		g, found := got[id]
		switch {
		case !found:
			c.note("fact %s is missing", describe(w))
		case !wanted:
			c.note("fact %s should not be there", describe(g))
		case describe(w) != describe(g):
			c.note("fact %s is stored as %s", describe(w), describe(g))
		case w.Sources != g.Sources:
			c.note("fact %s has %d sources instead of %d", describe(w), g.Sources, w.Sources)
		case w.Confidence != g.Confidence:
			c.note("fact %s has the confidence %g instead of %g", describe(w), g.Confidence, w.Confidence)
		case !reflect.DeepEqual(w, g):
			c.note("fact %s has other types, qualifiers or marks", describe(w))
		default:
			same = append(same, w)
		}
	}
	for len(same) > 0 && !c.full() && err == nil {
		n := citable(same)
		err, same = c.evidence(ctx, same[:n]), same[n:]
	}
	return err
}

func (c *comparison) evidence(ctx context.Context, facts []graph.Fact) error {
	want, got, err := both(c, func(r Reader) ([]graph.Fact, error) {
		cited := slices.Clone(facts)
		return cited, r.Cite(ctx, cited, 0)
	})
	if err != nil {
		return err
	}
	for i, f := range facts {
		if !slices.Equal(want[i].Evidence, got[i].Evidence) || !reflect.DeepEqual(want[i].Occurrences, got[i].Occurrences) {
			c.note("fact %s has other evidence", describe(f))
		}
	}
	return nil
}

func describe(f graph.Fact) string {
	return fmt.Sprintf("%q %s %q (%s)", f.Subject, f.Predicate, f.Object, f.ID)
}

func union[ID ~string, T any](a, b map[ID]T) []ID {
	ids := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(ids)
	return slices.Compact(ids)
}
