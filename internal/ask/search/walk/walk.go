package walk

import (
	"cmp"
	"context"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store"
)

const (
	// firstRead is how many passages are read for the question's own words, beyond the number asked for.
	firstRead = 40
	// maxFollowed is how many of the first results have their names followed.
	maxFollowed = 4
)

// walk is one search. It picks passages one at a time. Each is the one that best combines matching the question, adding
// what those before it lack, and sharing a rare name with one of them.
type walk struct {
	graph    store.Reader
	index    store.Index
	lexicon  *lexicon
	question question

	postings    map[store.Phrase]store.Postings
	fetched     map[store.PassageID]bool
	pool        []*passage
	byPlace     map[place]*passage
	usualLength float64
	rarest      float64 // the weight of a word that one passage has
	best        float64 // the highest direct score

	// narrowed is set if the index could list all the passages that have a name of the question, or all its words.
	narrowed bool
	visited  map[graph.EntityID]bool
	edges    []edge

	steps   []*step
	covered cover
}

// step is a picked passage.
type step struct {
	*passage
	via *link
	// trust, from 0 to 1, is how likely it is to bear on the question.
	trust float64
	// covered is what it and the passages that led to it have of the question.
	covered  cover
	leads    []*lead
	compared int     // how many of the pool its leads were looked for in
	wear     float64 // grows from 0 to 1 with each step that it leads to
}

func newWalk(g store.Reader, index store.Index) *walk {
	return &walk{
		graph: g, index: index, lexicon: newLexicon(), postings: map[store.Phrase]store.Postings{},
		fetched: map[store.PassageID]bool{}, byPlace: map[place]*passage{}, visited: map[graph.EntityID]bool{},
	}
}

// rank picks from the pool, which grows as it does.
func (w *walk) rank(ctx context.Context, limit int) (ranked []graph.Passage, err error) {
	w.score()
	w.covered = make(cover, len(w.question.terms))
	for _, p := range w.pool {
		w.best = max(w.best, p.direct)
	}
	for len(ranked) < limit {
		s := w.pick()
		if s == nil {
			break
		}
		found := s.Passage
		found.Why = w.why(s)
		if ranked = append(ranked, found); len(ranked) == limit || !s.worthFollowing(len(ranked)) {
			continue
		}
		if err := w.follow(ctx, s); err != nil {
			return nil, err
		}
		w.score()
		for _, s := range w.steps {
			w.connect(s)
		}
	}
	return ranked, nil
}

// worthFollowing allows the first few steps, and a few more if the question is about them, as a comparison is.
func (s *step) worthFollowing(rank int) bool {
	return rank <= maxFollowed || rank <= 2*maxFollowed && s.trust >= namedTrust
}

// pick takes the next step, or returns nil if no passage is left that bears on the question.
func (w *walk) pick() *step {
	var best candidate
	for _, p := range w.pool {
		if p.picked {
			continue
		}
		if c := w.weigh(p); c.own+c.linked > 0 && (best.passage == nil || c.compare(best) > 0) {
			best = c
		}
	}
	if best.passage == nil {
		return nil
	}
	p := best.passage
	s := &step{passage: p, covered: p.cover, trust: min(1, best.own/max(w.best, 1e-9))}
	if p.named != nil && p.cover.beyond(w.covered) > p.direct/2 {
		s.trust = max(s.trust, namedTrust)
	}
	if l := best.via; l != nil && best.linked > viaShare*best.own {
		s.via, s.covered = l, p.cover.with(l.from.covered)
		s.trust = max(s.trust, l.from.trust*onwardTrust)
		l.from.wear = 1 - (1-l.from.wear)*stepWear
		l.lead.wear = 1 - (1-l.lead.wear)*leadWear
	}
	p.picked, w.covered, w.steps = true, w.covered.with(p.cover), append(w.steps, s)
	return s
}

// candidate is a passage's score for the next step.
type candidate struct {
	*passage
	own, linked float64
	via         *link
}

func (w *walk) weigh(p *passage) candidate {
	c := candidate{passage: p}
	fresh := p.cover.beyond(w.covered)
	c.own = directShare*p.direct + freshShare*fresh + meaningShare*p.meaning*max(w.best, w.rarest)
	scores := make([]float64, 0, len(p.links))
	for i := range p.links {
		l := &p.links[i]
		worn := (1 - l.from.wear) * (1 - l.lead.wear)
		gain := chainGain*l.gain + freshGain*fresh
		score := l.from.trust * worn * l.strength * (linkAlone + gain/w.rarest)
		if c.via == nil || score > c.linked {
			c.linked, c.via = score, l
		}
		scores = append(scores, score)
	}
	second := 0.0
	for i, l := range p.links {
		if l.lead.name.shared(c.via.lead.name) == 0 {
			second = max(second, scores[i])
		}
	}
	c.linked += secondLink * second
	return c
}

// compare puts passages that have every word first, so that a search for a name lists those that have it.
func (c candidate) compare(other candidate) int {
	if c.complete != other.complete {
		if c.complete {
			return 1
		}
		return -1
	}
	return cmp.Or(cmp.Compare(c.own+c.linked, other.own+other.linked),
		cmp.Compare(other.Document, c.Document), cmp.Compare(other.Start, c.Start))
}
