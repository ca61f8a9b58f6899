package curate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/value"
)

// triple is a fact's ends and relation. A value has its kind as the object's type.
type triple struct {
	subject, object graph.Entity
	relation        graph.Relation
	value           *graph.Value
}

// correctFact fills in a fact and its replacement, which has all that the correction does not change.
func (k Curator) correctFact(ctx context.Context, c Correction, d *graph.Decision) error {
	if c.Fact == "" {
		return mark.Usagef("correct needs the id of a fact")
	}
	fact, err := k.FindFact(ctx, Correction{Fact: c.Fact}, "")
	if err != nil {
		return err
	}
	if err := k.about(ctx, fact, c.Version, d); err != nil {
		return err
	}
	old, err := k.tripleOf(ctx, fact)
	if err != nil {
		return err
	}
	now, err := k.correctTriple(ctx, old, c)
	if err != nil {
		return err
	}
	r := &graph.Replacement{Subject: d.Subject, Predicate: d.Predicate, Object: d.Object, Value: d.Value}
	if d.Replacement = r; !now.same(old) {
		if err := k.replace(ctx, r, now); err != nil {
			return err
		}
	}
	if r.Stance, err = correctStance(fact.Stance, c.Stance); err != nil {
		return err
	}
	return correctOccurrences(fact, now.relation, c, d)
}

func (k Curator) tripleOf(ctx context.Context, f graph.Fact) (t triple, err error) {
	t.object, t.value = graph.Entity{Name: f.Object, Type: f.ObjectType}, f.Value
	schema, err := k.Ledger.Graph().Schema(ctx)
	if err == nil {
		t.relation, err = findRelation(schema, f.Predicate)
	}
	if err == nil {
		t.subject, err = k.oneEntity(ctx, string(f.SubjectID), "")
	}
	if err == nil && f.Value == nil {
		t.object, err = k.oneEntity(ctx, string(f.ObjectID), "")
	}
	return t, err
}

func (t triple) same(old triple) bool {
	switch {
	case resolve.PredicateKey(t.relation.Name) != resolve.PredicateKey(old.relation.Name):
		return false
	case t.value != nil || old.value != nil:
		return t.subject.ID == old.subject.ID && t.value != nil && old.value != nil && value.Same(*t.value, *old.value)
	}
	return t.subject.ID == old.subject.ID && t.object.ID == old.object.ID ||
		t.relation.Symmetric && t.subject.ID == old.object.ID && t.object.ID == old.subject.ID
}

func (k Curator) replace(ctx context.Context, r *graph.Replacement, t triple) (err error) {
	r.Predicate, r.Value, r.Object = t.relation.Name, t.value, nil
	if r.Subject, err = k.mentions(ctx, t.subject); err == nil && t.value == nil {
		r.Object, err = k.mentions(ctx, t.object)
	}
	if err == nil {
		r.Quote, err = k.missedQuote(ctx, t.subject.Name, t.object.Name)
	}
	return err
}

// correctTriple returns the triple that a correction asks for, if the schema allows it.
func (k Curator) correctTriple(ctx context.Context, old triple, c Correction) (t triple, err error) {
	t = old
	synonym := func(name string) bool { return resolve.PredicateKey(name) == resolve.PredicateKey(c.Predicate) }
	if predicate := tidy(c.Predicate); predicate != "" && !slices.ContainsFunc(old.relation.Synonyms, synonym) {
		if t.relation, err = k.relation(ctx, predicate); err != nil {
			return t, err
		}
	}
	pairs := t.relation.Arguments
	subjectType := usualType(pairs, old.subject.Type, func(a graph.Arguments) string { return a.Subject })
	if t.subject, err = k.correctEnd(ctx, old, old.subject, c.Subject, c.SubjectType, subjectType); err != nil {
		return t, err
	}
	unfit := func(a graph.Arguments) bool { return !fits(t.subject.Type, a.Subject) }
	if fitting := slices.DeleteFunc(slices.Clone(pairs), unfit); len(fitting) > 0 {
		pairs = fitting
	}
	objectType := usualType(pairs, old.object.Type, func(a graph.Arguments) string { return a.Object })
	words := cmp.Or(tidy(c.Object), old.object.Name)
	switch kind, isValue := value.KindOf(cmp.Or(c.ObjectType, objectType)); {
	case words == old.object.Name && cmp.Or(c.ObjectType, objectType) == old.object.Type:
	case isValue:
		v, err := readValue(kind, words)
		if err != nil {
			return t, err
		}
		t.object, t.value = graph.Entity{Name: words, Type: string(kind)}, &v
	default:
		t.value = nil
		if t.object, err = k.correctEnd(ctx, old, old.object, words, c.ObjectType, objectType); err != nil {
			return t, err
		}
	}
	if t.same(old) {
		return t, nil
	}
	return t, t.check(old)
}

