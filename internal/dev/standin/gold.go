package standin

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/sentence"
)

// anchorBytes is how much of a sentence's start finds it inside a longer one.
const anchorBytes = 12

// gold is the samples, indexed by their sentences. All text in it is squeezed.
type gold struct {
	samples []graph.Sample
	texts   []string
	ends    [][][2]string       // each triple's names
	holders map[string][]int    // sentence to samples
	anchors map[string][]string // start to sentences
}

func squeeze(text string) string { return strings.ReplaceAll(names.Fold(text), " ", "") }

func newGold(samples []graph.Sample) *gold {
	g := &gold{samples: samples, holders: map[string][]int{}, anchors: map[string][]string{}}
	for i, sample := range samples {
		g.texts = append(g.texts, squeeze(sample.Text))
		ends := make([][2]string, len(sample.Triples))
		for j, t := range sample.Triples {
			ends[j] = [2]string{squeeze(t.Subject), squeeze(t.Object)}
		}
		g.ends = append(g.ends, ends)
		for _, span := range sentence.Split(sample.Text) {
			key := squeeze(sample.Text[span.Start:span.End])
			if !strings.ContainsFunc(key, unicode.IsLetter) {
				continue // stray punctuation says nothing about which text this is
			}
			if g.holders[key] == nil && len(key) >= anchorBytes {
				g.anchors[key[:anchorBytes]] = append(g.anchors[key[:anchorBytes]], key)
			}
			g.holders[key] = append(g.holders[key], i)
		}
	}
	return g
}

// sharing maps each sample that shares a sentence with the passage to the positions of those sentences.
func (g *gold) sharing(sentences []string) map[int][]int {
	shared := map[int][]int{}
	for at, text := range sentences {
		keys := []string{text}
		if g.holders[text] == nil {
			keys = g.inside(text)
		}
		for _, key := range keys {
			for _, sample := range g.holders[key] {
				shared[sample] = append(shared[sample], at)
			}
		}
	}
	return shared
}

// holding returns the samples that have all of the lines: pieces of a sentence that was too long for one reply.
func (g *gold) holding(lines []string) map[int][]int {
	pieces := make([]string, len(lines))
	for i, line := range lines {
		pieces[i] = squeeze(line)
	}
	if len(strings.Join(pieces, "")) < 2*anchorBytes {
		return nil
	}
	holders := map[int][]int{}
	for sample, text := range g.texts {
		if !slices.ContainsFunc(pieces, func(piece string) bool { return !strings.Contains(text, piece) }) {
			holders[sample] = nil
		}
	}
	return holders
}

// inside returns the samples' sentences within text: lines without full stops run together when they are joined.
func (g *gold) inside(text string) []string {
	var keys []string
	for i := 0; i+anchorBytes <= len(text); i++ {
		for _, key := range g.anchors[text[i:i+anchorBytes]] {
			if strings.HasPrefix(text[i:], key) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

type fact struct {
	Subject     string      `json:"subject"`
	SubjectType string      `json:"subject_type,omitempty"`
	Predicate   string      `json:"predicate"`
	Object      string      `json:"object"`
	ObjectType  string      `json:"object_type,omitempty"`
	Sentences   []int       `json:"sentences"`
	Qualifiers  []qualifier `json:"qualifiers,omitempty"`
}

type qualifier struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// facts returns the triples of the samples that share a sentence with the passage, if both names occur in it.
func (g *gold) facts(p passage) []fact {
	sentences := make([]string, len(p.sentences))
	for i, s := range p.sentences {
		sentences[i] = squeeze(s.text)
	}
	whole := squeeze(strings.Join(p.context, "\x00")) + "\x00" + strings.Join(sentences, "")
	shared := g.sharing(sentences)
	if len(shared) == 0 {
		shared = g.holding(p.lines)
	}
	facts, seen := []fact{}, map[[6]string]bool{}
	for _, sample := range slices.Sorted(maps.Keys(shared)) {
		for j, t := range g.samples[sample].Triples {
			subject, object := g.ends[sample][j][0], g.ends[sample][j][1]
			if !strings.Contains(whole, subject) || !strings.Contains(whole, object) {
				continue
			}
			f := fact{Subject: t.Subject, SubjectType: t.SubjectType, Predicate: t.Predicate,
				Object: t.Object, ObjectType: t.ObjectType, Sentences: []int{}}
			key := [6]string{t.Subject, t.SubjectType, t.Predicate, t.Object, t.ObjectType}
			for _, name := range slices.Sorted(maps.Keys(t.Qualifiers)) {
				f.Qualifiers = append(f.Qualifiers, qualifier{name, t.Qualifiers[name]})
				key[5] += name + "\x00" + t.Qualifiers[name] + "\x00"
			}
			both := func(at int) bool {
				return strings.Contains(sentences[at], subject) && strings.Contains(sentences[at], object)
			}
			if i := slices.IndexFunc(shared[sample], both); i >= 0 {
				f.Sentences = []int{p.sentences[shared[sample][i]].number}
			}
			if !seen[key] {
				facts, seen[key] = append(facts, f), true
			}
		}
	}
	return facts
}
