package score

import (
	"slices"

	"github.com/relata/relata/graph"
)

// respell gives each prediction that is a label under other names the label's own. Several for one label count once.
func respell(gold graph.Sample, predicted []graph.Triple) []graph.Triple {
	entities := map[string][]int{} // by name; several may have one
	for i, e := range gold.Entities {
		for _, name := range append([]string{e.Name}, e.Aliases...) {
			entities[plain(name)] = append(entities[plain(name)], i)
		}
	}
	same := func(a, b string) bool {
		return a == b || slices.ContainsFunc(entities[a], func(i int) bool { return slices.Contains(entities[b], i) })
	}
	labels := map[string][]Key{} // by predicate
	for _, t := range gold.Triples {
		k := KeyOf(t)
		labels[k[1]] = append(labels[k[1]], k)
	}
	respelt := slices.Clone(predicted)
	for i, t := range predicted {
		k := KeyOf(t)
		at := slices.IndexFunc(labels[k[1]], func(label Key) bool { return same(k[0], label[0]) && same(k[2], label[2]) })
		if at >= 0 && !slices.Contains(labels[k[1]], k) {
			respelt[i].Subject, respelt[i].Object = labels[k[1]][at][0], labels[k[1]][at][2]
		}
	}
	return respelt
}
