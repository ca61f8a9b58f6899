package ground

import (
	"slices"
	"sort"

	"github.com/relata/relata/graph"
)

// maxEvidence is the most sentences and context lines that may state a claim, and the most that its qualifiers may add.
const maxEvidence = 3

// evidence is the sentences and context lines chosen for a claim.
type evidence struct {
	sentences, context []int
	// joined lists the sentences that a name runs on from. Each is quoted together with the next.
	joined []int
	// naming lists the sentences that are here only to say who is meant.
	naming []int
	room   int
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
	if size > e.room {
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

// spans returns the sentences, and the indexes of those that only name.
func (e *evidence) spans(p *Passage) (spans []graph.Span, naming []int) {
	spans = make([]graph.Span, 0, len(e.sentences))
	for _, i := range e.sentences {
		if slices.Contains(e.joined, i-1) {
			spans[len(spans)-1].End = p.Sentences[i].End
			continue
		}
		if slices.Contains(e.naming, i) {
			naming = append(naming, len(spans))
		}
		spans = append(spans, p.Sentences[i])
	}
	return spans, naming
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

func inSentence(places []place, i int) bool {
	return slices.ContainsFunc(places, func(at place) bool { return !at.inContext && at.first == i })
}

// choose picks a place for each name and the evidence that holds both: the cited sentences, or else the closest.
// Details are the places of the claim's qualifiers.
func choose(subject, object mention, cited []int, details [][]place) (s, o place, e evidence, ok bool) {
	cited = byDetails(subject, object, cited, details)
	subjects, objects := within(subject.places, cited), within(object.places, cited)
	trusted := len(subjects) > 0 && len(objects) > 0
	if !trusted {
		subjects, objects = subject.places, object.places
	}
	s, o = closest(preferExact(subjects, subject.name), preferExact(objects, object.name), cited)
	if e.room = maxEvidence; !e.add(s) || !e.add(o) {
		return s, o, e, false
	}
	uncited := slices.DeleteFunc(slices.Clone(e.sentences), func(i int) bool { return slices.Contains(cited, i) })
	e.room += len(uncited)
	stated := false
	for _, i := range cited {
		// A cited sentence with one of the names is likely the one that states the fact, with a pronoun for the other.
		detailed := slices.ContainsFunc(details, func(places []place) bool { return inSentence(places, i) })
		if trusted || detailed || subject.in(i) || object.in(i) {
			e.add(place{first: i, last: i})
			stated = stated || detailed || s.first != o.first || s.inContext || o.inContext
		}
	}
	if stated {
		e.naming = uncited
	}
	return s, o, e, len(e.sentences) > 0
}

// byDetails prefers to the cited sentences one that has both names and more of the qualifiers: a text may say the same
// of several occasions.
func byDetails(subject, object mention, cited []int, details [][]place) []int {
	held := func(sentences ...int) (n int) {
		for _, places := range details {
			if slices.ContainsFunc(sentences, func(i int) bool { return inSentence(places, i) }) {
				n++
			}
		}
		return n
	}
	most := held(cited...)
	for _, at := range object.places {
		if most == len(details) {
			break
		}
		if n := held(at.first); n > most && !at.inContext && inSentence(subject.places, at.first) {
			most, cited = n, []int{at.first}
		}
	}
	return cited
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
