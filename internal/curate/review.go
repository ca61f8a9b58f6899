package curate

import (
	"cmp"
	"context"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/lookup"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/mark"
)

// ReviewOptions pick a page of the review queue.
type ReviewOptions struct {
	// Kind, if set, is the only kind of item listed.
	Kind string
	// Limit is the most items from Offset on; 0 means 20.
	Offset, Limit int
}

// Review is a page of what no person has ruled on.
type Review struct {
	Items []ReviewItem `json:"items"`
	// Kinds counts the whole queue, in its order.
	Kinds []graph.Tally `json:"kinds"`
}

// ReviewItem is a fact, or a pair of similar names.
type ReviewItem struct {
	// Kind is "conflict", "duplicate", "doubtful" or "unreviewed". Reason says, for people, why it is.
	Kind   string `json:"kind"`
	Reason string `json:"reason"`
	// Fact is set for all but a duplicate. Rivals are some of the facts that speak against it.
	Fact   *graph.Fact  `json:"fact,omitempty"`
	Rivals []graph.Fact `json:"rivals,omitempty"`
	// Names are a duplicate's two names. Entities are theirs: two, or one if the names have been joined.
	Names    []string         `json:"names,omitempty"`
	Entities []lookup.Profile `json:"entities,omitempty"`
}

// Queue pages through the queue for a person: conflicts, likely duplicates, doubtful facts, and then the other facts
// that a model read. An item leaves the queue when a decision settles it.
func Queue(ctx context.Context, l *ledger.Ledger, options ReviewOptions) (Review, error) {
	if min(options.Offset, options.Limit) < 0 {
		return Review{}, mark.Usagef("offset and limit cannot be negative")
	}
	sizes, err := l.Backlog(ctx)
	if err != nil {
		return Review{}, err
	}
	r := Review{Items: []ReviewItem{}}
	for _, list := range lists {
		if n := len(r.Kinds); n == 0 || r.Kinds[n-1].Name != list.kind {
			r.Kinds = append(r.Kinds, graph.Tally{Name: list.kind})
		}
		r.Kinds[len(r.Kinds)-1].Count += sizes[list.queue]
	}
	if options.Kind != "" && !slices.ContainsFunc(r.Kinds, func(t graph.Tally) bool { return t.Name == options.Kind }) {
		return Review{}, mark.Usagef("unknown kind %q; choose conflict, duplicate, doubtful or unreviewed", options.Kind)
	}
	offset, limit := options.Offset, cmp.Or(options.Limit, 20)
	for _, list := range lists {
		if options.Kind != "" && options.Kind != list.kind {
			continue
		}
		if room := limit - len(r.Items); room > 0 && offset < sizes[list.queue] {
			items, err := list.page(ctx, l, offset, room)
			if err != nil {
				return Review{}, err
			}
			r.Items = append(r.Items, items...)
		}
		offset = max(0, offset-sizes[list.queue])
	}
	return r, nil
}

// list is one stretch of the review queue.
type list struct {
	queue        ledger.Queue
	kind, reason string
}

var lists = []list{
	{ledger.Conflicting, "conflict", "The schema allows one object, and the sources give several."},
	{ledger.Similar, "duplicate", ""},
	{ledger.Reversed, "doubtful", "A document also states this the other way round."},
	{ledger.Unsure, "doubtful", "The reader is not confident of this fact."},
	{ledger.Scattered, "doubtful", "No sentence of its one source gives both names in full."},
	{ledger.Sure, "unreviewed", unchecked},
	{ledger.Unreviewed, "unreviewed", unchecked},
}

const unchecked = "No person has checked this fact yet."

func (list list) page(ctx context.Context, l *ledger.Ledger, offset, limit int) ([]ReviewItem, error) {
	item := ReviewItem{Kind: list.kind, Reason: list.reason}
	if list.queue == ledger.Similar {
		pairs, err := l.Pairs(ctx, offset, limit)
		if err != nil {
			return nil, err
		}
		return pairItems(ctx, l, item, pairs)
	}
	keys, err := l.Waiting(ctx, list.queue, offset, limit)
	if err != nil {
		return nil, err
	}
	return factItems(ctx, l, item, keys)
}

func factItems(
	ctx context.Context,
	l *ledger.Ledger,
	item ReviewItem,
	keys []digest.Key,
) (items []ReviewItem, err error) {
	const maxRivals = 5
	if len(keys) == 0 {
		return nil, nil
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
		symmetric := slices.ContainsFunc(
			schema.Relations,
			func(r graph.Relation) bool { return r.Name == f.Predicate && r.Symmetric },
		)
		rivals, err := l.Rivals(ctx, f, symmetric, maxRivals)
		if item.Fact, item.Rivals = &f, nil; err == nil && len(rivals) > 0 {
			item.Rivals, err = l.Graph().Facts(ctx, rivals, 1)
		}
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

func pairItems(
	ctx context.Context,
	l *ledger.Ledger,
	item ReviewItem,
	pairs []ledger.Pair,
) (items []ReviewItem, err error) {
	const factsEach = 4
	for _, pair := range pairs {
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
		switch item.Names = pair.Names[:]; {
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
