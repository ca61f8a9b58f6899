package ask

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/llm"
)

// Themes returns the top themes of the documents that match the patterns. It has the model write the summaries that are
// missing. It may return themes beside an error.
type Themes func(ctx context.Context, patterns []string, model llm.Model) ([]graph.Theme, graph.Usage, error)

// survey shows the model the corpus's themes. A summary is only a guide: the sentences that it cites are the sources.
func (q *inquiry) survey(ctx context.Context) error {
	const quoteBytes, allQuoteBytes = 400, 9000
	if q.Themes == nil || q.surveyed {
		return objectf("there are no other themes to see; search, or answer from the sources")
	}
	q.doing("Consulting the themes")
	themes, usage, err := q.Themes(ctx, q.In, q.Model)
	if q.usage.Add(usage); err != nil && (len(themes) == 0 || ctx.Err() != nil) {
		return err
	} else if len(themes) == 0 {
		return objectf("there are no themes; search, or answer from the sources")
	}
	var outline strings.Builder
	outline.WriteString("Themes of the whole corpus, largest first. Cite the sources in brackets, not the themes:\n")
	for _, t := range themes {
		fmt.Fprintf(&outline, "* %s (%s; %d passages)\n", t.Title, strings.Join(t.Terms, ", "), t.Passages)
		room := allQuoteBytes / len(themes)
		for _, point := range t.Summary {
			var numbers []int
			for _, e := range point.Evidence {
				if room > 0 && (numbers == nil || len(e.Quote) <= quoteBytes) {
					numbers, room = append(numbers, q.addQuote(e)), room-len(e.Quote)
				}
			}
			if numbers != nil {
				fmt.Fprintf(&outline, "  %s %s\n", point.Text, jsonText(slices.Compact(numbers)))
			}
		}
	}
	q.surveyed, q.aside = true, outline.String()
	return nil
}

// addQuote returns the number of a source that shows a sentence, which it adds if need be.
func (s *sources) addQuote(e graph.Evidence) int {
	if n := s.holder(e); n > 0 {
		return n
	}
	text := flat(string(e.Document)) + ": " + flat(e.Quote)
	s.all = append(s.all, source{
		shown: text, text: text, spans: []graph.Span{{End: len(e.Quote)}},
		passage: &graph.Passage{Document: e.Document, Start: e.Start, End: e.End, Text: e.Quote, Page: e.Page},
	})
	return len(s.all)
}
