package retrieve

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/text/names"
)

const (
	// inUseBytes bounds the predicates in one prompt.
	inUseBytes = 700
	// The graph's predicates are asked for again after a pause that grows with their number.
	pausePerPredicate = 2 * time.Millisecond
)

// Predicates finds those that the graph already has, so that a model without a schema need not coin new ones.
type Predicates struct {
	Graph store.Reader

	mu    sync.Mutex
	until time.Time
	all   []predicate // the most used first, and then the shortest, as those are the most general
}

type predicate struct {
	name  string
	roots []string
	// uses is how many documents have it, or 0 if the store does not count them.
	uses int
}

// counter is a store that knows how many documents use each predicate.
type counter interface {
	PredicateUses(ctx context.Context) (map[string]int, error)
}

// For returns as many as a prompt has room for, preferring those whose words the text has. One that a single
// document uses needs those words. It is only advice, so a store that fails yields none. The receiver may be nil.
func (p *Predicates) For(ctx context.Context, text string) (chosen []string) {
	if p == nil {
		return nil
	}
	all := p.current(ctx)
	if len(all) == 0 {
		return nil
	}
	present := map[string]bool{}
	for _, root := range names.Roots(text) {
		present[root] = true
	}
	room := inUseBytes
	for _, matching := range []bool{true, false} {
		for _, each := range all {
			if len(each.name) > room {
				break
			}
			lacking := slices.ContainsFunc(each.roots, func(root string) bool { return !present[root] })
			if lacking != matching && (matching || each.uses != 1) {
				chosen, room = append(chosen, each.name), room-len(each.name)-len("; ")
			}
		}
	}
	slices.Sort(chosen)
	return chosen
}

func (p *Predicates) current(ctx context.Context) []predicate {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Now().Before(p.until) {
		return p.all
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	schema, err := p.Graph.Schema(ctx)
	var uses map[string]int
	if c, ok := p.Graph.(counter); ok && err == nil {
		uses, err = c.PredicateUses(ctx)
	}
	if err != nil {
		p.until = time.Now().Add(rest)
		return p.all
	}
	p.all = make([]predicate, len(schema.Relations))
	for i, relation := range schema.Relations {
		p.all[i] = predicate{relation.Name, names.Roots(relation.Name), uses[relation.Name]}
	}
	slices.SortStableFunc(p.all, func(a, b predicate) int { return cmp.Or(b.uses-a.uses, len(a.name)-len(b.name)) })
	// Of "acquires" and "acquired", only the first is offered.
	met := map[string]bool{}
	p.all = slices.DeleteFunc(p.all, func(each predicate) (variant bool) {
		key := strings.Join(each.roots, " ")
		variant, met[key] = met[key], true
		return variant
	})
	p.until = time.Now().Add(time.Duration(len(p.all)) * pausePerPredicate)
	return p.all
}
