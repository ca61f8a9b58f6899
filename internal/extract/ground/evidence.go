package ground

import (
	"slices"
	"sort"

	"github.com/relata/relata/graph"
)

// maxEvidence is the most sentences and context lines that a claim may cite.
const maxEvidence = 3

// evidence is the sentences and context lines chosen for a claim.
type evidence struct {
	sentences, context []int
	// joined lists the sentences that a name runs on from. Each is quoted together with the next.
	joined []int
}

// add takes in the place if there is room for it.
func (e *evidence) add(at place) bool {
	list := &e.sentences
	if at.inContext {
		list = &e.context
	}
	size := len(e.sentences) + len(e.context)
	for i := at.first; i <= at.last; i++ {
		if !slices.Contains(*list, i) {
			size++
		}
	}
	if size > maxEvidence {
		return false
	}
	for i := at.first; i <= at.last; i++ {
		if position, found := slices.BinarySearch(*list, i); !found {
			*list = slices.Insert(*list, position, i)
		}
		if i < at.last {
			e.joined = append(e.joined, i)
		}
	}
	return true
}

func (e *evidence) spans(p *Passage) []graph.Span {
	spans := make([]graph.Span, 0, len(e.sentences))
	for _, i := range e.sentences {
		if slices.Contains(e.joined, i-1) {
			spans[len(spans)-1].End = p.Sentences[i].End
		} else {
			spans = append(spans, p.Sentences[i])
		}
	}
	return spans
}

// within returns the places that touch one of the sentences, and those in the context.
func within(places []place, sentences []int) []place {
	var inside []place
	for _, at := range places {
		if at.inContext || slices.ContainsFunc(sentences, func(i int) bool { return at.first <= i && i <= at.last }) {
			inside = append(inside, at)
		}
	}
	return inside
}

// mention is a name as the model gave it, with its places.
type mention struct {
	name   string
	places []place
}

// choose picks a place for each name and the evidence that holds both: the cited sentences, or else the closest.
func choose(subject, object mention, cited []int) (s, o place, e evidence, ok bool) {
	subjects, objects := within(subject.places, cited), within(object.places, cited)
	trusted := len(subjects) > 0 && len(objects) > 0
	if !trusted {
		subjects, objects = subject.places, object.places
	}
	s, o = closest(preferExact(subjects, subject.name), preferExact(objects, object.name), cited)
	if !e.add(s) || !e.add(o) {
		return s, o, e, false
	}
	for _, i := range cited {
		// A cited sentence with one of the names is likely the one that states the fact, with a pronoun for the other.
		holds := func(at place) bool { return !at.inContext && at.first == i }
		if trusted || slices.ContainsFunc(subject.places, holds) || slices.ContainsFunc(object.places, holds) {
			e.add(place{first: i, last: i})
		}
	}
	return s, o, e, len(e.sentences) > 0
}

// closest returns the two places with the fewest sentences between them; of equals, those nearest the citation.
func closest(subjects, objects []place, cited []int) (s, o place) {
	anchor := 0
	if len(cited) > 0 {
		anchor = cited[0]
	}
	var best []int
	consider := func(a, b place) {
		cost := []int{max(a.last, b.last) - min(a.first, b.first), 0}
		for _, at := range []place{a, b} {
			if at.inContext {
				cost[0] = 0
			} else {
				cost[1] += max(at.first-anchor, anchor-at.first)
			}
		}
		if best == nil || slices.Compare(cost, best) < 0 {
			s, o, best = a, b, append(best[:0], cost...)
		}
	}
	for _, a := range subjects {
		near := a.first
		if a.inContext {
			near = anchor
		}
		next := sort.Search(len(objects), func(i int) bool { return objects[i].first >= near })
		for _, b := range objects[max(0, next-1):min(len(objects), next+1)] {
			consider(a, b)
		}
	}
	return s, o
}
