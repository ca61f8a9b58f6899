package curate

import (
	"context"
	"fmt"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/mark"
	"github.com/relata/relata/internal/resolve"
)

// pairRelations fills in the two predicates of a decision on relations.
func (k Curator) pairRelations(ctx context.Context, c Correction, d *graph.Decision) (err error) {
	if c.Predicate == "" || c.To == "" || c.Document != "" {
		return mark.Usagef("%s needs two relations, and holds for the whole graph", c.Action)
	}
	d.Subject = []graph.Mention{}
	if d.Predicate, err = k.phrase(ctx, c.Predicate); err != nil {
		return err
	}
	if d.To, err = k.phrase(ctx, c.To); err != nil {
		return err
	}
	if resolve.PredicateKey(d.Predicate) == resolve.PredicateKey(d.To) {
		return mark.Usagef("%q and %q are spellings of one relation", c.Predicate, c.To)
	}
	return nil
}

// phrase returns the texts' spelling of an undeclared predicate.
func (k Curator) phrase(ctx context.Context, name string) (string, error) {
	spelling, err := k.Ledger.Phrase(ctx, name)
	if err != nil || spelling != "" {
		return spelling, err
	}
	schema, err := k.Ledger.Graph().Schema(ctx)
	if err != nil {
		return "", err
	}
	if _, err := findRelation(schema, name); err != nil {
		return "", fmt.Errorf("%w (%w)", err, graph.ErrNotFound)
	}
	return "", mark.Usagef("%q is declared by the schema or only imported, so it is kept as it is", name)
}
