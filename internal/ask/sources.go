package ask

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/ask/figure"
	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/ask/search"
)

// source is something that the model was shown under a number: part of a passage, a fact, or a program's result.
type source struct {
	// shown is as the model saw it, and text is the part of that whose figures count as stated.
	shown, text string

	passage *graph.Passage
	// spans are the sentences shown of the passage.
	spans []graph.Span
	// fact's first quote is the one shown.
	fact *graph.Fact
	run  *run
}

// allowance is how much one round of searching may show.
type allowance struct{ passages, passageBytes, facts, factBytes int }

var (
	firstAllowance = allowance{passages: 10, passageBytes: 10500, facts: 20, factBytes: 2400}
	laterAllowance = allowance{passages: 5, passageBytes: 4000, facts: 10, factBytes: 1200}
	tinyAllowance  = allowance{passages: 3, passageBytes: 1500, facts: 4, factBytes: 500}
)

// sources are numbered from 1 in the order shown.
type sources struct {
	all []source
	// told counts those that the model has been sent.
	told int
	// aside is sent after them, once.
	aside string
}

func (s *sources) get(number int) (source, error) {
	if number < 1 || number > len(s.all) {
		return source{}, fmt.Errorf("there is no source %d", number)
	}
	return s.all[number-1], nil
}

// untold writes out the sources that the model has not been sent.
func (s *sources) untold() string {
	var b strings.Builder
	for ; s.told < len(s.all); s.told++ {
		fmt.Fprintf(&b, "[%d] %s\n", s.told+1, s.all[s.told].shown)
	}
	b.WriteString(s.aside)
	s.aside = ""
	return b.String()
}

// figures returns those of some sources, which must exist.
func (s *sources) figures(numbers []int) *figure.Sources {
	found := new(figure.Sources)
	for _, n := range numbers {
		if found.Add(s.all[n-1].text); s.all[n-1].run != nil {
			found.AddComputed(s.all[n-1].run.computed)
		}
	}
	return found
}

// gather adds what the queries find that has not been shown. They take turns, best first.
func (s *sources) gather(ctx context.Context, j *job, queries []string, room allowance) error {
	var passages [][]graph.Passage
	var facts [][]graph.Fact
	for _, text := range queries {
		// Some will have been shown, or be imports.
		found, err := j.Evidence.Find(ctx,
			search.Query{Text: text, In: j.In, Passages: 2 * room.passages, Facts: 2 * room.facts})
		if err != nil {
			return err
		}
		passages, facts = append(passages, found.Passages), append(facts, found.Facts)
	}
	query := strings.Join(queries, " ")
	earlier := len(s.all)
	for _, p := range interleave(passages) {
		const least = 450
		// An import holds nothing but facts, and several queries may find one passage.
		if room.passages == 0 || room.passageBytes < least/2 || !search.Written(p.Document) ||
			slices.ContainsFunc(s.all[earlier:], func(other source) bool { return other.of(p) }) {
			continue
		}
		if spans := s.unseen(p, query, max(least, room.passageBytes*2/7)); len(spans) > 0 {
			used, err := s.showPassage(ctx, j, p, spans)
			if err != nil {
				return err
			}
			room.passages, room.passageBytes = room.passages-1, room.passageBytes-used
		}
	}
	for _, f := range interleave(facts) {
		if room.facts > 0 && room.factBytes > 0 {
			if used := s.addFact(f); used > 0 {
				room.facts, room.factBytes = room.facts-1, room.factBytes-used
			}
		}
	}
	return nil
}

func interleave[T any](lists [][]T) (all []T) {
	for i := 0; slices.ContainsFunc(lists, func(list []T) bool { return i < len(list) }); i++ {
		for _, list := range lists {
			if i < len(list) {
				all = append(all, list[i])
			}
		}
	}
	return all
}

// of reports whether a source is of a passage.
func (s source) of(p graph.Passage) bool {
	return s.passage != nil && s.passage.Document == p.Document && s.passage.Start == p.Start
}

