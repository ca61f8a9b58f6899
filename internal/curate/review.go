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
	b, err := l.Backlog(ctx)
	if err != nil {
		return Review{}, err
	}
	r := Review{Items: []ReviewItem{}, Kinds: []graph.Tally{
		{Name: "conflict", Count: len(b.Conflicts)}, {Name: "duplicate", Count: len(b.Pairs)},
		{Name: "doubtful", Count: len(b.Reversed) + len(b.Scattered)}, {Name: "unreviewed", Count: len(b.Rest)},
	}}
	if options.Kind != "" && !slices.ContainsFunc(r.Kinds, func(t graph.Tally) bool { return t.Name == options.Kind }) {
		return Review{}, mark.Usagef("unknown kind %q; choose conflict, duplicate, doubtful or unreviewed", options.Kind)
	}
	offset, limit := options.Offset, cmp.Or(options.Limit, 20)
	for _, part := range []struct {
		kind, reason string
		facts        []digest.Key
		pairs        []ledger.Pair
	}{
		{kind: "conflict", reason: "The schema allows one object, and the sources give several.", facts: b.Conflicts},
		{kind: "duplicate", pairs: b.Pairs},
		{kind: "doubtful", reason: "A document also states this the other way round.", facts: b.Reversed},
		{kind: "doubtful", reason: "No sentence of its one source gives both names in full.", facts: b.Scattered},
		{kind: "unreviewed", reason: "No person has checked this fact yet.", facts: b.Rest},
	} {
		if options.Kind != "" && options.Kind != part.kind {
			continue
		}
		room, item := limit-len(r.Items), ReviewItem{Kind: part.kind, Reason: part.reason}
		facts, err := factItems(ctx, l, item, ledger.Page(part.facts, offset, room))
		if err != nil {
			return Review{}, err
		}
		pairs, err := pairItems(ctx, l, item, ledger.Page(part.pairs, offset, room))
		if err != nil {
			return Review{}, err
		}
		r.Items = append(append(r.Items, facts...), pairs...)
		offset = max(0, offset-len(part.facts)-len(part.pairs))
	}
	return r, nil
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
