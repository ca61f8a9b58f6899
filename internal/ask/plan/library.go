package plan

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/plan/wording"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/text/search"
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

// library is the examples that pass the checker under one schema. Its index and model are made on first use.
type library struct {
	schema   graph.Schema
	examples []example
	// byWording finds the user's own examples by their words, with and without their names.
	byWording map[string][]int
	index     *search.Index
	wording   func() *wording.Model
}

func newLibrary(schema graph.Schema, env program.Env, own []graph.Program) *library {
	l := &library{schema: schema, byWording: map[string][]int{}}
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
	l.index, l.wording = l.newIndex(), sync.OnceValue(l.train)
	return l
}

func wordingKey(words []string) string { return strings.Join(words, " ") }

// recall returns the user's own program for a question that differs from its question at most in the names. A saved
// one outranks those learnt, which must agree.
func (l *library) recall(q *question) (found program.Program, from *graph.Program) {
	for n, words := range [][]string{wordsOf(q.text), q.words} {
		var chosen *example
		agreed := true
		for _, i := range l.byWording[wordingKey(words)] {
			switch e := &l.examples[i]; {
			case chosen == nil || e.own.Name != "":
				chosen = e
			case chosen.own.Name == "" && chosen.steps.encode() != e.steps.encode():
				agreed = false
			}
		}
		switch {
		case chosen == nil || !agreed && chosen.own.Name == "":
		case n == 0:
			return chosen.program, chosen.own
		default:
			return readable(chosen.steps.bind(q, l.schema)), chosen.own
		}
	}
	return program.Program{}, nil
}

// terms are a question's stems and their pairs, so that word order counts.
func terms(words []string) []string {
	var all []string
	previous := "^"
	for _, word := range words {
		stem := search.Stem(word)
		all, previous = append(all, stem, previous+"+"+stem), stem
		if letters := []rune(word); len(letters) > 4 {
			all = append(all, string(letters[:5])+"~")
		}
	}
	return all
}

func (l *library) newIndex() *search.Index {
	index := &search.Index{Terms: func(text string) []string { return terms(strings.Fields(text)) }}
	for _, e := range l.examples {
		index.Texts = append(index.Texts, strings.Join(e.words, " "))
	}
	// Questions under way may still use a library that has been replaced, so the collector closes its index.
	runtime.AddCleanup(l, func(index *search.Index) { _ = index.Close() }, index)
	return index
}

// similar returns examples with different steps that would pass the checker for the question's entities, best first.
func (l *library) similar(q *question, env program.Env, limit int) ([]example, error) {
	hits, err := l.index.Search(terms(q.words), 100)
	if err != nil {
		return nil, fmt.Errorf("search the examples: %w", err)
	}
	var found []example
	for _, hit := range hits {
		e := l.examples[hit.Position]
		if len(found) == limit || e.slots > len(q.slots) || e.slots == 0 && len(q.slots) > 0 && len(found) > 0 ||
			slices.ContainsFunc(found, func(f example) bool { return f.steps.encode() == e.steps.encode() }) {
			continue
		}
		if _, err := program.Check(e.steps.bind(q, l.schema), l.schema, env); err == nil {
			found = append(found, e)
		}
	}
	return found, nil
}

// around splits the words of a question at its only entity.
func around(words []string) (wording.Question, bool) {
	i := slices.IndexFunc(words, isSlot)
	if i < 0 || slices.ContainsFunc(words[i+1:], isSlot) {
		return wording.Question{}, false
	}
	return wording.Question{Before: words[:i], After: words[i+1:]}, true
}

func (l *library) train() *wording.Model {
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
