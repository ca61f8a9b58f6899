package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/plan/wording"
	"github.com/relata/relata/internal/ask/program"
)

// reading is what a question's words suggest without a model. It is shown to the model as one more example, put
// together for this question, and it tells a plan that fits the words from one that answers something else.
type reading struct {
	example
	// whole is set when the reading leaves no word unexplained.
	whole bool
	// depth is how many hops learnt wording expects, which counts those that it has no word for.
	depth int
}

// sure is the probability from which a learnt reading is trusted.
const sure = 0.5

// read prefers learnt wording to the relations' own names.
func (l *library) read(q *question, env program.Env) reading {
	words, ending := ending(q.words)
	sides, ok := around(words)
	if !ok {
		return reading{}
	}
	model := l.wording()
	explained := func(path []wording.Hop, learnt bool) []string {
		return slices.DeleteFunc(slices.Clone(q.words), func(word string) bool {
			named := slices.ContainsFunc(path, func(h wording.Hop) bool { return wordFor([]string{word}, h.Relation) == 0 })
			return meaningful(word) && slices.Contains(words, word) && !named && !l.namesType(word) &&
				(!learnt || !model.Knows(word))
		})
	}
	var best reading
	learnt, probability := model.Read(sides)
	for n, path := range [][]wording.Hop{learnt, l.literal(q, words, env)} {
		depth := 0
		if n == 0 && len(explained(path, true)) < len(q.words) {
			depth = len(path)
		}
		if n == 0 && (probability < sure || depth > 0) {
			// The model always gives some path. Where it is unsure, each hop must have a word.
			path = slices.DeleteFunc(slices.Clone(path), func(h wording.Hop) bool { return !l.worded(q, h.Relation) })
		}
		known := explained(path, n == 0)
		r := reading{whole: len(known) == len(q.words), depth: depth}
		r.words, r.steps = known, ending(walk(path))
		if r.question = q.masked; !r.whole {
			r.question = strings.Join(known, " ") + "?"
		}
		r.whole = r.whole && (n > 0 || probability >= sure) && len(path) >= leastHops(q.words)
		if _, err := program.Check(r.steps.bind(q, l.schema), l.schema, env); len(path) == 0 || err != nil {
			continue
		}
		if best.steps == nil || r.whole && !best.whole {
			best = r
		}
	}
	return best
}

// ending takes out the words that ask for a count or a map, and returns a function that adds those steps.
func ending(words []string) ([]string, func(steps) steps) {
	switch {
	case len(words) > 2 && words[0] == "how" && words[1] == "many":
		return words[2:], func(s steps) steps { return s.then("count") }
	case len(words) > 1 && words[0] == "count":
		return words[1:], func(s steps) steps { return s.then("count") }
	case len(words) > 1 && (words[0] == "map" || words[0] == "plot"):
		return words[1:], func(s steps) steps { return s.then("geocode").then("plot") }
	}
	return words, func(s steps) steps { return s }
}

// worded reports whether the question has a word for the relation: from its name or definition, or a learnt one.
func (l *library) worded(q *question, relation string) bool {
	return slices.ContainsFunc(q.words, func(word string) bool { return l.means(word, relation) })
}

func (l *library) means(word, relation string) bool {
	text := relation
	if i := slices.IndexFunc(l.schema.Relations, func(r graph.Relation) bool { return r.Name == relation }); i >= 0 {
		text += " " + l.schema.Relations[i].Definition
	}
	return wordFor([]string{word}, relation) == 0 || !l.namesType(word) && wordFor([]string{word}, text) == 0 ||
		meaningful(word) && l.wording().Cues(word, relation)
}

func (l *library) namesType(word string) bool {
	return slices.ContainsFunc(l.schema.Types, func(t graph.Type) bool { return wordFor([]string{word}, t.Name) == 0 })
}

// naming is a place where a question gives a relation's name.
type naming struct {
	relation    graph.Relation
	first, last int
}

// namings finds the relations that the words name in full. Of two names that overlap, the longer wins.
func namings(schema graph.Schema, words []string) []naming {
	var content []int
	for i, word := range words {
		if meaningful(word) {
			content = append(content, i)
		}
	}
	var all, found []naming
	for _, r := range schema.Relations {
		name := meaningfulWords(r.Name)
		for i := 0; len(name) > 0 && i+len(name) <= len(content); i++ {
			stretch := content[i : i+len(name)]
			if slices.EqualFunc(stretch, name, func(at int, word string) bool { return akin(words[at], word) }) {
				all = append(all, naming{r, stretch[0], stretch[len(stretch)-1]})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b naming) int { return cmp.Compare(b.last-b.first, a.last-a.first) })
	for _, n := range all {
		if !slices.ContainsFunc(found, func(f naming) bool { return f.first <= n.last && n.first <= f.last }) {
			found = append(found, n)
		}
	}
	return found
}

// literal reads an English question that names its relations: first those of "e1's a's b", then those before the
// entity, nearest first, then the rest. The schema's types outrank the grammar on each direction.
func (l *library) literal(q *question, words []string, env program.Env) []wording.Hop {
	at, found := slices.IndexFunc(words, isSlot), namings(l.schema, words)
	turn := func(n naming) int {
		switch {
		case n.first < at:
			return len(words) + at - n.first
		case words[n.first-1] == "'s":
			return n.first - at
		}
		return 2*len(words) + n.first
	}
	slices.SortFunc(found, func(a, b naming) int { return turn(a) - turn(b) })
	var path []wording.Hop
	for _, n := range found[:min(len(found), maxSteps-2)] {
		path = append(path, wording.Hop{Relation: n.relation.Name, Direction: "out"})
		hop := &path[len(path)-1]
		for _, in := range []bool{n.inward(words, at), !n.inward(words, at)} {
			if hop.Direction = "out"; in && !n.relation.Symmetric {
				hop.Direction = "in"
			}
			if _, err := program.Check(walk(path).bind(q, l.schema), l.schema, env); err == nil {
				break
			}
		}
	}
	return path
}

// inward guesses whether the question asks for the relation's subject.
func (n naming) inward(words []string, entity int) bool {
	name, word, next := wordsOf(n.relation.Name), words[n.last], ""
	if n.last+1 < len(words) {
		next = words[n.last+1]
	}
	final, singular := name[len(name)-1], strings.TrimSuffix(word, "s")
	doer := (strings.HasSuffix(singular, "er") || strings.HasSuffix(singular, "or")) &&
		!slices.ContainsFunc(name, func(own string) bool { return strings.HasPrefix(own, singular) })
	possessed := n.first > entity && words[n.first-1] == "'s"
	switch {
	case doer: // suppliers of e1; but the owner is the object of "owned by"
		return final != "by"
	case possessed || next == "of" && n.first < entity: // e1's spouse; but the capital is the subject of "capital of"
		return final == "of"
	}
	// Who supplies e1, but whom does e1 supply, and what gender is e1.
	in := n.first < entity && !slices.Contains([]string{"is", "are", "was", "were", "do", "does", "did", "has"}, next)
	return in != ((next == "by") != (final == "by"))
}
