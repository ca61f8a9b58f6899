package ledger

import (
	"context"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
)

// diffSources is how many sources' evidence a Diff shows for each fact.
const diffSources = 3

// Diff collects the facts that a series of writes adds and removes. One that comes and goes again is in neither.
type Diff struct {
	gained keySet
	lost   map[digest.Key]graph.Fact
}

func (d *derivation) tally(fact digest.Key, n int) {
	if d.grown += n; d.balance != nil {
		d.balance[fact] += n
	}
}

// report runs before the commit, while readers can still see the facts that are leaving.
func (d *derivation) report(diff *Diff) {
	if diff == nil || d.err != nil {
		return
	}
	if diff.gained == nil {
		diff.gained, diff.lost = keySet{}, map[digest.Key]graph.Fact{}
	}
	var leaving []digest.Key
	for fact, n := range d.balance {
		_, wasLost := diff.lost[fact]
		switch {
		case n > 0 && wasLost:
			delete(diff.lost, fact)
		case n > 0:
			diff.gained.add(fact)
		case n < 0 && diff.gained.has(fact):
			delete(diff.gained, fact)
		case n < 0:
			leaving = append(leaving, fact)
		}
	}
	facts, err := d.ledger.graph.Facts(d.ctx, leaving, diffSources)
	d.ok(err)
	for _, fact := range facts {
		diff.lost[digest.Parse(fact.ID)] = fact
	}
}

// Difference returns the facts that a Diff has collected, in order of id.
func (l *Ledger) Difference(ctx context.Context, diff *Diff) (gained, lost []graph.Fact, err error) {
	lost = []graph.Fact{}
	for _, key := range sortedKeys(diff.lost) {
		lost = append(lost, diff.lost[key])
	}
	gained, err = l.graph.Facts(ctx, sortedKeys(diff.gained), diffSources)
	return slices.AppendSeq([]graph.Fact{}, slices.Values(gained)), lost, err
}
