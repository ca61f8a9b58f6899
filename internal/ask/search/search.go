// Package search finds the passages and facts that bear on a text.
package search

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/resolve"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/text/value"
)

// Query asks for evidence.
type Query struct {
	Text string
	// In, if not empty, holds patterns of the only documents to draw on.
	In []string
	// Passages and Facts are the most of each.
	Passages, Facts int
}

// Evidence is what bears on a query, best first.
type Evidence struct {
	Passages []graph.Passage
	// Facts come with their quotes.
	Facts []graph.Fact
}

// Source is where questions and searches get their evidence. It calls no chat model.
type Source interface {
	Find(ctx context.Context, query Query) (Evidence, error)
}

// Plain is a Source of the store's own ranking of passages, and of the facts around the entities that a text names.
type Plain struct{ Store store.Reader }

// Find implements Source.
func (p Plain) Find(ctx context.Context, query Query) (found Evidence, err error) {
	r := Within(p.Store, query.In)
	if found.Passages, err = r.Passages(ctx, query.Text, query.Passages); err != nil || query.Facts <= 0 {
		return found, err
	}
	found.Facts, err = Facts(ctx, r, query.Text, query.Facts)
	return found, err
}

// Written reports whether a document is prose, as opposed to an import or an added fact.
func Written(document graph.DocumentID) bool {
	return !strings.HasPrefix(string(document), resolve.ImportPrefix) &&
		!strings.HasPrefix(string(document), resolve.DecisionPrefix)
}

// Facts returns the facts at the entities that a text names, those that share most of its words first. Where there is
// room, the facts one step further on follow.
func Facts(ctx context.Context, r store.Reader, text string, limit int) ([]graph.Fact, error) {
	const hops, sources, widest, atEach = 2, 3, 20, 200
	frontier, err := named(ctx, r, text)
	if err != nil {
		return nil, err
	}
	var found []graph.Fact
	seen := map[graph.FactID]bool{}
	for hop := 0; hop < hops && len(found) < limit && len(frontier) > 0; hop++ {
		frontier = frontier[:min(len(frontier), widest)]
		around, err := r.Around(ctx, store.Hop{From: frontier, Limit: atEach, Among: 10 * atEach})
		if err != nil {
			return nil, err
		}
		facts := rankFacts(around, text, seen)
		found, frontier = append(found, facts[:min(len(facts), limit-len(found))]...), nil
		for _, f := range found {
			for _, id := range []graph.EntityID{f.SubjectID, f.ObjectID} {
				if id != "" && !slices.Contains(frontier, id) {
					frontier = append(frontier, id)
				}
			}
		}
	}
	return found, r.Cite(ctx, found, sources)
}

// named falls back on the entities whose names share words with the text.
func named(ctx context.Context, r store.Reader, text string) (ids []graph.EntityID, err error) {
	const guesses = 3
	mentions, err := program.Mentions(ctx, r, text)
	var entities []graph.Entity
	for _, m := range mentions {
		entities = append(entities, m.Entities...)
	}
	if err == nil && entities == nil {
		entities, err = r.Search(ctx, text, guesses)
	}
	for _, e := range entities {
		if !slices.Contains(ids, e.ID) {
			ids = append(ids, e.ID)
		}
	}
	return ids, err
}

// rankFacts orders the facts not yet seen, and marks them seen. Among equals, the entities take turns.
func rankFacts(around []store.Neighbourhood, text string, seen map[graph.FactID]bool) []graph.Fact {
	var facts []graph.Fact
	var texts []string
	var turns []int
	for _, n := range around {
		for turn, f := range n.Facts {
			if !seen[f.ID] {
				seen[f.ID] = true
				facts, texts, turns = append(facts, f), append(texts, Describe(f)), append(turns, turn)
			}
		}
	}
	scores, order := Scores(text, texts), make([]int, len(facts))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), turns[a]-turns[b])
	})
	ranked := make([]graph.Fact, len(facts))
	for i, at := range order {
		ranked[i] = facts[at]
	}
	return ranked
}

// Describe words a fact and its qualifiers on one line.
func Describe(f graph.Fact) string {
	text := f.Subject + " | " + f.Predicate + " | " + f.Object
	if f.Value != nil {
		text += meaning(*f.Value)
	}
	if f.Stance != "" {
		text = string(f.Stance) + ": " + text
	}
	var details []string
	for _, q := range f.Qualifiers {
		details = append(details, q.Name+": "+q.Value.Text+meaning(q.Value))
	}
	if f.Conflict {
		details = append(details, "another source disagrees")
	}
	if details != nil {
		text += " (" + strings.Join(details, "; ") + ")"
	}
	return strings.Join(strings.Fields(text), " ")
}

// meaning spells out what a value's words do not show, such as a reckoned date or the scale of a table's cell.
func meaning(v graph.Value) string {
	if v.Inferred && v.Date != "" {
		return ", inferred to be " + v.Date
	} else if v.Number != nil && value.Key(value.Read(v.Kind, v.Text)) != value.Key(v) {
		return ", which is " + value.Amount(v)
	}
	return ""
}
