// Package shortlist learns the patterns of labelled samples, with no model, and lists the likely triples of a
// sentence. A model too weak to copy names can still choose among them.
package shortlist

import (
	"cmp"
	"slices"
	"sync"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/sentence"
	"github.com/relata/relata/pipeline/internal/ground"
)

const (
	// Fewer labelled sentences than minLines teach too little. More than maxTrained tokens take too long.
	minLines   = 100
	maxTrained = 200_000
	folds      = 4
	// A list holds the triples with minChance, up to maxListed a sentence, or failing those the likeliest.
	minChance = 0.15
	maxListed = 6
)

// List is trained on first use, and is safe for concurrent use.
type List struct{ trained func() *model }

// New prepares to learn from the samples, other than those with a hidden text.
func New(v *ground.Vocabulary, samples []graph.Sample, hidden func(text string) bool) *List {
	return &List{trained: sync.OnceValue(func() *model {
		return train(v, slices.DeleteFunc(slices.Clone(samples), func(s graph.Sample) bool { return hidden(s.Text) }))
	})}
}

type model struct {
	vocabulary *ground.Vocabulary
	kinds      []string
	// predicates starts with "", for none.
	predicates []string
	tagger     tagger
	relations  *linear
}

// labelled is a line of a sample.
type labelled struct {
	line
	mentions []mention
	// facts maps a subject and an object to a predicate.
	facts map[[2]span]int
}

func intern(list *[]string, name string) int {
	if !slices.Contains(*list, name) {
		*list = append(*list, name)
	}
	return slices.Index(*list, name)
}

func (m *model) label(text string, triples []graph.Triple) labelled {
	l := labelled{line: tokenize(text), facts: map[[2]span]int{}}
	note := func(places []span, kind string) {
		for _, at := range places {
			if !slices.ContainsFunc(l.mentions, func(known mention) bool { return known.span == at }) {
				l.mentions = append(l.mentions, mention{span: at, kind: intern(&m.kinds, kind)})
			}
		}
	}
	for _, t := range triples {
		subjects, objects := l.find(t.Subject), l.find(t.Object)
		note(subjects, t.SubjectType)
		note(objects, t.ObjectType)
		for _, s := range subjects {
			for _, o := range objects {
				l.facts[[2]span{s, o}] = intern(&m.predicates, t.Predicate)
			}
		}
	}
	// Of names that overlap, the tagger learns the longest.
	slices.SortStableFunc(l.mentions, func(a, b mention) int { return (b.last - b.first) - (a.last - a.first) })
	return l
}

func train(v *ground.Vocabulary, samples []graph.Sample) *model {
	m := &model{vocabulary: v, predicates: []string{""}}
	var lines []labelled
	tokens, stating := 0, 0
	for _, sample := range samples {
		for _, s := range sentence.Split(sample.Text) {
			if tokens < maxTrained {
				l := m.label(sample.Text[s.Start:s.End], sample.Triples)
				lines, tokens, stating = append(lines, l), tokens+len(l.tokens), stating+min(1, len(l.facts))
			}
		}
	}
	// A list would shut out a relation that no sample has.
	unknown := func(r graph.Relation) bool {
		return !slices.ContainsFunc(samples, func(s graph.Sample) bool {
			return slices.ContainsFunc(s.Triples, func(t graph.Triple) bool {
				used, _ := v.Relation(t.Predicate)
				return used.Name == r.Name
			})
		})
	}
	if stating < minLines || slices.ContainsFunc(v.Relations, unknown) {
		return nil
	}
	// Pairs are learnt from the mentions of taggers that never saw the line, so that they are as flawed as in use.
	m.relations = newLinear(len(m.predicates), 0.1)
	var examples []example
	for fold := range folds {
		from, to := fold*len(lines)/folds, (fold+1)*len(lines)/folds
		t := trainTagger(slices.Concat(lines[:from], lines[to:]), len(m.kinds))
		for _, l := range lines[from:to] {
			mentions := t.mentions(l.line)
			pairs(mentions, func(subject, object mention) {
				rows := m.relations.resolve(l.pairFeatures(subject, object, mentions), true)
				examples = append(examples, example{rows, l.facts[[2]span{subject.span, object.span}]})
			})
		}
	}
	m.relations.fit(examples)
	m.tagger = trainTagger(lines, len(m.kinds))
	return m
}

// choice is a triple and its chance.
type choice struct {
	subject, object mention
	predicate       int
	chance          float64
}

func (m *model) choices(l line) (all []choice) {
	mentions := m.tagger.mentions(l)
	pairs(mentions, func(subject, object mention) {
		p := m.relations.predict(l.pairFeatures(subject, object, mentions))[1:]
		best := slices.Max(p)
		all = append(all, choice{subject, object, 1 + slices.Index(p, best), best})
	})
	slices.SortStableFunc(all, func(a, b choice) int { return cmp.Compare(b.chance, a.chance) })
	return all
}

// For returns the likely triples of a passage's sentences. There are none
// if the samples are too few, or lack one of the relations.
func (l *List) For(sentences []string) (triples []graph.Triple) {
	m := l.trained()
	if m == nil {
		return nil
	}
	var best []graph.Triple
	bestChance := 0.0
	for _, text := range sentences {
		line := tokenize(text)
		var listed []choice
		for _, c := range m.choices(line) {
			if c.chance > bestChance {
				best, bestChance = []graph.Triple{m.triple(line, c)}, c.chance
			}
			if len(listed) == maxListed || c.chance < minChance {
				break
			}
			if !slices.ContainsFunc(listed, c.rivals) {
				listed, triples = append(listed, c), append(triples, m.triple(line, c))
			}
		}
	}
	if len(triples) == 0 {
		return best
	}
	return triples
}

// rivals reports whether two choices cut the same words in different ways.
func (c choice) rivals(other choice) bool {
	for _, a := range []span{c.subject.span, c.object.span} {
		for _, b := range []span{other.subject.span, other.object.span} {
			if a != b && a.overlaps(b) {
				return true
			}
		}
	}
	return false
}

// triple keeps the guessed types unless the relation forbids them.
func (m *model) triple(l line, c choice) graph.Triple {
	t := graph.Triple{Subject: l.written(c.subject.span), Predicate: m.predicates[c.predicate],
		Object: l.written(c.object.span)}
	guessed := graph.Arguments{Subject: m.kinds[c.subject.kind], Object: m.kinds[c.object.kind]}
	relation, _ := m.vocabulary.Relation(t.Predicate)
	if len(relation.Arguments) == 0 || slices.Contains(relation.Arguments, guessed) {
		t.SubjectType, t.ObjectType = guessed.Subject, guessed.Object
	}
	return t
}
