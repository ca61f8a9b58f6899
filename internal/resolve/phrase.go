package resolve

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"github.com/relata/relata/internal/text/names"
)

// Phrase is an undeclared predicate as a text has it, before any merge, with what it joins.
type Phrase struct {
	Predicate
	// From and To are families, or for a value its kind. An empty one may be any.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

func phraseOf(s Statement) Phrase {
	if s.Value != nil {
		return Phrase{s.Predicate, s.Subject.Family, valuePrefix + string(s.Value.Kind)}
	}
	return Phrase{s.Predicate, s.Subject.Family, s.Object.Family}
}

const valuePrefix = "="

func (a Phrase) compare(b Phrase) int {
	return cmp.Or(cmp.Compare(a.Key, b.Key), shorter(a.Spelling, b.Spelling), cmp.Compare(a.From, b.From),
		cmp.Compare(a.To, b.To))
}

// PhraseStem stands for a predicate among a share's stems. No name has a line break.
func PhraseStem(key string) string { return "\n" + key }

// addPhrases puts into a share the undeclared predicates of its statements.
func (share *Share) addPhrases(phrases map[Phrase]bool) {
	for p := range phrases {
		share.Phrases, share.Stems = append(share.Phrases, p), append(share.Stems, PhraseStem(p.Key))
	}
	slices.SortFunc(share.Phrases, Phrase.compare)
	slices.Sort(share.Stems)
	share.Stems = slices.Compact(share.Stems)
}

// Counted is a phrase and how many parts use it.
type Counted struct {
	Phrase
	Parts int
}

// Tier is all of a count that bears on PredicatePairs, so that most changes of it bear on nothing.
func Tier(parts int) int { return bits.Len(uint(parts)) }

// PredicatePair is two predicates to put to the model. A's key is less than B's.
type PredicatePair struct {
	A, B Predicate
	Rank Rank
}

const (
	// A predicate is compared with the rootRivals commonest that have its words.
	rootRivals = 3
	// Of the predicates that join the same families, the endRivals commonest are compared with each other, if they are
	// of commonTier. That finds synonyms with no word in common.
	endRivals, commonTier = 8, 3
)

// PredicatePairs returns the candidates among the phrases in use. They grow no faster than the predicates do.
func PredicatePairs(all []Counted) (pairs []PredicatePair) {
	slices.SortFunc(all, func(a, b Counted) int {
		return cmp.Or(Tier(b.Parts)-Tier(a.Parts), shorter(a.Key, b.Key), a.compare(b.Phrase))
	})
	paired := map[[2]string]bool{}
	add := func(a, b Counted, rank Rank) {
		if b.Key < a.Key {
			a, b = b, a
		}
		if keys := [2]string{a.Key, b.Key}; !paired[keys] {
			paired[keys], pairs = true, append(pairs, PredicatePair{a.Predicate, b.Predicate, rank})
		}
	}
	const looked = 50 // bounds the search for rivals
	met, byRoots, byEnds := map[string]bool{}, map[string][]Counted{}, map[[2]string][]Counted{}
	for _, c := range all {
		if met[c.Key] {
			continue
		}
		met[c.Key] = true
		words, roots := contentWords(c.Spelling)
		found := 0
		for _, rival := range byRoots[roots][:min(len(byRoots[roots]), looked)] {
			if others, _ := contentWords(rival.Spelling); found < rootRivals && c.joinsAlike(rival.Phrase) &&
				slices.EqualFunc(words, others, inflects) {
				add(c, rival, SameRoots)
				found++
			}
		}
		byRoots[roots] = append(byRoots[roots], c)
		if ends := [2]string{min(c.From, c.To), max(c.From, c.To)}; Tier(c.Parts) >= commonTier && len(byEnds[ends]) < endRivals {
			for _, rival := range byEnds[ends] {
				add(c, rival, SameEnds)
			}
			byEnds[ends] = append(byEnds[ends], c)
		}
	}
	return pairs
}

func (a Phrase) joinsAlike(b Phrase) bool {
	if strings.HasPrefix(a.To, valuePrefix) || strings.HasPrefix(b.To, valuePrefix) {
		return a.To == b.To && compatible(a.From, b.From)
	}
	return compatible(a.From, b.From) && compatible(a.To, b.To) || compatible(a.From, b.To) && compatible(a.To, b.From)
}

// rootLength is how many letters of a word its other forms share at least.
const rootLength = 3

// contentWords returns, sorted, a predicate's longer words, and their beginnings as one key. The short words are its
// grammar.
func contentWords(spelling string) (words []string, roots string) {
	all := strings.FieldsFunc(names.Fold(spelling), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) })
	longest := 0
	for _, word := range all {
		longest = max(longest, len([]rune(word)))
	}
	words = slices.DeleteFunc(all, func(word string) bool { return len([]rune(word)) < min(longest, rootLength+1) })
	slices.Sort(words)
	for _, word := range words {
		letters, n := []rune(word), rootLength
		if names.Unspaced(letters[0]) {
			n = 2
		}
		roots += string(letters[:min(len(letters), n)]) + " "
	}
	return words, roots
}

// inflects reports whether two words differ only in their endings.
func inflects(a, b string) bool {
	x, y := []rune(a), []rune(b)
	const longestEnding = 4
	n := max(0, min(len(x), len(y))-2)
	return max(len(x), len(y))-min(len(x), len(y)) <= longestEnding && slices.Equal(x[:n], y[:n])
}
