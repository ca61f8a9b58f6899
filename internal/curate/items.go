package curate

import (
	"context"
	"slices"

	"github.com/relata/relata/internal/ask/lookup"
	"github.com/relata/relata/internal/ledger"
)

func (list list) page(ctx context.Context, l *ledger.Ledger, offset, limit int) ([]ReviewItem, error) {
	if list.queue == ledger.Similar {
		return list.pairItems(ctx, l, offset, limit)
	}
	return list.factItems(ctx, l, offset, limit)
}

func (list list) factItems(ctx context.Context, l *ledger.Ledger, offset, limit int) (items []ReviewItem, err error) {
	keys, err := l.Waiting(ctx, list.queue, offset, limit)
	if err != nil {
		return nil, err
	}
	schema, err := l.Graph().Schema(ctx)
	if err != nil {
		return nil, err
	}
	facts, err := l.Graph().Facts(ctx, keys, lookup.DefaultSources)
	if err != nil {
		return nil, err
	}
	for _, f := range facts {
		item := ReviewItem{ID: list.prefix() + string(f.ID), Kind: list.kind, Reason: list.reason, Fact: &f}
		if item.Rivals, err = rivalsOf(ctx, l, schema, f); err != nil {
			return nil, err
		}
		if item.Version = factVersion(f, item.Rivals); f.Accepted {
			item.Reason = "The schema allows one object at a time, and several are accepted. Reject one, or correct its dates."
		}
		items = append(items, item)
	}
	return items, nil
}

func (list list) pairItems(ctx context.Context, l *ledger.Ledger, offset, limit int) (items []ReviewItem, err error) {
	const factsEach = 4
	pairs, err := l.Pairs(ctx, offset, limit)
	if err != nil {
		return nil, err
	}
	decisions, err := l.Decisions(ctx)
	if err != nil {
		return nil, err
	}
	rulings := onPairs(decisions)
	for _, pair := range pairs {
		item := ReviewItem{ID: list.prefix() + pair.Key.String(), Kind: list.kind, Names: pair.Names[:]}
		entities, err := l.Graph().Entities(ctx, pair.Entities[:])
		if err == nil {
			item.Entities, err = lookup.Profiles(ctx, l.Graph(), entities, factsEach, 1)
		}
		if err != nil {
			return nil, err
		} else if len(entities) == 0 {
			continue // a write has just removed them
		}
		// A merge keeps the first name, so the better attested one goes first.
		slices.SortStableFunc(item.Entities, func(a, b lookup.Profile) int { return b.TotalFacts - a.TotalFacts })
		switch item.Version = rulings.version(entities...); {
		case pair.Entities[0] == pair.Entities[1]:
			item.Reason = "These similar names were joined into one entity."
		case pair.Judged:
			item.Reason = "The names are alike, but the model was not sure that they are one entity."
		default:
			item.Reason = "The names are alike, and no model has judged them."
		}
		items = append(items, item)
	}
	return items, nil
}
