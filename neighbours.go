package relata

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/ledger"
	"github.com/relata/relata/internal/store"
)

// NeighbourOptions pick a page of the facts at an entity.
type NeighbourOptions struct {
	// Relations and Types, if any, are the only ones listed. A type is that of a fact's other end.
	Relations, Types []string
	// Limit is the most facts from Offset on; 0 means 50.
	Offset, Limit int
	// Text has words that must each be part of a fact's relation, other end or qualifiers, whatever their case and accents.
	Text string
	// Sort is "sources" (most first, and the default), "name" (of the other end), "relation" or "date".
	Sort string
}

// Neighbourhood is an entity and a page of its facts, each with the evidence of one source.
type Neighbourhood struct {
	Profile
	// Selected counts the facts that pass the filters, on all pages.
	Selected int `json:"selected"`
	// Relations and Types count all the entity's facts, whatever was chosen.
	Relations []graph.Tally `json:"relations"`
	Types     []graph.Tally `json:"types"`
	// MatchingRelations and MatchingTypes count what choosing each would give under the other filters.
	MatchingRelations []graph.Tally `json:"matching_relations"`
	MatchingTypes     []graph.Tally `json:"matching_types"`
}

// Neighbours pages through the facts at an entity.
func (w *Workspace) Neighbours(ctx context.Context, id graph.EntityID, options NeighbourOptions) (Neighbourhood, error) {
	order := cmp.Or(ledger.Order(options.Sort), ledger.BySources)
	if !slices.Contains([]ledger.Order{ledger.BySources, ledger.ByName, ledger.ByRelation, ledger.ByDate}, order) {
		return Neighbourhood{}, usagef("facts cannot be sorted by %q; choose sources, name, relation or date", order)
	}
	l, entity, err := w.pageAt(ctx, id, options.Offset, options.Limit)
	if err != nil {
		return Neighbourhood{}, err
	}
	v, err := l.Vicinity(ctx, digest.Parse(id), ledger.Selection{
		Relations: options.Relations, Types: options.Types, Text: options.Text, Order: order,
		Offset: options.Offset, Limit: cmp.Or(options.Limit, 50),
	})
	if err != nil {
		return Neighbourhood{}, err
	}
	facts, err := l.Graph().Facts(ctx, v.Facts, 1)
	return Neighbourhood{
		Profile:  Profile{Entity: entity, Facts: facts, TotalFacts: v.Total},
		Selected: v.Selected, Relations: v.Relations, Types: v.Types,
		MatchingRelations: v.MatchingRelations, MatchingTypes: v.MatchingTypes,
	}, err
}

// pageAt checks a request for a page of something at an entity.
func (w *Workspace) pageAt(ctx context.Context, id graph.EntityID, offset, limit int) (*ledger.Ledger, graph.Entity, error) {
	if min(offset, limit) < 0 {
		return nil, graph.Entity{}, errNegativePage
	}
	l, err := w.openLedger()
	if err != nil {
		return nil, graph.Entity{}, err
	}
	entities, err := l.Graph().Entities(ctx, []graph.EntityID{id})
	if err != nil {
		return nil, graph.Entity{}, err
	} else if len(entities) == 0 {
		return nil, graph.Entity{}, fmt.Errorf("entity %q: %w; it may have been merged or removed", id, graph.ErrNotFound)
	}
	return l, entities[0], nil
}

var errNegativePage = usagef("offset and limit cannot be negative")

// TimelineOptions pick a page of an entity's timeline.
type TimelineOptions struct {
	// Text is as in NeighbourOptions. Stances, if any, are the only ones listed.
	Text    string
	Stances []graph.Stance
	// Newest puts the latest first.
	Newest bool
	// Limit is the most events from Offset on; 0 means 50.
	Offset, Limit int
}

// Timeline is a page of an entity's events.
type Timeline struct {
	Events []Event `json:"events"`
	// Total counts the events on all pages, and Stances those that have the text, whatever stances were chosen.
	Total   int           `json:"total"`
	Stances []graph.Tally `json:"stances"`
}

// Event is one occurrence of a statement, with the evidence of one source.
type Event struct {
	// Date is when it starts, or else ends, or else the date that is the statement's object, as precise as the text.
	Date string `json:"date,omitempty"`
	// Fact has no qualifiers, occurrences or evidence.
	Fact       graph.Fact       `json:"fact"`
	Occurrence graph.Occurrence `json:"occurrence"`
}

// Timeline pages through the dated occurrences at an entity, whatever their stance. The undated statements that are
// not asserted come last, since Neighbours leaves them out too.
func (w *Workspace) Timeline(ctx context.Context, id graph.EntityID, options TimelineOptions) (Timeline, error) {
	l, _, err := w.pageAt(ctx, id, options.Offset, options.Limit)
	if err = cmp.Or(checkStances(options.Stances), err); err != nil {
		return Timeline{}, err
	}
	all, stances, err := l.Timeline(ctx, digest.Parse(id), options.Text, options.Stances, options.Newest)
	if err != nil {
		return Timeline{}, err
	}
	page := ledger.Page(all, options.Offset, cmp.Or(options.Limit, 50))
	keys := make([]digest.Key, len(page))
	for i, m := range page {
		keys[i] = m.Fact
	}
	slices.Sort(keys)
	facts, err := l.Graph().Facts(ctx, slices.Compact(keys), 1)
	events := map[graph.OccurrenceID]Event{}
	for _, f := range facts {
		occurrences := store.Occurrences(f)
		f.Qualifiers, f.Occurrences, f.Evidence = nil, nil, []graph.Evidence{}
		for _, o := range occurrences {
			events[o.ID] = Event{Fact: f, Occurrence: o}
		}
	}
	t := Timeline{Events: []Event{}, Total: len(all), Stances: stances}
	for _, m := range page {
		if e, still := events[m.Occurrence]; still {
			e.Date = m.Date
			t.Events = append(t.Events, e)
		}
	}
	return t, err
}
