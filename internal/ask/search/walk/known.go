package walk

import (
	"context"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/store"
	"github.com/relata/relata/internal/text/names"
)

const (
	// maxAliases is how many other names are tried for the question, and for each passage that is followed.
	maxAliases = 8
	// maxFacts is how many of an entity's facts are looked for in the passages that name it.
	maxFacts = 50
	// longestNamed is how many bytes of a question are searched for entities.
	longestNamed = 1000
)

// alias is another name of an entity that the question names.
type alias struct {
	name     phrase
	spelling string
	// stands is the question's tokens for the entity, and weight how much of them the alias is worth.
	stands phrase
	weight float64
}

// spellings returns an entity's names that are more than another of them in whole or in part, which words alone find.
func (w *walk) spellings(e graph.Entity, given phrase) (others []alias) {
	all := []string{e.Name}
	for _, a := range e.Aliases {
		all = append(all, a.Name)
	}
	for _, spelling := range all {
		name := w.lexicon.tokens(spelling)
		if len(name) > 0 && name.shared(given) < len(name) && given.shared(name) < len(given) {
			others = append(others, alias{name: name, spelling: spelling, stands: given})
		}
	}
	return others
}

// recognise finds the entities that the question names, their other names and their facts.
func (w *walk) recognise(ctx context.Context) error {
	q := &w.question
	if len(q.text) > longestNamed {
		return nil
	}
	mentions, err := program.Mentions(ctx, w.graph, q.text)
	if err != nil {
		return err
	}
	var entities []graph.Entity
	for _, m := range mentions {
		outside := func(t token) bool { return t.start < m.Start || t.end > m.End || t.asked < 0 }
		given := slices.DeleteFunc(slices.Clone(q.tokens), outside)
		for _, e := range m.Entities {
			entities, q.aliases = append(entities, e), append(q.aliases, w.spellings(e, given)...)
		}
	}
	q.aliases = q.aliases[:min(len(q.aliases), maxAliases)]
	phrases := make([]store.Phrase, len(q.aliases))
	for i, a := range q.aliases {
		phrases[i].Words = a.spelling
	}
	found, err := w.lookUp(ctx, phrases, commonTerm)
	if err != nil {
		return err
	}
	for i := range q.aliases {
		// An alias such as "the Company" is worth as little as it is common.
		q.aliases[i].weight = w.rarity(found[i].Count) / w.rarest
		q.names = append(q.names, q.aliases[i].spelling)
	}
	return w.learnFacts(ctx, entities)
}

// learnFacts notes the other end of each of the entities' facts.
func (w *walk) learnFacts(ctx context.Context, entities []graph.Entity) error {
	var ids []graph.EntityID
	for _, e := range entities {
		if !w.visited[e.ID] {
			w.visited[e.ID], ids = true, append(ids, e.ID)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	around, err := w.graph.Around(ctx, store.Hop{From: ids, Limit: maxFacts, Among: 4 * maxFacts})
	for _, n := range around {
		for _, f := range n.Facts {
			this, other := f.Subject, f.Object
			if f.SubjectID != n.Entity {
				this, other = other, this
			}
			e := edge{
				from: w.lexicon.tokens(this), to: w.lexicon.tokens(other), predicate: w.lexicon.tokens(f.Predicate),
				words: f.Subject + " | " + f.Predicate + " | " + f.Object,
			}
			if f.ObjectID != "" && len(e.from) > 0 && len(e.to) > 0 {
				w.edges = append(w.edges, e)
			}
		}
	}
	return err
}

// edge is a fact that leads on from an entity which the walk has reached.
type edge struct {
	from, to, predicate phrase
	words               string
}

// addKnown adds to a passage's leads what the graph knows: which of them a fact ties to the question, and their aliases.
func (w *walk) addKnown(ctx context.Context, s *step, leads []*lead) ([]*lead, error) {
	if s.via != nil {
		if err := w.learnFacts(ctx, s.via.lead.entities); err != nil {
			return nil, err
		}
	}
	leads = w.addEdges(s.passage, leads)
	spellings := make([]string, len(leads))
	for i, l := range leads {
		spellings[i] = l.spelling
	}
	entities, err := w.graph.Named(ctx, spellings)
	var aliases []*lead
	for _, l := range leads {
		folded := names.Fold(l.spelling)
		for _, e := range entities {
			same := func(a graph.Alias) bool { return names.Fold(a.Name) == folded }
			if names.Fold(e.Name) != folded && !slices.ContainsFunc(e.Aliases, same) {
				continue
			}
			l.entities = append(l.entities, e)
			for _, a := range w.spellings(e, l.name) {
				if s.tokens.index(a.name) < 0 {
					aliases = append(aliases, &lead{
						name: a.name, spelling: a.spelling, at: -1, interest: l.interest, entities: []graph.Entity{e},
						known: "there as “" + l.spelling + "”",
					})
				}
			}
		}
	}
	return append(leads, aliases[:min(len(aliases), maxAliases)]...), err
}

// addEdges favours the names that the passage has at the far end of a fact, and more if the question asks for its relation.
func (w *walk) addEdges(p *passage, leads []*lead) []*lead {
	room := len(leads) + maxLeads
	for _, e := range w.edges {
		at := p.tokens.index(e.to)
		if at < 0 || e.from.shared(p.tokens) == 0 || e.to.shared(w.question.tokens) == len(e.to) {
			continue
		}
		name := p.tokens[at : at+len(e.to)]
		i := slices.IndexFunc(leads, func(l *lead) bool { return len(l.name) == len(name) && l.name.startsWith(name) })
		if i < 0 && len(leads) < room {
			i, leads = len(leads), append(leads, newLead(p, span{at, at + len(name)}))
			// The text does not mark it as a name, and a model may have taken any words for one.
			leads[i].interest = unmarked * w.interest(p, span{at, at + len(name)})
		}
		if i < 0 || leads[i].known != "" {
			continue
		}
		leads[i].known = e.words
		if leads[i].interest *= factEnd; slices.ContainsFunc(e.predicate, w.question.asksFor) {
			leads[i].interest *= factEnd
		}
	}
	return leads
}