// correctEnd takes a name that the old fact has, at either end, for that very entity and not for a namesake.
func (k Curator) correctEnd(ctx context.Context, old triple, was graph.Entity, name, stated, usual string) (graph.Entity, error) {
	name = cmp.Or(tidy(name), was.Name)
	if names.Fold(name) == "" {
		return was, mark.Usagef("%q is no name", name)
	}
	for _, e := range []graph.Entity{was, old.subject, old.object} {
		if e.ID != "" && names.Fold(e.Name) == names.Fold(name) && names.Fold(cmp.Or(stated, e.Type)) == names.Fold(e.Type) {
			return e, nil
		}
	}
	return k.endEntity(ctx, name, tidy(stated), usual)
}

// usualType returns the type that one end of a relation likely has: the one that it had, if the relation allows that.
func usualType(pairs []graph.Arguments, had string, end func(graph.Arguments) string) string {
	if len(pairs) == 0 || slices.ContainsFunc(pairs, func(a graph.Arguments) bool { return end(a) == had || end(a) == "" && fits(had, "") }) {
		return had
	}
	return end(pairs[0])
}

// fits reports whether an end of some type may stand where a relation wants a type, or with "" any entity.
func fits(given, wanted string) bool {
	_, isValue := value.KindOf(given)
	_, wantsValue := value.KindOf(wanted)
	return given == wanted || !isValue && !wantsValue && (wanted == "" || given == "" || given == resolve.Untyped)
}

// check holds a corrected triple against its relation. An end that stays where it was is not held to its type.
func (t triple) check(old triple) error {
	if t.subject.ID != "" && t.subject.ID == t.object.ID {
		return mark.Usagef("%q cannot be both the subject and the object", t.subject.Name)
	}
	allowed := func(now, was graph.Entity, wanted string) bool {
		return fits(now.Type, wanted) || now.ID != "" && now.ID == was.ID && t.relation.Name == old.relation.Name
	}
	var wanted []string
	for _, a := range t.relation.Arguments {
		if allowed(t.subject, old.subject, a.Subject) && allowed(t.object, old.object, a.Object) ||
			t.relation.Symmetric && fits(t.object.Type, a.Subject) && fits(t.subject.Type, a.Object) {
			return nil
		}
		wanted = append(wanted, cmp.Or(a.Subject, "any entity")+" to "+cmp.Or(a.Object, "any entity"))
	}
	if len(wanted) == 0 {
		return nil
	}
	return mark.Usagef("%q goes from %s, not from %s (%s) to %s (%s)", t.relation.Name, strings.Join(wanted, ", or "),
		t.subject.Name, t.subject.Type, t.object.Name, t.object.Type)
}

func correctStance(was, given graph.Stance) (graph.Stance, error) {
	switch given = graph.Stance(names.Fold(string(given))); {
	case given == "":
		return was, nil
	case given == graph.Asserted:
		return "", nil
	case slices.Contains(graph.Unasserted(), given):
		return given, nil
	}
	return "", mark.Usagef("unknown stance %q; choose asserted, denied, planned, conditional or claimed", given)
}