// unseen picks about size bytes of a passage that have not been shown yet.
func (s *sources) unseen(p graph.Passage, query string, size int) []graph.Span {
	// A small cut saves little, and may take the very sentence that turns the meaning.
	if 3*len(p.Text) <= 4*size {
		size = max(size, len(p.Text))
	}
	return search.Excerpt(p.Text, query, size, func(span graph.Span) bool {
		return slices.ContainsFunc(s.all, func(other source) bool { return other.of(p) && slices.Contains(other.spans, span) })
	})
}

// showPassage makes a source of some sentences of a passage, and returns its bytes.
func (s *sources) showPassage(ctx context.Context, j *job, p graph.Passage, spans []graph.Span) (int, error) {
	head, err := j.tableHead(ctx, p)
	if err != nil {
		return 0, err
	}
	// A blank line ends a source, so none is left inside one.
	lines := strings.Split(head+"\n"+search.Show(p.Text, spans), "\n")
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" })
	text := flat(string(p.Document)) + ":\n" + strings.Join(lines, "\n")
	s.all = append(s.all, source{shown: text + "\n", text: text, passage: &p, spans: spans})
	return len(text), nil
}

// addFact shows a fact's first occurrences, and returns the bytes used.
func (s *sources) addFact(f graph.Fact) (used int) {
	const most = 8
	all := program.Split(f)
	for _, one := range all[:min(len(all), most)] {
		used += s.addOccurrence(one)
	}
	return used
}

// addOccurrence shows one with the sentence that states it, unless it has been shown.
func (s *sources) addOccurrence(f graph.Fact) int {
	const quoteBytes = 400
	if len(f.Evidence) == 0 || slices.ContainsFunc(s.all, func(other source) bool {
		return other.fact != nil && program.Key(other.fact) == program.Key(&f)
	}) {
		return 0
	}
	f.Evidence = statingFirst(f)
	stating, text := f.Evidence[0], search.Describe(f)
	shown := text
	if search.Written(stating.Document) {
		quote := fmt.Sprintf(` <- %s: "%s"`, flat(string(stating.Document)), clip(flat(stating.Quote), quoteBytes))
		text, shown = text+quote, text+quote
		if n := s.holder(stating); n > 0 {
			shown = fmt.Sprintf("%s <- stated in [%d]", search.Describe(f), n)
		}
	}
	s.all = append(s.all, source{shown: shown, text: text, fact: &f})
	return len(shown)
}

// statingFirst puts first the quote that says most of a fact. The others may only tell who is meant.
func statingFirst(f graph.Fact) []graph.Evidence {
	quotes := make([]string, len(f.Evidence))
	for i, e := range f.Evidence {
		quotes[i] = e.Quote
	}
	scores := search.Scores(f.Predicate+" "+f.Object, quotes)
	best := slices.Index(scores, slices.Max(scores))
	return slices.Concat(f.Evidence[best:best+1], f.Evidence[:best], f.Evidence[best+1:])
}

// holder returns the number of a source that has shown a quote, or 0.
func (s *sources) holder(e graph.Evidence) int {
	return 1 + slices.IndexFunc(s.all, func(other source) bool {
		if other.fact != nil {
			return other.fact.Evidence[0] == e
		} else if other.passage == nil || other.passage.Document != e.Document {
			return false
		}
		return slices.ContainsFunc(search.Join(other.passage.Text, other.spans), func(span graph.Span) bool {
			return other.passage.Start+span.Start <= e.Start && e.End <= other.passage.Start+span.End
		})
	})
}

// entities returns those of the facts shown.
func (s *sources) entities() (ids []graph.EntityID) {
	for _, source := range s.all {
		if source.fact != nil && !slices.Contains(ids, source.fact.SubjectID) {
			ids = append(ids, source.fact.SubjectID)
		}
	}
	return ids
}
