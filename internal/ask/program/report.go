package program

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/text/names"
)

// reportSources is how many facts and passages a model writes from.
const reportSources = 20

// Sentence is part of a report, and the numbers of the sources that it rests on.
type Sentence struct {
	Text    string `json:"text"`
	Sources []int  `json:"sources"`
}

// ownCitation matches the marks that a model puts in its text. Only checked ones may be shown.
var ownCitation = regexp.MustCompile(`\s*\[[\d,\s]+\]`)

func report(ctx context.Context, c *call) (*value, error) {
	items, err := witnessed(ctx, c.env.Store, c.input("about").items)
	if err != nil {
		return nil, err
	}
	var second []source
	if also := c.input("also"); also != nil {
		second, _ = sourcesOf(also.items, reportSources/2)
		items = slices.Concat(items, also.items)
	}
	sources, cut := sourcesOf(items, reportSources)
	if cut {
		// The second list keeps its share.
		second = slices.DeleteFunc(second, func(s source) bool { return slices.Contains(sources, s) })
		sources = append(sources[:reportSources-len(second)], second...)
		c.cutf("the report draws on %d of the facts and passages", reportSources)
	}
	citations, err := quotes(ctx, c.env.Store, sources)
	if err != nil || len(sources) == 0 {
		return &value{}, err
	}
	texts := make([]string, len(sources))
	for n, s := range sources {
		if s.passage != nil {
			texts[n] = s.passage.Text
			continue
		}
		texts[n] = s.fact.Subject + " | " + s.fact.Predicate + " | " + s.fact.Object
		if len(citations[n]) > 0 {
			texts[n] += ": " + citations[n][0].Quote
		}
	}
	check := func(sentences []Sentence) error { return checkReport(sentences, texts) }
	sentences, err := c.env.Writer.Report(ctx, c.text("topic"), texts, check)
	if err != nil {
		return nil, err
	}
	if err := check(sentences); err != nil {
		return nil, err
	}
	v := compose(sentences, citations)
	v.items = items
	return v, nil
}

func checkReport(sentences []Sentence, sources []string) error {
	if len(sentences) == 0 {
		return errors.New("the report has no sentences")
	}
	for n, sentence := range sentences {
		if len(sentence.Sources) == 0 {
			return fmt.Errorf("sentence %d cites no source", n+1)
		}
		terms := names.Terms(ownCitation.ReplaceAllString(sentence.Text, ""))
		var cited []string
		for _, number := range sentence.Sources {
			if number < 1 || number > len(sources) {
				return fmt.Errorf("sentence %d cites source %d, but there are only %d", n+1, number, len(sources))
			}
			own := names.Terms(sources[number-1])
			if !slices.ContainsFunc(terms, func(term string) bool { return len(term) > 3 && slices.Contains(own, term) }) {
				return fmt.Errorf("sentence %d shares no word with source %d", n+1, number)
			}
			cited = append(cited, own...)
		}
		for _, term := range terms {
			if strings.ContainsFunc(term, unicode.IsDigit) && !slices.Contains(cited, term) {
				return fmt.Errorf("sentence %d says %s, which its sources do not", n+1, term)
			}
		}
	}
	return nil
}

// compose numbers the sources in order of use, and drops the unused.
func compose(sentences []Sentence, citations [][]graph.Citation) *value {
	v, numbers := &value{}, map[int]int{}
	var parts []string
	for _, sentence := range sentences {
		text := strings.TrimSpace(ownCitation.ReplaceAllString(sentence.Text, "")) + " "
		for _, old := range slices.Compact(slices.Sorted(slices.Values(sentence.Sources))) {
			if numbers[old] == 0 {
				numbers[old] = len(numbers) + 1
				for _, citation := range citations[old-1] {
					citation.Number = numbers[old]
					v.citations = append(v.citations, citation)
				}
			}
			text += fmt.Sprintf("[%d]", numbers[old])
		}
		if !slices.Contains(parts, text) {
			parts = append(parts, text)
		}
	}
	v.scalar = strings.Join(parts, " ")
	return v
}
