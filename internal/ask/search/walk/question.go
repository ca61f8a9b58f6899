package walk

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/relata/relata/internal/store"
	textsearch "github.com/relata/relata/internal/text/search"
)

const (
	// maxTerms is how many distinct words of a question are looked up.
	maxTerms = 96
	// commonTerm is the number of passages past which a word only helps to rank those that others have found.
	commonTerm = 1500
)

// question is the text that is searched for.
type question struct {
	text   string
	tokens phrase
	// terms holds the words, in the order of word.asked, and then the pairs of neighbours.
	terms []term
	pairs map[[2]int]int
	words int
	// names are what may be names in it, and their aliases.
	names   []string
	aliases []alias
}

// term is a word of the question, or a pair of them.
type term struct {
	spelling string
	weight   float64
	postings store.Postings
}

// rarity is BM25's inverse document frequency.
func (w *walk) rarity(passages int) float64 {
	n := float64(max(1, passages))
	return math.Log(1 + (max(n, float64(w.index.Size()))-n+0.5)/(n+0.5))
}

// ask splits a question into terms, and weighs them by the index.
func (w *walk) ask(ctx context.Context, text string) error {
	q := &w.question
	*q = question{text: text, tokens: w.lexicon.tokens(text), pairs: map[[2]int]int{}}
	var lookups []store.Phrase
	for i, t := range q.tokens {
		if t.asked < 0 && len(q.terms) < maxTerms {
			t.asked = len(q.terms)
			w.lexicon.asked = append(w.lexicon.asked, t.word)
			q.terms = append(q.terms, term{spelling: q.tokens[i : i+1].in(text)})
			lookups = append(lookups, store.Phrase{Words: q.terms[t.asked].spelling})
		}
	}
	q.words = len(q.terms)
	postings, err := w.lookUp(ctx, lookups, commonTerm)
	if err != nil {
		return err
	}
	for i, t := range q.tokens {
		if t.asked >= 0 {
			term := &q.terms[t.asked]
			term.postings = postings[t.asked]
			term.weight = max(term.weight, q.emphasis(i)*w.rarity(term.postings.Count))
		}
	}
	q.addPairs()
	for _, s := range nameSpans(q.tokens) {
		if name := q.tokens[s.first:s.end]; len(q.names) < maxTerms && (s.end > 1 || !textsearch.StopWord(name[0].term)) {
			q.names = append(q.names, name.in(text))
		}
	}
	return nil
}

// emphasis puts names before other words. Words of grammar such as "did" are rare in prose, and still say nothing.
func (q *question) emphasis(i int) float64 {
	t := q.tokens[i]
	named := t.letters != lower && (t.letters != capital || t.before < stop)
	switch clitic := strings.HasSuffix(q.text[:t.start], "'") || strings.HasSuffix(q.text[:t.start], "’"); {
	case named:
		return 1
	case textsearch.StopWord(t.term) || clitic && len(t.term) <= 2:
		return grammarWord
	case t.letters == capital:
		return 1
	}
	return plainWord
}

func (q *question) addPairs() {
	for i := 1; i < len(q.tokens); i++ {
		a, b := q.tokens[i-1], q.tokens[i]
		pair := [2]int{a.asked, b.asked}
		if _, known := q.pairs[pair]; known || a.asked < 0 || b.asked < 0 {
			continue
		}
		weight := min(q.terms[a.asked].weight, q.terms[b.asked].weight)
		if a.letters != lower && b.letters != lower {
			weight *= namePair
		} else {
			weight *= wordPair
		}
		q.pairs[pair] = len(q.terms)
		q.terms = append(q.terms, term{spelling: q.tokens[i-1 : i+1].in(q.text), weight: weight})
	}
}

// otherForms returns the question's words with a plural's s taken off or put on, since the index holds words as written.
func (q *question) otherForms() (forms []store.Phrase, of []int) {
	const shortest = 4
	for i, t := range q.tokens {
		if t.letters != lower || t.asked < 0 || len(t.term) < shortest || slices.Contains(of, t.asked) ||
			textsearch.StopWord(t.term) || q.terms[t.asked].postings.Count > commonTerm {
			continue
		}
		form, plural := strings.CutSuffix(q.tokens[i:i+1].in(q.text), "s")
		if !plural {
			form += "s"
		}
		forms, of = append(forms, store.Phrase{Words: form}), append(of, t.asked)
	}
	return forms, of
}

// asksFor reports whether the question has a form of a word, other than one of grammar.
func (q *question) asksFor(t token) bool {
	return max(t.asked, t.form) >= 0 && !textsearch.StopWord(t.term)
}
