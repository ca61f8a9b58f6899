package retrieve

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/sentence"
	"github.com/relata/relata/internal/store"
)

const (
	// A store that does not answer within lookupTimeout is left out of prefetching for rest, so that it cannot slow
	// every chunk.
	lookupTimeout = 5 * time.Second
	rest          = 30 * time.Second
	// checkedSources is the most sources of a fact that are searched for a text under test.
	checkedSources = 100
)

// extent bounds what is said about the graph.
type extent struct{ entities, facts, bytes int }

var (
	prefetched = extent{entities: 6, facts: 3, bytes: 600}
	searched   = extent{entities: 3, facts: 12, bytes: 2000}
)

// Knowledge describes entities from the live graph and from the user's own nodes. Either source may be nil.
type Knowledge struct {
	Graph store.Reader
	Known func(ctx context.Context, names []string) ([]graph.Entity, error)
	// Shallow leaves out the entities' facts.
	Shallow bool
	// Hidden, if set, picks the texts under test. What the graph has from them is left out.
	Hidden func(quote string) bool

	restUntil atomic.Int64 // Unix nanoseconds
}

// For describes the entities that a chunk names. It is only advice, so a store that fails yields less or none.
func (k *Knowledge) For(ctx context.Context, chunk graph.Chunk) []string {
	if k.Graph == nil && k.Known == nil || time.Now().UnixNano() < k.restUntil.Load() {
		return nil
	}
	names := candidates(strings.Join(chunk.Context, ".\n") + ".\n" + chunk.Text)
	if len(names) == 0 {
		return nil
	}
	lookup, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	entities, own, _ := k.named(lookup, names)
	// Long names are the specific ones; short ones are often a part of them.
	slices.SortStableFunc(entities, func(a, b graph.Entity) int { return cmp.Compare(len(b.Name), len(a.Name)) })
	lines, _ := k.describe(lookup, entities, own, prefetched)
	if lookup.Err() != nil && ctx.Err() == nil {
		k.restUntil.Store(time.Now().Add(rest).UnixNano())
	}
	return lines
}

// Search describes the entities with a name, or failing that with a name like it.
func (k *Knowledge) Search(ctx context.Context, name string) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	entities, own, err := k.named(ctx, []string{name})
	if err == nil && len(entities) == 0 && k.Graph != nil {
		entities, err = k.Graph.Search(ctx, name, searched.entities)
	}
	lines, describeErr := k.describe(ctx, entities, own, searched)
	return lines, cmp.Or(err, describeErr)
}

func (k *Knowledge) named(ctx context.Context, names []string) (entities, own []graph.Entity, err error) {
	var ownErr error
	if k.Graph != nil {
		entities, err = k.Graph.Named(ctx, names)
	}
	if k.Known != nil {
		own, ownErr = k.Known(ctx, names)
	}
	return entities, own, cmp.Or(err, ownErr)
}

// describe gives a line to each entity. With an error, the lines lack their facts.
func (k *Knowledge) describe(ctx context.Context, entities, own []graph.Entity, limit extent) ([]string, error) {
	entities, own = entities[:min(len(entities), limit.entities)], own[:min(len(own), limit.entities)]
	facts, err := k.facts(ctx, entities, limit.facts)
	var lines []string
	room, shown := limit.bytes, map[[3]string]bool{}
	for _, entity := range slices.Concat(own, entities) {
		line := label(entity)
		if len(line) > room || k.Hidden != nil && entity.ID != "" && len(facts[entity.ID]) == 0 {
			continue
		}
		separator := ": "
		for _, fact := range facts[entity.ID] {
			triple := [3]string{fact.Subject, fact.Predicate, fact.Object}
			words := separator + strings.Join(triple[:], " | ")
			if !k.Shallow && !shown[triple] && len(line)+len(words) <= room {
				line, separator, shown[triple] = line+words, "; ", true
			}
		}
		lines, room = append(lines, line), room-len(line)
	}
	return lines, err
}

func (k *Knowledge) facts(ctx context.Context, of []graph.Entity, limit int) (map[graph.EntityID][]graph.Fact, error) {
	if len(of) == 0 {
		return nil, nil
	}
	hop := store.Hop{Limit: limit}
	for _, entity := range of {
		hop.From = append(hop.From, entity.ID)
	}
	around, err := k.Graph.Around(ctx, hop)
	facts := map[graph.EntityID][]graph.Fact{}
	for _, neighbourhood := range around {
		if k.Hidden != nil {
			if err := k.Graph.Cite(ctx, neighbourhood.Facts, checkedSources); err != nil {
				return nil, err
			}
			neighbourhood.Facts = slices.DeleteFunc(neighbourhood.Facts, func(f graph.Fact) bool {
				return f.Sources > checkedSources ||
					slices.ContainsFunc(f.Evidence, func(e graph.Evidence) bool { return k.Hidden(e.Quote) })
			})
		}
		facts[neighbourhood.Entity] = neighbourhood.Facts
	}
	return facts, err
}

func label(entity graph.Entity) string {
	details := entity.Type
	for _, alias := range entity.Aliases[:min(len(entity.Aliases), 2)] {
		details += ", also " + alias.Name
	}
	return fmt.Sprintf("%s (%s)", entity.Name, details[:sentence.Cut(details, 120)])
}
