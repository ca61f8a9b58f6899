package tokenizer

import (
	"container/heap"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

func prefixSpace(chars []char) []char {
	if len(chars) == 0 || chars[0].r == ' ' {
		return chars
	}
	return slices.Insert(chars, 0, chars[0].as(' '))
}

// splitLikeGPT2 does what this expression does, whose look-ahead Go's regexp lacks:
//
//	's|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+
func splitLikeGPT2(chars []char) (words [][]char) {
	for len(chars) > 0 {
		n := contraction(chars)
		if n == 0 {
			n = run(chars)
		}
		words, chars = append(words, chars[:n]), chars[n:]
	}
	return words
}

func contraction(chars []char) int {
	for _, ending := range []string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"} {
		if len(ending) <= len(chars) && chars[0].r == '\'' &&
			slices.EqualFunc(chars[:len(ending)], []byte(ending), func(c char, b byte) bool { return c.r == rune(b) }) {
			return len(ending)
		}
	}
	return 0
}

// run measures the characters of one class, with a space before them. White space leaves its last to the next word.
func run(chars []char) (n int) {
	if chars[0].r == ' ' && len(chars) > 1 {
		n++
	}
	first := class(chars[n].r)
	for n < len(chars) && class(chars[n].r) == first {
		n++
	}
	if first == unicode.White_Space && n > 1 && n < len(chars) {
		n--
	}
	return n
}

func class(r rune) *unicode.RangeTable {
	switch {
	case unicode.IsLetter(r):
		return unicode.L
	case unicode.IsNumber(r):
		return unicode.N
	case unicode.IsSpace(r):
		return unicode.White_Space
	}
	return nil
}

// bpe starts from a word's bytes, and joins neighbours in the order of its merges.
type bpe struct {
	bytes  [256]int64
	merges map[[2]int64]merge
	// trim leaves spaces out of offsets, and prefixed says that a text's first one was added.
	trim, prefixed bool
}

// merge is a rule, and where in a word it applies.
type merge struct {
	rank, at int
	id       int64
}

func newBPE(m modelFile, post step) (func([]Token, []char) []Token, error) {
	if m.Dropout != 0 || m.IgnoreMerges || m.Prefix != "" || m.Suffix != "" {
		return nil, unmatched("a BPE model with dropout, affixes or ignore_merges")
	}
	var ids map[string]int64
	if err := json.Unmarshal(m.Vocab, &ids); err != nil {
		return nil, err
	}
	b := &bpe{merges: make(map[[2]int64]merge, len(m.Merges)), trim: post.TrimOffsets, prefixed: isOn(post.AddPrefixSpace)}
	// A vocabulary spells a byte as that character if it is visible, and the others as those from 256 on.
	spare := rune(len(b.bytes))
	for i := range b.bytes {
		r, known := rune(i), false
		if r == ' ' || !unicode.IsPrint(r) {
			r, spare = spare, spare+1
		}
		if b.bytes[i], known = ids[string(r)]; !known {
			return nil, unmatched("no token for the byte %d", i)
		}
	}
	for rank, raw := range m.Merges {
		var pair [2]string
		if line := ""; json.Unmarshal(raw, &line) == nil { // as older files have it
			pair[0], pair[1], _ = strings.Cut(line, " ")
		} else if err := json.Unmarshal(raw, &pair); err != nil {
			return nil, err
		}
		left, hasLeft := ids[pair[0]]
		right, hasRight := ids[pair[1]]
		joined, hasJoined := ids[pair[0]+pair[1]]
		if !hasLeft || !hasRight || !hasJoined {
			return nil, fmt.Errorf("its vocabulary lacks the tokens of the merge %s", raw)
		}
		b.merges[[2]int64{left, right}] = merge{rank: rank, id: joined}
	}
	return b.encode, nil
}

// symbol is a token in the making, at the index of its first byte.
type symbol struct {
	id             int64
	previous, next int
}

func (b *bpe) encode(tokens []Token, word []char) []Token {
	text, owners := spell(word)
	symbols := b.join(text)
	for i := 0; i < len(text); i = symbols[i].next {
		piece := text[i:symbols[i].next]
		token := Token{symbols[i].id, word[owners[i]].start, word[owners[i+len(piece)-1]].end}
		if b.trim {
			token = trimmed(token, string(piece), b.prefixed && token.Start == 0)
		}
		tokens = append(tokens, token)
	}
	return tokens
}

func trimmed(t Token, piece string, prefixed bool) Token {
	if leading := len(piece) - len(strings.TrimLeft(piece, " ")); leading > 1 || !prefixed {
		t.Start = min(t.Start+leading, t.End)
	}
	t.End = max(t.End-len(piece)+len(strings.TrimRight(piece, " ")), t.Start)
	return t
}

// join keeps the possible merges in a heap, since a word of Chinese can be as long as its paragraph.
func (b *bpe) join(text []byte) []symbol {
	const gone = -1
	symbols := make([]symbol, len(text))
	for i, c := range text {
		symbols[i] = symbol{b.bytes[c], i - 1, i + 1}
	}
	rule := func(at int) (m merge, ok bool) {
		if at >= 0 && symbols[at].next < len(symbols) {
			m, ok = b.merges[[2]int64{symbols[at].id, symbols[symbols[at].next].id}]
		}
		m.at = at
		return m, ok
	}
	var queue mergeQueue
	offer := func(at int) {
		if m, ok := rule(at); ok {
			heap.Push(&queue, m)
		}
	}
	for i := range symbols {
		offer(i)
	}
	for len(queue) > 0 {
		m := heap.Pop(&queue).(merge)
		if now, ok := rule(m.at); !ok || now != m {
			continue
		}
		left, right := &symbols[m.at], &symbols[symbols[m.at].next]
		left.id, left.next, right.id = m.id, right.next, gone
		if left.next < len(symbols) {
			symbols[left.next].previous = m.at
		}
		offer(left.previous)
		offer(m.at)
	}
	return symbols
}

// mergeQueue is a heap.Interface: the earliest rule comes first, and then the leftmost place.
type mergeQueue []merge

func (q mergeQueue) Len() int      { return len(q) }
func (q mergeQueue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *mergeQueue) Push(m any)   { *q = append(*q, m.(merge)) }

func (q mergeQueue) Less(i, j int) bool {
	return q[i].rank < q[j].rank || q[i].rank == q[j].rank && q[i].at < q[j].at
}

func (q *mergeQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
