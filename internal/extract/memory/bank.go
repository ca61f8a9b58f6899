// Package memory recalls what labels and decisions have taught, for the passages that it bears on.
package memory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract/prompt"
	"github.com/relata/relata/internal/extract/retrieve"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/search"
	"github.com/relata/relata/internal/text/sentence"
)

const (
	// maxRecalled is the most memories of one kind that a passage is shown.
	maxRecalled = 2
	maxQuote    = 400
	maxTriples  = 4
)

// Bank holds corrections, lessons and accepted facts. Whether one bears on a passage depends on those two alone, not
// on the rest of the bank as a search engine's score would, so that a new memory leaves other chunks fresh.
type Bank struct {
	memories []graph.Memory
	blind    bool

	once     sync.Once
	cues     []cue
	postings map[string][]int // term to cues
}

// cue is a set of terms. A sentence with more than half of them recalls the memory.
type cue struct{ memory, terms int }

// NewBank leaves out whole labelled texts, which serve as samples. A blind bank shows no passage a memory of itself.
func NewBank(memories []graph.Memory, blind bool) *Bank {
	return &Bank{memories: slices.DeleteFunc(slices.Clone(memories), whole), blind: blind}
}

func whole(m graph.Memory) bool { return m.Kind == graph.MemoryCorrect && m.Decision == 0 }

// Samples returns the labelled texts among the memories that are not among the samples.
func Samples(memories []graph.Memory, samples []graph.Sample) (learnt []graph.Sample) {
	if len(memories) == 0 {
		return nil
	}
	given := make(map[string]bool, len(samples))
	for _, sample := range samples {
		given[sample.Text] = true
	}
	for _, m := range memories {
		if whole(m) && !given[m.Text] {
			learnt = append(learnt, graph.Sample{ID: m.ID, Text: m.Text, Triples: m.Right})
		}
	}
	return learnt
}

// Corrections returns the memories whose change makes readings stale: mistakes and lessons.
func Corrections(memories []graph.Memory) []graph.Memory {
	return slices.DeleteFunc(slices.Clone(memories), func(m graph.Memory) bool { return m.Kind == graph.MemoryCorrect })
}

// Empty reports whether there is nothing to recall.
func (b *Bank) Empty() bool { return len(b.memories) == 0 }

func (b *Bank) build() {
	b.postings = map[string][]int{}
	for i, m := range b.memories {
		for _, terms := range cuesOf(m) {
			for _, term := range terms {
				b.postings[term] = append(b.postings[term], len(b.cues))
			}
			b.cues = append(b.cues, cue{i, len(terms)})
		}
	}
}

func cuesOf(m graph.Memory) (cues [][]string) {
	triples := m.Wrong
	if len(triples) == 0 {
		triples = m.Right
	}
	for _, t := range triples[:min(len(triples), maxTriples)] {
		quote, between := Around(m.Text, t)
		cues = append(cues, terms(between), terms(t.Subject+" , "+t.Object))
		for _, span := range sentence.Split(quote) {
			cues = append(cues, terms(quote[span.Start:span.End]))
		}
	}
	return slices.DeleteFunc(cues, func(terms []string) bool { return len(terms) == 0 })
}

// ChangedCues returns the cues of the memories that only one of two lists has. A passage without more than half of
// the words of one recalls the same from both. Each word is cut to the letters that all its forms start with.
func ChangedCues(before, after []graph.Memory) (cues [][]string) {
	holders := map[string]int{}
	for _, m := range slices.Concat(before, after) {
		holders[m.ID]++
	}
	for _, m := range slices.Concat(before, after) {
		if holders[m.ID] == 1 {
			cues = append(cues, cuesOf(m)...)
		}
	}
	for _, cue := range cues {
		for i, stem := range cue {
			// Porter's stemmer may have put these letters in place of others.
			cue[i] = cmp.Or(strings.TrimRight(stem, "eil"), stem[:1])
		}
	}
	return cues
}

