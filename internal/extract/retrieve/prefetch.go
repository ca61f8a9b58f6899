package retrieve

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/text/names"
)

// A store that does not answer within lookupTimeout is left out of prefetching for rest, so that it cannot slow every
// chunk.
const rest = 30 * time.Second

// An entity that has facts enough to fill its line is not asked about again for a while. Hubs are in most chunks.
const (
	keptFor      = 5 * time.Second
	keptEntities = 500
)

// prefetcher has one look-up under way at a time. The chunks that arrive meanwhile share the next, since a query costs
// a store much the same for one chunk as for thirty.
type prefetcher struct {
	mu      sync.Mutex
	waiting []*wish
	busy    bool

	// These belong to the look-up under way.
	restUntil, keptUntil time.Time
	kept                 entityFacts
}

// wish is one chunk's part in a look-up. The rest is set once done is closed.
type wish struct {
	names    []string // folded and sorted
	done     chan struct{}
	entities []graph.Entity
	facts    entityFacts
}

// For describes the entities that a chunk names. It is only advice, so a store that fails yields less or none.
func (k *Knowledge) For(ctx context.Context, chunk graph.Chunk) []string {
	if k.Graph == nil && k.Known == nil {
		return nil
	}
	guesses := candidates(strings.Join(chunk.Context, ".\n") + ".\n" + chunk.Text)
	if len(guesses) == 0 {
		return nil
	}
	var own []graph.Entity
	if k.Known != nil {
		own, _ = k.Known(ctx, guesses)
	}
	if k.Graph == nil {
		return k.describe(nil, own, nil, prefetched)
	}
	w := &wish{done: make(chan struct{})}
	for _, name := range guesses {
		w.names = append(w.names, names.Fold(name))
	}
	slices.Sort(w.names)
	k.enlist(w)
	select {
	case <-ctx.Done():
		return nil
	case <-w.done:
		limit := prefetched
		if !k.Profiles {
			limit.facts = 0
		}
		return k.describe(w.entities, own, w.facts, limit)
	}
}

func (k *Knowledge) enlist(w *wish) {
	p := &k.prefetcher
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.waiting = append(p.waiting, w); p.busy {
		return
	}
	p.busy = true
	go func() {
		for wishes := p.take(); len(wishes) > 0; wishes = p.take() {
			if time.Now().After(p.restUntil) && !k.grant(wishes) {
				p.restUntil = time.Now().Add(rest)
			}
			for _, w := range wishes {
				close(w.done)
			}
		}
	}()
}

func (p *prefetcher) take() []*wish {
	p.mu.Lock()
	defer p.mu.Unlock()
	wishes := p.waiting
	p.waiting, p.busy = nil, len(wishes) > 0
	return wishes
}

// grant fills in the wishes with one query, or two for facts, and reports whether the store answered in time.
func (k *Knowledge) grant(wishes []*wish) bool {
	// No one chunk's context may end what the others wait for.
	ctx, cancel := context.WithTimeout(context.Background(), lookupTimeout)
	defer cancel()
	var all []string
	for _, w := range wishes {
		all = append(all, w.names...)
	}
	slices.Sort(all)
	found, _ := k.Copy.Named(ctx, slices.Compact(all))
	// Long names are the specific ones; short ones are often a part of them.
	slices.SortStableFunc(found, func(a, b graph.Entity) int { return cmp.Compare(len(b.Name), len(a.Name)) })
	var shown []graph.Entity
	for _, e := range found {
		// Another document's "the Company" is not this chunk's.
		e.Aliases = slices.DeleteFunc(slices.Clone(e.Aliases), resolve.IsTerm)
		folded, wanted := []string{names.Fold(e.Name)}, false
		for _, alias := range e.Aliases {
			folded = append(folded, names.Fold(alias.Name))
		}
		for _, w := range wishes {
			if len(w.entities) < prefetched.entities && slices.ContainsFunc(folded, w.has) {
				w.entities, wanted = append(w.entities, e), true
			}
		}
		if wanted {
			shown = append(shown, e)
		}
	}
	// Only its facts can show that an entity is known from a text other than those under test.
	if k.Profiles || k.Hidden != nil {
		facts := k.recentFacts(ctx, shown)
		for _, w := range wishes {
			w.facts = facts
		}
	}
	return ctx.Err() == nil
}

func (k *Knowledge) recentFacts(ctx context.Context, of []graph.Entity) entityFacts {
	p := &k.prefetcher
	if time.Now().After(p.keptUntil) || len(p.kept) > keptEntities {
		p.kept, p.keptUntil = entityFacts{}, time.Now().Add(keptFor)
	}
	facts := entityFacts{}
	of = slices.DeleteFunc(of, func(e graph.Entity) bool {
		facts[e.ID] = p.kept[e.ID]
		return facts[e.ID] != nil
	})
	asked, _ := k.facts(ctx, k.Copy, of, prefetched)
	for id, found := range asked {
		if facts[id] = found; len(found) == prefetched.facts {
			p.kept[id] = found
		}
	}
	return facts
}

func (w *wish) has(name string) bool {
	_, found := slices.BinarySearch(w.names, name)
	return found
}
