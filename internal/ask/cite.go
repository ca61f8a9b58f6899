package ask

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/figure"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/ask/search"
)

// ownMarks matches the citations that a model puts in its text. Only checked ones may be shown.
var ownMarks = regexp.MustCompile(`\s*\[[\d,\s-]+\]`)

// bearOut checks that cited sources exist and that they, or a program's steps, have a text's figures. It returns the
// sources with any such program added, and the figures that are nowhere. Those in excused need no source.
func (q *inquiry) bearOut(text string, cited []int, excused string) (sources []int, missing []string, err error) {
	for _, number := range cited {
		if _, err := q.get(number); err != nil {
			return nil, nil, objection{err}
		}
	}
	sources = slices.Compact(slices.Sorted(slices.Values(cited)))
	figures := q.figures(sources)
	figures.Add(excused)
	for _, f := range figure.Stated(text) {
		if figures.Has(f) {
			continue
		}
		computer := 0
		for i, s := range q.all {
			var computed figure.Sources
			if s.run == nil {
				continue
			} else if computed.AddComputed(s.run.computed); computed.Has(f) {
				computer = i + 1
			}
		}
		if computer == 0 {
			missing = append(missing, f.Text)
		} else if !slices.Contains(sources, computer) {
			sources = append(sources, computer)
		}
	}
	return sources, missing, nil
}

// citer numbers what an answer rests on, in order of first use.
type citer struct {
	*sources
	entries []*entry
	byKey   map[string]int
	// preferred are sources that the reply cites, which are taken first for a program's constants.
	preferred []int
	// against also quotes the sentence after the best, since a denial often has none of the words that it denies.
	against bool
}

// entry is a fact's quotes, or sentences of one passage.
type entry struct {
	citations []graph.Citation
	passage   *graph.Passage
	spans     []graph.Span
}

func (q *inquiry) citer() *citer { return &citer{sources: &q.sources, byKey: map[string]int{}} }

func (c *citer) enter(key string, fresh *entry) (number int, e *entry) {
	if c.byKey[key] == 0 {
		c.entries = append(c.entries, fresh)
		c.byKey[key] = len(c.entries)
	}
	return c.byKey[key], c.entries[c.byKey[key]-1]
}

// cite returns the numbers under which sources are quoted for a statement.
func (c *citer) cite(cited []int, statement string) (numbers []int) {
	c.preferred = append(c.preferred, cited...)
	for _, n := range cited {
		switch s := c.all[n-1]; {
		case s.fact != nil:
			number, _ := c.enter(program.Key(s.fact), &entry{citations: program.Citations(0, *s.fact, s.fact.Evidence)})
			numbers = append(numbers, number)
		case s.passage != nil:
			number, e := c.enter(fmt.Sprint(s.passage.Start, ":", s.passage.Document), &entry{passage: s.passage})
			numbers, e.spans = append(numbers, number), append(e.spans, c.quotes(s, statement)...)
		default:
			numbers = append(numbers, c.citeRun(s.run)...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(numbers)))
}

// citeRun quotes the facts that a result rests on, and the sources of the program's constants.
func (c *citer) citeRun(r *run) (numbers []int) {
	for rest := r.Evidence; len(rest) > 0; {
		first, n := rest[0], 1
		for n < len(rest) && rest[n].Number == first.Number {
			n++
		}
		key := cmp.Or(string(first.Fact), fmt.Sprint(first.Start, "-", first.End, ":", first.Document))
		number, _ := c.enter(key, &entry{citations: rest[:n]})
		numbers, rest = append(numbers, number), rest[n:]
	}
	for _, o := range r.operands {
		holder := o.holders[max(0, slices.IndexFunc(o.holders, func(n int) bool { return slices.Contains(c.preferred, n) }))]
		numbers = append(numbers, c.cite([]int{holder}, o.text)...)
	}
	return numbers
}

// quotes picks the sentences of a passage that bear on a statement: those that have its words, and its figures.
func (c *citer) quotes(s source, statement string) (picked []graph.Span) {
	texts := make([]string, len(s.spans))
	for i, span := range s.spans {
		texts[i] = s.passage.Text[span.Start:span.End]
	}
	chosen := search.Cover(statement, texts)
	if c.against && len(chosen) > 0 && chosen[0]+1 < len(texts) {
		chosen = append(chosen, chosen[0]+1)
	}
	wanted := figure.Stated(statement)
	holdsMore := func(text string) bool {
		var own figure.Sources
		if before := len(wanted); before > 0 {
			own.Add(text)
			wanted = slices.DeleteFunc(wanted, own.Has)
			return len(wanted) < before
		}
		return false
	}
	for _, i := range chosen {
		holdsMore(texts[i])
	}
	for i, text := range texts {
		if slices.Contains(chosen, i) || holdsMore(text) {
			picked = append(picked, s.spans[i])
		}
	}
	return picked
}

// evidence returns the citations that have the numbers, or with none all of them.
func (c *citer) evidence(numbers ...int) []graph.Citation {
	all := []graph.Citation{}
	for i, e := range c.entries {
		if numbers != nil && !slices.Contains(numbers, i+1) {
			continue
		}
		for _, citation := range e.citations {
			citation.Number = i + 1
			all = append(all, citation)
		}
		if p := e.passage; p != nil {
			slices.SortFunc(e.spans, func(a, b graph.Span) int { return a.Start - b.Start })
			e.spans = slices.Compact(e.spans)
			for _, span := range search.Join(p.Text, e.spans) {
				all = append(all, graph.Citation{Number: i + 1, Evidence: graph.Evidence{
					Document: p.Document, Start: p.Start + span.Start, End: p.Start + span.End,
					Quote: p.Text[span.Start:span.End], Page: p.Page,
				}})
			}
		}
	}
	return all
}

// marks writes sorted numbers as [1][2], and a longer series as [3-9].
func marks(numbers []int) string {
	var b strings.Builder
	for len(numbers) > 0 {
		n := 1
		for n < len(numbers) && numbers[n] == numbers[0]+n {
			n++
		}
		if n > 3 {
			fmt.Fprintf(&b, "[%d-%d]", numbers[0], numbers[n-1])
		} else {
			n = 1
			fmt.Fprintf(&b, "[%d]", numbers[0])
		}
		numbers = numbers[n:]
	}
	return b.String()
}
