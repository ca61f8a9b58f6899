package score

import (
	"slices"
	"strings"
	"unicode"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract/memory"
	"github.com/relata/relata/internal/text/names"
)

// Names holds the names in some samples, by the role that they play.
type Names map[role][]string

type role struct {
	predicate, kind string
	object          bool
}

func roles(t graph.Triple) [2]role {
	return [2]role{{t.Predicate, t.SubjectType, false}, {t.Predicate, t.ObjectType, true}}
}

// NewNames collects the names.
func NewNames(samples []graph.Sample) Names {
	pool := Names{}
	for _, sample := range samples {
		for _, t := range sample.Triples {
			r := roles(t)
			pool[r[0]], pool[r[1]] = append(pool[r[0]], t.Subject), append(pool[r[1]], t.Object)
		}
	}
	return pool
}

// Swap replaces one of a triple's names, in the text and in all its triples, with another that plays the same role.
// The seed picks which. It fails if the name is a part of another, or if there is nothing to swap it for.
func (n Names) Swap(sample graph.Sample, at int, object bool, seed uint64) (graph.Sample, bool) {
	t := sample.Triples[at]
	old, pool := t.Subject, n[roles(t)[0]]
	if object {
		old, pool = t.Object, n[roles(t)[1]]
	}
	finder := names.NewFinder(sample.Text)
	places := finder.All(old)
	tangled := func(name string) bool {
		a, b := names.Fold(name), names.Fold(old)
		return a != b && (strings.Contains(a, b) || strings.Contains(b, a))
	}
	if len(places) == 0 || len(pool) == 0 ||
		slices.ContainsFunc(sample.Triples, func(t graph.Triple) bool { return tangled(t.Subject) || tangled(t.Object) }) {
		return sample, false
	}
	const tries = 20
	for i := range uint64(tries) {
		name := pool[(seed+i)%uint64(len(pool))]
		if len(finder.All(name)) > 0 {
			continue
		}
		for _, place := range slices.Backward(places) {
			sample.Text = sample.Text[:place.Start] + name + sample.Text[place.End:]
		}
		sample.Triples = slices.Clone(sample.Triples)
		for j := range sample.Triples {
			for _, side := range []*string{&sample.Triples[j].Subject, &sample.Triples[j].Object} {
				if names.Fold(*side) == names.Fold(old) {
					*side = name
				}
			}
		}
		return sample, true
	}
	return sample, false
}

// Negate denies the words that run from one of a triple's names to the other, in Chinese or else in English. The rest
// is left out, as denying a whole sentence leaves its asides standing. It fails if the names are far apart.
func Negate(text string, t graph.Triple) (string, bool) {
	const maxGap = 60
	quote, between := memory.Around(text, t)
	if len(between) > maxGap || !strings.ContainsFunc(between, unicode.IsLetter) {
		return "", false
	}
	finder := names.NewFinder(quote)
	for _, clause := range []string{t.Subject + between + t.Object, t.Object + between + t.Subject} {
		if len(finder.All(clause)) == 0 {
			continue
		}
		if strings.ContainsFunc(between, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
			return "所谓" + clause + "，并不属实。", true
		}
		return "It is not true that " + clause + ".", true
	}
	return "", false
}
