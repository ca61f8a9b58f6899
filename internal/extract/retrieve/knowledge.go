package retrieve

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/text/sentence"
)

const (
	lookupTimeout = 5 * time.Second
	// checkedSources is the most sources of a fact that are searched for a text under test.
	checkedSources = 100
)

// extent bounds what is said about the graph.
type extent struct{ entities, facts, among, bytes int }

type entityFacts = map[graph.EntityID][]graph.Fact

var (
	prefetched = extent{entities: 6, facts: 3, among: 16, bytes: 600}
	searched   = extent{entities: 3, facts: 12, bytes: 2000}
)

// Knowledge describes entities from the live graph and from the user's own nodes. Either source may be nil.
type Knowledge struct {
	Graph store.Reader
	// Copy is Graph, or a copy of it that is quicker to ask for every chunk.
	Copy  store.Reader
	Known func(ctx context.Context, names []string) ([]graph.Entity, error)
	// Profiles gives For the entities' facts too. Search always has them.
	Profiles bool
	// Hidden, if set, picks the texts under test. What the graph has from them is left out.
	Hidden func(quote string) bool

	prefetcher prefetcher
}

// Search describes the entities with a name, or failing that with a name like it.
func (k *Knowledge) Search(ctx context.Context, name string) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	entities, own, err := k.named(ctx, []string{name})
	if err == nil && len(entities) == 0 && k.Graph != nil {
		entities, err = k.Graph.Search(ctx, name, searched.entities)
	}
	entities = entities[:min(len(entities), searched.entities)]
	facts, factsErr := k.facts(ctx, k.Graph, entities, searched)
	return k.describe(entities, own, facts, searched), cmp.Or(err, factsErr)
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

// describe gives a line to each entity.
func (k *Knowledge) describe(entities, own []graph.Entity, facts entityFacts, limit extent) []string {
	own = own[:min(len(own), limit.entities)]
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
			if limit.facts > 0 && !shown[triple] && len(line)+len(words) <= room {
				line, separator, shown[triple] = line+words, "; ", true
			}
		}
		lines, room = append(lines, line), room-len(line)
	}
	return lines
}

func (k *Knowledge) facts(ctx context.Context, from store.Reader, of []graph.Entity, limit extent) (entityFacts, error) {
	if len(of) == 0 {
		return nil, nil
	}
	hop := store.Hop{Limit: limit.facts, Among: limit.among}
	for _, entity := range of {
		hop.From = append(hop.From, entity.ID)
	}
	around, err := from.Around(ctx, hop)
	facts := entityFacts{}
	for _, neighbourhood := range around {
		if k.Hidden != nil {
			if err := from.Cite(ctx, neighbourhood.Facts, checkedSources); err != nil {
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
