// Package distill turns confirmed readings into conversations for fine-tuning a small model.
package distill

import (
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/digest"
	"github.com/relata/relata/internal/extract/ground"
	"github.com/relata/relata/internal/extract/prompt"
	"github.com/relata/relata/internal/llm"
	"github.com/relata/relata/internal/teach/score"
	"github.com/relata/relata/internal/text/sentence"
)

const (
	// One text in validationShare is for validation.
	validationShare = 20
	maxRationale    = 200
)

// Item is a text with all of its triples.
type Item struct {
	graph.Chunk
	Triples []graph.Triple
	// Trajectory is nil for a text that the model did not read rightly.
	Trajectory *graph.Trajectory
}

// Row is a line of a training file, in the chat format that OpenAI and Hugging Face take.
type Row struct {
	Messages []llm.Message `json:"messages"`
}

// Writer makes rows.
type Writer struct {
	Vocabulary *ground.Vocabulary
	Rationales bool
	// Swaps is how many copies with other names are made of each training text.
	Swaps int
}

// Rows splits the items, whose texts differ, by a hash of the text. Copies are made of training texts and names only.
func (w Writer) Rows(items []Item) (training, validation []Row) {
	items = slices.Clone(items)
	slices.SortStableFunc(items, func(a, b Item) int { return strings.Compare(string(a.ID()), string(b.ID())) })
	format := prompt.NewFormat(w.Vocabulary, nil)
	held := min(len(items)-1, (len(items)+validationShare-1)/validationShare)
	var samples []graph.Sample
	for i, item := range items {
		if i < held {
			validation = append(validation, w.row(format, item, i))
		} else {
			samples = append(samples, graph.Sample{Text: item.Text, Triples: item.Triples})
		}
	}
	pool := score.NewNames(samples)
	for i, sample := range samples {
		item := items[held+i]
		training = append(training, w.row(format, item, i))
		for n := range w.Swaps {
			if copied, ok := swapAll(pool, sample, n); ok {
				item.Text, item.Triples, item.Trajectory = copied.Text, copied.Triples, nil
				training = append(training, w.row(format, item, i+n+1))
			}
		}
	}
	return training, validation
}

func swapAll(pool score.Names, sample graph.Sample, n int) (_ graph.Sample, changed bool) {
	seed := uint64(digest.Of(sample.Text)) >> 1
	for at := range sample.Triples {
		for _, object := range []bool{false, true} {
			seed = seed*6364136223846793005>>1 + uint64(n)*7919 + 1
			var ok bool
			sample, ok = pool.Swap(sample, at, object, seed)
			changed = changed || ok
		}
	}
	return sample, changed
}

func (w Writer) row(format *prompt.Format, item Item, turn int) Row {
	passage := ground.NewPassage(item.Chunk)
	claims, _ := w.Vocabulary.Check(passage, ground.Propose(item.Triples))
	example, thought := format.Show(passage, claims), ""
	if w.Rationales {
		thought = rationale(example, item.Trajectory, turn)
	}
	return Row{[]llm.Message{
		{Role: llm.System, Content: format.System(prompt.Student)},
		{Role: llm.User, Content: example.Question},
		{Role: llm.Assistant, Content: format.Rows(thought, item.Text, claims)},
	}}
}

// rationale keeps the gist of a trajectory. Where that has none, the strategies take turns: facts at once, relations
// first, names first. A student has no tools, so calls to them are left out.
func rationale(example prompt.Example, trajectory *graph.Trajectory, turn int) string {
	if trajectory != nil {
		for _, t := range slices.Backward(trajectory.Turns) {
			if t.Thought != "" {
				return t.Thought[:sentence.Cut(t.Thought, maxRationale)]
			} else if len(t.Relations) > 0 {
				return example.Relations()
			}
		}
	}
	return []string{"", example.Relations(), example.Names()}[turn%3]
}
