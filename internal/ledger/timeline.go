package ledger

import (
	"context"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/text/names"
)

// Moment is one occurrence on a timeline. Date is "" if it has none.
type Moment struct {
	Date       string
	Fact       digest.Key
	Occurrence graph.OccurrenceID
}

// Timeline returns the dated occurrences at an entity in order, and then the undated ones that are not asserted. They
// have the text's words and one of the stances, if any. The tallies count by stance those that have the words.
func (l *Ledger) Timeline(
	ctx context.Context, entity digest.Key, text string, stances []graph.Stance, newestFirst bool,
) (moments []Moment, tallies []graph.Tally, err error) {
	terms, counts := names.SearchTerms(text), map[string]int{}
	err = l.read(ctx, func(t *tx) {
		t.spokes(entity, true, func(s spoke) {
			for _, o := range store.Occurrences(s.Fact) {
				date := s.date(o)
				if date == "" && o.Stance == graph.Asserted || !s.holds(terms, o.Qualifiers) {
					continue
				}
				if counts[string(o.Stance)]++; allows(stances, o.Stance) {
					moments = append(moments, Moment{date, s.key, o.ID})
				}
			}
		})
	})
	direction := 1 - 2*number(newestFirst)
	slices.SortStableFunc(moments, func(a, b Moment) int { return compareDates(a.Date, b.Date, direction) })
	return moments, sortedTallies(counts), err
}
