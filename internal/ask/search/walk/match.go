package walk

import (
	"slices"

	textsearch "github.com/relata/relata/internal/text/search"
)

// cover says how well each of a question's terms is met.
type cover []float64

func (c cover) sum() (total float64) {
	for _, x := range c {
		total += x
	}
	return total
}

// beyond is how much c adds to what is covered already.
func (c cover) beyond(covered cover) (gain float64) {
	for i, x := range c {
		gain += max(0, x-covered[i])
	}
	return gain
}

func (c cover) with(other cover) cover {
	both := slices.Clone(c)
	for i, x := range other {
		both[i] = max(both[i], x)
	}
	return both
}

// match scores a passage by BM25, term by term, with more for the words of its subject.
func (q *question) match(p *passage, usualLength float64) {
	counts := make([]float64, len(q.terms))
	for i, t := range p.tokens {
		switch {
		case t.asked >= 0:
			counts[t.asked]++
			if i == 0 || p.tokens[i-1].asked < 0 {
				continue
			}
			if pair, ok := q.pairs[[2]int{p.tokens[i-1].asked, t.asked}]; ok {
				counts[pair]++
			}
		case t.form >= 0:
			counts[t.form] += otherForm
		}
	}
	for i, a := range q.aliases {
		if p.tokens.index(a.name) >= 0 && slices.ContainsFunc(a.stands, func(t token) bool { return counts[t.asked] == 0 }) {
			p.alias = &q.aliases[i]
			for _, t := range a.stands {
				counts[t.asked] = max(counts[t.asked], a.weight)
			}
		}
	}
	p.complete = !slices.ContainsFunc(counts[:q.words], func(n float64) bool { return n == 0 })
	damping := saturation * (1 - lengthEffect + lengthEffect*float64(len(p.tokens))/usualLength)
	p.cover = make(cover, len(q.terms))
	for i, n := range counts {
		p.cover[i] = q.terms[i].weight * min(1, n) * max(1, n) * (saturation + 1) / (max(1, n) + damping)
	}
	bonus := make(cover, len(q.terms))
	for _, subject := range p.subjects {
		share := q.naming(subject)
		for _, t := range subject {
			if t.asked >= 0 {
				bonus[t.asked] = max(bonus[t.asked], share*q.terms[t.asked].weight)
			}
		}
		if q.namesWhole(subject) && len(subject) > len(p.named) {
			p.named = subject
		}
	}
	for i, x := range bonus {
		p.cover[i] += x
	}
	p.direct, p.nearness = p.cover.sum(), q.nearness(p.tokens)
}

// naming is how much more the words of a subject count, by how fully the question gives it.
func (q *question) naming(subject phrase) float64 {
	if q.namesWhole(subject) {
		return namedSubject
	}
	share := float64(subject.shared(q.tokens)) / float64(len(subject))
	return partlyNamedSubject * share * share
}

// namesWhole reports whether the question gives a name, and not just as a part of a longer one.
func (q *question) namesWhole(name phrase) bool {
	at := q.tokens.index(name)
	if at < 0 {
		return false
	}
	common := len(name) == 1 && (textsearch.StopWord(name[0].term) || q.tokens[at].letters == lower &&
		slices.ContainsFunc(q.tokens[1:], func(t token) bool { return t.letters == capital }))
	return !common && !q.tokens.inLongerName(span{at, at + len(name)})
}
