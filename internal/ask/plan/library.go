// Package plan finds a program for a question with no model: a saved or learnt one, or one that its wording suggests.
package plan

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/plan/wording"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/ask/search"
)

// The wording model needs minWordings examples, and takes the latest maxWordings: each process trains it anew.
const (
	minWordings = 20
	maxWordings = 3000
)

// example is a question without its names, and the steps that answer it.
type example struct {
	question string
	words    []string
	slots    int
	steps    steps
	// own is set for a saved or learnt program, which is then also kept whole.
	own     *graph.Program
	program program.Program
}

// Library is the examples that pass the checker under one schema. Its wording model is made on first use.
type Library struct {
	schema   graph.Schema
	examples []example
	// byWording finds the user's own examples by their words, with and without their names.
	byWording map[string][]int
	wording   func() *wording.Model
}

// Cache keeps a Library until what it was made from changes. It keeps no answers. The zero value is ready, and it is
// safe for concurrent use.
type Cache struct {
	mu      sync.Mutex
	library *Library
	from    libraryKey
}

type libraryKey struct {
	schema     graph.Schema
	examples   []graph.Program
	model, web bool
}

// Library returns the library of a user's own programs, which come oldest first.
func (c *Cache) Library(schema graph.Schema, env program.Env, own []graph.Program) *Library {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := libraryKey{schema, own, env.Writer != nil, env.Web != nil}
	if c.library == nil || !reflect.DeepEqual(key, c.from) {
		c.library, c.from = newLibrary(schema, env, own), key
	}
	return c.library
}

func newLibrary(schema graph.Schema, env program.Env, own []graph.Program) *Library {
	l := &Library{schema: schema, byWording: map[string][]int{}}
	for i, saved := range own {
		parsed, err := program.Parse(saved.Text)
		if err == nil {
			_, err = program.Check(parsed, schema, env)
		}
		if err != nil || saved.Question == "" {
			continue // it serves again once the graph has its relations
		}
		q, s := abstract(saved.Question, parsed)
		for _, words := range [][]string{q.words, wordsOf(saved.Question)} {
			l.byWording[wordingKey(words)] = append(l.byWording[wordingKey(words)], len(l.examples))
		}
		l.examples = append(l.examples, example{q.masked, q.words, len(q.slots), s, &own[i], parsed})
	}
	l.examples = append(l.examples, builtins(schema)...)
	l.wording = sync.OnceValue(l.train)
	return l
}

func wordingKey(words []string) string { return strings.Join(words, " ") }

// Recall returns the user's own program for a question that differs from its question at most in the names. A saved
// one outranks those learnt, which must agree.
func (l *Library) Recall(q *Question) (found program.Program, from *graph.Program) {
	q.unlink(l)
	for n, words := range [][]string{wordsOf(q.text), q.words} {
		var chosen *example
		agreed := true
		for _, i := range l.byWording[wordingKey(words)] {
			switch e := &l.examples[i]; {
			case chosen == nil || e.own.Name != "":
				chosen = e
			case chosen.own.Name == "" && chosen.steps.String() != e.steps.String():
				agreed = false
			}
		}
		switch {
		case chosen == nil || !agreed && chosen.own.Name == "":
		case n == 0:
			return q.settle(chosen.program), chosen.own
		default:
			return q.settle(readable(chosen.steps.bind(q, l.schema))), chosen.own
		}
	}
	return program.Program{}, nil
}

// Suggest returns a program that accounts for every word of a question, by learnt wording, by the relations' names or
// by an example that differs only in its numbers. Its rules are cruder than any capable model.
func (l *Library) Suggest(q *Question, env program.Env) (program.Program, bool) {
	q.unlink(l)
	found := l.interpret(q, env)
	if found == nil {
		var fitting []example
		for _, e := range l.examples {
			if adapted, fits := e.adapt(q); fits && l.passes(adapted, q, env) {
				e.steps = adapted
				fitting = append(fitting, e)
			}
		}
		if len(fitting) == 0 {
			return program.Program{}, false
		}
		sortByLikeness(fitting, q.masked)
		found = fitting[0].steps
	}
	return readable(found.bind(q, l.schema)), true
}

// Similar returns the user's own programs whose questions are most like this one, each with different steps.
func (l *Library) Similar(q *Question, limit int) (found []graph.Program) {
	own := slices.DeleteFunc(slices.Clone(l.examples), func(e example) bool {
		return e.own == nil || !slices.ContainsFunc(e.words, func(word string) bool {
			return meaningful(word) && slices.ContainsFunc(q.words, func(asked string) bool { return akin(word, asked) })
		})
	})
	sortByLikeness(own, q.masked)
	seen := map[string]bool{}
	for _, e := range own {
		if len(found) < limit && !seen[e.steps.String()] {
			found, seen[e.steps.String()] = append(found, *e.own), true
		}
	}
	return found
}

func sortByLikeness(examples []example, question string) {
	texts, scores := make([]string, len(examples)), map[string]float64{}
	for i, e := range examples {
		texts[i] = e.question
	}
	for i, score := range search.Scores(question, texts) {
		scores[texts[i]] = score
	}
	slices.SortStableFunc(examples, func(a, b example) int { return cmp.Compare(scores[b.question], scores[a.question]) })
}

// around splits the words of a question at its only entity.
func around(words []string) (wording.Question, bool) {
	i := slices.IndexFunc(words, isSlot)
	if i < 0 || slices.ContainsFunc(words[i+1:], isSlot) {
		return wording.Question{}, false
	}
	return wording.Question{Before: words[:i], After: words[i+1:]}, true
}

func (l *Library) train() *wording.Model {
	var samples []wording.Sample
	for _, e := range l.examples {
		if q, ok := around(e.words); ok && e.own != nil && len(e.steps.path()) == len(e.steps) {
			samples = append(samples, wording.Sample{Question: q, Path: e.steps.path()})
		}
	}
	if len(samples) < minWordings {
		samples = nil
	}
	return wording.Train(samples[max(0, len(samples)-maxWordings):])
}
