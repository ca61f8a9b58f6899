package retrieve

import (
	"cmp"
	"context"
	"slices"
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
	// stemLetters is how much of a word's start has to match, so that "acquired" finds "acquires".
	stemLetters = 4
)

// Predicates finds those that the graph already has, so that a model without a schema need not coin new ones.
type Predicates struct {
	Graph store.Reader

	mu    sync.Mutex
	until time.Time
	all   []predicate // shortest first, as those are the most general
}

type predicate struct {
	name  string
	stems []string
}

func stems(text string) []string {
	terms := names.Terms(text)
	for i, term := range terms {
		if letters := []rune(term); len(letters) > stemLetters {
			terms[i] = string(letters[:stemLetters])
		}
	}
	return terms
}

// For returns as many as a prompt has room for, preferring those whose words the text has. It is only advice, so a
// store that fails yields none. The receiver may be nil.
func (p *Predicates) For(ctx context.Context, text string) (chosen []string) {
	if p == nil {
		return nil
	}
	all := p.current(ctx)
	if len(all) == 0 {
		return nil
	}
	present := map[string]bool{}
	for _, stem := range stems(text) {
		present[stem] = true
	}
	room := inUseBytes
	for _, matching := range []bool{true, false} {
		for _, each := range all {
			if len(each.name) > room {
				break
			}
			if slices.ContainsFunc(each.stems, func(stem string) bool { return !present[stem] }) != matching {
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
	if err != nil {
		p.until = time.Now().Add(rest)
		return p.all
	}
	p.all = make([]predicate, len(schema.Relations))
	for i, relation := range schema.Relations {
		p.all[i] = predicate{relation.Name, stems(relation.Name)}
	}
	slices.SortStableFunc(p.all, func(a, b predicate) int { return cmp.Compare(len(a.name), len(b.name)) })
	p.until = time.Now().Add(time.Duration(len(p.all)) * pausePerPredicate)
	return p.all
}
