package tokenizer

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// charsMap is SentencePiece's normaliser: a double-array trie from bytes to a place among the replacements.
type charsMap struct {
	trie         []uint32
	replacements string
}

func newCharsMap(packed []byte) (func([]char) []char, error) {
	if len(packed) < 8 || int64(binary.LittleEndian.Uint32(packed)) > int64(len(packed)-4) {
		return nil, errors.New("its precompiled_charsmap is cut short")
	}
	end := 4 + int(binary.LittleEndian.Uint32(packed))
	m := charsMap{trie: make([]uint32, end/4-1), replacements: string(packed[end:])}
	_, err := binary.Decode(packed[4:], binary.LittleEndian, m.trie)
	return m.normalize, err
}

func (m charsMap) unit(at uint32) uint32 {
	if int64(at) >= int64(len(m.trie)) {
		return 0
	}
	return m.trie[at]
}

// find returns the replacement for the shortest start of a text that has one.
func (m charsMap) find(text []byte) (replacement string, ok bool) {
	const label, leaf, value = 1<<31 | 0xFF, 1 << 8, 1<<31 - 1
	children := func(unit uint32) uint32 { return unit >> 10 << (unit & (1 << 9) >> 6) }
	at := children(m.unit(0))
	for _, b := range text {
		at ^= uint32(b)
		unit := m.unit(at)
		if b == 0 || unit&label != uint32(b) {
			break
		}
		if at ^= children(unit); unit&leaf != 0 {
			replacement, _, _ = strings.Cut(m.replacements[min(int(m.unit(at)&value), len(m.replacements)):], "\x00")
			return replacement, true
		}
	}
	return "", false
}

// normalize tries a short grapheme whole before its characters, as the library does.
func (m charsMap) normalize(chars []char) (normal []char) {
	const short = 5
	text, owners := spell(chars)
	replace := func(old []char, replacement string) {
		for i, r := range []rune(replacement) {
			normal = append(normal, old[min(i, len(old)-1)].as(r))
		}
	}
	for g := graphemes.FromBytes(text); g.Next(); {
		old := chars[owners[g.Start()] : owners[g.End()-1]+1]
		if replacement, ok := m.find(g.Value()); ok && len(g.Value()) <= short {
			replace(old, replacement)
			continue
		}
		for i, c := range old {
			if replacement, ok := m.find([]byte(string(c.r))); ok {
				replace(old[i:i+1], replacement)
			} else {
				normal = append(normal, c)
			}
		}
	}
	return normal
}

// metaspace writes spaces as a mark, with one at the start, and begins a word at each.
func metaspace(mark rune) func([]char) [][]char {
	return func(chars []char) (words [][]char) {
		if first := chars[0]; first.r != ' ' && first.r != mark {
			chars = slices.Concat([]char{first.as(mark)}, chars)
		}
		start := 0
		for i := range chars {
			if chars[i].r == ' ' {
				chars[i].r = mark
			}
			if chars[i].r == mark && i > 0 {
				words, start = append(words, chars[start:i]), i
			}
		}
		return append(words, chars[start:])
	}
}

// unigram cuts a word into the pieces whose scores have the greatest sum.
type unigram struct {
	pieces  map[string]piece
	unknown piece
	// longest is the most bytes in a piece.
	longest int
}

type piece struct {
	id    int64
	score float64
}

func newUnigram(m modelFile) (func([]Token, []char) []Token, error) {
	const unknownPenalty = 10
	if m.UnknownID == nil || m.ByteFallback {
		return nil, unmatched("a Unigram model that has no unknown token, or falls back on bytes")
	}
	var entries [][2]any
	if err := json.Unmarshal(m.Vocab, &entries); err != nil {
		return nil, err
	}
	u := &unigram{pieces: make(map[string]piece, len(entries)), unknown: piece{id: *m.UnknownID}}
	for id, entry := range entries {
		text, isText := entry[0].(string)
		score, isScore := entry[1].(float64)
		if !isText || !isScore {
			return nil, errors.New("its vocabulary is not a list of pieces with scores")
		}
		u.pieces[text] = piece{int64(id), score}
		u.longest, u.unknown.score = max(u.longest, len(text)), min(u.unknown.score, score-unknownPenalty)
	}
	return u.encode, nil
}

// cut is the best way to reach a place in a word: its last piece, where that starts, and the sum of the scores.
type cut struct {
	id    int64
	start int
	sum   float64
}

func (u *unigram) cuts(word []char) []cut {
	best := slices.Repeat([]cut{{sum: math.Inf(-1)}}, len(word)+1)
	best[0].sum = 0
	var text []byte
	for start := range word {
		text = text[:0]
		for end := start + 1; end <= len(word) && len(text) < u.longest; end++ {
			text = append(text, string(word[end-1].r)...)
			p, known := u.pieces[string(text)]
			if !known && end == start+1 {
				p, known = u.unknown, true
			}
			if sum := best[start].sum + p.score; known && sum > best[end].sum {
				best[end] = cut{p.id, start, sum}
			}
		}
	}
	return best
}

// encode makes one token of unknown characters that are side by side.
func (u *unigram) encode(tokens []Token, word []char) []Token {
	best, before := u.cuts(word), len(tokens)
	for end := len(word); end > 0; end = best[end].start {
		token := Token{best[end].id, word[best[end].start].start, word[end-1].end}
		if last := len(tokens) - 1; last >= before && token.ID == u.unknown.id && tokens[last].ID == token.ID {
			tokens[last].Start = token.Start
		} else {
			tokens = append(tokens, token)
		}
	}
	slices.Reverse(tokens[before:])
	return tokens
}
