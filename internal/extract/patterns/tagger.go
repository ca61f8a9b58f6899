package patterns

import (
	"cmp"
	"slices"
	"strconv"
)

// A token is outside names, begins one, is inside one, ends one, or is one alone.
const (
	outside = iota
	begins
	inside
	ends
	alone
	tags
)

const (
	maxNameTokens = 20
	maxMentions   = 14
	minMention    = 0.03
)

// mention is a likely name in a line.
type mention struct {
	span
	chance float64
	kind   int // an index into the types
}

// tagger finds names with a conditional random field, and then types them.
type tagger struct{ tags, kinds *linear }

func (l line) tokenFeatures(i int) (f features) {
	t := l.at(i)
	f = make(features, 0, 28)
	f.add("bias")
	for d, place := range []string{"-2", "-1", "0", "1", "2"} {
		near := l.at(i + d - 2)
		f.add("word", place, near.word)
		f.add("shape", place, near.shape)
		if d >= 1 && d <= 3 {
			f.add("end3", place, suffix(near.word, 3))
			f.add("end2", place, suffix(near.word, 2))
		}
	}
	before, after := l.at(i-1), l.at(i+1)
	f.add("start", prefix(t.word, 4))
	f.add("length", strconv.Itoa(min(len(t.word), 5)), t.shape, after.shape)
	f.add("before", before.word, t.word)
	f.add("after", t.word, after.word)
	f.add("before shape", before.word, t.shape)
	f.add("shape after", t.shape, after.word)
	f.add("shapes", before.shape, t.shape, after.shape)
	f.add("shapes before", l.at(i-2).shape, before.shape, t.shape)
	f.add("shapes after", t.shape, after.shape, l.at(i+2).shape)
	f.add("two before", l.at(i-2).word, before.word)
	f.add("two after", after.word, l.at(i+2).word)
	return f
}

func (l line) mentionFeatures(s span) (f features) {
	first, last := l.at(s.first), l.at(s.last)
	f.add("bias")
	f.add("name", l.words(s))
	f.add("shapes", l.shapes(s), strconv.Itoa(min(s.last-s.first, 4)))
	f.add("first", first.word)
	f.add("last", last.word)
	f.add("end3", suffix(last.word, 3))
	f.add("end2", suffix(last.word, 2))
	f.add("before", l.at(s.first-1).word)
	f.add("after", l.at(s.last+1).word)
	f.add("two before", l.at(s.first-2).word, l.at(s.first-1).word)
	f.add("two after", l.at(s.last+1).word, l.at(s.last+2).word)
	for i := s.first; i <= s.last; i++ {
		f.add("has", l.at(i).word)
	}
	for d := 1; d <= 3; d++ {
		f.add("left", l.at(s.first-d).word)
		f.add("right", l.at(s.last+d).word)
	}
	return f
}

// lattice sums over the ways to tag a line. Between two tokens a name is either open or not.
type lattice struct {
	local         [][tags]float64
	forward, back [][2]float64 // by gap; the second is with a name open
	scale         []float64    // keeps the sums near 1
}

func (t tagger) lattice(rows [][]int32) lattice {
	n := len(rows)
	x := lattice{make([][tags]float64, n), make([][2]float64, n+1), make([][2]float64, n+1), make([]float64, n)}
	x.forward[0][0] = 1
	for i := range n {
		t.tags.softmax(rows[i], x.local[i][:])
		p, f := x.local[i], x.forward[i]
		closed, open := f[0]*(p[outside]+p[alone])+f[1]*p[ends], f[0]*p[begins]+f[1]*p[inside]
		x.scale[i] = closed + open
		x.forward[i+1] = [2]float64{closed / x.scale[i], open / x.scale[i]}
	}
	x.back[n][0] = 1 / x.forward[n][0]
	for i := n - 1; i >= 0; i-- {
		p, b := x.local[i], x.back[i+1]
		x.back[i] = [2]float64{
			((p[outside]+p[alone])*b[0] + p[begins]*b[1]) / x.scale[i], (p[ends]*b[0] + p[inside]*b[1]) / x.scale[i],
		}
	}
	return x
}

func (x lattice) marginals(i int) []float64 {
	p, f, b, s := x.local[i], x.forward[i], x.back[i+1], x.scale[i]
	return []float64{f[0] * p[outside] * b[0] / s, f[0] * p[begins] * b[1] / s, f[1] * p[inside] * b[1] / s,
		f[1] * p[ends] * b[0] / s, f[0] * p[alone] * b[0] / s}
}

func (t tagger) rows(l line, grow bool) [][]int32 {
	rows := make([][]int32, len(l.tokens))
	for i := range rows {
		rows[i] = t.tags.resolve(l.tokenFeatures(i), grow)
	}
	return rows
}

func trainTagger(lines []labelled, kinds int) tagger {
	t := tagger{tags: newLinear(tags, 0.15), kinds: newLinear(kinds, 0.3)}
	rows, right := make([][][]int32, len(lines)), make([][]int, len(lines))
	var typed []example
	for i, l := range lines {
		rows[i], right[i] = t.rows(l.line, true), make([]int, len(l.tokens))
		for _, m := range l.mentions {
			typed = append(typed, example{t.kinds.resolve(l.mentionFeatures(m.span), true), m.kind})
			stretch := right[i][m.first : m.last+1]
			if slices.Max(stretch) != outside {
				continue
			}
			for j := range stretch {
				stretch[j] = inside
			}
			if stretch[0], stretch[len(stretch)-1] = begins, ends; len(stretch) == 1 {
				stretch[0] = alone
			}
		}
	}
	shuffled(len(lines), func(i int) {
		x := t.lattice(rows[i])
		for j, tag := range right[i] {
			t.tags.update(rows[i][j], x.marginals(j), tag)
		}
	})
	t.kinds.fit(typed)
	return t
}

// mentions returns the likeliest names in a line, which may overlap.
func (t tagger) mentions(l line) (found []mention) {
	x := t.lattice(t.rows(l, false))
	offer := func(s span, chance float64) {
		if chance >= minMention {
			found = append(found, mention{span: s, chance: chance})
		}
	}
	for i := range l.tokens {
		offer(span{i, i}, x.marginals(i)[alone])
		open := x.forward[i][0] * x.local[i][begins] / x.scale[i]
		for j := i + 1; j < min(len(l.tokens), i+maxNameTokens); j++ {
			offer(span{i, j}, open*x.local[j][ends]*x.back[j+1][0]/x.scale[j])
			open *= x.local[j][inside] / x.scale[j]
		}
	}
	slices.SortStableFunc(found, func(a, b mention) int { return cmp.Compare(b.chance, a.chance) })
	found = found[:min(len(found), maxMentions)]
	for i, m := range found {
		p := t.kinds.predict(l.mentionFeatures(m.span))
		found[i].kind = slices.Index(p, slices.Max(p))
	}
	return found
}
