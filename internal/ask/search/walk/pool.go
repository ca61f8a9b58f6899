package walk

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store"
)

// passage is one that a walk has read, with what it has learnt of it.
type passage struct {
	graph.Passage
	tokens   phrase
	subjects []phrase

	// nearness is that of each token to the question's words.
	nearness []float64

	cover  cover
	direct float64 // the cover's sum
	// complete is set if it has every word of the question, and named if the question names its subject.
	complete bool
	named    phrase
	// alias is set if it has an entity of the question only under another name.
	alias *alias
	// meaning is from 0 to 1, by its rank among the passages whose vectors are most like the question's.
	meaning float64

	links  []link
	picked bool
}

// place identifies a passage, however it was found.
type place struct {
	document graph.DocumentID
	start    int
}

// lookUp is Index.Holding, and asks for nothing twice.
func (w *walk) lookUp(ctx context.Context, phrases []store.Phrase, limit int) ([]store.Postings, error) {
	var missing []store.Phrase
	for _, p := range phrases {
		if _, known := w.postings[p]; !known && !slices.Contains(missing, p) {
			missing = append(missing, p)
		}
	}
	if len(missing) > 0 {
		found, err := w.index.Holding(ctx, missing, limit)
		if err != nil {
			return nil, err
		}
		for i, p := range missing {
			w.postings[p] = found[i]
		}
	}
	all := make([]store.Postings, len(phrases))
	for i, p := range phrases {
		all[i] = w.postings[p]
	}
	return all, nil
}

// promise estimates from the index alone which passages are worth reading.
type promise map[store.PassageID]float64

// add counts postings that were cut for little, since which passages they hold is chance.
func (p promise) add(postings store.Postings, weight float64) {
	if postings.Cut() {
		weight /= 100
	}
	for _, id := range postings.IDs {
		p[id] += weight
	}
}

// gather reads the passages that the question's own words and names point to.
func (w *walk) gather(ctx context.Context, n int) error {
	q := &w.question
	hopes := promise{}
	for _, t := range q.terms[:q.words] {
		if !t.postings.Cut() || len(hopes) < n {
			hopes.add(t.postings, t.weight)
		}
	}
	lookups, of := q.otherForms()
	weights := make([]float64, len(of))
	for i, asked := range of {
		weights[i] = otherForm * q.terms[asked].weight
	}
	for _, name := range q.names {
		lookups, weights = append(lookups, store.Phrase{Words: name}), append(weights, 0)
	}
	// Words that are each common may be rare together.
	lookups, weights = append(lookups, store.Phrase{Words: q.text}), append(weights, 0)
	found, err := w.lookUp(ctx, lookups, commonTerm)
	if err != nil {
		return err
	}
	var openings []store.Phrase
	for i, postings := range found {
		hopes.add(postings, cmp.Or(weights[i], w.rarity(postings.Count)))
		w.narrowed = w.narrowed || weights[i] == 0 && postings.Count > 0 && !postings.Cut()
		if weights[i] == 0 && postings.Count > 1 && !postings.Cut() {
			openings = append(openings, store.Phrase{Words: lookups[i].Words, Opening: true})
		}
	}
	if found, err = w.lookUp(ctx, openings, commonName); err != nil {
		return err
	}
	for _, postings := range found {
		hopes.add(postings, w.rarity(postings.Count))
	}
	return w.read(ctx, hopes, n)
}

// onlyCommon reports whether the index could not narrow the search, because every word is in very many passages.
func (q *question) onlyCommon() bool {
	cut := false
	for _, t := range q.terms[:q.words] {
		if t.postings.Count > 0 && !t.postings.Cut() {
			return false
		}
		cut = cut || t.postings.Cut()
	}
	return cut
}

// read adds to the pool the n most promising passages that it lacks.
func (w *walk) read(ctx context.Context, hopes promise, n int) error {
	maps.DeleteFunc(hopes, func(id store.PassageID, _ float64) bool { return w.fetched[id] })
	type hope struct {
		id    store.PassageID
		value float64
	}
	var best []hope
	for id, value := range hopes {
		next := hope{id, value}
		if len(best) == n && value < best[n-1].value {
			continue
		}
		at, _ := slices.BinarySearchFunc(best, next, func(a, b hope) int {
			return cmp.Or(cmp.Compare(b.value, a.value), cmp.Compare(a.id, b.id))
		})
		best = slices.Insert(best, at, next)
		best = best[:min(n, len(best))]
	}
	if len(best) == 0 {
		return nil
	}
	ids := make([]store.PassageID, len(best))
	for i, h := range best {
		ids[i], w.fetched[h.id] = h.id, true
	}
	passages, err := w.index.Read(ctx, ids)
	for _, p := range passages {
		w.admit(p)
	}
	return err
}

// admit returns the pool's entry for a passage, which it makes if need be.
func (w *walk) admit(found graph.Passage) *passage {
	at := place{found.Document, found.Start}
	if w.byPlace[at] == nil {
		p := &passage{Passage: found, tokens: w.lexicon.tokens(found.Text)}
		p.subjects = subjects(p.tokens)
		w.byPlace[at], w.pool = p, append(w.pool, p)
	}
	return w.byPlace[at]
}

// score matches the passages that are new to the pool against the question.
func (w *walk) score() {
	if w.usualLength == 0 {
		for _, p := range w.pool {
			w.usualLength += float64(1+len(p.tokens)) / float64(len(w.pool))
		}
	}
	for _, p := range w.pool {
		if p.cover == nil {
			w.question.match(p, w.usualLength)
		}
	}
}
