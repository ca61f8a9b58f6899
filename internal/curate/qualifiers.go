package curate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/value"
)

// correctOccurrences gives a replacement its occurrences, and narrows the decision to one if it leaves others alone.
func correctOccurrences(fact graph.Fact, relation graph.Relation, c Correction, d *graph.Decision) error {
	edits := map[string]string{}
	if c.Qualifiers != nil {
		maps.Copy(edits, *c.Qualifiers)
	}
	for name, words := range map[string]string{graph.From: c.From, graph.Until: c.Until} {
		if words != "" {
			edits[name] = words
		}
	}
	chosen, err := chooseOccurrences(fact, c.Occurrence, len(edits) > 0)
	if err != nil {
		return err
	}
	changed := false
	for _, o := range chosen {
		was := stated(o.Qualifiers)
		now, err := requalify(was, edits, relation)
		if err != nil {
			return err
		}
		changed = len(now) != len(was) ||
			slices.ContainsFunc(now, func(q graph.Qualifier) bool { return !resolve.HasQualifier(was, q) })
		if len(now) > 0 {
			d.Replacement.Occurrences = append(d.Replacement.Occurrences, now)
		}
	}
	keeps := resolve.KeepsFact(*d)
	if keeps && !changed {
		return mark.Usagef("the correction changes nothing")
	}
	if keeps || len(chosen) < len(fact.Occurrences) {
		// The quote shows a triple that is right, so the reader has nothing to learn from it.
		d.Qualifiers, d.Quote = stated(chosen[0].Qualifiers), ""
	}
	return nil
}

func chooseOccurrences(fact graph.Fact, id graph.OccurrenceID, one bool) ([]graph.Occurrence, error) {
	all := fact.Occurrences
	if i := slices.IndexFunc(all, func(o graph.Occurrence) bool { return o.ID == id }); i >= 0 {
		return all[i : i+1], nil
	}
	const listed = 10
	var choices []string
	for _, o := range all[:min(len(all), listed)] {
		choices = append(choices, fmt.Sprintf("%s (%s)", o.ID, qualifierWords(o.Qualifiers)))
	}
	switch {
	case id != "":
		return nil, fmt.Errorf("occurrence %q of this fact: %w", id, graph.ErrNotFound)
	case len(all) == 0:
		return []graph.Occurrence{{}}, nil
	case one && len(all) > 1:
		return nil, fmt.Errorf("the fact has %d occurrences, so the correction is %w; name one: %s",
			len(all), ErrAmbiguous, strings.Join(choices, ", "))
	}
	return all, nil
}

// stated leaves out the end that a period only has because a rival follows it.
func stated(qualifiers []graph.Qualifier) []graph.Qualifier {
	return slices.DeleteFunc(slices.Clone(qualifiers), func(q graph.Qualifier) bool {
		return q.Name == graph.Until && q.Value.Inferred && q.Value.Text == q.Value.Date
	})
}

// requalify sets qualifiers from words, and removes those whose words are empty.
func requalify(was []graph.Qualifier, edits map[string]string, relation graph.Relation) ([]graph.Qualifier, error) {
	now := slices.Clone(was)
	for _, given := range slices.Sorted(maps.Keys(edits)) {
		name, kind := nameQualifier(given, was, relation)
		words := tidy(edits[given])
		if name == "" {
			return nil, mark.Usagef("%q needs a name, such as until or role", words)
		}
		if now = slices.DeleteFunc(now, func(q graph.Qualifier) bool { return q.Name == name }); words == "" {
			continue
		}
		v, err := readValue(kind, words)
		if i := slices.IndexFunc(was, func(q graph.Qualifier) bool { return q.Name == name && q.Value.Text == words }); i >= 0 {
			v = was[i].Value // as its document settled it
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		now = append(now, graph.Qualifier{Name: name, Value: v})
	}
	slices.SortStableFunc(now, func(a, b graph.Qualifier) int { return cmp.Compare(a.Name, b.Name) })
	// Last is compared as the whole of its year or month.
	if b := resolve.BoundsOf(now); len(edits) > 0 && b.From() > b.Last+"~" {
		return nil, mark.Usagef("the fact cannot end in %s, before it begins in %s", b.Last, b.From())
	}
	return now, nil
}

// nameQualifier returns the spelling that a qualifier already has, and its kind if that is known.
func nameQualifier(given string, was []graph.Qualifier, relation graph.Relation) (string, graph.Kind) {
	kinds := map[string]graph.Kind{graph.ClaimedBy: graph.Text, graph.Condition: graph.Text}
	for _, q := range was {
		kinds[q.Name] = q.Value.Kind
	}
	for _, name := range []string{graph.On, graph.Period, graph.From, graph.Until} {
		kinds[name] = graph.Date
	}
	maps.Copy(kinds, relation.Qualifiers)
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		if resolve.PredicateKey(name) == resolve.PredicateKey(given) {
			return name, kinds[name]
		}
	}
	return names.Fold(given), ""
}

// readValue reads what a person typed as a value of a kind, or with "" of any.
func readValue(kind graph.Kind, words string) (graph.Value, error) {
	if kind == "" {
		return value.Guess(words), nil
	}
	v := value.Parse(kind, words)
	switch kind {
	case graph.Date:
		if v = value.Reckon(v, "", value.Either); v.Date == "" {
			return v, mark.Usagef("%q is not a clear date; write it like 1999, 1999-03 or 1999-03-14", words)
		}
	case graph.Number, graph.Money:
		// A range or an estimate stays words, as it does in a document.
		if v.Number == nil && !strings.ContainsFunc(words, unicode.IsDigit) {
			return v, mark.Usagef("%q is not an amount; write it in digits", words)
		}
	}
	return v, nil
}

func qualifierWords(qualifiers []graph.Qualifier) string {
	var words []string
	for _, q := range qualifiers {
		words = append(words, q.Name+" "+tidy(q.Value.Text))
	}
	return strings.Join(words, ", ")
}
