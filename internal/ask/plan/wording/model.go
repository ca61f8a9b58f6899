// Package wording learns how questions word a chain of relations, so that a program can be suggested for a
// combination that no learnt question has.
//
// A question is read outward from its entity. Each hop takes the next words on one side, and the last takes all that
// is left. Words score relations, and the words at which a hop begins score the order. Where the hops begin is never
// labelled: the model is a conditional random field, summed over all the ways to cut a question. It holds no rule of
// any language.
package wording

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/relata/relata/internal/text/names"
)

// Hop is a relation, followed "out" or "in".
type Hop struct{ Relation, Direction string }

// Question is the folded words before and after an entity's name.
type Question struct{ Before, After []string }

// Sample is a question and the hops that answer it.
type Sample struct {
	Question
	Path []Hop
}

const (
	// maxSide is the most words on one side of the entity; the work grows with its cube.
	maxSide = 24
	epochs  = 5
	// The relations' own frequencies learn slowly, so that a rare one is not outweighed where a word names it.
	rate     = 0.5
	biasRate = 0.1
	// cueWeight is how much a word must favour a relation to count as a word for it, and how far behind its best.
	cueWeight = 1.0
	// nameWeight is shared among the words of a relation's name.
	nameWeight = 3.0
)

// Model reads questions. It is safe for concurrent use.
type Model struct {
	hops   []Hop
	counts map[string]int
	// words holds a weight for each hop, and then one for taking the hop twice, as "grand" does.
	words  map[string][]weight
	shapes map[string]*weight
}

// weight is trained by AdaGrad.
type weight struct{ value, squares, gradient float64 }

func (w *weight) step(rate float64) {
	if w.gradient != 0 {
		w.squares += w.gradient * w.gradient
		w.value += rate * w.gradient / math.Sqrt(w.squares+0.1)
		w.gradient = 0
	}
}

// Train gives the same model for the same samples in the same order.
func Train(samples []Sample) *Model {
	m := &Model{counts: map[string]int{}, words: map[string][]weight{}, shapes: map[string]*weight{}}
	for _, s := range samples {
		for _, word := range slices.Concat(s.Before, s.After) {
			m.counts[word]++
		}
		for _, hop := range s.Path {
			if !slices.Contains(m.hops, hop) {
				m.hops = append(m.hops, hop)
			}
		}
	}
	// A relation's own name is a word for it, before any question says so.
	for k, hop := range m.hops {
		words := names.Terms(hop.Relation)
		for _, word := range words {
			m.appendWord(nil, word, true)[0][k].value = nameWeight / float64(len(words))
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	lattices := m.lattices(samples)
	fit(lattices, random)
	fit(append(lattices, m.lattices(recombine(lattices, random))...), random)
	return m
}

func (m *Model) lattices(samples []Sample) (lattices []*lattice) {
	for _, s := range samples {
		s.Before, s.After = m.split(s.Before), m.split(s.After)
		if l := m.lattice(s.Question, true); l != nil && len(s.Path) > 0 {
			for _, hop := range s.Path {
				l.gold = append(l.gold, slices.Index(m.hops, hop))
			}
			l.sample, lattices = s, append(lattices, l)
		}
	}
	return lattices
}

func fit(lattices []*lattice, random *rand.Rand) {
	var scratch scores
	for range epochs {
		random.Shuffle(len(lattices), func(i, j int) { lattices[i], lattices[j] = lattices[j], lattices[i] })
		for _, l := range lattices {
			l.learn(&scratch)
		}
	}
}

// recombine makes shorter and longer questions, by taking out a first hop's words or putting another's before them.
// Without these, samples of one length would teach that length.
func recombine(lattices []*lattice, random *rand.Rand) (made []Sample) {
	var scratch scores
	var seen [2][]Sample // first hops, by their side
	for i, l := range lattices {
		first, ok := l.firstHop(&scratch)
		if !ok {
			continue
		}
		s, cut := l.sample, len(l.sample.Before)-first.end[left]
		hop := Sample{Question{s.Before[cut:], s.After[:first.end[right]]}, s.Path[:1]}
		seen[first.kind] = append(seen[first.kind], hop)
		if i%3 == 0 {
			made = append(made, Sample{Question{s.Before[:cut], s.After[first.end[right]:]}, s.Path[1:]})
			continue
		}
		inner := seen[first.kind][random.IntN(len(seen[first.kind]))]
		made = append(made, Sample{
			Question{slices.Concat(s.Before, inner.Before), slices.Concat(inner.After, s.After)},
			slices.Concat(inner.Path, s.Path),
		})
	}
	return made
}

// split parts a word from a commoner one that it starts or ends with, as in grand-son.
func (m *Model) split(words []string) []string {
	var parts []string
	for _, word := range words {
		cut, longest := 0, 2
		for i := range word {
			head, tail := word[:i], word[i:]
			for _, pair := range [][2]string{{head, tail}, {tail, head}} {
				known, rest := utf8.RuneCountInString(pair[0]), utf8.RuneCountInString(pair[1])
				if known > longest && rest > 3 && m.counts[pair[0]] > 2*m.counts[word] {
					cut, longest = i, known
				}
			}
		}
		if cut > 0 {
			parts, word = append(parts, word[:cut]), word[cut:]
		}
		parts = append(parts, word)
	}
	return parts
}

// Knows reports whether learnt questions have the word, or each of its parts.
func (m *Model) Knows(word string) bool {
	return !slices.ContainsFunc(m.split([]string{word}), func(part string) bool { return m.words[part] == nil })
}

// Cues reports whether a word, or a part of it, stands for a relation in learnt questions.
func (m *Model) Cues(word, relation string) bool {
	for _, part := range m.split([]string{word}) {
		weights, top := m.words[part], 0.0
		weights = weights[:max(0, len(weights)-1)]
		for _, w := range weights {
			top = max(top, w.value)
		}
		for i, w := range weights {
			if m.hops[i].Relation == relation && w.value > max(cueWeight, top-cueWeight) {
				return true
			}
		}
	}
	return false
}

// Read returns the likeliest path for a question and its probability, or nil if the question is too long.
func (m *Model) Read(q Question) (path []Hop, probability float64) {
	l := m.lattice(Question{m.split(q.Before), m.split(q.After)}, false)
	if l == nil {
		return nil, 0
	}
	best, probability := l.best()
	for _, label := range best {
		path = append(path, m.hops[label])
	}
	return path, probability
}

// wordFeatures returns each word's weights: its own, its stem's, and those of the pair that it ends.
func (m *Model) wordFeatures(words []string, grow bool) [][][]weight {
	features := make([][][]weight, len(words))
	for i, word := range words {
		keys := []string{word}
		if letters := []rune(word); len(letters) > 4 {
			keys = append(keys, string(letters[:5])+"~")
		}
		if i > 0 {
			keys = append(keys, words[i-1]+" "+word)
		}
		for _, key := range keys {
			features[i] = m.appendWord(features[i], key, grow)
		}
	}
	return features
}

func (m *Model) appendWord(features [][]weight, key string, grow bool) [][]weight {
	if m.words[key] == nil && grow {
		m.words[key] = make([]weight, len(m.hops)+1)
	}
	if m.words[key] == nil {
		return features
	}
	return append(features, m.words[key])
}

func (m *Model) shapeFeatures(grow bool, keys ...[]string) (features []*weight) {
	for _, parts := range keys {
		key := strings.Join(parts, "\n")
		if m.shapes[key] == nil && grow {
			m.shapes[key] = &weight{}
		}
		if m.shapes[key] != nil {
			features = append(features, m.shapes[key])
		}
	}
	return features
}
