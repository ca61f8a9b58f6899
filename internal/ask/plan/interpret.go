package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/plan/wording"
	"github.com/relata/relata/internal/ask/program"
)

// sure is the probability from which learnt wording is trusted.
const sure = 0.5

// interpret returns the steps that account for every word of a question: by learnt wording, or else by the relations'
// own names. It returns nil if there are none.
func (l *Library) interpret(q *Question, env program.Env) steps {
	words, ending := ending(q.words)
	sides, ok := around(words)
	if !ok {
		return nil
	}
	model := l.wording()
	fits := func(path []wording.Hop, known func(word string) bool) bool {
		unexplained := func(word string) bool {
			named := slices.ContainsFunc(path, func(h wording.Hop) bool { return wordFor([]string{word}, h.Relation) == 0 })
			return meaningful(word) && !named && !l.namesType(word) && !known(word)
		}
		return len(path) >= max(1, leastHops(q.words)) && !slices.ContainsFunc(words, unexplained) &&
			l.passes(ending(walk(path)), q, env)
	}
	learnt, probability := model.Read(sides)
	if probability >= sure && fits(learnt, model.Knows) {
		return ending(walk(learnt))
	}
	if path := l.literal(q, words, env); fits(path, func(string) bool { return false }) {
		return ending(walk(path))
	}
	// The model always gives some path. Where it is unsure, each hop must have a word, and each word a hop.
	learnt = slices.DeleteFunc(slices.Clone(learnt), func(h wording.Hop) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return meaningful(word) && model.Cues(word, h.Relation) })
	})
	cue := func(word string) bool {
		return slices.ContainsFunc(learnt, func(h wording.Hop) bool { return model.Cues(word, h.Relation) })
	}
	if fits(learnt, cue) {
		return ending(walk(learnt))
	}
	return nil
}

func (l *Library) passes(s steps, q *Question, env program.Env) bool {
	_, err := program.Check(s.bind(q, l.schema), l.schema, env)
	return err == nil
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

func (l *Library) namesType(word string) bool {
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

// Relations returns the relations that a text names in full.
func Relations(schema graph.Schema, text string) (named []graph.Relation) {
	for _, n := range namings(schema, wordsOf(text)) {
		named = append(named, n.relation)
	}
	return named
}

// literal reads an English question that names its relations: first those of "e1's a's b", then those before the
// entity, nearest first, then the rest. The schema's types outrank the grammar on each direction.
func (l *Library) literal(q *Question, words []string, env program.Env) []wording.Hop {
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
			if l.passes(walk(path), q, env) {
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
