package encoder

import (
	"slices"
	"sort"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/extract/ground"
	"github.com/relata/relata/internal/onnx/tokenizer"
)

const (
	// maxTokens is how many an encoder has positions for, without the special ones.
	maxTokens = 510
	minWindow = 8
	// batchTokens bounds a batch with its padding. Larger ones are no quicker on a CPU, and hold more memory.
	batchTokens = 384
)

// flat is a passage as the reader was trained to see it, with one space for each run of white space.
type flat struct {
	text      string
	sentences []graph.Span
}

func flatten(passage *ground.Passage) (f flat) {
	var text strings.Builder
	for i, s := range passage.Sentences {
		if i > 0 && passage.Sentences[i-1].End < s.Start {
			text.WriteByte(' ')
		}
		start := text.Len()
		text.WriteString(strings.Join(strings.Fields(passage.Text[s.Start:s.End]), " "))
		f.sentences = append(f.sentences, graph.Span{Start: start, End: text.Len()})
	}
	f.text = text.String()
	return f
}

// cite numbers, from 1, the sentences that the names lie in.
func (f flat) cite(names ...graph.Span) (numbers []int) {
	for _, name := range names {
		first := sort.Search(len(f.sentences), func(i int) bool { return f.sentences[i].End > name.Start })
		for i := first; i < len(f.sentences) && f.sentences[i].Start < name.End; i++ {
			numbers = append(numbers, i+1)
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// window is what the model reads at once. Its offsets are in the flat text.
type window []tokenizer.Token

// windows packs whole sentences into windows of the given size. Each begins with the last sentence of the one before
// if there is room, so that a pair may lie in any two neighbours.
func (f flat) windows(t *tokenizer.Tokenizer, size int) (windows []window) {
	size -= tokenizer.Specials
	encode := func(first, last int) window {
		start := f.sentences[first].Start
		tokens := t.Encode(f.text[start:f.sentences[last].End])
		for i := range tokens {
			tokens[i].Start, tokens[i].End = tokens[i].Start+start, tokens[i].End+start
		}
		return tokens
	}
	for first, unread := 0, 0; unread < len(f.sentences); {
		w, last := encode(first, first), first
		for last+1 < len(f.sentences) && len(w) <= size {
			longer := encode(first, last+1)
			if len(longer) > size {
				break
			}
			w, last = longer, last+1
		}
		if last >= unread && len(w) > 0 {
			windows = append(windows, w.cut(size)...)
		}
		first, unread = max(last, first+1), last+1
	}
	return windows
}

// cut leaves a sentence whole if the encoder can take it. One that runs on and on is read in overlapping parts.
func (w window) cut(size int) (parts []window) {
	if len(w) <= maxTokens {
		return []window{w}
	}
	for ; len(w) > size; w = w[size*2/3:] {
		parts = append(parts, w[:size])
	}
	return append(parts, w)
}

// batches groups windows of like length, so that little of a batch is padding. A batch never mixes passages: a
// quantised model scales a batch as a whole, so a chunk's reading would depend on which others were being read.
func batches(windows []window) (groups [][]window) {
	slices.SortStableFunc(windows, func(a, b window) int { return len(b) - len(a) })
	for len(windows) > 0 {
		width, n := len(windows[0])+tokenizer.Specials, 1
		for n < len(windows) && (n+1)*width <= batchTokens && len(windows[n]) >= len(windows[0])*7/8 {
			n++
		}
		groups, windows = append(groups, windows[:n]), windows[n:]
	}
	return groups
}
