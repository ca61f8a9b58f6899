package patterns

import (
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract/ground"
	"github.com/relata/relata/internal/text/sentence"
)

const (
	// More tokens than maxTrained take too long.
	maxTrained = 200_000
	folds      = 4
)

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

// corpus is the labelled lines of some samples, and a model that has their names for things but no weights yet.
type corpus struct {
	blank model
	lines []labelled
	// stating counts the lines that hold both names of a triple.
	stating int
	// complete is set if every relation of the schema has a sample.
	complete bool
}

func newCorpus(v *ground.Vocabulary, samples []graph.Sample) *corpus {
	c := &corpus{blank: model{vocabulary: v, predicates: []string{""}}}
	tokens, used := 0, map[string]bool{}
	for _, sample := range samples {
		for _, t := range sample.Triples {
			relation, _ := v.Relation(t.Predicate)
			used[relation.Name] = true
		}
		for _, s := range sentence.Split(sample.Text) {
			if tokens < maxTrained {
				l := c.blank.label(sample.Text[s.Start:s.End], sample.Triples)
				c.lines, tokens, c.stating = append(c.lines, l), tokens+len(l.tokens), c.stating+min(1, len(l.facts))
			}
		}
	}
	c.complete = !slices.ContainsFunc(v.Relations, func(r graph.Relation) bool { return !used[r.Name] })
	return c
}

func (c *corpus) train() *model {
	m, lines := c.blank, c.lines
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
	return &m
}