// Recall returns the memories that bear on a query, which is made while a passage is read.
func (b *Bank) Recall(query, passage string) []graph.Memory {
	if b.Empty() {
		return nil
	}
	b.once.Do(b.build)
	strength := map[int]int{}
	for _, span := range sentence.Split(query) {
		shared := map[int]int{}
		for _, term := range terms(query[span.Start:span.End]) {
			for _, c := range b.postings[term] {
				shared[c]++
			}
		}
		for c, n := range shared {
			if at := b.cues[c]; 2*n > at.terms {
				strength[at.memory] = max(strength[at.memory], n)
			}
		}
	}
	var found []int
	for at := range strength {
		found = append(found, at)
	}
	// Of equals, the latest.
	slices.SortFunc(found, func(x, y int) int { return cmp.Or(cmp.Compare(strength[y], strength[x]), cmp.Compare(y, x)) })
	var own retrieve.Sentences
	if b.blind {
		own = retrieve.NewSentences(passage)
	}
	var recalled []graph.Memory
	kinds := map[graph.MemoryKind]int{}
	for _, at := range found {
		if m := b.memories[at]; kinds[m.Kind] < maxRecalled && !own.Shared(m.Text) {
			recalled = append(recalled, m)
			kinds[m.Kind]++
		}
	}
	return recalled
}

// terms returns the distinct terms that carry meaning, without their English endings.
func terms(text string) []string {
	var kept []string
	for _, term := range names.Terms(text) {
		if utf8.RuneCountInString(term) > 1 && !search.StopWord(term) {
			kept = append(kept, search.Stem(term))
		}
	}
	slices.Sort(kept)
	return slices.Compact(kept)
}

// Around returns the sentences of a text that hold a triple's names, and the words between the names.
func Around(text string, t graph.Triple) (quote, between string) {
	finder := names.NewFinder(text)
	subjects, objects := finder.All(t.Subject), finder.All(t.Object)
	if len(subjects) == 0 || len(objects) == 0 {
		return text[:sentence.Cut(text, maxQuote)], ""
	}
	gap := graph.Span{End: len(text)}
	var first, last int
	for _, s := range subjects {
		next, _ := slices.BinarySearchFunc(objects, s, func(a, b graph.Span) int { return a.Start - b.Start })
		for _, o := range objects[max(0, next-1):min(len(objects), next+1)] {
			if start, end := min(s.End, o.End), max(s.Start, o.Start); end-start <= gap.End-gap.Start {
				gap, first, last = graph.Span{Start: start, End: max(start, end)}, min(s.Start, o.Start), max(s.End, o.End)
			}
		}
	}
	var holding []string
	for _, s := range sentence.Split(text) {
		if s.Start <= first && first < s.End || s.Start < last && last <= s.End {
			holding = append(holding, text[s.Start:s.End])
		}
	}
	return strings.Join(holding, " "), text[gap.Start:gap.End]
}

// Lines words memories for a prompt. A wrong result stands only beside its fix: alone, models copy it.
func Lines(memories []graph.Memory) []string {
	var lines []string
	for _, m := range memories {
		all := slices.Concat(m.Wrong, m.Right)
		if m.Kind == graph.MemoryLesson || len(all) == 0 {
			lines = append(lines, "Lesson: "+m.Lesson)
			continue
		}
		quote, _ := Around(m.Text, all[0])
		finder := names.NewFinder(quote)
		spell := func(triples []graph.Triple) string {
			triples = slices.DeleteFunc(slices.Clone(triples), func(t graph.Triple) bool {
				return m.Decision == 0 && (len(finder.All(t.Subject)) == 0 || len(finder.All(t.Object)) == 0)
			})
			return prompt.Spell(triples[:min(len(triples), maxTriples)]...)
		}
		line := fmt.Sprintf("In \"%s\"", quote[:sentence.Cut(quote, maxQuote)])
		if wrong := spell(m.Wrong); wrong != "" {
			line += " Wrong: " + wrong + "."
		}
		lines = append(lines, line+" Right: "+cmp.Or(spell(m.Right), "leave it out")+".")
	}
	return lines
}
