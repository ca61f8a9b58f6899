package ledger

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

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
	// Those are picked from a few more.
	consideredFacts, consideredSources = 12, 2
)

// Questions gives the pairs their evidence. It leaves out any that is no longer a candidate.
func (l *Ledger) Questions(ctx context.Context, pairs []verdict.Pair) ([]verdict.Question, error) {
	// No call can start before this is done. Each half holds two of the maxReaders connections.
	var halves [2][]verdict.Question
	var reading errgroup.Group
	for i, half := range [2][]verdict.Pair{pairs[:len(pairs)/2], pairs[len(pairs)/2:]} {
		reading.Go(func() error { return l.read(ctx, func(t *tx) { halves[i] = t.questions(half) }) })
	}
	err := reading.Wait()
	return slices.Concat(halves[:]...), err
}

// exhibit is one side of some pairs, with the facts that may be shown for it.
type exhibit struct {
	side
	name  *resolve.Name // nil for a predicate, and for a name that is gone
	facts []digest.Key
}

func (t *tx) questions(pairs []verdict.Pair) (questions []verdict.Question) {
	exhibits, wanted := map[string]exhibit{}, set[digest.Key]{}
	sidesOf := map[verdict.Pair][2]string{}
	for _, pair := range pairs {
		var sides [2]side
		if !t.query("SELECT sides FROM pairs WHERE (a, b, kind) = (?, ?, ?) ORDER BY rank, sides LIMIT 1",
			pair.A, pair.B, pair.Kind).one(decoded(&sides)) {
			continue
		}
		sidesOf[pair] = [2]string{t.encode(sides[0]).String, t.encode(sides[1]).String}
		for i, key := range sidesOf[pair] {
			if _, met := exhibits[key]; !met {
				exhibits[key] = t.exhibit(sides[i])
				wanted.add(exhibits[key].facts...)
			}
		}
	}
	// Sides share many facts and most passages, so they are read at once.
	found, err := t.ledger.graph.Facts(t.ctx, sortedKeys(wanted), consideredSources)
	t.ok(err)
	facts := make(map[digest.Key]graph.Fact, len(found))
	for _, f := range found {
		facts[digest.Parse(f.ID)] = f
	}
	shown, rules := map[string]verdict.Side{}, sync.OnceValue(t.newRules)
	for key, e := range exhibits {
		shown[key] = t.show(e, facts, rules)
	}
	for _, pair := range pairs {
		keys := sidesOf[pair]
		if a, b := shown[keys[0]], shown[keys[1]]; a.Name != "" && b.Name != "" {
			questions = append(questions, verdict.Question{Pair: pair, Sides: [2]verdict.Side{a, b}})
		}
	}
	return questions
}

// exhibit takes a few facts from the texts that use a name. The rest of its entity's may come from the very name that
// it is being compared with.
func (t *tx) exhibit(s side) exhibit {
	e := exhibit{side: s}
	if s.Predicate.Key == "" {
		e.name = t.nameOf(s.Name)
	}
	if e.name != nil && s.Document == "" {
		e.facts = column[digest.Key](t.query(`SELECT f.key FROM entities e
			CROSS JOIN facts f ON f.subject = e.id OR f.object = e.id
			WHERE e.key = ?1 AND EXISTS (SELECT 1 FROM supports s WHERE s.fact = f.id AND +s.part IN (SELECT rowid FROM mentions(?2)))
			LIMIT ?3`, e.name.Entity, stemKey(e.name.Stem).String(), consideredFacts))
	}
	return e
}

func (t *tx) show(s exhibit, known map[digest.Key]graph.Fact, rules func() *resolve.Rules) verdict.Side {
	if s.Predicate.Key != "" {
		return t.showPredicate(s.Predicate, rules())
	}
	n := s.name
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
	var facts []graph.Fact
	for _, key := range s.facts {
		if f, ok := known[key]; ok {
			facts = append(facts, f)
		}
	}
	for _, f := range mostInformative(facts, m.Name) {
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

// mostInformative picks a few of a name's facts, and prefers those that are stated with it.
func mostInformative(facts []graph.Fact, name string) []graph.Fact {
	// Who it is tied to says more of a name than its figures do.
	slices.SortFunc(facts, func(a, b graph.Fact) int {
		return cmp.Or(number(a.Value != nil)-number(b.Value != nil), b.Sources-a.Sources, cmp.Compare(a.ID, b.ID))
	})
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
