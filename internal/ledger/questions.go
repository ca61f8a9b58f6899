package ledger

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/verdict"
)

// What a judge is shown of one side. Only its facts can tell a namesake.
const (
	shownFacts, namesakeFacts = 3, 5
	shownQuotes, shownAliases = 2, 3
	quoteMargin               = 80 // bytes on either side of the name
)

// Questions gives the pairs their evidence. It leaves out any that is no longer a candidate.
func (l *Ledger) Questions(ctx context.Context, pairs []verdict.Pair) (questions []verdict.Question, err error) {
	err = l.read(ctx, func(t *tx) {
		shown, rules := map[string]verdict.Side{}, sync.OnceValue(t.newRules)
		for _, pair := range pairs {
			var sides [2]side
			if !t.query("SELECT sides FROM pairs WHERE (a, b, kind) = (?, ?, ?) ORDER BY rank, sides LIMIT 1",
				pair.A, pair.B, pair.Kind).one(decoded(&sides)) {
				continue
			}
			q := verdict.Question{Pair: pair}
			for i, s := range sides {
				key := t.encode(s).String
				if _, ok := shown[key]; !ok {
					shown[key] = t.show(s, rules)
				}
				q.Sides[i] = shown[key]
			}
			if q.Sides[0].Name != "" && q.Sides[1].Name != "" {
				questions = append(questions, q)
			}
		}
	})
	return questions, err
}

func (t *tx) show(s side, rules func() *resolve.Rules) verdict.Side {
	if s.Predicate.Key != "" {
		return t.showPredicate(s.Predicate, rules())
	}
	n := t.nameOf(s.Name)
	if n == nil {
		return verdict.Side{}
	}
	m := n.Mention()
	shown := verdict.Side{Name: m.Name, Type: m.Type}
	if s.Document != "" {
		facts, err := t.ledger.graph.Facts(t.ctx, s.Facts, 0)
		t.ok(errors.Join(err, t.ledger.graph.Cite(t.ctx, facts, 0)))
		for _, f := range facts {
			f.Evidence = slices.DeleteFunc(f.Evidence, func(e graph.Evidence) bool { return e.Document != s.Document })
			addFact(&shown, f)
		}
		return shown
	}
	for _, spelling := range n.Spellings {
		if spelling.Local != "" && len(shown.Also) < shownAliases && !slices.Contains(shown.Also, spelling.Text) {
			shown.Also = append(shown.Also, spelling.Text)
		}
	}
	entity := graph.EntityID(n.Entity.String())
	for _, f := range t.factsUsing(n, entity) {
		// The entity may have been joined to the other side, under that one's name.
		if f.SubjectID == entity {
			f.Subject = m.Name
		} else {
			f.Object = m.Name
		}
		addFact(&shown, f)
	}
	return shown
}

// factsUsing returns a few of an entity's facts, and prefers those that are stated with the given name.
func (t *tx) factsUsing(n *resolve.Name, entity graph.EntityID) []graph.Fact {
	const considered, among, sources = 8, 48, 2
	around, err := t.ledger.graph.Around(t.ctx, store.Hop{From: []graph.EntityID{entity}, Limit: considered, Among: among})
	if !t.ok(err) || len(around) == 0 {
		return nil
	}
	facts, name := around[0].Facts, n.Mention().Name
	t.ok(t.ledger.graph.Cite(t.ctx, facts, sources))
	own := slices.DeleteFunc(slices.Clone(facts), func(f graph.Fact) bool { return quoteOf(f, name) == "" })
	if len(own) > 0 {
		facts = own
	}
	// Three predicates say more than one does three times.
	repeats, counts := map[graph.FactID]int{}, map[string]int{}
	for _, f := range facts {
		repeats[f.ID] = counts[f.Predicate]
		counts[f.Predicate]++
	}
	slices.SortStableFunc(facts, func(a, b graph.Fact) int { return cmp.Compare(repeats[a.ID], repeats[b.ID]) })
	return facts[:min(len(facts), shownFacts)]
}

func addFact(shown *verdict.Side, f graph.Fact) {
	shown.Facts = append(shown.Facts, f.Subject+" | "+f.Predicate+" | "+f.Object)
	quote := quoteOf(f, shown.Name)
	if quote != "" && len(shown.Quotes) < shownQuotes && !slices.Contains(shown.Quotes, quote) {
		shown.Quotes = append(shown.Quotes, quote)
	}
}

// quoteOf returns the words around a name in a fact's evidence, or "".
func quoteOf(f graph.Fact, name string) string {
	for _, e := range f.Evidence {
		found := names.NewFinder(e.Quote).All(name)
		if len(found) == 0 {
			continue
		}
		start, end := max(0, found[0].Start-quoteMargin), min(len(e.Quote), found[0].End+quoteMargin)
		quote := strings.ToValidUTF8(e.Quote[start:end], "")
		if start > 0 {
			quote = "…" + quote
		}
		if end < len(e.Quote) {
			quote += "…"
		}
		return quote
	}
	return ""
}
