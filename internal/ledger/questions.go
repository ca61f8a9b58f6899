package ledger

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/verdict"
)

// What a judge is shown of one side. Only its facts can tell a namesake.
const (
	shownFacts, namesakeFacts = 3, 5
	shownQuotes, shownAliases = 2, 3
	quoteMargin               = 60 // bytes on either side of the name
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
			foreign := func(e graph.Evidence) bool { return e.Document != s.Document }
			f.Evidence = slices.DeleteFunc(f.Evidence, foreign)
			f.Occurrences = slices.DeleteFunc(f.Occurrences, func(o graph.Occurrence) bool {
				return slices.ContainsFunc(o.Evidence, foreign) // its qualifiers may be the other side's
			})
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
	for _, f := range t.factsUsing(n) {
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

// factsUsing returns a few facts from the texts that use a name, and prefers those that are stated with it. The rest
// of its entity's may come from the very name that it is being compared with.
func (t *tx) factsUsing(n *resolve.Name) []graph.Fact {
	const considered, sources = 12, 2
	facts, err := t.ledger.graph.Facts(t.ctx, column[digest.Key](t.query(`SELECT f.key FROM entities e
		CROSS JOIN facts f ON f.subject = e.id OR f.object = e.id
		WHERE e.key = ?1 AND EXISTS (SELECT 1 FROM supports s WHERE s.fact = f.id AND +s.part IN (SELECT rowid FROM mentions(?2)))
		LIMIT ?3`, n.Entity, stemKey(n.Stem).String(), considered)), sources)
	t.ok(err)
	// Who it is tied to says more of a name than its figures do.
	slices.SortFunc(facts, func(a, b graph.Fact) int {
		return cmp.Or(number(a.Value != nil)-number(b.Value != nil), b.Sources-a.Sources, cmp.Compare(a.ID, b.ID))
	})
	name := n.Mention().Name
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
	short := func(name string) string {
		if name == shown.Name {
			return verdict.Itself
		}
		return name
	}
	words := short(f.Subject) + " | " + f.Predicate + " | " + short(f.Object)
	if f.Stance != "" {
		words += ", " + string(f.Stance)
	}
	if len(f.Occurrences) > 0 {
		for _, q := range f.Occurrences[0].Qualifiers {
			if q.Name == "role" || q.Value.Date != "" && q.Name != graph.Stated {
				words += ", " + q.Name + "=" + cmp.Or(q.Value.Date, q.Value.Text)
			}
		}
	}
	shown.Facts = append(shown.Facts, words)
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
