package patterns

import (
	"cmp"
	"slices"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract/ground"
)

// A triple is likely if it has minChance, up to maxListed a sentence.
const (
	minChance = 0.15
	maxListed = 6
)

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

// propose returns the likely triples of some sentences or, failing those, the likeliest. Doubt is as in reader.Result.
func (m *model) propose(sentences []string) (likely []ground.Proposal, doubt float64) {
	var best ground.Proposal
	for i, text := range sentences {
		line := tokenize(text)
		var listed []choice
		for _, c := range m.choices(line) {
			doubt += c.chance
			fits := len(listed) < maxListed && c.chance >= minChance && !slices.ContainsFunc(listed, c.rivals)
			if !fits && c.chance <= best.Confidence {
				continue
			}
			proposal := ground.Proposal{Triple: m.triple(line, c), Cited: []int{i + 1}}
			if c.chance > best.Confidence {
				best = proposal
			}
			if fits {
				listed, likely = append(listed, c), append(likely, proposal)
			}
		}
	}
	if len(likely) == 0 && best.Complete() {
		likely = []ground.Proposal{best}
	}
	for _, p := range likely {
		doubt += 1 - 2*p.Confidence // it was counted as left out
	}
	return likely, doubt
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
		Object: l.written(c.object.span), Confidence: c.chance}
	guessed := graph.Arguments{Subject: m.kinds[c.subject.kind], Object: m.kinds[c.object.kind]}
	relation, _ := m.vocabulary.Relation(t.Predicate)
	if len(relation.Arguments) == 0 || slices.Contains(relation.Arguments, guessed) {
		t.SubjectType, t.ObjectType = guessed.Subject, guessed.Object
	}
	return t
}
