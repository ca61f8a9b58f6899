package curate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/text/value"
)

// A version is a hash of what a person is shown. It is worked out afresh, so no decision elsewhere in the graph makes
// it out of date, and an undo brings the old one back.

// ErrChanged means that what a decision is about is no longer as the person saw it.
var ErrChanged = errors.New("this has changed since you saw it, so nothing was done")

var errSettled = mark.As(ErrChanged, errors.New("this was settled or removed since you saw it, so nothing was done"))

// asSeen explains that what a person saw is gone.
func asSeen(c Correction, err error) error {
	if (c.Version != "" || c.Confirm != "") && errors.Is(err, graph.ErrNotFound) {
		return errSettled
	}
	return err
}

// FactVersion returns the version of a fact, which also covers its rivals.
func FactVersion(ctx context.Context, l *ledger.Ledger, f graph.Fact) (string, error) {
	schema, err := l.Graph().Schema(ctx)
	if err != nil {
		return "", err
	}
	rivals, err := rivalsOf(ctx, l, schema, f)
	return factVersion(f, rivals), err
}

func rivalsOf(ctx context.Context, l *ledger.Ledger, schema graph.Schema, f graph.Fact) ([]graph.Fact, error) {
	const maxRivals = 5
	symmetric := slices.ContainsFunc(schema.Relations, func(r graph.Relation) bool { return r.Name == f.Predicate && r.Symmetric })
	keys, err := l.Rivals(ctx, f, symmetric, maxRivals)
	if err != nil || len(keys) == 0 {
		return nil, err
	}
	return l.Graph().Facts(ctx, keys, 1)
}

func factVersion(fact graph.Fact, rivals []graph.Fact) string {
	var parts []string
	for _, f := range slices.Concat([]graph.Fact{fact}, rivals) {
		parts = append(parts, f.Subject, f.Object, fmt.Sprint(f.ID, f.Accepted, f.Conflict, f.Sources, len(f.Occurrences)))
		for _, q := range f.Qualifiers {
			parts = append(parts, q.Name, value.Key(q.Value))
		}
	}
	return digest.Of(parts...).String()
}

func (k Curator) checkFact(ctx context.Context, f graph.Fact, seen string) error {
	if seen == "" {
		return nil
	}
	switch version, err := FactVersion(ctx, k.Ledger, f); {
	case err != nil || version == seen:
		return err
	case f.Accepted && !f.Conflict:
		return errSettled
	}
	return ErrChanged
}

// pairRulings has the latest merge or split in force for each two stems.
type pairRulings map[[2]string]int

func onPairs(decisions []graph.Decision) pairRulings {
	latest := pairRulings{}
	for _, d := range decisions {
		if (d.Action != graph.Merge && d.Action != graph.Split) || d.Undone {
			continue
		}
		for _, a := range d.Subject {
			for _, b := range d.Object {
				latest[[2]string{resolve.StemOf(a.Name), resolve.StemOf(b.Name)}] = d.ID
			}
		}
	}
	return latest
}

// version covers the latest decision on two entities, since one that keeps them apart changes nothing in the graph.
func (r pairRulings) version(entities ...graph.Entity) string {
	var parts []string
	stems, latest := map[string]bool{}, 0
	for _, e := range entities {
		parts, stems[resolve.StemOf(e.Name)] = append(parts, fmt.Sprint(e.ID, e.Name, e.Type, len(e.Aliases))), true
		for _, alias := range e.Aliases {
			stems[resolve.StemOf(alias.Name)] = true
		}
	}
	for pair, id := range r {
		if stems[pair[0]] && stems[pair[1]] {
			latest = max(latest, id)
		}
	}
	slices.Sort(parts)
	return digest.Of(append(slices.Compact(parts), fmt.Sprint(latest))...).String()
}

func (k Curator) checkPair(ctx context.Context, a, b graph.Entity, seen string) error {
	if seen == "" {
		return nil
	}
	decisions, err := k.Ledger.Decisions(ctx)
	if err == nil && onPairs(decisions).version(a, b) != seen {
		return ErrChanged
	}
	return err
}
