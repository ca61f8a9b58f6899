package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
	"github.com/relata/relata/internal/text/sentence"
)

// The kinds of alias that a document can give.
const (
	definedTerm = "a term that its document defines"
	acronym     = "an acronym within its document"
	shortForm   = "a short form within its document"
	respelling  = "another form of the name within its document"
	translation = "its name in another language, within its document"
	gloss       = "given in brackets after the name, within its document"
	birthName   = "a birth name within its document"
	otherName   = "a document gives it as another name"
)

// alias says what a name stands for inside one document.
type alias struct {
	full       graph.Mention
	kind       string
	definition graph.Span
}

// candidate is a mention, ready to be compared.
type candidate struct {
	graph.Mention
	NameID
}

// text is one document as the alias rules see it.
type text struct {
	chunks   []Chunk
	mentions []candidate
	byTerm   map[string][]candidate
	// related holds the pairs of stems that a claim joins, which are therefore two things.
	related   map[[2]string]bool
	sentences [][]graph.Span
	places    map[string]sighting
}

// term is a name as definitions are matched: "the Supplier" and "Supplier" are one.
func term(name string) string { return strings.TrimPrefix(StemOf(name), "the ") }

// aliases finds the mentions that the document itself shows to stand for a fuller name, and the other names that it
// gives for good.
func (r *Rules) aliases(doc Document, mentions []graph.Mention, related [][2]graph.Mention) (map[graph.Mention]alias, []Link) {
	t := &text{
		chunks: doc.Chunks, byTerm: map[string][]candidate{}, related: make(map[[2]string]bool, 2*len(related)),
		sentences: make([][]graph.Span, len(doc.Chunks)), places: map[string]sighting{},
	}
	stems := map[graph.Mention]string{}
	for _, m := range mentions {
		c := candidate{m, r.identify(m)}
		key := strings.TrimPrefix(c.Stem, "the ")
		t.mentions, t.byTerm[key], stems[m] = append(t.mentions, c), append(t.byTerm[key], c), c.Stem
	}
	slices.SortFunc(t.mentions, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Type, b.Type))
	})
	for _, pair := range related {
		a, b := stems[pair[0]], stems[pair[1]]
		t.related[[2]string{a, b}], t.related[[2]string{b, a}] = true, true
	}

	aliases, links := t.defined()
	for _, weaker := range []map[graph.Mention]alias{t.shortened(), t.respelt()} {
		for short, full := range weaker {
			if _, ok := aliases[short]; !ok {
				aliases[short] = full
			}
		}
	}
	doc.cast.overrule(aliases, t)
	return flatten(aliases), links
}

// flatten follows an alias of an alias to its end, and drops any that go round in a circle.
func flatten(aliases map[graph.Mention]alias) map[graph.Mention]alias {
	const maxSteps = 4
	flat := make(map[graph.Mention]alias, len(aliases))
	for m, a := range aliases {
		for range maxSteps {
			next, ok := aliases[a.full]
			if !ok {
				flat[m] = a
				break
			}
			a.full = next.full
		}
	}
	return flat
}

// sentenceAt returns, in document offsets, the sentence that holds an offset of a chunk.
func (t *text) sentenceAt(chunk, offset int) graph.Span {
	c := t.chunks[chunk]
	if t.sentences[chunk] == nil {
		t.sentences[chunk] = sentence.Split(c.Text)
	}
	spans := t.sentences[chunk]
	i, _ := slices.BinarySearchFunc(spans, offset, func(s graph.Span, at int) int { return cmp.Compare(s.End, at+1) })
	s := spans[min(i, len(spans)-1)]
	return graph.Span{Start: c.Start + s.Start, End: c.Start + s.End}
}

// sighting is an offset in the document and the sentence that holds it.
type sighting struct {
	offset   int
	sentence graph.Span
	// definite is set if the name follows "the" anywhere in that chunk.
	definite bool
}

// introduction returns where a claimed name first stands, looking only in the chunks that claim it.
func (t *text) introduction(name string) sighting {
	if len(t.places) == 0 {
		for i, chunk := range t.chunks {
			var finder *names.Finder
			for _, claim := range chunk.Claims {
				for _, claimed := range []string{claim.Subject, claim.Object} {
					if _, ok := t.places[claimed]; ok {
						continue
					}
					if finder == nil {
						finder = names.NewFinder(chunk.Text)
					}
					if found := finder.All(claimed); len(found) > 0 {
						definite := slices.ContainsFunc(found, func(s graph.Span) bool {
							return strings.EqualFold(chunk.Text[max(0, s.Start-4):s.Start], "the ")
						})
						t.places[claimed] = sighting{chunk.Start + found[0].Start, t.sentenceAt(i, found[0].Start), definite}
					}
				}
			}
		}
	}
	return t.places[name]
}
