package curate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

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
	// Near is item ids, separated by commas. The page moves from Offset, if need be, to hold the first that still waits.
	Near string
}

// Review is a page of what no person has ruled on.
type Review struct {
	Items []ReviewItem `json:"items"`
	// Kinds counts the whole queue, in its order.
	Kinds []graph.Tally `json:"kinds"`
	// Offset is the place of the first item.
	Offset int `json:"offset"`
}

// ReviewItem is a fact, or a pair of similar names.
type ReviewItem struct {
	// ID lasts while the item waits for the same reason. Version changes with what it shows, and goes with a ruling.
	ID      string `json:"id"`
	Version string `json:"version"`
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
	limit := cmp.Or(options.Limit, 20)
	shown := slices.DeleteFunc(slices.Clone(lists), func(list list) bool { return options.Kind != "" && options.Kind != list.kind })
	place, err := firstPlace(ctx, l, shown, sizes[:], options.Near)
	if err != nil {
		return Review{}, err
	}
	// The item keeps some neighbours on each side, so that a client has others to ask for when it is gone.
	if r.Offset = options.Offset; place >= 0 && (place < r.Offset+limit/8 || place >= r.Offset+limit-limit/4) {
		r.Offset = max(0, place-limit/4)
	}
	offset := r.Offset
	for _, list := range shown {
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

// firstPlace returns the place in some lists of the first of some items that is there, or -1.
func firstPlace(ctx context.Context, l *ledger.Ledger, shown []list, sizes []int, near string) (int, error) {
	for id := range strings.SplitSeq(near, ",") {
		before := 0
		for _, list := range shown {
			if key, ok := strings.CutPrefix(id, list.prefix()); ok {
				if place, err := l.Position(ctx, list.queue, digest.Parse(key)); place >= 0 || err != nil {
					return before + place, err
				}
			}
			before += sizes[list.queue]
		}
	}
	return -1, nil
}

// list is one stretch of the review queue.
type list struct {
	queue        ledger.Queue
	kind, reason string
}

// prefix starts the ids of a list's items. A fact that moves to another list is another item, far from the first.
func (list list) prefix() string { return fmt.Sprintf("%d-", list.queue) }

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
